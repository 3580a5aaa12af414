"""Learners and tutors at a running site, over HTTP. Whatever the site acknowledges, they remember."""

import random
import secrets
import time
from dataclasses import dataclass
from itertools import count, cycle
from types import SimpleNamespace

import requests
from django.urls import reverse

from tests.exam.seeding import QUESTIONS
from tests.pages import Page
from tests.tutormark.hosting.running import PATIENCE

HTMX = {"HX-Request": "true"}


def url(name, pk):
    return reverse(name, args=[pk])


def written(question, number):
    """Two of the demo's model-written answers, and words of its own, so that the engine can reuse no result."""
    first, second = random.Random(f"{question} {number}").sample(QUESTIONS[question]["answers"], 2)
    return f"{first['text'][:-1]}, as in note {number}. {second['text'][:-1]}, says page {number}."


@dataclass(frozen=True)
class Exchange:
    kind: str
    seconds: float
    is_error: bool


class Person:
    def __init__(self, exam, member, address, session):
        self.exam, self.member, self.address = exam, member, address
        token = secrets.token_hex(16)
        self.headers = {"Cookie": f"sessionid={session}; csrftoken={token}", "X-CSRFToken": token}
        self.http = requests.Session()
        self.http.trust_env = False
        # Each request goes to the next host, as behind a proxy.
        self._turns = count(member)

    def ask(self, kind, path, data=None, headers=(), files=None):
        """A POST if there is data. After an error it asks again, as a person would."""
        deadline = time.monotonic() + PATIENCE
        while True:
            hosts = self.exam.site.hosts
            address, started = hosts[next(self._turns) % len(hosts)].url + path, time.perf_counter()
            options = {"data": data, "files": files, "headers": self.headers | dict(headers), "timeout": PATIENCE}
            try:
                reply = self.http.request("GET" if data is None else "POST", address, allow_redirects=False, **options)
            except requests.RequestException:
                reply = None
            is_error = reply is None or reply.status_code >= 500
            self.exam.log.append(Exchange(kind, time.perf_counter() - started, is_error))
            if not is_error:
                assert reply.status_code < 400 or (kind, reply.status_code) == ("race", 409), (
                    f"{path}: {reply.status_code}"
                )
                return reply
            assert time.monotonic() < deadline, f"Gave up on {path}."
            time.sleep(0.3)

    def open(self, path):
        while (reply := self.ask("page", path)).is_redirect:
            path = reply.headers["Location"]
        return read(reply, path)


def read(reply, path):
    return Page(SimpleNamespace(status_code=reply.status_code, request={"PATH_INFO": path}, text=reply.text))


class Learner(Person):
    def start(self):
        self.paper = self.ask("start", url("start", self.exam.assessment), {}).headers["Location"]
        self.ask("paper", self.paper)

    def sit(self, first_answer=None, drafts=1, pause=0):
        answers = {f"answer_{pk}": written(place, self.member) for place, pk in enumerate(self.exam.questions)}
        if first_answer:
            answers[next(iter(answers))] = first_answer
        self.start()
        draft = url("draft", int(self.paper.split("/")[2]))
        for done, field in zip(range(1, drafts + 1), cycle(answers)):
            time.sleep(pause)
            self.ask("draft", draft, {field: answers[field][: 40 * done]}, HTMX)
        time.sleep(pause)
        assert self.ask("submit", self.paper, answers).is_redirect
        self.exam.submitted[self.member] = list(answers.values())
        self.http.close()


class Tutor(Person):
    card = None

    def review(self):
        """Confirm the answer on the page, if there is one, and say whether there was."""
        if not _is_undecided(self.card):
            self.card = self.open(url("review-queue", self.exam.questions[0]))
        if not _is_undecided(card := self.card):
            return False
        comment = secrets.token_hex(8)
        reply = self.ask("decide", card.path, {**card.fields, "comment": comment, "warned": "1"}, HTMX)
        self.card = read(reply, reply.headers["HX-Replace-Url"])
        # A decision that is refused comes back on the same card.
        if self.card.path != card.path:
            self.exam.decided.append(comment)
        return True


def _is_undecided(card):
    return card is not None and card.fields.get("seen_mark") == [""]
