"""The real web server, whose password hashing blocks until the test releases it."""

import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest
import requests

from tests.exam.sitting import Exam, Site
from tests.tutormark.hosting.running import PATIENCE, eventually
from tests.visitor import url

PASSWORD = "tide-pool-lantern"
# More than the server has threads.
REQUEST_COUNT = 8


@pytest.fixture(scope="module")
def sqlite_site(tmp_path_factory):
    variables = {"DJANGO_SETTINGS_MODULE": "tests.faults.settings"}
    with Site(tmp_path_factory.mktemp("site"), on_servers=False, **variables) as site:
        yield site


def post_form(site, path, **fields):
    with requests.Session() as session:
        session.trust_env = False
        headers = {"Cookie": f"csrftoken={'a' * 32}", "X-CSRFToken": "a" * 32}
        response = session.post(site.hosts[0].url + path, fields, headers=headers, allow_redirects=False)
    return response.status_code


def test_web_server_blocked_password_hashing_delays_no_other_save(sqlite_site):
    exam, data_directory = Exam(sqlite_site, learners=2, tutors=1), sqlite_site.folders[0]
    exam.tutors[0].ask("page", url("invitation-link", exam.course), {"role": "learner"})
    [(token,)] = sqlite_site.rows("select token from courses_invitation")
    emails = [f"learner{number}@example.org" for number in range(REQUEST_COUNT)]
    gate_path, marker_path = data_directory / "hashing-gate", data_directory / "hashing" / "started"

    for path, email_field in [(url("join", token), "email"), (url("login"), "username")]:
        marker_path.unlink(missing_ok=True)
        gate_path.touch()
        with ThreadPoolExecutor(REQUEST_COUNT) as pool:
            try:
                forms = [{email_field: email, "name": "Nia", "password": PASSWORD} for email in emails]
                futures = [pool.submit(post_form, sqlite_site, path, **form) for form in forms]
                eventually(marker_path.exists, "hashing to start")
                with closing(sqlite3.connect(data_directory / "tutormark.sqlite3", timeout=30)) as database:
                    database.execute("BEGIN IMMEDIATE")
                exam.learners.pop().sit()
                assert not any(future.done() for future in futures)
            finally:
                gate_path.unlink()
        assert [future.result() for future in futures] == [302] * REQUEST_COUNT
    assert exam.errors == 0


@pytest.mark.parametrize(
    ("request_line", "expected_status"),
    [(b"not http", b"400"), (b"POST /no-such-page/ HTTP/1.0", b"404"), (b"POST /%ff%00 HTTP/1.0", b"404")],
)
def test_web_server_malformed_request_gets_error_response(sqlite_site, request_line, expected_status):
    with socket.create_connection(("127.0.0.1", urlsplit(sqlite_site.hosts[0].url).port), PATIENCE) as connection:
        connection.sendall(request_line + b"\r\nHost: 127.0.0.1\r\n\r\n")
        assert connection.recv(100).split()[1] == expected_status
