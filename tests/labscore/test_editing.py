"""No edit of a procedure or a lab question drops what was typed, deletes a session or mis-scores one."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from labscore.models import LabQuestion
from tests import lab
from tests.visitor import url


@pytest.mark.parametrize(
    ("changes", "expected_message"),
    [
        ({"step-2-text": ""}, "Say what this step is, or tick Remove."),
        ({"step-TOTAL_FORMS": 4, "step-3-control": "Water"}, "Say what this step is, or tick Remove."),
        ({"control-TOTAL_FORMS": 4, "control-3-options": "Up; Down"}, "Name this control, or tick Remove."),
        ({"control-2-options": "None; Black; Black"}, "“Black” is listed twice"),
        ({"step-2-only_while": "Kettle = On; Kettle = Off"}, "“Kettle” is listed twice"),
        ({"group_weights": "Boil = 1; Brew = 2; Boil = 3"}, "“Boil” is listed twice"),
    ],
)
def test_procedure_form_input_that_would_be_dropped_is_refused_and_kept(tea, tutor, changes, expected_message):
    page = tutor.send(tutor.get("procedure-edit", tea), **changes)
    assert expected_message in page.text
    assert {name: page.fields[name] for name in changes} == {name: [str(value)] for name, value in changes.items()}
    tea.refresh_from_db()
    assert tea.definition == lab.TEA


def test_procedure_form_removed_and_blank_rows_are_left_out(course, tea, tutor):
    changes = {"step-2-DELETE": "on", "step-2-text": "", "control-2-DELETE": "on", "step-TOTAL_FORMS": 4}
    tutor.send(tutor.get("procedure-edit", tea), **changes, **{"control-TOTAL_FORMS": 4, "control-3-type": "switch"})
    parsed = course.procedures.get().parsed
    assert (list(parsed.steps), list(parsed.controls)) == (["fill", "heat"], ["Kettle", "Water"])


def test_procedure_form_separators_in_names_survive_an_edit(course, tutor):
    controls = [
        {"name": "pH = 7; wet", "type": "choice", "options": ["No; dry", "a=b", "C:\\", "1,5"]},
        {"name": "Lid", "type": "switch"},
    ]
    step = {"id": "lid", "text": "Close it", "control": "Lid", "target": "On", "while": {"pH = 7; wet": "No; dry"}}
    definition = {"title": "Odd names", "controls": controls, "groups": [{"name": "A=B", "weight": 1, "steps": [step]}]}
    original = course.procedures.create(definition=definition)
    assert "is saved" in tutor.send(tutor.get("procedure-edit", original)).text
    assert course.procedures.get().parsed == original.parsed


def test_import_form_repeated_key_is_refused(course, tutor):
    file = SimpleUploadedFile("tea.json", b'{"title": "Tea", "groups": [], "groups": []}')
    assert "“groups” appears twice" in tutor.post("procedure-add", course, file=file).text


def test_revise_rules_during_practice_keeps_every_session(course, tea, tutor, learner, classmate):
    finished, running = lab.practise(classmate, tea), lab.practise(learner, tea)
    lab.move(classmate, finished, *lab.PERFECT)
    classmate.post("bench-finish", finished)
    lab.move(learner, running, lab.FILL)
    tutor.send(tutor.get("procedure-edit", tea), **{"step-0-target": 300})
    assert lab.move(learner, running, lab.HEAT, lab.BREW)["completion"] == 100
    assert "Session score 100%" in classmate.get("lab-session", finished).text
    assert lab.move(learner, lab.practise(learner, tea), ("Water", 300))["completion"] == 20
    assert tutor.get("lab", course).text.count("Making tea") == 1
    assert "Practice sessions from before edit 1" in tutor.get("procedure", tea).text


def test_revise_rules_with_learner_at_the_bench_is_refused(tea, question, tutor, learner):
    page = tutor.get("procedure-edit", tea)
    lab.go_to_bench(learner, question)
    assert "Save your changes as a new procedure" in tutor.send(page, minutes=1).text


def test_revise_rules_with_calibration_and_no_sessions_is_refused(tea, tutor, calibration):
    tea.sessions.all().delete()
    assert "as a new procedure" in tutor.send(tutor.get("procedure-edit", tea), **{"step-2-DELETE": "on"}).text


def test_question_editor_swap_after_a_session_began_is_refused(course, question, tutor, learner, program_of):
    other = course.procedures.create(definition=lab.tea_with("fill", target=300))
    page = tutor.get("question-edit", question)
    session = lab.go_to_bench(learner, question)
    assert "can't be swapped" in tutor.send(page, procedure=other.pk).text
    reply = program_of(tutor).patch(url("api:question", question), {"lab": {"procedure": other.pk}}, "application/json")
    assert (reply.status_code, "be swapped" in reply.text) == (400, True)
    assert LabQuestion.objects.get().procedure == session.procedure


def test_submit_procedure_swapped_as_session_began_is_scored_by_its_own(course, question, learner):
    session = lab.go_to_bench(learner, question)
    LabQuestion.objects.update(procedure=course.procedures.create(definition=lab.tea_with("fill", target=300)))
    lab.move(learner, session, *lab.PERFECT)
    assert lab.earned(lab.submit(learner, session)) == 100


@pytest.mark.parametrize("changes", [{"minutes": 1}, {"is_literal": "on"}])
def test_question_editor_harsher_rule_with_learner_at_the_bench_is_refused(question, tutor, learner, wait, changes):
    session = lab.go_to_bench(learner, question)
    assert "once they have submitted" in tutor.send(tutor.get("question-edit", question), **changes).text
    assert "is saved" in tutor.send(tutor.get("question-edit", question), minutes=20).text
    wait(15)
    lab.move(learner, session, *lab.PERFECT)
    assert lab.earned(lab.submit(learner, session)) == 100
