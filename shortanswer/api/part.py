from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from rest_framework import serializers

from shortanswer.models import KIND, MAX_RESPONSE_LENGTH, in_force
from tutormark.api.checking import Strict, as_rows
from tutormark.api.parts import Part
from tutormark.courses.bank_questions import LONGEST_ANSWER, MOST_SHORT_ANSWERS
from tutormark.courses.models import Question


class AcceptedSerializer(Strict):
    text = serializers.CharField(max_length=LONGEST_ANSWER, help_text="`*` stands for any text.")
    percent = serializers.DecimalField(8, 5, min_value=Decimal(-100), max_value=Decimal(100), default=Decimal(100))
    feedback = serializers.CharField(max_length=LONGEST_ANSWER, allow_blank=True, required=False)
    minds_case = serializers.BooleanField(default=False)


class AnswerListSerializer(Strict):
    """What a short-answer question accepts. The first that matches counts."""

    accepted = AcceptedSerializer(many=True, min_length=1, max_length=MOST_SHORT_ANSWERS)


class ShortAnswerPart(Part):
    key = KIND
    serializer = AnswerListSerializer

    def scoring(self, questions: Sequence[Question]) -> Mapping[int, object]:
        return in_force(question.pk for question in questions)

    def form_data(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return as_rows("accepted", given["accepted"])

    def read_answers(self, texts: Mapping[Question, str]) -> Mapping[Question, str]:
        for question, text in texts.items():
            if len(text) > MAX_RESPONSE_LENGTH:
                message = (
                    f"The answer to question {question.pk} has {len(text):,} characters, "
                    f"and the limit is {MAX_RESPONSE_LENGTH:,}."
                )
                raise serializers.ValidationError({"answers": message})
        return texts


PART = ShortAnswerPart()
