from unittest.mock import Mock

from django.utils import timezone

from grading.engine.types import ModelsUnavailable
from grading.models import Suggestion
from grading.suggesting import model_loader, premarking
from tests.quiz import PARTLY, PERFECT, WRONG
from tutormark.courses.models import Mark, Response
from tutormark.jobs.models import SILENCE, Job, Worker
from tutormark.jobs.running import run_job
from tutormark.jobs.sweeping import sweep


def states():
    return list(Response.objects.order_by("question", "pk").values_list("state", flat=True))


def test_a_suggestion_is_shown_with_its_evidence_and_is_no_mark(salt, tutor):
    assert tutor.ticks(salt) == [1]
    assert ">evaporates</mark>" in tutor.get("review", salt).html
    assert not Mark.objects.exists()


def test_an_empty_answer_scores_zero_without_a_model(quiz, tutor, learner):
    attempt = learner.answer(quiz, " \n ")
    assert (states(), Job.objects.count()) == (["review", "review"], 0)
    tutor.confirm_all(attempt)
    assert [mark.score for mark in Mark.objects.all()] == [0, 0]


def test_an_empty_answer_never_waits_for_the_model(quiz, tutor, learner):
    learner.answer(quiz)
    tutor.edit_concept(quiz.questions.first(), 1, text="The water boils")
    assert (states(), Job.objects.filter(queue="marking").count()) == (["review", "review"], 0)


def test_identical_answers_are_marked_once(quiz, learner, classmate, enrol, work, predictor):
    for visitors in ([learner, classmate], [enrol("Pia")]):
        for visitor in visitors:
            visitor.answer(quiz, *PARTLY)
        work()
    assert len(predictor.asked) == 5
    assert set(states()) == {"review"}


def test_running_the_job_again_changes_nothing(salt, tutor, work):
    tutor.decide(salt, [2])
    before = [list(model.objects.values()) for model in (Suggestion, Response, Mark)]
    Job.objects.update(state=Job.State.WAITING)
    work()
    assert [list(model.objects.values()) for model in (Suggestion, Response, Mark)] == before


def while_the_model_runs(predictor, act):
    def find_after_the_act(pairs):
        del predictor.predict
        act()
        return predictor.predict(pairs)

    predictor.predict = find_after_the_act


def test_a_late_suggestion_never_overwrites_a_decision(quiz, tutor, learner, work, predictor):
    response = learner.answer(quiz, *PARTLY).responses.get(question__number=1)
    while_the_model_runs(predictor, lambda: tutor.decide(response, [2]))
    work()
    assert states() == ["decided", "review"]
    assert tutor.ticks(response) == [2]


def test_a_concept_that_is_edited_while_the_model_runs_is_not_missed(quiz, tutor, learner, work, predictor):
    response = learner.answer(quiz, *PARTLY).responses.get(question__number=1)
    while_the_model_runs(predictor, lambda: tutor.edit_concept(response.question, 2, text="Starts with It"))
    work()
    assert tutor.ticks(response) == [1, 2]


def test_a_large_batch_gives_way_and_its_first_answers_can_be_reviewed(
    quiz, learner, classmate, predictor, monkeypatch
):
    monkeypatch.setattr(premarking, "BATCH", 1)
    learner.answer(quiz, *PARTLY)
    other = premarking.premark.enqueue(assessment_id=0)
    run_job(Job.objects.earliest("pk").pk)
    assert states() == ["review", "waiting"]
    assert Job.objects.filter(state=Job.State.WAITING, pk__gt=other.pk).exists()


def test_a_second_worker_takes_other_answers_of_the_same_assessment(quiz, learner, work, predictor, monkeypatch):
    monkeypatch.setattr(premarking, "BATCH", 1)
    learner.answer(quiz, *PARTLY)
    meanwhile = []

    def second_worker():
        run_job(Job.objects.get(state=Job.State.WAITING).pk)
        meanwhile.extend(states())

    while_the_model_runs(predictor, second_worker)
    work()
    assert (meanwhile, states(), len(predictor.asked)) == (["waiting", "review"], ["review", "review"], 5)


class Death(BaseException):
    """Nothing catches it, as nothing catches a segmentation fault."""


def work_through_deaths():
    while job := Job.objects.filter(state=Job.State.WAITING).order_by("pk").first():
        try:
            run_job(job.pk)
        except Death:
            Job.objects.filter(pk=job.pk).update(beat_at=timezone.now() - SILENCE)
            sweep(job.queue)


def test_answers_that_kill_the_worker_fail_alone(quiz, learner, classmate, enrol, predictor, monkeypatch):
    def find_or_die(pairs, find=predictor.predict):
        if any(pair.answer in WRONG for pair in pairs):
            raise Death
        return find(pairs)

    predictor.predict = find_or_die
    monkeypatch.setattr("tutormark.jobs.sweeping.send", Mock())
    for visitor, texts in [(learner, PARTLY), (classmate, WRONG), (enrol("Pia"), PERFECT)]:
        visitor.answer(quiz, *texts)
    work_through_deaths()
    assert set(states()) == {"review"}
    suggested = set(Suggestion.objects.values_list("digest", flat=True))
    assert {each.text for each in Response.objects.all() if each.digest not in suggested} == set(WRONG)


def test_an_answer_that_joins_a_crashed_job_is_not_missed(quiz, learner, classmate, predictor, monkeypatch):
    monkeypatch.setattr("tutormark.jobs.sweeping.send", Mock())

    def submit_and_die():
        Job.objects.update(state=Job.State.WAITING)
        classmate.answer(quiz, *PERFECT)
        Job.objects.update(state=Job.State.RUNNING)
        raise Death

    learner.answer(quiz, *PARTLY)
    while_the_model_runs(predictor, submit_and_die)
    work_through_deaths()
    assert states() == ["review"] * 4


def test_an_answer_that_breaks_the_engine_fails_alone(quiz, tutor, learner, classmate, work, predictor):
    find = predictor.predict
    predictor.predict = lambda pairs: 1 / 0 if any(pair.answer == WRONG[0] for pair in pairs) else find(pairs)
    broken = learner.answer(quiz, *WRONG).responses.get(question__number=1)
    fine = classmate.answer(quiz, *PERFECT).responses.get(question__number=1)
    work()
    assert set(states()) == {"review"}
    assert "no suggestion" in tutor.get("review", broken).text
    assert tutor.ticks(fine) == [1, 2]


def test_without_the_models_answers_wait_and_the_page_says_why(quiz, tutor, learner, work, monkeypatch):
    Worker.objects.create(name="marker", queue="marking", beat_at=timezone.now())
    learner.answer(quiz, *PARTLY)
    with monkeypatch.context() as patch:
        patch.setattr(
            model_loader, "load_standard_predictor", Mock(side_effect=ModelsUnavailable("The hub is out of reach."))
        )
        work()
    assert set(states()) == {"waiting"}
    assert "The hub is out of reach." in tutor.get("assessment", quiz).text
    Job.objects.update(due_at=timezone.now())
    work()
    assert set(states()) == {"review"}
