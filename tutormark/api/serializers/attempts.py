from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tutormark.api.checking import IdField, Strict
from tutormark.api.parts import parts
from tutormark.api.serializers.courses import MemberSerializer
from tutormark.api.serializers.fields import CodeField, PercentField
from tutormark.courses.models import Attempt, Mark, Response
from tutormark.courses.person import Person, make_match_key

MOST_ANSWERS = 1000


class MarkSerializer(serializers.ModelSerializer):
    """One entry in an answer's history."""

    score = PercentField(allow_null=True, help_text="Null leaves the answer unmarked, which is not zero.")
    reason = serializers.CharField(source="override_reason", allow_blank=True, help_text="Why a tutor set the score.")
    by = serializers.CharField()

    class Meta:
        model = Mark
        fields = ["id", "act", "score", "comment", "reason", "by", "at", "replaces"]


class AnswerSerializer(serializers.ModelSerializer):
    kind = serializers.CharField(source="question.kind")
    mark = MarkSerializer(allow_null=True, help_text="The latest. The learner sees it only once it is released.")

    class Meta:
        model = Response
        fields = ["id", "attempt", "question", "kind", "text", "state", "mark"]


class FullAnswerSerializer(AnswerSerializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        added = {name: field for part in parts().values() for name, field in part.answer_fields().items()}
        return super().get_fields() | added


class AttemptSerializer(serializers.ModelSerializer):
    code = CodeField("submission.code")
    learner = MemberSerializer()

    class Meta:
        model = Attempt
        fields = ["id", "code", "assessment", "learner", "state", "submitted_at"]


class AttemptWithAnswersSerializer(AttemptSerializer):
    answers = serializers.SerializerMethodField()

    class Meta(AttemptSerializer.Meta):
        fields = [*AttemptSerializer.Meta.fields, "answers"]

    @extend_schema_field(FullAnswerSerializer(many=True))
    def get_answers(self, attempt: Attempt) -> list:
        responses = attempt.responses.select_related("question", "mark__by").order_by("question__number")
        return FullAnswerSerializer(responses, many=True).data


class PersonSerializer(Strict):
    id = serializers.CharField(
        max_length=200,
        required=False,
        help_text="Your own id for the person. Equal ids are one learner, and different ids never are.",
    )
    name = serializers.CharField(max_length=200, required=False, help_text="It never finds a learner.")
    email = serializers.EmailField(
        max_length=254, required=False, help_text="It finds the learner in the course, and is told of the result."
    )

    def validate(self, given: dict[str, str]) -> Person:
        if not given:
            raise serializers.ValidationError("Give an id, a name or an e-mail address.")
        email, external_id = given.get("email", "").lower(), make_match_key("external_id", given.get("id", ""))
        if "id" in given and not external_id:
            raise serializers.ValidationError({"id": "This field may not be blank."})
        return Person(given.get("name", email or external_id), email, external_id=external_id)


class PostedAnswerSerializer(Strict):
    question = IdField()
    text = serializers.CharField(
        max_length=Response.LONGEST,
        allow_blank=True,
        trim_whitespace=False,
        help_text="As it was written. For a choice question, the letters that were ticked, such as `BD`.",
    )


class FinishedTestSerializer(Strict):
    code = serializers.CharField(max_length=200, help_text="Your own id for it. Posting it again changes nothing.")
    learner = PersonSerializer(required=False, help_text="Leave it out to keep the learner's identity to yourself.")
    answers = PostedAnswerSerializer(many=True, max_length=MOST_ANSWERS, help_text="A question left out is blank.")

    def validate_answers(self, answers: list[dict[str, Any]]) -> dict[int, str]:
        texts = {answer["question"]: answer["text"] for answer in answers}
        if len(texts) < len(answers):
            raise serializers.ValidationError("Two answers are to the same question.")
        return texts


class AttemptFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(
        [each for each in Attempt.State.values if each not in Attempt.PRIVATE], required=False
    )
    code = serializers.CharField(source="submission__code", required=False)


class AnswerFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(
        [each for each in Response.State.values if each != Response.State.DRAFT], required=False
    )
