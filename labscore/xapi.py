"""Taking xAPI 1.0.3 statements as a procedure's events. docs/api.md gives the convention."""

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from labscore import recording
from labscore.engine.definition import LARGEST
from labscore.engine.procedure import Invalid, number_in
from labscore.engine.replay import Act
from labscore.models import Procedure, Session, Statement
from tutormark.accounts.models import User
from tutormark.courses.directory import find_learners
from tutormark.courses.models import Membership
from tutormark.courses.refusal import Refused

MOST_STATEMENTS = 1000
VERBS = "http://adlnet.gov/expapi/verbs/"
VOIDED, INITIALIZED, TERMINATED, FAILED = (VERBS + name for name in ("voided", "initialized", "terminated", "failed"))
# These say that nothing was done yet.
NOT_DOINGS = {INITIALIZED, TERMINATED, *(VERBS + name for name in ("launched", "attempted", "suspended", "resumed"))}
SET_BY_A_STORE = ("id", "authority", "stored", "version")


@dataclass(frozen=True)
class Said:
    """A statement whose form has been checked."""

    key: str
    digest: str
    verb: str
    at: datetime | None
    body: dict[str, Any]

    @classmethod
    def read(cls, body: object) -> "Said":
        if not isinstance(body, dict):
            raise Invalid("A statement must be a JSON object.")
        for path in (("verb", "id"), ("object", "id")):
            if not isinstance(_at(body, *path), str):
                raise Invalid(f"A statement needs {'.'.join(path)}.")
        if not isinstance(body.get("actor"), dict):
            raise Invalid("A statement needs an actor.")
        at = _moment(body["timestamp"]) if "timestamp" in body else None
        # Two statements are the same if they differ only in labels, in time zone or in what a store adds.
        essence = {name: part for name, part in body.items() if name not in SET_BY_A_STORE} | {
            "verb": body["verb"]["id"],
            "object": body["object"]["id"],
            "timestamp": at and at.isoformat(),
        }
        digest = hashlib.sha256(json.dumps(essence, sort_keys=True).encode()).hexdigest()
        return cls(as_uuid(body.get("id", str(uuid4())), "id"), digest, body["verb"]["id"], at, body)

    @property
    def voids(self) -> str:
        if self.verb != VOIDED:
            return ""
        if self.body["object"].get("objectType") != "StatementRef":
            raise Invalid("The object of a voiding statement must be a StatementRef.")
        return as_uuid(self.body["object"]["id"], "object.id")


@transaction.atomic
def store(procedure: Procedure, bodies: list, by: User) -> list[str]:
    """All of them or none. Gives their ids, in order."""
    if len(bodies) > MOST_STATEMENTS:
        raise Invalid(f"Send at most {MOST_STATEMENTS:,} statements at a time.")
    statements = [Said.read(body) for body in bodies]
    keys = [said.key for said in statements]
    if len(set(keys)) < len(keys):
        raise Invalid("Two statements in this batch have the same id.")
    Procedure.objects.select_for_update().get(pk=procedure.pk)
    known = dict(procedure.statements.filter(key__in=keys).values_list("key", "digest"))
    for said in statements:
        if known.get(said.key, said.digest) != said.digest:
            raise Refused(f"Statement {said.key} is already stored with other content.")
    new = [said for said in statements if said.key not in known]
    Statement.objects.bulk_create(
        Statement(procedure=procedure, key=said.key, digest=said.digest, voids=said.voids, by=by) for said in new
    )
    by_registration = defaultdict(list)
    for said in new:
        if not said.voids:
            by_registration[as_uuid(_at(said.body, "context", "registration"), "context.registration")].append(said)
    for registration, own in by_registration.items():
        _apply(_session(procedure, registration, own[0]), own, by)
    voided = procedure.sessions.filter(events__key__in=[said.voids for said in new if said.voids])
    for session in voided.exclude(finished_at=None).distinct():
        recording.settle(session, by)
    return keys


def _session(procedure: Procedure, registration: str, first: Said) -> Session:
    defaults = {
        "learner": _learner(procedure, first.body["actor"]),
        "started_at": first.at or timezone.now(),
        "rules_version": Session.CURRENT_RULES,
    }
    return procedure.sessions.get_or_create(source=Session.Source.XAPI, code=registration, defaults=defaults)[0]


def _learner(procedure: Procedure, actor: dict[str, Any]) -> Membership | None:
    address = str(actor.get("mbox") or _at(actor, "account", "name")).removeprefix("mailto:")
    learners = find_learners(procedure.course, email=address) if address.isprintable() else []
    return learners[0] if len(learners) == 1 else None


def _apply(session: Session, statements: list[Said], by: User) -> None:
    doings = [said for said in statements if said.verb not in NOT_DOINGS]
    recording.append(session, [_event(session.procedure, said) for said in doings], by)
    for said in statements:
        if said.verb == TERMINATED:
            recording.finish(session, by, said.at)
        elif said.verb == INITIALIZED and said.at:
            recording.move_start_back(session, said.at)


def _event(procedure: Procedure, said: Said) -> recording.Sent:
    *folders, name = said.body["object"]["id"].rstrip("/").replace("#", "/").replace(":", "/").split("/")
    name = unquote(name)
    if folders[-1:] == ["controls"]:
        value = procedure.parsed.control(name).from_text(str(_at(said.body, "result", "response")))
        return recording.Sent(said.key, Act.MOVE, name, value, said.at)
    return recording.Sent(said.key, Act.REPORT, name, _worth(said), said.at)


def _worth(said: Said) -> float:
    """How well a step was done, from 0 to 1."""
    scaled, raw, least, most = (_at(said.body, "result", "score", key) for key in ("scaled", "raw", "min", "max"))
    if scaled is not None:
        return max(0, number_in(scaled, -1, 1, "result.score.scaled"))
    if raw is not None:
        least = number_in(least or 0, -LARGEST, LARGEST, "result.score.min")
        if most in (None, least):
            raise Invalid("A raw score needs result.score.scaled beside it, or a max that is above its min.")
        most = number_in(most, least, LARGEST, "result.score.max")
        return (number_in(raw, least, most, "result.score.raw") - least) / (most - least)
    outcomes = [_at(said.body, "result", key) for key in ("success", "completion")]
    if not all(isinstance(each, bool | None) for each in outcomes):
        raise Invalid("result.success and result.completion must be true or false, with no quotation marks.")
    return float(said.verb != FAILED and False not in outcomes)


def _at(body: Any, *path: str) -> Any:
    for name in path:
        body = body.get(name) if isinstance(body, dict) else None
    return body


def as_uuid(given: object, what: str) -> str:
    with suppress(ValueError):
        if isinstance(given, str):
            return str(UUID(given))
    raise Invalid(f"{what} must be a UUID.")


def _moment(given: Any) -> datetime:
    try:
        at = datetime.fromisoformat(given)
        return (at if at.tzinfo else at.replace(tzinfo=UTC)).astimezone(UTC)
    except (TypeError, ValueError, OverflowError):
        raise Invalid("timestamp must be an ISO 8601 date and time.") from None
