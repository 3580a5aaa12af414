"""Finding, in the history of marks, the verdicts on a concept whose exact words have returned to the rubric."""

from collections import defaultdict
from collections.abc import Sequence

from grading.models import Criterion, Rubric
from grading.verdicts import Verdict, Verdicts, rubric_id_of
from tutormark.courses.models import Mark


class EarlierVerdicts:
    """Looks up verdicts for the concepts that `new_rubric` has and `old_rubric` lacks, or words differently."""

    def __init__(self, old_rubric: Rubric, new_rubric: Rubric) -> None:
        earlier_criteria = Criterion.objects.filter(rubric__question=new_rubric.question_id).exclude(rubric=new_rubric)
        concept_ids_by_words = defaultdict(set)
        self._concept_ids_by_rubric = defaultdict(set)
        for criterion in earlier_criteria.select_related("concept"):
            concept_ids_by_words[_split_words(criterion.text)].add(criterion.concept_id)
            self._concept_ids_by_rubric[criterion.rubric_id].add(criterion.concept_id)
        unchanged = {(criterion.concept_id, _split_words(criterion.text)) for criterion in old_rubric.criteria.all()}
        # The id of an earlier concept -> the id of the current one that has its words. They can be equal.
        self._current_ids = {
            earlier_id: criterion.concept_id
            for criterion in new_rubric.criteria.all()
            if (criterion.concept_id, _split_words(criterion.text)) not in unchanged
            for earlier_id in concept_ids_by_words[_split_words(criterion.text)]
        }

    def find(self, response_ids: Sequence[int]) -> dict[int, dict[int, Verdict]]:
        """Return, by response id and current concept id, the verdict that stood when the concept was last in use."""
        if not self._current_ids:
            return {}
        found: dict[int, dict[int, Verdict]] = defaultdict(dict)
        visited = set()
        for mark in Mark.objects.filter(response__in=response_ids).order_by("-pk"):
            for earlier_id in self._concept_ids_by_rubric[rubric_id_of(mark)] & self._current_ids.keys():
                # Only the latest mark that could have had the verdict counts: if it has none, a tutor undid it.
                if (mark.response_id, earlier_id) not in visited:
                    visited.add((mark.response_id, earlier_id))
                    if verdict := Verdicts.standing(mark).by_concept.get(earlier_id):
                        found[mark.response_id].setdefault(self._current_ids[earlier_id], verdict)
        return found


def _split_words(text: str) -> tuple[str, ...]:
    return tuple(text.split())
