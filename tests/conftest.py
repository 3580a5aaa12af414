"""The fixed cast, their course and its quiz. No model is loaded and no broker is used."""

import re
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.conf import settings as django_settings
from django.core.cache import cache
from django.utils import timezone
from hypothesis import settings as hypothesis_settings

from grading import rubrics
from grading.suggesting import model_loader
from tests import quiz as content
from tests import servers
from tests.chat_server import ChatServer
from tests.fake_predictor import FakePredictor
from tests.program import Program
from tests.receiver import Receiver
from tests.visitor import Visitor, url
from tutormark.accounts.models import User
from tutormark.courses.authoring import save_question
from tutormark.courses.models import Course, Question, Role
from tutormark.jobs.models import Job
from tutormark.jobs.running import run_job

hypothesis_settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """On the servers, run only the tests to which they can make a difference."""
    if django_settings.ON_SERVERS:
        concerned = {"db", "transactional_db", "postgres", "site", "deployed"}
        items[:] = [item for item in items if concerned & {*item.fixturenames} or item.get_closest_marker("django_db")]


@pytest.fixture(scope="session")
def postgres():
    """Its `new_url()` is an empty database. A test that needs it runs only with TUTORMARK_TEST_SERVERS=1."""
    if not django_settings.ON_SERVERS:
        pytest.skip("This needs PostgreSQL: set TUTORMARK_TEST_SERVERS=1.")
    with servers.Postgres() as server:
        yield server


@pytest.fixture
def predictor(monkeypatch):
    fake = FakePredictor()
    monkeypatch.setattr(model_loader, "load_standard_predictor", lambda: fake)
    return fake


@pytest.fixture
def work(db, predictor):
    """Call it to do what the workers would: every job that is due."""

    def run_due_jobs():
        while job := Job.objects.filter(state=Job.State.WAITING, due_at__lte=timezone.now()).order_by("pk").first():
            run_job(job.pk)
        assert not Job.objects.exclude(crashes=0).exists()

    return run_due_jobs


@pytest.fixture
def wait(monkeypatch):
    """Call it to move the server's clock on by some minutes."""

    def move_on(minutes):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(minutes=minutes))

    return move_on


@pytest.fixture
def mailed_link(work, mailoutbox):
    """Call it for the path in the latest e-mail to an address."""

    def latest(address):
        work()
        body = [message.body for message in mailoutbox if message.to == [address]][-1]
        return re.search(re.escape(django_settings.SITE_URL) + r"(\S+)", body)[1]

    return latest


@pytest.fixture
def course(db):
    cache.clear()
    course = Course.objects.create(title="Science")
    for name in ("Mixtures", "Energy", "Forces"):
        course.areas.create(name=name)
    return course


@pytest.fixture
def enrol(course):
    def join(name, role=Role.LEARNER, course=course):
        email = f"{name.split()[0].lower()}@example.org"
        user = User.objects.create_user(email, email, "tide-pool-lantern", name=name)
        return Visitor(user, course.members.create(user=user, role=role, name=name, email=email))

    return join


@pytest.fixture
def tutor(enrol):
    return enrol("Tess Ward", Role.TUTOR)


@pytest.fixture
def colleague(enrol):
    return enrol("Colin Diaz", Role.TUTOR)


@pytest.fixture
def expert(enrol):
    return enrol("Edda Berg", Role.EXPERT)


@pytest.fixture
def learner(enrol):
    return enrol("Lena Roth")


@pytest.fixture
def classmate(enrol):
    return enrol("Omar Aziz")


@pytest.fixture
def outsider(enrol):
    """The tutor of another course."""
    return enrol("Uma Shah", Role.TUTOR, Course.objects.create(title="History"))


@pytest.fixture
def stranger(db):
    """Not signed in."""
    return Visitor()


@pytest.fixture
def program(tutor):
    return Program(tutor)


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def chat_server():
    with ChatServer() as server:
        yield server


@pytest.fixture
def webhook(course, tutor, receiver):
    tutor.post("webhooks", course, url=receiver.url)
    return course.webhooks.get()


@pytest.fixture
def quiz(course, tutor):
    """Open, with two attempts. Salt has 1 mark and needs all its concepts; fire has 3 marks and needs any two."""
    quiz = course.assessments.create(title="Quiz", attempts_allowed=2, is_open=True)
    mixtures, energy, _ = course.areas.all()
    salt = rubrics.Wording(list(content.SALT_CONCEPTS.items()), full_marks=3, model_answer=content.MODEL_ANSWER)
    fire = rubrics.Wording(list(content.FIRE_CONCEPTS.items()), full_marks=2)
    for text, marks, relevance, wording in [
        (content.SALT, 1, {mixtures: 4, energy: 1}, salt),
        (content.FIRE, 3, {energy: 3}, fire),
    ]:
        question = Question(assessment=quiz, kind=rubrics.KIND, text=text, marks=marks)
        save_question(question, relevance)
        rubrics.add_version(question, wording, tutor.user)
    return quiz


@pytest.fixture
def attempt(quiz, learner, work):
    """The learner's partly right answers, pre-marked and waiting for a tutor."""
    attempt = learner.answer(quiz, *content.PARTLY)
    work()
    return attempt


@pytest.fixture
def salt(attempt):
    return attempt.responses.get(question__number=1)


@pytest.fixture
def fire(attempt):
    return attempt.responses.get(question__number=2)


@pytest.fixture
def sit(quiz, tutor, work):
    """Call it to have a learner answer the quiz, and the tutor confirm every suggestion and release."""

    def answer_and_release(learner, texts):
        attempt = learner.answer(quiz, *texts)
        work()
        tutor.confirm_all(attempt)
        tutor.client.post(url("release", quiz))
        attempt.refresh_from_db()
        return attempt

    return answer_and_release


@pytest.fixture
def imported(course, tutor, work):
    """Call it to upload two files and confirm them. It gives the new assessment, pre-marked."""

    def upload_and_confirm(rubric=content.RUBRIC_FILE, answers=content.ANSWERS_FILE, **choices):
        tutor.send(tutor.upload(course, rubric, answers), **choices)
        work()
        return course.assessments.last()

    return upload_and_confirm
