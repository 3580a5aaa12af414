"""An outside simulator's sessions. All of this needs a tutor's token, since it can give a learner a mark."""

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from labscore import access, recording
from labscore.api import serializers
from labscore.api.base import LabView
from labscore.engine.procedure import Invalid
from labscore.models import Procedure, Session
from tutormark.api.checking import valid
from tutormark.courses.access import TUTORS
from tutormark.courses.directory import find_learners
from tutormark.courses.models import Membership, Role

Scored = serializers.ScoredSessionSerializer


class Procedures(ListAPIView):
    """List the procedures of the courses that you tutor."""

    serializer_class = serializers.ProcedureSerializer

    def get_queryset(self) -> QuerySet[Procedure]:
        tutored = self.request.user.memberships.filter(role=Role.TUTOR, is_removed=False)
        procedures = Procedure.objects.filter(course__in=tutored.values("course"))
        return procedures.exclude_superseded().prefetch_related("questions")


class Sessions(LabView, ListAPIView):
    """List a procedure's sessions."""

    serializer_class = serializers.SessionSerializer

    def get_queryset(self) -> QuerySet[Session]:
        sessions = access.procedure_for_user(self.request.user, self.kwargs["pk"]).sessions
        return sessions.exclude(source=Session.Source.BENCH, finished_at=None).select_related("learner").order_by("pk")

    @extend_schema(request=serializers.NewSessionSerializer, responses={200: Scored, 201: Scored})
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        """Start a session, or find the one that has this code."""
        procedure = access.procedure_for_user(request.user, pk)
        given = valid(serializers.NewSessionSerializer(data=request.data))
        # `no_key`, since a learner who holds the assessment's lock may be inserting a session of this procedure.
        Procedure.objects.select_for_update(no_key=True).get(pk=pk)
        if known := procedure.sessions.filter(source=Session.Source.API, code=given["code"]).first():
            return Response(Scored(known).data)
        learner, question = _get_learner(procedure, given.get("learner", ""), given.get("learner_id", "")), None
        if "question" in given and not (question := procedure.questions.filter(question__pk=given["question"]).first()):
            raise Invalid(f"Question {given['question']} is not a lab question on this procedure.")
        session = recording.start_elsewhere(procedure, Session.Source.API, learner, question)
        session.code, session.started_at = given["code"], given.get("started_at", session.started_at)
        session.save()
        return Response(Scored(session).data, status=201)


def _get_learner(procedure: Procedure, email: str, external_id: str) -> Membership | None:
    """Return None if both are empty. Raise `Invalid` unless they identify exactly one current learner."""
    if not (email or external_id):
        return None
    matches = find_learners(procedure.course, email=email, external_id=external_id)
    learners = [member for member in matches if not member.is_removed]
    if len(learners) > 1:
        raise Invalid(f"Several learners in this course have the address {email}. Send learner_id.")
    if not learners:
        identifier = f"id {external_id}" if external_id else f"address {email}"
        raise Invalid(f"No learner in this course has the {identifier}.")
    return learners[0]


class OneSession(LabView):
    serializer_class = Scored

    def get(self, request: Request, pk: int) -> Response:
        """Read a session and its score so far."""
        return Response(Scored(access.session_and_member(request.user, pk, TUTORS)[0]).data)


class Events(LabView):
    @extend_schema(request=serializers.EventSerializer(many=True), responses=Scored)
    def post(self, request: Request, pk: int) -> Response:
        """Append events, all or none. After the end, only those that happened before it are taken."""
        session = access.session_to_work_on(request.user, pk, Session.Source.API)
        listed = request.data if isinstance(request.data, list) else [request.data]
        events = valid(serializers.EventSerializer(data=listed, many=True, max_length=Session.MOST_EVENTS))
        recording.append(session, events, request.user)
        return Response(Scored(session).data)


class Finish(LabView):
    @extend_schema(request=serializers.FinishSerializer, responses=Scored)
    def post(self, request: Request, pk: int) -> Response:
        """End a session, and mark the answer that it is. Doing so again changes nothing."""
        session = access.session_to_work_on(request.user, pk, Session.Source.API)
        recording.finish(session, request.user, valid(serializers.FinishSerializer(data=request.data)).get("at"))
        return Response(Scored(session).data)
