from zipfile import ZipFile

import pytest

from grading.engine.language_model.circuit_breaker import MAX_CONSECUTIVE_FAILURES
from grading.fine_tuning import training
from grading.language_model import second_reading
from grading.models import EndpointApproval, Suggestion
from tests.chat_server import ChatServer
from tutormark.courses.models import Response
from tutormark.hosting.backups import archive, making
from tutormark.jobs.models import Job

ANSWER = "Lena Roth here. It dries up and leaves crystals."


@pytest.fixture
def submit(quiz, learner, work):
    def submit_answer(text=ANSWER, author=learner):
        attempt = author.answer(quiz, text)
        work()
        return attempt.responses.get(question__number=1)

    return submit_answer


def get_first_suggestion(response):
    return Suggestion.objects.filter(digest=response.digest).order_by("concept").first()


def test_active_version_revises_only_doubtful_suggestions(active_version, submit, tutor, chat_server):
    response = submit()
    suggestion = get_first_suggestion(response)
    assert tutor.ticks(response) == [1, 2]
    assert ([ANSWER[start:end] for start, end in suggestion.evidence], suggestion.sure) == (["dries up"], False)
    assert "crystals" not in str([message["concept"] for message in chat_server.get_user_messages()])
    tutor.decide(response)
    verdict = response.mark.details["verdicts"][str(suggestion.concept_id)]
    assert verdict["engine"] == f"fake, second reader tiny at {chat_server.host}"


def test_second_reading_sends_no_name_or_id(active_version, submit, learner, classmate, chat_server):
    learner.member.student_id = "20431"
    learner.member.save()
    learner.member.aliases.create(field="name", value="Lena Vogel", is_identifying=False)
    submit("lena vogel, 20431, lena@example.org. As Aziz told Tess, it dries up.")
    sent_answers = {message["answer"] for message in chat_server.get_user_messages()}
    assert sent_answers == {"[name], [name], [name]. As [name] told [name], it dries up."}


def test_measured_but_inactive_version_sends_nothing(measured_version, submit, chat_server):
    chat_server.requests.clear()
    submit()
    assert chat_server.requests == []


def test_identical_answer_is_not_sent_again(active_version, submit, enrol, tutor, chat_server):
    submit()
    chat_server.requests.clear()
    assert tutor.ticks(submit(author=enrol("Nia Okafor"))) == [1, 2]
    assert chat_server.requests == []


def test_activation_reads_undecided_answers_and_going_back_restores_them(measured_version, submit, course, tutor, work):
    response = submit()
    standard_prediction = get_first_suggestion(response).prediction
    tutor.post("training-activate", course, 1)
    work()
    assert get_first_suggestion(response).prediction.present
    tutor.post("training-activate", course)
    work()
    assert get_first_suggestion(response).prediction == standard_prediction


def test_outage_leaves_standard_suggestions_and_is_retried(
    active_version, submit, course, enrol, tutor, chat_server, work, wait
):
    chat_server.status = 503
    responses = [submit(f"Pool {index} dries up.", enrol(name)) for index, name in enumerate(["Nia", "Ravi", "Sven"])]
    assert len(chat_server.requests) == MAX_CONSECUTIVE_FAILURES
    assert {response.state for response in responses} == {Response.State.REVIEW}
    assert not any(get_first_suggestion(response).prediction.present for response in responses)
    assert "(HTTP 503)" in tutor.get("training", course).text
    chat_server.status = 200
    for _ in range(2):
        wait(6)
        work()
    assert all(get_first_suggestion(response).prediction.present for response in responses)
    assert not Job.objects.filter(task=second_reading.read_doubtful_suggestions.name, state__in=Job.UNFINISHED)


@pytest.mark.parametrize("setting", ["LLM_URL", "LLM_MODEL", "SITE_URL"])
def test_changed_setting_stops_sending_and_tells_tutor(
    active_version, submit, course, tutor, chat_server, settings, setting
):
    with ChatServer() as other_server:
        setattr(settings, setting, other_server.url)
        assert tutor.ticks(submit()) == [2]
    assert chat_server.requests == other_server.requests == []
    assert "so it sends no answers anywhere" in tutor.get("training", course).text


def test_backup_omits_approval_without_which_nothing_is_sent(
    transactional_db, active_version, submit, chat_server, tmp_path
):
    making.back_up(path := tmp_path / "backup.zip")
    with ZipFile(path) as backup:
        assert archive.table_member("grading_activation") in backup.namelist()
        assert archive.table_member(EndpointApproval._meta.db_table) not in backup.namelist()
    EndpointApproval.objects.all().delete()
    submit()
    assert chat_server.requests == []


@pytest.mark.parametrize("change", ["deactivation", "rewording"])
def test_reading_outdated_during_request_is_discarded(
    active_version, submit, course, quiz, tutor, chat_server, monkeypatch, change
):
    predict = second_reading.combine_wordings

    def predict_and_change(*arguments):
        predictions = predict(*arguments)
        monkeypatch.setattr(second_reading, "combine_wordings", predict)
        chat_server.paraphrases = {}
        if change == "deactivation":
            training.activate(course, None, tutor.user)
        else:
            tutor.send(tutor.get("question-edit", quiz.questions.first()), text="Whence salt?", confirmed="")
        return predictions

    monkeypatch.setattr(second_reading, "combine_wordings", predict_and_change)
    assert not get_first_suggestion(submit()).prediction.present
