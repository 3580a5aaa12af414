"""Sending e-mail to a real SMTP server on loopback."""

import socket

import pytest

from tests.faults.mail_server import DISCONNECT, MailServer
from tests.tutormark.hosting.running import free_port
from tests.visitor import Visitor
from tutormark.accounts import tasks
from tutormark.accounts.models import Letter, User
from tutormark.hosting import check_ups
from tutormark.jobs.models import Job, Queue, Worker
from tutormark.jobs.queueing import TASKS

ADDRESSES = ADA, BO, CY = ["ada@example.org", "bo@example.org", "cy@example.org"]
RELAY_DENIED = "554 5.7.1 Relay access denied"


@pytest.fixture
def server(settings):
    with MailServer(free_port(), password="tide-pool") as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT, settings.MAIL_GOES_TO_FILES = "127.0.0.1", server.port, False
        yield server


@pytest.fixture
def invite(course, tutor, work):
    def send_invitations(addresses=ADDRESSES):
        tutor.post("people", course, people="\n".join(addresses), role="learner")
        work()

    return send_invitations


@pytest.fixture
def administrator(db):
    return Visitor(User.objects.create_user("root@example.org", is_superuser=True))


def start_worker():
    for task in TASKS.values():
        if task.at_start and task.queue == Queue.GENERAL:
            task.enqueue()


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("rcpt", RELAY_DENIED),
        ("rcpt", "550 relay not permitted"),
        ("rcpt", "450 4.2.0 Greylisted"),
        ("data", "550 5.4.5 Daily quota exceeded"),
        ("data", "451 Later"),
    ],
)
def test_send_letters_refused_keeps_reports_and_later_sends_each_once(
    server, invite, administrator, work, wait, caplog, command, reply
):
    replies = getattr(server, f"{command}_replies")
    replies |= {ADA: reply, BO: reply}
    invite()
    assert server.recipients == [CY]
    assert sorted(Letter.objects.values_list("to", flat=True)) == [ADA, BO]
    assert f"{ADA} {reply} Next try" in administrator.get("jobs").text
    assert reply in caplog.text
    with pytest.raises(check_ups.Problem, match=reply):
        check_ups.email()

    replies.clear()
    wait(2)
    work()
    assert sorted(server.recipients) == ADDRESSES
    assert not Letter.objects.exists()
    assert "not sent" not in administrator.get("jobs").text


def test_send_letters_refused_tells_tutor_without_naming_recipients(server, invite, course, tutor):
    server.rcpt_replies[ADA] = RELAY_DENIED
    invite()
    Worker.objects.create(name="one", queue=Queue.GENERAL, beat_at=Letter.objects.get().tried_at)
    assert "The mail server refused some e-mail" in tutor.get("people", course).text
    assert ADA not in tutor.get("jobs").text


def test_send_letters_wrong_password_names_cause_and_sends_after_restart(server, invite, administrator, work, settings):
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "marks", "mistyped"
    invite()
    text = administrator.get("jobs").text
    assert "refused the user name or password in EMAIL_URL: 535" in text
    assert "can't be reached" not in text
    with pytest.raises(check_ups.Problem, match="refused the user name or password"):
        check_ups.email()

    settings.EMAIL_HOST_PASSWORD = server.password
    start_worker()
    work()
    assert server.recipients == ADDRESSES


def test_send_letters_sender_refused_names_cause_and_run_now_sends(server, invite, administrator, work):
    server.sender_reply = "553 5.7.1 Sender address rejected"
    invite()
    assert f"refused the sender: {server.sender_reply}. Check EMAIL_FROM" in administrator.get("jobs").text
    server.sender_reply = None
    administrator.post("job-retry", Job.objects.get(task=tasks.send_letters.name))
    work()
    assert server.recipients == ADDRESSES


@pytest.mark.parametrize(
    ("setting", "expected"), [("EMAIL_USE_SSL", "No secure connection"), ("EMAIL_USE_TLS", "STARTTLS")]
)
def test_send_letters_server_without_tls_names_cause(server, invite, administrator, settings, setting, expected):
    setattr(settings, setting, True)
    invite()
    assert expected in administrator.get("jobs").text
    assert Letter.objects.count() == 3


def test_send_letters_closed_port_keeps_all_and_retries(server, invite, administrator, work, wait, settings):
    with socket.socket() as closed_socket:
        closed_socket.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = closed_socket.getsockname()[1]
        invite()
    assert "can't be reached" in administrator.get("jobs").text
    settings.EMAIL_PORT = server.port
    wait(1)
    work()
    assert server.recipients == ADDRESSES


def test_send_letters_unknown_recipient_is_kept_without_retries(server, invite, administrator, work, wait):
    server.rcpt_replies[BO] = "550 5.1.1 User unknown"
    invite()
    server.rcpt_replies.clear()
    wait(24 * 60)
    work()
    assert server.recipients == [ADA, CY]
    assert "User unknown The address seems to be wrong" in administrator.get("jobs").text
    administrator.post("email-retry")
    work()
    assert server.recipients == [ADA, CY, BO]


def test_discard_letter_last_failure_clears_job_message(server, invite, administrator, work):
    server.rcpt_replies[BO] = RELAY_DENIED
    invite()
    administrator.post("email-discard", letter=Letter.objects.get().pk)
    work()
    assert not Letter.objects.exists()
    assert "refused" not in administrator.get("jobs").text


def test_send_letters_many_refused_do_not_delay_new_letters(server, invite, monkeypatch):
    monkeypatch.setattr(tasks, "BATCH_SIZE", 2)
    server.rcpt_replies = {f"learner{number}@example.org": RELAY_DENIED for number in range(5)}
    invite(list(server.rcpt_replies))
    invite()
    assert server.recipients == ADDRESSES
    assert list(Letter.objects.values_list("failure_count", flat=True)) == [1] * 5


def test_send_letters_disconnect_on_one_letter_sends_the_others(server, invite, work, wait):
    server.rcpt_replies[ADA] = DISCONNECT
    invite()
    wait(2)
    work()
    assert server.recipients == [BO, CY]
    assert Letter.objects.get().to == ADA


def test_tidy_letter_refused_for_thirty_days_is_deleted(server, invite, work, wait):
    server.rcpt_replies[ADA] = RELAY_DENIED
    invite()
    start_worker()
    for day_count, expected_count in [(29, 1), (2, 0)]:
        wait(day_count * 24 * 60)
        work()
        assert Letter.objects.count() == expected_count
