"""An expert's examples, and the patterns to score. A pattern has a 1 for each ticked option and a 0 for each other."""

import re
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from mcq.engine.gpnn.evolution import MOST_EXAMPLES, MOST_OPTIONS
from tutormark.files.problems import FileProblem, quoted
from tutormark.files.reading import Row, Source, read_table
from tutormark.text import normalize_text

IRRELEVANT = Decimal(-1)
MOST_CRITERIA = 31
SEPARATORS = re.compile(r"[\s,;'\"=\-]")


@dataclass(frozen=True)
class ListedExamples:
    criteria: list[str]
    # By pattern, its score for each criterion.
    scores: dict[str, dict[str, Decimal]]

    @property
    def options(self) -> int:
        return len(next(iter(self.scores)))


def read_examples(source: Source) -> ListedExamples:
    scores: dict[str, dict[str, Decimal]] = {}
    rows: dict[str, int] = {}
    for row in read_table(source, ["pattern"], keeps_others=True):
        first = next(iter(scores), "")
        pattern, own = _pattern(row, len(first)), _scores(row)
        for criterion, score in own.items() if first else ():
            if (score == IRRELEVANT) != (scores[first][criterion] == IRRELEVANT):
                raise row.problem(
                    _(
                        "%(criterion)s is -1 in only one of this row and row %(rows)s. An irrelevant criterion "
                        "is -1 throughout."
                    )
                    % {"criterion": quoted(criterion), "rows": rows[first]}
                )
        if scores.setdefault(pattern, own) != own:
            raise row.problem(
                _("the pattern %(pattern)s has other scores in row %(rows)s. Keep one of the two.")
                % {"pattern": pattern, "rows": rows[pattern]}
            )
        rows.setdefault(pattern, row.number)
        if len(scores) > MOST_EXAMPLES:
            raise row.problem(_("the limit is %(most)s examples.") % {"most": MOST_EXAMPLES})
    if not scores:
        raise FileProblem(source.name, _("there are no examples under the header."))
    return ListedExamples(list(next(iter(scores.values()))), scores)


def read_patterns(source: Source, options: int) -> list[str]:
    return [_pattern(row, options) for row in read_table(source, ["pattern"])]


def _pattern(row: Row, options: int) -> str:
    cell = row.required("pattern")
    pattern = SEPARATORS.sub("", normalize_text(cell))
    if not re.fullmatch("[01]+", pattern):
        raise row.problem(_("the pattern %(cell)s must have only 0s and 1s, such as 0110.") % {"cell": quoted(cell)})
    if len(pattern) > MOST_OPTIONS:
        raise row.problem(
            _("the pattern has %(count)s options, and the limit is %(most)s.")
            % {"count": len(pattern), "most": MOST_OPTIONS}
        )
    if options and len(pattern) != options:
        raise row.problem(
            _(
                "the pattern %(pattern)s has a length of %(count)s, and the first example's is %(options)s. A "
                "spreadsheet drops leading zeros unless the column is formatted as text."
            )
            % {"pattern": pattern, "count": len(pattern), "options": options}
        )
    return pattern


def _scores(row: Row) -> dict[str, Decimal]:
    criteria = [column for column in row.cells if column != "pattern"]
    if not 1 <= len(criteria) <= MOST_CRITERIA:
        raise FileProblem(
            row.file,
            _("beside pattern, the table needs from 1 to %(most)s columns of scores.") % {"most": MOST_CRITERIA},
        )
    scores = {each: row.decimal(each) / (100 if "%" in row.cells[each] else 1) for each in criteria}
    for criterion, score in scores.items():
        if not 0 <= score <= 1 and score != IRRELEVANT:
            raise row.problem(
                _("%(criterion)s is %(score)s. A score is from 0 to 1, or -1 where it is irrelevant.")
                % {"criterion": quoted(criterion), "score": score}
            )
    return scores
