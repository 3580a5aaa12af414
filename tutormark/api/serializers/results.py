"""Built from releases alone, so that learners can be shown them."""

from collections.abc import Iterable
from functools import cached_property

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tutormark.api.serializers.courses import MemberSerializer
from tutormark.api.serializers.fields import CodeField, PercentField
from tutormark.courses.models import Mark, Release

RELEASES = Release.objects.select_related("attempt__learner", "attempt__submission").order_by("attempt")


class AreaScoreSerializer(serializers.Serializer):
    name = serializers.CharField()
    score = PercentField()


class ReleasedMarkSerializer(serializers.Serializer):
    question = serializers.IntegerField(source="response.question_id")
    score = PercentField()
    comment = serializers.CharField(allow_blank=True)


class ResultListSerializer(serializers.ListSerializer):
    def to_representation(self, releases: Iterable[Release]) -> list:
        self.context["marks"] = _marks(releases)
        return super().to_representation(releases)


class ResultSerializer(serializers.Serializer):
    """An attempt's result, as a tutor released it."""

    id = serializers.IntegerField(help_text="Of two results for one attempt, the higher id stands.")
    attempt = serializers.IntegerField(source="attempt_id")
    code = CodeField("attempt.submission.code")
    assessment = serializers.IntegerField(source="attempt.assessment_id")
    learner = MemberSerializer(source="attempt.learner")
    total = PercentField()
    pass_mark = PercentField()
    passed = serializers.BooleanField()
    areas = serializers.SerializerMethodField()
    answers = serializers.SerializerMethodField()
    released_at = serializers.DateTimeField(source="at")

    class Meta:
        list_serializer_class = ResultListSerializer

    @extend_schema_field(AreaScoreSerializer(many=True))
    def get_areas(self, release: Release) -> list:
        return [{"name": name, "score": score} for name, score in release.area_scores.items()]

    @extend_schema_field(ReleasedMarkSerializer(many=True))
    def get_answers(self, release: Release) -> list:
        marks = self.context.get("marks") or _marks([release])
        own = sorted((marks[pk] for pk in release.mark_ids), key=lambda mark: mark.response.question_id)
        return self._answers.to_representation(own)

    @cached_property
    def _answers(self) -> serializers.BaseSerializer:
        """Making one takes longer than using it."""
        return ReleasedMarkSerializer(many=True)


def _marks(releases: Iterable[Release]) -> dict[int, Mark]:
    marks = Mark.objects.select_related("response").only("earned", "out_of", "comment", "response__question")
    return marks.in_bulk([pk for release in releases for pk in release.mark_ids])


class ReleasedCountSerializer(serializers.Serializer):
    released = serializers.IntegerField(help_text="How many attempts.")
