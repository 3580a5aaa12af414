"""An expert sees neither who did a session, nor the machine's score, nor any other expert's."""

from django.db.models import QuerySet
from django.http import Http404
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from labscore import access, judging
from labscore.api import serializers
from labscore.models import ExpertScore, Session
from tutormark.api.checking import valid
from tutormark.courses.access import STAFF, membership_for_user


class Unscored(ListAPIView):
    """List the finished sessions that you have not scored. For experts and tutors."""

    serializer_class = serializers.UnscoredSessionSerializer

    def get_queryset(self) -> QuerySet[Session]:
        member = membership_for_user(self.request.user, self.kwargs["pk"], STAFF)
        waiting = Session.objects.none()
        for procedure in member.course.procedures.exclude_superseded():
            waiting |= judging.waiting_for(procedure, member)
        return waiting.prefetch_related("procedure").order_by("pk")


class Scores(ListAPIView):
    """List the experts' scores that stand for a procedure. A tutor finds them all, and an expert their own."""

    serializer_class = serializers.ExpertScoreSerializer

    def get_queryset(self) -> QuerySet[ExpertScore]:
        procedure, member = access.procedure_and_member(self.request.user, self.kwargs["pk"], STAFF)
        scores = judging.standing(procedure).order_by("pk")
        return scores if member.is_tutor else scores.filter(member=member)


class OwnScore(GenericAPIView):
    serializer_class = serializers.ExpertScoreSerializer

    def put(self, request: Request, pk: int) -> Response:
        """Score a finished session. For experts and tutors. Your latest score for it stands."""
        session, member = access.session_and_member(request.user, pk, STAFF)
        if not judging.finished(session.procedure).filter(pk=pk).exists():
            raise Http404("That is not a finished session in evaluation mode.")
        judging.record(session, member, by=request.user, **valid(self.serializer_class(data=request.data)))
        return Response(self.serializer_class(session.expert_scores.filter(member=member).latest("pk")).data)
