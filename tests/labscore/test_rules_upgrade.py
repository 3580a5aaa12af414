"""Sessions that 0.1.0 stored keep their scores until a tutor confirms a rescoring."""

import json
from uuid import uuid4

import pytest

from labscore import judging
from labscore.authoring import ready_made
from labscore.models import Session
from tests import lab
from tests.labscore.procedures import MICROSCOPE_MOVES, MICROSCOPE_TIDY_MOVES
from tests.visitor import url
from tutormark.exchange.course_file.reading import read_course
from tutormark.files.reading import Source

NOTICE = "Lab marks were given by earlier rules"
# What 0.1.0 gave for a perfect session that was then tidied up.
OLD_SCORE = 87.5


@pytest.fixture
def microscope(course):
    return course.procedures.create(definition=ready_made("microscoping"))


@pytest.fixture
def question(course, tutor, microscope):
    return lab.add_question(tutor, course.assessments.create(title="Practical", is_open=True), microscope)


def submit_old_session(learner, question):
    session = lab.go_to_bench(learner, question)
    Session.objects.filter(pk=session.pk).update(rules_version=Session.RulesVersion.V1)
    lab.move(learner, session, *MICROSCOPE_MOVES, *MICROSCOPE_TIDY_MOVES)
    return lab.submit(learner, session)


@pytest.fixture
def old_answer(question, learner):
    return submit_old_session(learner, question)


def test_new_session_tidied_microscope_earns_full_mark(question, tutor, learner):
    assert lab.earned(lab.sit(learner, question, *MICROSCOPE_MOVES, *MICROSCOPE_TIDY_MOVES)) == 100
    assert NOTICE not in tutor.get("home").text


def test_old_session_replayed_anywhere_keeps_its_score(course, question, old_answer, tutor, expert, program_of):
    session, learner = Session.objects.get(), old_answer.attempt.learner
    tutor.send(tutor.get("question-edit", question), minutes=20, confirmed="")
    tutor.post("lab-grant-time", course, learner=learner.pk, grant="25", confirmed="")
    tutor.post("calibration-undo", session.procedure, released_too="on")
    tutor.send(tutor.get("lab-review", old_answer), comment="Well done.")
    assert lab.earned(old_answer) == OLD_SCORE
    assert f"Session score {OLD_SCORE}%" in tutor.get("lab-session", session).text
    assert "Open the iris fully Not done" in expert.get("lab-judge", session).text
    reply = program_of(tutor).get(url("api:session", session)).json()
    assert (round(reply["report"]["score"], 2), reply["rules_version"]) == (OLD_SCORE, 1)


def test_rescore_page_preview_changes_nothing_until_confirmed(microscope, question, old_answer, tutor, learner):
    tutor.post("release", question.assessment)
    assert NOTICE in tutor.get("home").text
    assert "scored by earlier rules" in tutor.get("procedure", microscope).text
    preview = tutor.send(tutor.get("lab-rescore", microscope))
    assert "1 decided answer will get another score" in preview.text
    assert (lab.earned(old_answer), Session.objects.get().rules_version) == (OLD_SCORE, 1)
    tutor.send(preview, confirmed="")
    assert (lab.earned(old_answer), set(Session.objects.get().values)) == (100, {1})
    assert f"Session score {OLD_SCORE}%" in learner.get("result", old_answer.attempt).text
    assert NOTICE not in tutor.get("home").text


def test_rescore_page_declined_keeps_marks_and_stays_available(microscope, old_answer, tutor):
    assert "See what would change" in tutor.post("lab-rescore", microscope, declined="").text
    assert NOTICE not in tutor.get("home").text
    assert lab.earned(old_answer) == OLD_SCORE


def test_rescore_page_confirmed_keeps_overrides_and_calibration_inputs(microscope, old_answer, tutor, expert):
    session = Session.objects.get()
    tutor.send(tutor.get("lab-review", old_answer), score="95", reason="Tidied as told")
    expert.post("lab-judge", session, score=85, level="High")
    labels = judging.labels(microscope, 10)
    tutor.post("lab-rescore", microscope, confirmed="")
    assert (lab.earned(old_answer), judging.labels(microscope, 10)) == (95, labels)
    expert.post("lab-judge", session, score=85, level="High")
    assert set(judging.labels(microscope, 10)[0].values) == {1}


def test_read_course_file_without_rules_version_has_old_rules(course, question, tutor, learner):
    lab.sit(learner, question, *MICROSCOPE_MOVES)
    document = json.loads(b"".join(tutor.client.get(url("course-export", course)).streaming_content))
    assert document["labscore.session"][0].pop("rules_version") == 2
    rows = read_course(Source("course.json", json.dumps(document).encode())).rows
    assert rows[Session][0]["rules_version"] == 1


def test_new_session_any_source_has_current_rules(tea, tutor, learner, program_of):
    lab.practise(learner, tea)
    tutor.post("lab-watch", tea)
    tutor.send(lab.upload(tutor, tea, lab.sessions_file()))
    client = program_of(tutor)
    client.post(url("api:sessions", tea), {"code": "run"}, "application/json")
    statement = {"actor": {}, "verb": {"id": "did"}, "object": {"id": "fill"}, "context": {"registration": uuid4()}}
    client.post(url("api:statements", tea), statement, "application/json", headers={"X-Experience-API-Version": "1.0"})
    assert set(Session.objects.values_list("source", "rules_version")) == {(each, 2) for each in Session.Source}
