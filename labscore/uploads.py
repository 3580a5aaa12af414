"""Storing a table of sessions and experts' scores. The preview and the import read the same `Plan`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.core.files import File
from django.db import transaction
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from labscore import judging
from labscore.engine.calibration.labels import Label
from labscore.expert_names import ExpertQuestion, resolve_experts
from labscore.models import ExpertScore, Procedure, Session, Upload
from labscore.tables import read_labels
from tutormark.accounts.models import User
from tutormark.courses.previews import get_form_data
from tutormark.files.problems import FileProblem, grouped, quoted
from tutormark.files.reading import Source
from tutormark.text import normalize_text


@dataclass(frozen=True)
class Plan:
    procedure: Procedure
    labels: list[Label]
    new_sessions: dict[str, Sequence[float]]
    # Those that aren't stored yet, of which `corrections` replace a score by the same expert.
    new_labels: list[Label]
    corrections: int
    expert_questions: list[ExpertQuestion]

    @classmethod
    def read(cls, procedure: Procedure, source: Source, choices: Mapping[str, str]) -> "Plan":
        sessions = dict(procedure.sessions.filter(source=Session.Source.TABLE).values_list("code", "values"))
        codes = {normalize_text(code): code for code in sessions} | {code: code for code in sessions}
        labels = [
            label._replace(session=codes.get(label.session) or codes.get(normalize_text(label.session), label.session))
            for label in read_labels(source, list(procedure.parsed.steps))
        ]
        for label in labels:
            if sessions.get(label.session, label.values) != label.values:
                cause = _("session %(session)s was uploaded before with other values. Give it a new id.") % {
                    "session": quoted(label.session)
                }
                raise FileProblem(source.name, cause)
        stored = _load_scores(procedure)
        uploaded: dict[str, dict[str, tuple[float, str]]] = defaultdict(dict)
        for label in labels:
            uploaded[label.expert][label.session] = (_points(label), label.level)
        names, questions = resolve_experts(uploaded, stored, choices)
        labels = [label._replace(expert=names[label.expert]) for label in labels]
        new = [label for label in labels if stored[label.expert].get(label.session) != (_points(label), label.level)]
        new_sessions = {label.session: label.values for label in labels if label.session not in sessions}
        return cls(
            procedure, labels, new_sessions, new, sum(label.session in stored[label.expert] for label in new), questions
        )

    @property
    def is_complete(self) -> bool:
        return all(question.choice for question in self.expert_questions)


def _load_scores(procedure: Procedure) -> dict[str, dict[str, tuple[float, str]]]:
    """Return, for every expert of `procedure`, their current (score, level) by the code of each uploaded session."""
    scores: dict[str, dict[str, tuple[float, str]]] = defaultdict(dict)
    rows = judging.standing(procedure).values_list("expert", "session__source", "session__code", "score", "level")
    for expert, source, code, score, level in rows.order_by("pk"):
        scores[expert] |= {code: (score, level)} if source == Session.Source.TABLE else {}
    return scores


def keep(procedure: Procedure, table: File) -> Upload:
    return Upload(course=procedure.course, procedure=procedure, name=table.name or "").keep(file=table)


def preview(upload: Upload, choices: QueryDict | None, by: User) -> str | None:
    form_data = get_form_data(choices)
    if choices is not None and _store(upload, form_data, by):
        return None
    plan = Plan.read(upload.procedure, upload.source, form_data)
    experts = sorted({label.expert for label in plan.labels})
    context = {"procedure": upload.procedure, "upload": upload, "plan": plan, "experts": experts}
    return render_to_string("labscore/upload_contents.html", context)


@transaction.atomic
def _store(upload: Upload, choices: Mapping[str, str], by: User) -> bool:
    """Store what is new in the file. Return False, and store nothing, if `choices` leaves a question unanswered."""
    procedure = Procedure.objects.select_for_update().get(pk=upload.procedure_id)
    plan, now = Plan.read(procedure, upload.source, choices), timezone.now()
    if not plan.is_complete:
        return False
    Session.objects.bulk_create(
        Session(
            procedure=procedure,
            source=Session.Source.TABLE,
            rules_version=Session.CURRENT_RULES,
            code=code,
            values=values,
            started_at=now,
            finished_at=now,
        )
        for code, values in plan.new_sessions.items()
    )
    ids = dict(procedure.sessions.filter(source=Session.Source.TABLE).values_list("code", "pk"))
    ExpertScore.objects.bulk_create(
        ExpertScore(session_id=ids[label.session], expert=label.expert, score=_points(label), level=label.level, by=by)
        for label in plan.new_labels
    )
    counts = {"sessions": grouped(len(plan.new_sessions)), "scores": grouped(len(plan.new_labels))}
    outcome = _("Stored %(sessions)s sessions and %(scores)s scores.") % counts
    Upload.objects.filter(pk=upload.pk).update(outcome=outcome)
    upload.drop_files()
    return True


def _points(label: Label) -> float:
    return round(100 * label.score, 6)
