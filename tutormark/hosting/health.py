from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from tutormark.jobs.health import find_stalled_queues
from tutormark.jobs.models import Worker


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        queues = sorted(set(Worker.objects.progressing().values_list("queue", flat=True)))
        stalled_queues = find_stalled_queues()
    except DatabaseError:
        return JsonResponse({"database": False, "workers": [], "stalled": []}, status=503)
    status = 200 if queues and not stalled_queues else 503
    return JsonResponse({"database": True, "workers": queues, "stalled": stalled_queues}, status=status)
