from decimal import Decimal
from typing import Any

from rest_framework import serializers

from grading import rubrics
from grading.auditing import audit
from grading.engine.scoring import full_marks_for_any
from grading.models import Concept, Criterion, Rubric
from grading.verdicts import Verdicts
from tutormark.api.checking import IdField, Strict
from tutormark.api.serializers.fields import PercentField
from tutormark.courses.models import Response
from tutormark.courses.models.regrades import LONGEST_MESSAGE


def weight_field(least: str, **options: Any) -> serializers.DecimalField:
    return serializers.DecimalField(15, 6, min_value=Decimal(least), max_value=Decimal(Criterion.HEAVIEST), **options)


def spans_field(help_text: str) -> serializers.ListField:
    span = serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2)
    return serializers.ListField(child=span, help_text=help_text)


class ConceptSerializer(Strict):
    id = serializers.IntegerField(read_only=True, help_text="It stays for as long as the meaning does.")
    text = serializers.CharField(max_length=Concept.LONGEST)
    weight = weight_field("0", default=1)
    other_wordings = serializers.ListField(
        child=serializers.CharField(max_length=Concept.LONGEST),
        max_length=Criterion.MOST_WORDINGS,
        required=False,
        help_text="Further ways to say it, each on one line.",
    )
    is_misconception = serializers.BooleanField(required=False, help_text="A wrong idea to point out. It weighs 0.")
    same_meaning_as = IdField(
        required=False, write_only=True, help_text="The id of the concept that this text corrects. Its decisions stay."
    )


class RubricSerializer(Strict):
    """How an open question is marked."""

    rubric = serializers.IntegerField(read_only=True, help_text="The id of the version in force.")
    concepts = ConceptSerializer(many=True, min_length=1, max_length=Rubric.MOST_CONCEPTS)
    full_marks = weight_field("0.000001", required=False, help_text="The weight that earns 100%. The default is all.")
    any_of = serializers.IntegerField(
        min_value=2,
        max_value=2,
        allow_null=True,
        required=False,
        help_text="2 if any two concepts earn 100% and one earns at most 50%. It sets full_marks.",
    )
    model_answer = serializers.CharField(max_length=Response.LONGEST, allow_blank=True, required=False)

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if data.get("any_of") and "full_marks" in data:
            weights = [
                Decimal(concept["weight"]) for concept in data["concepts"] if not concept.get("is_misconception")
            ]
            if data["full_marks"] != full_marks_for_any(data["any_of"], weights):
                message = "With any_of, this is the sum of the two lowest weights. Omit it, or set any_of to null."
                raise serializers.ValidationError({"full_marks": message})
        return data


class FindingSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The concept's.")
    text = serializers.CharField()
    present = serializers.BooleanField()
    probability = serializers.FloatField()
    sure = serializers.BooleanField()
    evidence = spans_field("Start and end, end excluded, in code points. The likeliest words, even if it is absent.")
    contradictions = spans_field("Words that seem to say the opposite.")


class SuggestionSerializer(serializers.Serializer):
    """What the engine makes of an open answer. It counts for nothing until a tutor decides."""

    is_suggestion = serializers.BooleanField(help_text="Always true. This is not a mark.")
    rubric = serializers.IntegerField()
    suggested_score = PercentField()
    concepts = FindingSerializer(many=True)

    def get_attribute(self, response: Response) -> dict[str, Any] | None:
        if response.question.kind != rubrics.KIND:
            return None
        rubric = rubrics.rubric_of(response.question)
        predictions = audit.shown(response, rubric)
        if not predictions or len(predictions) < len(rubric.weights):
            return None
        found = [(criterion, predictions[criterion.concept_id]) for criterion in rubric.criteria.all()]
        return {
            "is_suggestion": True,
            "rubric": rubric.pk,
            "suggested_score": rubric.score({concept for concept, each in predictions.items() if each.present}),
            "concepts": [
                vars(prediction)
                | {"id": criterion.concept_id, "text": criterion.concept.text, "present": prediction.present}
                for criterion, prediction in found
            ],
        }


class DecidedConceptsField(serializers.ListField):
    child = serializers.IntegerField()

    def get_attribute(self, response: Response) -> list[int] | None:
        is_decided = response.question.kind == rubrics.KIND and response.state == Response.State.DECIDED
        return sorted(Verdicts.of(response.mark).present) if is_decided else None


class DecisionSerializer(Strict):
    rubric = IdField(help_text="The version that the tutor marked against.")
    present = serializers.ListField(
        child=IdField(), max_length=Rubric.MOST_CONCEPTS, help_text="The ids of the concepts that the answer has."
    )
    seen_mark = IdField(required=False, allow_null=True, help_text="The id of the answer's mark, if it has one.")
    comment = serializers.CharField(max_length=5000, allow_blank=True, required=False, help_text="For the learner.")
    override = PercentField(required=False, allow_null=True, help_text="A score in place of the concepts'.")
    reason = serializers.CharField(
        max_length=LONGEST_MESSAGE, allow_blank=True, required=False, help_text="An override needs one."
    )
