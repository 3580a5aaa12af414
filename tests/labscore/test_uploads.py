import re

from labscore.models import ExpertScore
from tests import lab


def get_expert_field(page):
    return re.search(r'name="(expert-\w+)"', page.html)[1]


def test_the_preview_stores_nothing_and_the_same_file_again_adds_nothing(tea, tutor):
    preview = lab.upload(tutor, tea, lab.sessions_file())
    assert "24 new sessions and 48 new scores" in preview.text
    assert not tea.sessions.exists()
    assert "Stored 24 sessions and 48 scores" in tutor.send(preview).text
    assert "Stored 0 sessions and 0 scores" in tutor.send(lab.upload(tutor, tea, lab.sessions_file())).text
    assert "Completion 4%" in tutor.get("lab-session", tea.sessions.get(code="s0")).text
    assert "s23" in tutor.get("lab-sessions", tea).text


def test_a_corrected_score_is_appended_and_other_values_are_refused(tea, tutor):
    header = "session_id,expert,score,fill,heat,brew\n"
    tutor.send(lab.upload(tutor, tea, header + "a,Ann,8,1,1,0"))
    correction = lab.upload(tutor, tea, header + "a,Ann,80,1,1,0")
    assert "1 replaces an earlier one" in correction.text
    tutor.send(correction, **{get_expert_field(correction): "0"})
    assert "uploaded before with other values" in lab.upload(tutor, tea, header + "a,Ann,80,1,1,1").text
    assert [each.score for each in ExpertScore.objects.order_by("pk")] == [8, 80]


def test_upload_expert_namesake_asks_and_keeps_both_scores(tea, tutor):
    header = "session_id,expert,score,fill,heat,brew\n"
    tutor.send(lab.upload(tutor, tea, header + "a,René,8,1,1,0"))
    table = header + "a,Rene\u0301,80,1,1,0"
    page = tutor.send(lab.upload(tutor, tea, table))
    assert ExpertScore.objects.count() == 1
    tutor.send(page, **{get_expert_field(page): "new"})
    assert [(one.expert[-3:], one.score) for one in ExpertScore.objects.order_by("pk")] == [("ené", 8), ("(2)", 80)]
    assert "Everything in this file is already stored" in lab.upload(tutor, tea, table).text
