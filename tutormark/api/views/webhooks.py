"""All of this is for tutors."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from tutormark.api.checking import accepted, valid
from tutormark.api.serializers.webhooks import (
    DeliveryFilterSerializer,
    DeliverySerializer,
    NewWebhookSerializer,
    WebhookSerializer,
)
from tutormark.courses import access
from tutormark.webhooks import sending
from tutormark.webhooks.access import webhook_for_user
from tutormark.webhooks.forms import WebhookForm
from tutormark.webhooks.models import Delivery, Webhook


class Webhooks(ListAPIView):
    """List a course's webhooks."""

    serializer_class = WebhookSerializer

    def get_queryset(self) -> QuerySet[Webhook]:
        return access.course_for_user(self.request.user, self.kwargs["pk"]).webhooks.select_related("owner")

    @extend_schema(responses={201: NewWebhookSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a webhook. Only this reply has the secret that signs its messages."""
        tutor = access.membership_for_user(request.user, pk, access.TUTORS)
        webhook = accepted(WebhookForm(tutor, valid(WebhookSerializer(data=request.data)))).save()
        return Response(NewWebhookSerializer(webhook).data, status=201)


class OneWebhook(GenericAPIView):
    serializer_class = WebhookSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Read a webhook."""
        return Response(WebhookSerializer(webhook_for_user(request.user, pk)).data)

    def delete(self, request: Request, pk: int) -> Response:
        """Remove a webhook. Its unsent messages are dropped."""
        webhook_for_user(request.user, pk).delete()
        return Response(status=204)


@extend_schema(parameters=[DeliveryFilterSerializer])
class Deliveries(ListAPIView):
    """List a webhook's messages and their state, newest first."""

    serializer_class = DeliverySerializer

    def get_queryset(self) -> QuerySet[Delivery]:
        deliveries = webhook_for_user(self.request.user, self.kwargs["pk"]).deliveries.defer("body")
        return deliveries.filter(**valid(DeliveryFilterSerializer(data=self.request.query_params))).order_by("-pk")


class Retry(GenericAPIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, pk: int) -> Response:
        """Try a webhook's pending and failed messages again now."""
        sending.send_again(webhook_for_user(request.user, pk))
        return Response(status=202)
