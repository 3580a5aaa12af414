"""Reading tables of steps and of sessions, for the upload page and for `tutormark calibrate`."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from labscore.engine.calibration.labels import LEVELS, Label, Outline, level_of
from labscore.engine.definition import MOST_GROUPS, MOST_STEPS, RESERVED
from tutormark.files.problems import FileProblem, grouped, quoted
from tutormark.files.reading import Row, Source, plain_heading, read_table
from tutormark.text import fold_text, normalize_text

MOST_LABELS = 20_000


def read_outline(source: Source) -> Outline:
    steps, groups, weights = [], [], []
    spellings: dict[str, str] = {}
    taken = set(RESERVED)
    for row in read_table(source, ["step", "group", "weight"]):
        steps.append(row.required("step"))
        groups.append(_as_first_spelt(row.required("group"), spellings))
        weights.append(_number(row, "weight", 1_000_000))
        if (heading := plain_heading(steps[-1])) in taken or not heading:
            raise row.problem(
                _("the step %(steps)s has the name of another step or column. Rename it.")
                % {"steps": quoted(steps[-1])}
            )
        taken.add(heading)
        if len(steps) > MOST_STEPS or len(set(groups)) > MOST_GROUPS:
            raise row.problem(
                _("a procedure can have at most %(most)s steps, in %(groups)s groups.")
                % {"most": MOST_STEPS, "groups": MOST_GROUPS}
            )
    if not any(weights):
        raise FileProblem(source.name, _("the weights sum to zero.") if steps else _("the table has no steps."))
    return Outline(steps, groups, weights)


def read_labels(source: Source, steps: Sequence[str]) -> list[Label]:
    """A session may have a row for each expert. A row that is repeated exactly counts once."""
    labels: dict[tuple[str, str], Label] = {}
    sessions: dict[str, list[float]] = {}
    spellings: dict[str, str] = {}
    session_ids: dict[str, str] = {}
    for row in read_table(source, ["session_id", "expert", "score", *steps], ["level"]):
        id, score = row.required("session_id"), _number(row, "score", 100) / 100
        id = session_ids.setdefault(normalize_text(id), id)
        expert = _as_first_spelt(row.required("expert"), spellings)
        label = Label(id, expert, score, _level(row) or level_of(score), _values(row, steps))
        if sessions.setdefault(id, list(label.values)) != label.values:
            raise row.problem(
                _("an earlier row gives session %(id)s other values. Give each session its own id.")
                % {"id": quoted(id)}
            )
        if labels.setdefault((id, expert), label) != label:
            raise row.problem(
                _("an earlier row has another score from %(expert)s for session %(id)s.")
                % {"expert": quoted(expert), "id": quoted(id)}
            )
        if len(labels) > MOST_LABELS:
            raise row.problem(_("a table can have at most %(most)s scores.") % {"most": grouped(MOST_LABELS)})
    if not labels:
        raise FileProblem(source.name, _("the table has no sessions."))
    scores = [label.score for label in labels.values()]
    if 0 < max(scores) <= 0.01:
        raise FileProblem(source.name, _("no score is above 1. Scores run from 0 to 100, so write 80 and not 0.8."))
    return list(labels.values())


def read_unscored(source: Source, steps: Sequence[str]) -> list[tuple[str, list[float]]]:
    return [(row.required("session_id"), _values(row, steps)) for row in read_table(source, ["session_id", *steps])]


def _as_first_spelt(name: str, spellings: dict[str, str]) -> str:
    return spellings.setdefault(fold_text(name), name)


def _values(row: Row, steps: Sequence[str]) -> list[float]:
    return [_number(row, step, 1) for step in steps]


def _number(row: Row, column: str, most: int) -> float:
    """On a scale up to 1, 50% is a half and not 50."""
    number = row.decimal(column)
    if most == 1 and row.optional(column).endswith(("%", "％")):
        number /= 100
    if not 0 <= number <= most:
        raise row.problem(
            _("the %(column)s must be from 0 to %(most)s, and is %(cell)s.")
            % {"column": column, "most": grouped(most), "cell": quoted(row.optional(column))}
        )
    return float(number)


def _level(row: Row) -> str:
    if (level := fold_text(row.optional("level")).capitalize()) not in ("", *LEVELS):
        raise row.problem(
            _("the level must be Low, Medium or High, and is %(cell)s.") % {"cell": quoted(row.optional("level"))}
        )
    return level
