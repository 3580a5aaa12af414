"""A lab question beside other kinds, and under a regrade."""

from labscore.models import Session
from tests import choices, lab
from tests.answer_tab import AnswerTab
from tutormark.courses.models.regrades import LONGEST_MESSAGE


def test_finish_watched_session_beside_dropped_questions_scores_their_answers(question, tutor, learner):
    assessment = question.assessment
    for text in ["Which separates salt?", "Which separates sand?"]:
        choices.write(tutor, assessment, text, ["Magnet", "Still*"])
    _lab, answered, blank = assessment.questions.all()
    tab = AnswerTab(learner, attempt := learner.start(assessment))
    tab.save(answered, "B")
    tab.save(blank, "")

    def set_dropped(value):
        for choice_question in (answered, blank):
            tutor.send(tutor.get("question-edit", choice_question), is_dropped=value, confirmed="")

    set_dropped("on")
    tutor.post("lab-watch", question.lab.procedure, learner=learner.member.pk, question=question.pk)
    lab.act(tutor, session := Session.objects.get(), "report:brew", 1)
    tutor.post("bench-finish", session)
    set_dropped("")

    attempt.refresh_from_db()
    scores = {response.question: response.mark and response.mark.score for response in attempt.responses.all()}
    assert (attempt.state, scores) == ("ready", {question: 0.5, answered: 1})


def test_decide_after_longest_regrade_reply_saves(question, tutor, learner, program):
    response = lab.sit(learner, question, *lab.BOILED_ONLY)
    tutor.post("release", question.assessment)
    regrade = question.assessment.regrades.create(mark=response.mark, reason="Why?")
    reply = "First line.\n".ljust(LONGEST_MESSAGE, "x")
    tutor.send(tutor.get("regrade", regrade), text=reply, score=90)

    tutor.send(tutor.get("lab-review", response), comment="Added later")
    response.refresh_from_db()
    assert (response.mark.comment, response.mark.override_reason) == ("Added later", reply)
    program.post("lab-decision", response, seen_mark=response.mark_id, score=5, reason=reply)
