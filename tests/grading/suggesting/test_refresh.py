from pathlib import Path
from unittest.mock import Mock

import pytest

from grading import rubrics
from grading.engine.types import ModelsUnavailable, Prediction
from grading.fine_tuning import training
from grading.models import Remembered, Suggestion, SuggestionRefresh
from grading.suggesting import model_loader, precedents, premarking, refresh, suggestions
from tests.crowd import hand_in
from tests.exports import preview
from tests.fake_predictor import FakePredictor
from tests.grading.suggesting.test_premarking import Death, work_through_deaths
from tests.quiz import PARTLY, SALT, SALT_CONCEPTS
from tutormark.courses.models import Mark, Response
from tutormark.jobs.models import Job
from tutormark.jobs.queueing import TASKS
from tutormark.jobs.running import run_job

STORED_COURSE_PATH = Path(__file__).parents[2] / "tutormark/exchange/stored/course-0.1.0.json"
EMBEDDING = bytes(range(1, 9))


class UpgradedPredictor(FakePredictor):
    """Finds every concept in the answer's last character."""

    version = "upgraded"

    def _predict_pair(self, pair):
        return Prediction(0.95, sure=True, evidence=((len(pair.answer) - 1, len(pair.answer)),), signature=EMBEDDING)


def start_marking_worker():
    for task in TASKS.values():
        if task.at_start and task.queue == "marking":
            task.enqueue()


def run_next_marking_job():
    run_job(Job.objects.filter(queue="marking", state=Job.State.WAITING).earliest("pk").pk)


def get_versions(response):
    stored = Suggestion.objects.filter(concept__question=response.question_id, digest=response.digest)
    return set(stored.values_list("engine", flat=True))


@pytest.fixture
def upgrade(monkeypatch):
    """Call it to restart the marking worker with another standard predictor, which it returns."""

    def restart_worker():
        predictor = UpgradedPredictor()
        monkeypatch.setattr(model_loader, "load_standard_predictor", lambda: predictor)
        start_marking_worker()
        return predictor

    return restart_worker


def test_refresh_after_upgrade_replaces_undecided_suggestions_while_they_stay_in_review(salt, tutor, upgrade):
    upgrade()
    while Job.objects.filter(queue="marking", state=Job.State.WAITING).exists():
        run_next_marking_job()
        assert set(Response.objects.values_list("state", flat=True)) == {"review"}
    assert tutor.ticks(salt) == [1, 2]
    assert "100%" in tutor.get("review-list", salt.question).text


def test_refresh_after_upgrade_rebuilds_only_the_latest_examples(quiz, tutor, work, upgrade, monkeypatch):
    monkeypatch.setattr(precedents, "RECENT", 2)
    responses = hand_in(quiz, work, "First.", "Second.", "Third.")
    for response in responses:
        tutor.decide(response, [1])
    predictor = upgrade()
    work()
    assert {pair.answer for pair in predictor.asked} == {"Second.", "Third."}
    rebuilt = Remembered.objects.filter(response__in=responses[1:])
    assert {(row.suggestion.probability, bytes(row.suggestion.signature)) for row in rebuilt} == {(0.95, EMBEDDING)}


def test_refresh_after_upgrade_changes_no_mark_result_or_decided_card(quiz, learner, tutor, sit, work, upgrade):
    attempt = sit(learner, PARTLY)
    response = attempt.responses.first()

    def take_snapshot():
        card = tutor.get("review", response)
        answer_html = card.html.split('id="answer"')[1].split("</section>")[0]
        return list(Mark.objects.values()), learner.get("result", attempt).text, card.text, answer_html

    # The first one also has the notices of the release.
    take_snapshot()
    before = take_snapshot()
    upgrade()
    work()
    assert get_versions(response) == {"upgraded"}
    assert take_snapshot() == before


def test_worker_start_with_current_suggestions_queues_no_refresh(salt, tutor, work, predictor):
    tutor.decide(salt, [1])
    predictor.asked.clear()
    for _ in range(2):
        start_marking_worker()
        work()
    assert not predictor.asked
    assert not Job.objects.filter(task=refresh.refresh_suggestions.name).exists()


def test_worker_start_after_a_finished_refresh_queues_no_other(quiz, tutor, work, upgrade, monkeypatch):
    monkeypatch.setattr(precedents, "RECENT", 1)
    for response in hand_in(quiz, work, "First.", "Second."):
        tutor.decide(response, [1])
    upgrade()
    work()
    Job.objects.all().delete()
    start_marking_worker()
    work()
    assert not Job.objects.filter(task=refresh.refresh_suggestions.name).exists()


def test_refresh_with_a_new_submission_waiting_lets_it_go_first(quiz, learner, work, upgrade):
    hand_in(quiz, work, "Old.")
    predictor = upgrade()
    run_next_marking_job()
    run_next_marking_job()
    run_next_marking_job()
    learner.answer(quiz, "New.")
    work()
    assert list(dict.fromkeys(pair.answer for pair in predictor.asked)) == ["New.", "Old."]


def test_refresh_with_a_response_that_kills_the_worker_skips_only_that_one(quiz, work, upgrade, monkeypatch):
    monkeypatch.setattr("tutormark.jobs.sweeping.send", Mock())
    responses = hand_in(quiz, work, "First.", "Fatal.", "Third.", "Also fatal.", "Fifth.")
    predictor = upgrade()

    def predict_or_die(pairs, predict=predictor.predict):
        if any("fatal" in pair.answer.lower() for pair in pairs):
            raise Death
        return predict(pairs)

    predictor.predict = predict_or_die
    work_through_deaths()
    assert [get_versions(response) for response in responses] == [{"upgraded"}, {"fake"}] * 2 + [{"upgraded"}]


def test_refresh_after_lost_jobs_resumes_at_the_next_start(quiz, work, upgrade, monkeypatch):
    responses = hand_in(quiz, work, "First.", "Second.", "Third.")
    monkeypatch.setattr(premarking, "BATCH", 1)
    predictor = upgrade()
    while not predictor.asked:
        run_next_marking_job()
    Job.objects.all().delete()
    start_marking_worker()
    work()
    assert [get_versions(response) for response in responses] == [{"upgraded"}] * 3
    assert len(predictor.asked) == 3 * len(SALT_CONCEPTS)


def test_undo_of_a_decision_that_the_refresh_skipped_refreshes_it(quiz, tutor, work, upgrade, monkeypatch):
    monkeypatch.setattr(precedents, "RECENT", 1)
    older, newer = hand_in(quiz, work, "First.", "Second.")
    tutor.decide(older, [1])
    tutor.decide(newer, [1])
    upgrade()
    work()
    assert get_versions(older) == {"fake"}
    tutor.undo(older)
    work()
    assert get_versions(older) == {"upgraded"}


def test_activation_rebuilds_the_examples(salt, course, tutor, work, monkeypatch):
    tutor.decide(salt, [1])
    monkeypatch.setattr(model_loader, "_load_tuned_predictor", lambda *arguments: UpgradedPredictor())
    training.activate(course, course.trainings.create(by=tutor.user, number=1, report={}), tutor.user)
    work()
    assert get_versions(salt) == {"upgraded"}


def test_refresh_with_an_unavailable_tuned_model_finishes_other_courses(
    salt, outsider, enrol, work, upgrade, monkeypatch
):
    course = outsider.member.course
    assessment = course.assessments.create(title="Quiz", is_open=True)
    outsider.write_question(assessment, SALT, SALT_CONCEPTS)
    enrol("Pia", course=course).answer(assessment, PARTLY[0])
    work()
    course.activations.create(training=course.trainings.create(by=outsider.user, number=1), by=outsider.user)
    monkeypatch.setattr(model_loader, "_load_tuned_predictor", Mock(side_effect=ModelsUnavailable("No model.")))
    upgrade()
    work()
    assert get_versions(salt) == {"upgraded"}
    assert SuggestionRefresh.objects.exclude(stage="done").get().question.assessment == assessment


def test_rewording_a_question_rebuilds_its_examples(salt, tutor, work):
    tutor.decide(salt, [1])
    tutor.send(tutor.get("question-edit", salt.question), text="How is sea salt made?", confirmed="")
    work()
    assert get_versions(salt) == {"fake"}


@pytest.mark.parametrize(("model_version", "is_adjusted"), [("upgraded", True), ("earlier", False)])
def test_suggest_learns_only_from_examples_of_its_own_version(quiz, tutor, work, upgrade, model_version, is_adjusted):
    upgrade()
    decided, undecided = hand_in(quiz, work, "Sand is filtered.", "Sand is sieved.")
    tutor.decide(decided, [])
    Suggestion.objects.filter(digest=decided.digest).update(engine=model_version)
    predictions = suggestions.suggest(undecided, rubrics.rubric_of(undecided.question))
    assert {prediction.probability < 0.95 for prediction in predictions.values()} == {is_adjusted}


def test_import_of_a_0_1_0_course_file_rebuilds_its_examples(course, tutor, work, upgrade):
    upgrade()
    work()
    tutor.send(preview(tutor, course, STORED_COURSE_PATH.read_bytes(), "course.json"))
    work()
    assert set(Remembered.objects.values_list("suggestion__engine", flat=True)) == {"upgraded"}
