from rest_framework import serializers

from tutormark.api.checking import Strict
from tutormark.courses.forms.courses import MOST_AREAS
from tutormark.courses.models import Area, Assessment, Membership, Role


class AreaSerializer(serializers.ModelSerializer):
    class Meta:
        model = Area
        fields = ["id", "name"]


class CourseSerializer(Strict):
    """A course, as one of its members finds it."""

    id = serializers.IntegerField(source="course_id", read_only=True)
    title = serializers.CharField(source="course.title", max_length=200)
    role = serializers.ChoiceField(Role.choices, read_only=True, help_text="Yours.")
    areas = AreaSerializer(source="course.areas", many=True, read_only=True)
    new_areas = serializers.ListField(
        child=serializers.CharField(max_length=80),
        max_length=MOST_AREAS,
        write_only=True,
        required=False,
        help_text="The names of learning areas to add.",
    )


class MemberSerializer(serializers.ModelSerializer):
    email = serializers.CharField(
        allow_blank=True, help_text="Empty unless a tutor gave it or the person confirmed it."
    )
    external_id = serializers.CharField(
        allow_blank=True, help_text="The `learner.id` that their tests were posted with."
    )

    class Meta:
        model = Membership
        fields = ["id", "name", "email", "external_id", "role"]


class AssessmentSerializer(Strict, serializers.ModelSerializer):
    class Meta:
        model = Assessment
        fields = [
            "id",
            "course",
            "title",
            "instructions",
            "pass_mark",
            "attempts_allowed",
            "shows_missed",
            "allows_regrades",
            "is_self_assessed",
            "is_practice",
            "is_open",
        ]
        read_only_fields = ["course"]
        extra_kwargs = {"is_open": {"help_text": "Whether learners can answer it on the site. It needs a question."}}


class CollectedCountSerializer(serializers.Serializer):
    collected = serializers.IntegerField(help_text="How many drafts.")
