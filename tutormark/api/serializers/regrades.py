from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tutormark.api.checking import IdField, Strict
from tutormark.api.serializers.attempts import AnswerSerializer, MarkSerializer
from tutormark.api.serializers.courses import MemberSerializer
from tutormark.api.serializers.fields import PercentField
from tutormark.courses import regrades
from tutormark.courses.models import Regrade, Reply
from tutormark.courses.models.regrades import LONGEST_MESSAGE

REGRADES = regrades.with_replies().select_related(
    "mark__by",
    "mark__response__question",
    "mark__response__mark__by",
    "mark__response__attempt__learner",
    "reply__mark__by",
)


class ReplySerializer(serializers.ModelSerializer):
    by = serializers.CharField()
    mark = MarkSerializer(help_text="The released mark, once the tutor had replied.")

    class Meta:
        model = Reply
        fields = ["text", "mark", "by", "at"]


class RegradeSerializer(serializers.ModelSerializer):
    """A learner's request that a tutor look again at a released mark."""

    learner = MemberSerializer(source="mark.response.attempt.learner")
    answer = AnswerSerializer(source="mark.response")
    mark = MarkSerializer(help_text="The one that they asked about.")
    reply = ReplySerializer(allow_null=True, help_text="Null while it waits.")

    class Meta:
        model = Regrade
        fields = ["id", "assessment", "learner", "answer", "mark", "reason", "at", "came_by_link", "reply"]


class TickSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="concept_id")
    text = serializers.CharField(source="concept")
    present = serializers.BooleanField(source="is_present")


class FullRegradeSerializer(RegradeSerializer):
    concepts = serializers.SerializerMethodField(help_text="Those that a reply can tick again.")

    class Meta(RegradeSerializer.Meta):
        fields = [*RegradeSerializer.Meta.fields, "concepts"]

    @extend_schema_field(TickSerializer(many=True))
    def get_concepts(self, regrade: Regrade) -> list:
        return TickSerializer(regrades.ticks(regrade.mark.response), many=True).data


class NewReplySerializer(Strict):
    text = serializers.CharField(max_length=LONGEST_MESSAGE, help_text="The learner reads it.")
    seen_mark = IdField(help_text="The id of the answer's latest mark, as you read it.")
    present = serializers.ListField(
        child=IdField(), required=False, help_text="The concepts that the answer has. Leave it out to keep them."
    )
    score = PercentField(required=False, help_text="Your own score, in place of what the concepts earn.")


class RegradeFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(["waiting", "replied"], required=False)
