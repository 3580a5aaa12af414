"""A lab question in an assessment."""

from labscore.models import Session
from tests import lab
from tests.lab import BOILED_ONLY, PERFECT
from tests.visitor import url
from tutormark.courses.models import Response


def test_a_session_feeds_the_chart_beside_open_answers(quiz, course, tea, tutor, learner, work):
    forces = course.areas.get(name="Forces")
    answer = lab.sit(learner, lab.add_question(tutor, quiz, tea, marks=4, **{f"area_{forces.pk}": 4}), *BOILED_ONLY)
    work()
    for response in answer.attempt.responses.exclude(pk=answer.pk):
        tutor.decide(response, [], warned=1)
    assert learner.get("result", answer.attempt).status == 404
    assert learner.get("lab-session", Session.objects.get()).status == 404
    tutor.post("release", quiz)
    answer.attempt.refresh_from_db()
    assert (answer.attempt.release.total, answer.attempt.release.area_scores["Forces"]) == (25, 50)
    text = learner.get("result", answer.attempt).text
    assert "Steps missed or not quite right −50" in text
    assert "Add black tea" not in text


def test_an_answer_with_no_session_is_unmarked_and_not_zero(question, tutor, learner):
    answer = learner.answer(question.assessment).responses.get()
    assert (answer.state, answer.mark) == (Response.State.REVIEW, None)
    assert "0 of 1 answer Review the rest" in tutor.get("assessment", question.assessment).text
    page = tutor.get("lab-review-queue", question)
    assert "no finished session" in tutor.send(page).text
    tutor.send(page, score="0", reason="Absent")
    assert lab.earned(answer) == 0


def test_submitting_ends_a_session_at_its_last_move(question, learner, wait):
    session = lab.go_to_bench(learner, question)
    lab.move(learner, session, *PERFECT)
    wait(60)
    assert lab.earned(lab.submit(learner, session)) == 100


def test_an_override_needs_a_reason_and_can_be_taken_back(question, tutor, colleague, learner):
    answer = lab.sit(learner, question, *BOILED_ONLY)
    page, stale = tutor.get("lab-review", answer), colleague.get("lab-review", answer)
    assert "Say why" in tutor.send(page, score="72.5").text
    tutor.send(page, score="72.5", reason="The caddy was empty")
    assert "marked again while you had it open" in colleague.send(stale, score="10", reason="Slow").text
    tutor.send(tutor.get("question-edit", question), minutes=1, is_literal="on", confirmed="")
    assert lab.earned(answer) == 72.5
    tutor.send(tutor.get("question-edit", question), is_literal="", confirmed="")
    tutor.send(tutor.get("lab-review", answer), score="")
    assert (lab.earned(answer), answer.marks.count()) == (50, 3)


def test_changing_the_formula_is_previewed_first(question, tutor, learner):
    answer = lab.sit(learner, question, *PERFECT[:3])
    preview = tutor.send(tutor.get("question-edit", question), is_literal="on")
    assert lab.earned(answer) == 90
    tutor.send(preview, confirmed="")
    assert lab.earned(answer) == 0


def test_extra_time_is_asked_for_and_mends_an_earlier_mark(course, question, tutor, learner, wait, work, mailoutbox):
    session = lab.go_to_bench(learner, question)
    lab.move(learner, session, *PERFECT)
    wait(19)
    learner.post("bench-finish", session)
    answer = lab.submit(learner, session)
    assert 79 < lab.earned(answer) < 80
    for _ in range(2):
        assert "You have asked for extra time" in learner.post("lab-ask-time", course).text
    work()
    assert [letter.to for letter in mailoutbox] == [["tess@example.org"]]
    assert "Lena Roth Asked for extra time" in tutor.get("lab", course).text
    preview = tutor.post("lab-grant-time", course, learner=learner.member.pk, grant="100")
    assert "1 decided answer will get another score" in preview.text
    assert f"Lena Roth · {question.assessment}" in preview.text
    assert 79 < lab.earned(answer) < 80
    assert "Lena Roth Asked for extra time" in tutor.get("lab", course).text
    assert "is saved" in tutor.send(preview, confirmed="").text
    assert lab.earned(answer) == 100
    assert "twice the time" in learner.get("lab", course).text


def test_the_preview_of_extra_time_covers_every_assessment(course, tea, question, tutor, learner, wait):
    resit = lab.add_question(tutor, course.assessments.create(title="Resit", is_open=True), tea)
    answers = []
    for each in (question, resit):
        session = lab.go_to_bench(learner, each)
        lab.move(learner, session, *PERFECT)
        wait(19)
        learner.post("bench-finish", session)
        answers.append(lab.submit(learner, session))
    preview = tutor.post("lab-grant-time", course, learner=learner.member.pk, grant="untimed")
    assert "2 decided answers will get another score" in preview.text
    assert [answer.marks.count() for answer in answers] == [1, 1]
    tutor.send(preview, confirmed="")
    assert [lab.earned(answer) for answer in answers] == [100, 100]


def test_a_long_menu_of_learners_is_cut_and_can_be_searched(course, tea, tutor, learner, classmate, monkeypatch):
    assert "Omar Aziz" in tutor.get("lab-sessions", tea).text
    monkeypatch.setattr("labscore.forms.learners.MOST_LISTED", 1)
    for page in (tutor.get("lab", course), tutor.get("lab-sessions", tea)):
        assert "Omar Aziz" not in page.text
        assert "There are more. Type a name" in page.text
    found = tutor.client.get(url("lab-learners", course), {"search": "aziz om"}).text
    assert f'<option value="{classmate.member.pk}" selected>Omar Aziz' in found
    assert "Lena" not in found
    assert "is saved" in tutor.post("lab-grant-time", course, learner=classmate.member.pk, grant="25").text


def test_a_mark_follows_the_questions_minutes_and_the_latest_grant(course, question, tutor, learner, wait):
    session = lab.go_to_bench(learner, question)
    lab.move(learner, session, *PERFECT)
    wait(8)
    learner.post("bench-finish", session)
    answer = lab.submit(learner, session)
    tutor.send(tutor.get("lab-review", answer), comment="Neatly done.")
    tutor.send(tutor.get("question-edit", question), minutes=4, confirmed="")
    assert lab.earned(answer) < 78
    tutor.post("lab-grant-time", course, learner=learner.member.pk, grant="untimed", confirmed="")
    learner.post("lab-ask-time", course)
    tutor.send(tutor.get("question-edit", question), minutes=2, confirmed="")
    assert (lab.earned(answer), answer.mark.comment) == (100, "Neatly done.")


def test_sessions_and_extra_time_follow_a_learner_who_joins_later(course, tea, question, tutor, outsider):
    stand_in = course.members.create(role="learner", name="Uma", email=outsider.user.email)
    tutor.post("lab-grant-time", course, learner=stand_in.pk, grant="untimed")
    tutor.post("lab-watch", tea, learner=stand_in.pk, question=question.pk)
    invitation = course.invitations.create(role="learner", email=outsider.user.email)
    outsider.client.post(invitation.get_absolute_url())
    assert Session.objects.get().learner.user == outsider.user
    assert "no time limit" in outsider.get("lab", course).text
