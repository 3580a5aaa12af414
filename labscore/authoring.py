"""Making, changing and deleting procedures."""

from dataclasses import replace
from importlib.resources import files
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from labscore.engine import definition as definitions
from labscore.models import Procedure, Session
from tutormark.courses.refusal import Refused

READY_MADE = {"microscoping": "Microscoping", "tbe": "10X TBE solution"}


def ready_made(name: str) -> dict[str, Any]:
    return definitions.load(files("labscore").joinpath(f"procedures/{name}.json").read_bytes())


def is_in_use(procedure: Procedure) -> bool:
    """Whether it has a calibration, or any session that is more than someone's practice."""
    practice = Q(source=Session.Source.BENCH, attempt=None, expert_scores=None)
    return procedure.sessions.exclude(practice).exists() or procedure.calibrations.exists()


@transaction.atomic
def revise(procedure: Procedure, definition: dict[str, Any]) -> None:
    """Sessions are scored by their procedure's rules, so those can't change under them.

    Practice sessions move to a copy of the procedure that keeps the old rules. Any other session raises `Refused`.
    """
    stored = Procedure.objects.select_for_update().get(pk=procedure.pk)
    if _rules(definition) != _rules(stored.definition):
        if is_in_use(procedure):
            raise Refused(
                _(
                    "Sessions are scored by this procedure, so only its title and the steps' wording can change. "
                    "Save your changes as a new procedure."
                )
            )
        if procedure.sessions.exists():
            earlier = procedure.course.procedures.create(definition=stored.definition, superseded_by=procedure)
            procedure.sessions.update(procedure=earlier)
        procedure.uploads.all().delete()
    Procedure.objects.filter(pk=procedure.pk).update(definition=definition)


def _rules(definition: dict[str, Any]) -> tuple:
    parsed = definitions.parse(definition)
    steps = [replace(step, text="") for step in parsed.steps.values()]
    return parsed.minutes, parsed.controls, parsed.group_weights, steps


@transaction.atomic
def delete(procedure: Procedure) -> None:
    if any(map(is_in_use, [procedure, *procedure.earlier_versions.all()])) or procedure.questions.exists():
        raise Refused(_("Questions or sessions use this procedure, so it can't be deleted."))
    procedure.delete()
