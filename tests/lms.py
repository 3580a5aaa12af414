"""A real LTI platform on loopback, made of lti1p3platform, that takes scores by Moodle's or Canvas's rules."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
TEACHER, STUDENT = f"{VOCABULARY}membership#Instructor", f"{VOCABULARY}membership#Learner"
# Not the 100 that the tool scores out of, so that scaling is tested.
COLUMN_MAXIMUM = 20
PICKING = "picking"


@cache
def key_pair(owner):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


@dataclass
class Person:
    name: str
    role: str = STUDENT
    email: str = ""


@dataclass
class Activity:
    title: str
    custom: dict = field(default_factory=dict)
    course: str = "SCI-1"
    takes_grades: bool = True


@dataclass
class Cell:
    """One student's place in a column of the gradebook."""

    grade: float | None = None
    at: datetime | None = None
    attempts: int = 0


def by_moodles_rules(cell, score, is_student):
    at = datetime.fromisoformat(score["timestamp"]).replace(microsecond=0)
    if not is_student:
        return 400
    if cell.at and at <= cell.at:
        return 409
    counts = "scoreGiven" in score and score["gradingProgress"] == "FullyGraded"
    cell.grade = score["scoreGiven"] / score.get("scoreMaximum", 1) * COLUMN_MAXIMUM if counts else None
    cell.at = at
    return 200


def by_canvass_rules(cell, score, is_student):
    """For an assignment that allows one attempt."""
    at = datetime.fromisoformat(score["timestamp"])
    is_attempt = score.get("https://canvas.instructure.com/lti/submission", {}).get("new_submission", True)
    counts = "scoreGiven" in score and score["gradingProgress"] in ("FullyGraded", "PendingManual")
    if cell.at and at < cell.at:
        return 400
    if not is_student or (is_attempt and cell.attempts):
        return 422
    if counts and ("scoreMaximum" not in score or score["scoreGiven"] < 0):
        return 422
    cell.grade = score["scoreGiven"] / score["scoreMaximum"] * COLUMN_MAXIMUM if counts else None
    cell.at = at
    cell.attempts += is_attempt
    return 200


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Message(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Lms(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, tool_url, rules=by_moodles_rules, client_id="client-1"):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.lms = self
        # To a browser, this is another site than the tool's 127.0.0.1.
        self.url = f"http://localhost:{self.server.server_port}"
        self.tool_url, self.rules = tool_url, rules
        self.people, self.activities, self.cells = {}, {}, {}
        # Every score that arrived, and by student a function that answers in place of the rules.
        self.posts, self.faults = [], {}
        self.score_reply_body = ""
        private_key, public_key = key_pair("lms")
        self._registration = (
            Registration()
            .set_iss("https://lms.example.org")
            .set_client_id(client_id)
            .set_deployment_id("1")
            .set_oidc_login_url(f"{tool_url}/lti/login/")
            .set_launch_url(f"{tool_url}/lti/launch/")
            .set_deeplink_launch_url(f"{tool_url}/lti/launch/")
            .set_tool_key_set_url(f"{tool_url}/lti/keys/")
            .set_platform_private_key(private_key)
            .set_platform_public_key(public_key)
        )
        # The library reads the id from the private key, which is slow.
        self._registration.get_kid = lambda: Registration.get_jwk(public_key)["kid"]

    def get_registration_by_params(self):
        return self._registration

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.server.shutdown()
        self.server.server_close()

    @property
    def details(self):
        """What its administrator types into the tool's form."""
        return {
            "name": "College LMS",
            "origins": self.url,
            "issuer": self._registration.get_iss(),
            "client_id": self._registration.get_client_id(),
            "deployments": "1",
            "keys_url": f"{self.url}/keys",
            "token_url": f"{self.url}/token",
            "login_url": f"{self.url}/authorize",
        }

    def gradebook(self, activity="quiz"):
        cells = {person: cell.grade for (column, person), cell in self.cells.items() if column == activity}
        return {person: round(grade, 3) for person, grade in cells.items() if grade is not None}

    def login_url(self, person, activity):
        login = Login(None, self)
        login.set_lti_message_hint(activity)
        return login.initiate_login(person)

    def launch(self, query, claims=None, lifetime=60):
        assert query["redirect_uri"] == self._registration.get_launch_url()
        person, code = self.people[query["login_hint"]], query["lti_message_hint"]
        activity = self.activities.get(code, Activity(""))
        message = Message(SimpleNamespace(get_data=query), self).set_id_token_expiration(lifetime)
        message.set_user_data(query["login_hint"], [person.role], person.name, person.email)
        message.set_launch_context_claim(activity.course, context_title=f"Science {activity.course}")
        if code == PICKING:
            message.set_dl(f"{self.url}/picked")
        else:
            message.set_resource_link_claim(code, title=activity.title)
            message.set_custom_parameters_claim(activity.custom)
        if code != PICKING and activity.takes_grades:
            message.set_ags(f"{self.url}/columns", f"{self.url}/columns/{code}?type_id=1")
        message.set_extra_claims(claims or {})
        return message.lti_launch()

    def add_picked(self, form):
        (item,) = self.validate_deeplinking_resp(form)
        assert item["url"] == self._registration.get_launch_url()
        self.activities["picked"] = Activity(item["title"], item["custom"], takes_grades="lineItem" in item)
        return item

    def take_score(self, column, headers, score):
        if not self.validate_token(headers["Authorization"].removeprefix("Bearer "), [SCORE_SCOPE]):
            return 401
        required = {"userId", "timestamp", "activityProgress", "gradingProgress"}
        if headers["Content-Type"] != "application/vnd.ims.lis.v1.score+json" or required - score.keys():
            return 400
        self.posts.append(score)
        person = score["userId"]
        if person in self.faults and (status := self.faults[person]()):
            return status
        return self.rules(self.cells.setdefault((column, person), Cell()), score, self.people[person].role == STUDENT)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        lms, address = self.server.lms, urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        if address.path == "/keys":
            self.answer(json.dumps(lms.get_jwks()))
        elif address.path == "/course":
            frame = f'<iframe title="Tool" src="/start?{escape(urlencode(query))}" width="1200" height="660"></iframe>'
            self.answer(f"<!doctype html><title>LMS</title><p>College LMS</p>{frame}")
        elif address.path == "/start":
            action, _, fields = lms.login_url(**query).partition("?")
            self.forward(action, dict(parse_qsl(fields)))
        elif address.path == "/authorize":
            fields = lms.launch(query)
            self.forward(fields.pop("launch_url"), fields)
        else:
            self.answer("", 404)

    def do_POST(self):
        lms, address = self.server.lms, urlsplit(self.path)
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if address.path == "/token":
            self.answer(json.dumps(lms.get_access_token(dict(parse_qsl(body)))))
        elif address.path == "/picked":
            self.answer(f"Added {escape(lms.add_picked(dict(parse_qsl(body)))['title'])}")
        elif address.path.endswith("/scores") and address.query == "type_id=1":
            self.answer(
                lms.score_reply_body, lms.take_score(address.path.split("/")[2], self.headers, json.loads(body))
            )
        else:
            self.answer("", 404)

    def forward(self, action, fields):
        inputs = "".join(f'<input type="hidden" name="{name}" value="{escape(fields[name])}">' for name in fields)
        self.answer(f'<form method="post" action="{action}">{inputs}</form><script>document.forms[0].submit()</script>')

    def answer(self, text, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        if status == 307:
            self.send_header("Location", self.path)
        # The tool may have stopped waiting.
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass
