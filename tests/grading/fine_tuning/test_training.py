from grading.fine_tuning import training
from grading.models import Training
from grading.suggesting import model_loader
from tests.fake_predictor import FakePredictor
from tests.quiz import SALT_CONCEPTS
from tutormark.courses.models import Mark


def test_only_a_courses_own_standing_decisions_are_examples(course, salt, fire, tutor, outsider):
    tutor.decide(salt, [2])
    tutor.decide(fire)
    tutor.undo(fire)
    taught = [(each.pair.concept, each.present) for each in training.examples(course)]
    assert taught == list(zip(SALT_CONCEPTS, [False, True], strict=True))
    assert training.examples(outsider.member.course) == []


def test_too_few_decisions_start_no_training(course, salt, tutor):
    tutor.decide(salt)
    page = tutor.get("training", course)
    page.fields.pop("comparison", None)
    assert tutor.client.post(page.path, page.fields).status_code == 302
    assert not Training.objects.exists()


def test_a_person_activates_a_finished_version_and_can_go_back(course, salt, tutor, work, predictor, monkeypatch):
    tuned = FakePredictor()
    tuned.version = "tuned"
    monkeypatch.setattr(model_loader, "_load_tuned_predictor", lambda *arguments: tuned)
    tutor.decide(salt)
    version = Training.objects.create(course=course, by=tutor.user, number=1)
    activate = f"/courses/{course.pk}/training/%s/activate/"
    tutor.client.post(activate % 1)
    assert not course.activations.exists()

    Training.objects.update(report={})
    predictor.asked.clear()
    for choice in (1, "standard"):
        tutor.client.post(activate % choice)
        work()
    assert len(tuned.asked) == 5
    assert predictor.asked == tuned.asked
    assert [(each.training, each.replaces) for each in course.activations.order_by("pk")] == [
        (version, None),
        (None, version),
    ]
    assert Mark.objects.count() == 1
