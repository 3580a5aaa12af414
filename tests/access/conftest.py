"""What the addresses in who_may_do_what.txt hold. Any fixture can stand there, and attempts are the learner's."""

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.utils.http import urlsafe_base64_encode

from grading.models import Training, Upload
from mcq.models import Upload as ExamUpload
from tests import banks, choices, lab
from tests.quiz import ANSWERS_FILE, PARTLY, RUBRIC_FILE, WRONG
from tests.visitor import concept_ids
from tutormark.accounts import first_run, sign_in_links, tokens
from tutormark.accounts.models import ApiToken, User
from tutormark.courses import profiles, result_links
from tutormark.courses.models import Response
from tutormark.exchange.models import Import
from tutormark.jobs.models import Job
from tutormark.lti.models import Platform


@pytest.fixture
def api_token(tutor):
    tokens.issue(tutor.user, "Spare")
    return ApiToken.objects.last()


@pytest.fixture
def bench(learner, lab_question):
    return lab.go_to_bench(learner, lab_question)


@pytest.fixture
def calibration(procedure, tutor):
    return procedure.calibrations.create(number=1, by=tutor.user)


@pytest.fixture
def choice(exam):
    return Response.objects.filter(question__assessment=exam, question__code="Q2").first()


@pytest.fixture
def draft(quiz, learner, released):
    return learner.start(quiz)


@pytest.fixture
def exam(course, tutor, work):
    return choices.import_exam(tutor, course, work)


@pytest.fixture
def exam_upload(course, tutor):
    choices.upload(tutor, course)
    return ExamUpload.objects.last()


@pytest.fixture
def finished_calibration(procedure, tutor):
    return procedure.calibrations.create(number=2, by=tutor.user, report={})


@pytest.fixture
def finished_import(course, tutor):
    return Import.objects.create(course=course, by=tutor.user, name="done.txt", outcome="Done.", address="/")


@pytest.fixture
def invitation(course):
    return course.invitations.create(role="learner")


@pytest.fixture
def job(released):
    return Job.objects.filter(task="grading.premark").first()


@pytest.fixture
def lab_answer(classmate, lab_question):
    return lab.sit(classmate, lab_question, lab.FILL)


@pytest.fixture
def lab_question(course, tutor, procedure):
    return lab.add_question(tutor, course.assessments.create(title="Practical", is_open=True), procedure)


@pytest.fixture
def lab_session(lab_answer):
    return lab_answer.attempt.lab_sessions.get()


@pytest.fixture
def lab_upload(tutor, procedure):
    lab.upload(tutor, procedure, lab.sessions_file())
    return procedure.uploads.get()


@pytest.fixture
def lms_course(course):
    return Platform.objects.create(is_active=False).contexts.create(course=course)


@pytest.fixture
def lms_link(lms_course, quiz):
    return lms_course.links.create(assessment=quiz)


@pytest.fixture
def mark(released):
    return released.responses.first().mark


@pytest.fixture
def picture(quiz):
    return quiz.questions.first().pictures.create(media_type="image/png", data=b"")


@pytest.fixture
def procedure(course):
    return course.procedures.create(definition=lab.TEA, is_open_for_practice=True)


@pytest.fixture
def regrade(quiz, mark):
    return quiz.regrades.create(mark=mark, reason="Please look again.")


@pytest.fixture
def released(learner, sit):
    return sit(learner, PARTLY)


@pytest.fixture
def reset_token(expert):
    return default_token_generator.make_token(expert.user)


@pytest.fixture
def reset_user(expert):
    return urlsafe_base64_encode(str(expert.user.pk).encode())


@pytest.fixture
def result_token(released):
    return result_links.path_to(released).split("/")[-2]


@pytest.fixture
def email_change_token(learner):
    return profiles.create_token(learner.user, "lena.roth@example.org")


@pytest.fixture
def sign_in_token(db):
    return sign_in_links.create_token(User.objects.create_user("locked@example.org"))


@pytest.fixture
def setup_token():
    return first_run.setup_link().split("/")[-2]


@pytest.fixture
def short_answer(course, tutor, classmate, work):
    return banks.sit(classmate, banks.import_bank(tutor, course, work, "Two and two? {=four}"), "4").responses.get()


@pytest.fixture
def simulated(procedure):
    return procedure.sessions.create(source="api")


@pytest.fixture
def sure_batch(quiz, tutor):
    return quiz.sure_batches.create(by=tutor.user, size=1, sample_size=1)


@pytest.fixture
def ticked_mark(tutor, undecided):
    tutor.post("review-concepts", undecided.question, concept_ids(undecided.question)[0], suggested_absent=undecided.pk)
    return undecided.marks.get()


@pytest.fixture
def training(course, tutor):
    return Training.objects.create(course=course, by=tutor.user, number=1)


@pytest.fixture
def undecided(quiz, classmate, work):
    attempt = classmate.answer(quiz, *WRONG)
    work()
    return attempt.responses.first()


@pytest.fixture
def upload(course, tutor):
    tutor.upload(course, RUBRIC_FILE, ANSWERS_FILE)
    return Upload.objects.last()


@pytest.fixture
def watched_session(procedure):
    return procedure.sessions.create(source="observed")


@pytest.fixture
def webhook(course, tutor, receiver):
    return course.webhooks.create(owner=tutor.member, url=receiver.url)
