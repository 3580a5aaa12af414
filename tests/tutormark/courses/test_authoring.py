from tests.quiz import FIRE, SALT
from tests.visitor import answer_fields
from tutormark.courses.models import Assessment


def numbered(assessment):
    return list(assessment.questions.values_list("number", "text"))


def test_a_tutor_writes_and_opens_an_assessment(course, tutor, learner):
    tutor.send(tutor.get("assessment-create", course), title="Ice")
    assessment = course.assessments.get()
    area = course.areas.first()
    tutor.write_question(assessment, "Why does ice float?", {"It is less dense": 1}, **{f"area_{area.pk}": 3})
    tutor.post("assessment-open", assessment)
    question = assessment.questions.get()
    assert (assessment.pass_mark, assessment.attempts_allowed, question.marks) == (60, 1, 1)
    assert list(question.relevances.values_list("area", "level")) == [(area.pk, 3)]
    assert "Why does ice float?" in learner.post("start", assessment).text


def test_questions_move_up_and_the_first_stays(quiz, tutor):
    second = quiz.questions.last()
    for _ in range(2):
        tutor.post("question-up", second)
        assert numbered(quiz) == [(1, FIRE), (2, SALT)]


def test_deleting_closes_the_gap_but_spares_an_open_assessments_last_question(quiz, tutor):
    for _ in range(2):
        tutor.post("question-delete", quiz.questions.first())
        assert numbered(quiz) == [(1, FIRE)]


def test_even_a_draft_keeps_its_question_and_assessment(quiz, tutor, learner):
    learner.post("draft", learner.start(quiz), **answer_fields(quiz, "So far"))
    tutor.post("question-delete", quiz.questions.first())
    tutor.post("assessment-delete", quiz)
    assert numbered(quiz) == [(1, SALT), (2, FIRE)]


def test_an_assessment_without_questions_cannot_open(course, tutor):
    assert "Add a question" in tutor.post("assessment-open", course.assessments.create(title="Empty")).text
    assert not Assessment.objects.get().is_open


def test_a_mistaken_upload_is_deleted_with_its_learners(course, imported, tutor):
    tutor.post("assessment-delete", imported())
    assert not Assessment.objects.exists()
    assert list(course.members.all()) == [tutor.member]


def test_an_upload_with_a_mark_cannot_be_deleted(imported, tutor):
    assessment = imported()
    tutor.confirm_all(assessment.attempts.last())
    tutor.post("assessment-delete", assessment)
    assert Assessment.objects.exists()


def test_no_question_is_dropped_that_is_all_of_somebodys_attempt(imported, tutor):
    question = imported().questions.first()
    page = tutor.send(tutor.get("question-edit", question), is_dropped="on", confirmed="")
    assert "with no question that counts" in page.text
    question.refresh_from_db()
    assert not question.is_dropped


def test_new_practice_assessment_allows_several_attempts(course, tutor):
    for fields in [{}, {"is_practice": "on"}, {"is_practice": "on", "attempts_allowed": 1}]:
        tutor.send(tutor.get("assessment-create", course), title="Drill", **fields)
    assert list(course.assessments.values_list("attempts_allowed", flat=True)) == [1, 3, 1]
