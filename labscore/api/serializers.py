from typing import Any

from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labscore.engine.replay import Act
from labscore.engine.report import Report
from labscore.models import ExpertScore, Procedure, Session
from labscore.playback import Version, play
from labscore.recording import Sent
from tutormark.api.checking import IdField, Strict
from tutormark.api.serializers.fields import PercentField
from tutormark.courses.models.regrades import LONGEST_MESSAGE


class ProcedureSerializer(serializers.ModelSerializer):
    questions = serializers.PrimaryKeyRelatedField(many=True, read_only=True, help_text="The questions that use it.")

    class Meta:
        model = Procedure
        fields = ["id", "course", "questions", "definition"]


class NewSessionSerializer(serializers.Serializer):
    code = serializers.CharField(
        max_length=200, help_text="Your own id for it. Sending it again finds the same session."
    )
    learner = serializers.EmailField(required=False, help_text="The address of a learner in the course.")
    learner_id = serializers.CharField(
        max_length=200, required=False, help_text="Or the `learner.id` that their tests were posted with."
    )
    question = serializers.IntegerField(
        required=False, min_value=1, help_text="The lab question that it answers, for that learner."
    )
    started_at = serializers.DateTimeField(required=False)


class SessionSerializer(serializers.ModelSerializer):
    learner = serializers.CharField(source="learner.email", read_only=True, allow_null=True)

    class Meta:
        model = Session
        fields = [
            "id",
            "procedure",
            "code",
            "source",
            "learner",
            "question",
            "started_at",
            "finished_at",
            "rules_version",
        ]


def _report_schema() -> dict[str, Any]:
    """The library reads a pair's type from its first half alone."""
    schema = resolve_type_hint(Report)
    pair = {"type": "array", "prefixItems": [{"type": "string"}, {"type": "number"}]}
    schema["properties"] |= {name: {"type": "array", "items": pair} for name in ("groups", "curve")}
    return schema


class ScoredSessionSerializer(SessionSerializer):
    report = serializers.SerializerMethodField()

    class Meta(SessionSerializer.Meta):
        fields = [*SessionSerializer.Meta.fields, "report"]

    @extend_schema_field(_report_schema())
    def get_report(self, session: Session) -> Report:
        """By the calibration in use. Figures are from 0 to 100."""
        return play(session).report(Version.in_force(session.procedure))


class EventSerializer(serializers.Serializer):
    id = serializers.CharField(max_length=100, help_text="Your own id for it. Sending it again changes nothing.")
    at = serializers.DateTimeField(required=False, help_text="When it happened. The default is when it arrives.")
    control = serializers.CharField(required=False, help_text="The name of the control that moved.")
    step = serializers.CharField(required=False, help_text="Or the id of a step that the simulator judged itself.")
    value = serializers.JSONField(help_text="Where the control is now, or how well the step was done, from 0 to 1.")

    def validate(self, given: dict[str, Any]) -> Sent:
        if ("control" in given) == ("step" in given):
            raise serializers.ValidationError("An event names either a control or a step.")
        act, subject = (Act.MOVE, given["control"]) if "control" in given else (Act.REPORT, given["step"])
        return Sent(given["id"], act, subject, given["value"], given.get("at"))


class FinishSerializer(serializers.Serializer):
    at = serializers.DateTimeField(required=False, help_text="When it ended. The default is now.")


class StepValueSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    value = serializers.FloatField(help_text="How well it was done, from 0 to 1.")


class UnscoredSessionSerializer(serializers.ModelSerializer):
    steps = serializers.SerializerMethodField()

    class Meta:
        model = Session
        fields = ["id", "procedure", "steps"]

    @extend_schema_field(StepValueSerializer(many=True))
    def get_steps(self, session: Session) -> list[dict[str, Any]]:
        steps = zip(session.procedure.parsed.steps.values(), session.values or [], strict=True)
        return [{"id": step.id, "text": step.text, "value": value} for step, value in steps]


class ExpertScoreSerializer(Strict, serializers.ModelSerializer):
    score = serializers.FloatField(min_value=0, max_value=100, help_text="How complete the session was.")

    class Meta:
        model = ExpertScore
        fields = ["id", "session", "expert", "score", "level", "at"]
        read_only_fields = ["session", "expert", "at"]


class LabDecisionSerializer(Strict):
    seen_mark = IdField(required=False, allow_null=True, help_text="The id of the answer's mark, if it has one.")
    score = PercentField(required=False, allow_null=True, help_text="Your own. The default is the session's.")
    reason = serializers.CharField(
        max_length=LONGEST_MESSAGE, allow_blank=True, required=False, help_text="Your score needs one."
    )
    comment = serializers.CharField(max_length=5000, allow_blank=True, required=False, help_text="For the learner.")
