from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework.serializers import Field

from grading import rubrics
from grading.api.serializers import DecidedConceptsField, RubricSerializer, SuggestionSerializer
from grading.engine.scoring import Rule
from tutormark.api.checking import as_rows
from tutormark.api.parts import Part
from tutormark.courses.models import Question


class OpenPart(Part):
    key = rubrics.KIND
    serializer = RubricSerializer

    def scoring(self, questions: Sequence[Question]) -> dict[int, object]:
        return {
            pk: {
                "rubric": rubric.pk,
                "concepts": [
                    {
                        "id": each.concept_id,
                        "text": each.concept.text,
                        "weight": each.weight,
                        "other_wordings": each.other_wordings,
                        "is_misconception": each.is_misconception,
                    }
                    for each in rubric.criteria.all()
                ],
                "full_marks": rubric.full_marks,
                "any_of": rubric.min_concept_count if rubric.rule == Rule.ANY_TWO else None,
                "model_answer": rubric.model_answer,
            }
            for pk, rubric in rubrics.in_force(question.pk for question in questions).items()
        }

    def form_data(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {
            "rule": _get_rule(given),
            "full_marks": given.get("full_marks"),
            "model_answer": given.get("model_answer"),
            **as_rows("concept", [_row(concept) for concept in given["concepts"]]),
        }

    def answer_fields(self) -> dict[str, Field]:
        return {
            "suggestion": SuggestionSerializer(
                allow_null=True,
                help_text="Null until an open answer is pre-marked, and while it is in the blind audit.",
            ),
            "present": DecidedConceptsField(allow_null=True, help_text="The concepts that a tutor decided it has."),
        }


def _get_rule(data: Mapping[str, Any]) -> str:
    if data.get("any_of"):
        return Rule.ANY_TWO
    return "" if "full_marks" in data else Rule.ALL


def _row(concept: dict[str, Any]) -> Mapping[str, Any]:
    return concept | {
        "other_wordings": "\n".join(concept.get("other_wordings", [])),
        "concept": concept.get("same_meaning_as"),
        "same_meaning": "same_meaning_as" in concept,
    }


PART = OpenPart()
