from rest_framework import serializers

from tutormark.api.checking import Strict
from tutormark.webhooks.models import Delivery, Webhook


class WebhookSerializer(Strict, serializers.ModelSerializer):
    why_stopped = serializers.CharField(read_only=True, allow_blank=True, help_text="Empty while it is sent messages.")

    class Meta:
        model = Webhook
        fields = ["id", "course", "url", "why_stopped"]
        read_only_fields = ["course"]


class NewWebhookSerializer(WebhookSerializer):
    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]
        read_only_fields = ["course", "secret"]


class DeliverySerializer(serializers.ModelSerializer):
    class Meta:
        model = Delivery
        fields = ["message_id", "type", "created_at", "state", "tries", "outcome", "due_at"]
        extra_kwargs = {"outcome": {"help_text": "Of the latest try."}, "due_at": {"help_text": "Of the next try."}}


class DeliveryFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Delivery.State.choices, required=False)
