from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from tutormark.accounts.flash_secrets import redirect_with_secret, render_with_secret
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.access import TUTORS, membership_for_user
from tutormark.courses.views.refusals import showing_refusal
from tutormark.webhooks import sending
from tutormark.webhooks.access import webhook_for_user
from tutormark.webhooks.forms import WebhookForm
from tutormark.webhooks.models import Delivery, Webhook, new_secret
from tutormark.webhooks.tasks import deliver

COUNTED = Webhook.objects.select_related("owner").annotate(
    **{state: Count("deliveries", filter=Q(deliveries__state=state)) for state in Delivery.State.values}
)


def index(request: SignedInRequest, pk: int) -> HttpResponse:
    tutor = membership_for_user(request.user, pk, TUTORS)
    form = WebhookForm(tutor, request.POST or None)
    if form.is_valid():
        with showing_refusal(request):
            webhook = form.save()
            return redirect_with_secret(request, webhook.get_absolute_url(), webhook.secret)
    context = {"course": tutor.course, "form": form, "webhooks": COUNTED.filter(course=pk).order_by("pk")}
    return render(request, "webhooks/index.html", context)


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    course = webhook_for_user(request.user, pk).course
    webhook = COUNTED.get(pk=pk)
    context = {
        "course": course,
        "webhook": webhook,
        "page": Paginator(webhook.deliveries.defer("body").order_by("-pk"), 50).get_page(request.GET.get("page")),
        "hold_up": deliver.hold_up(webhook_id=pk),
    }
    if request.htmx:
        return render(request, "webhooks/show.html#live", context)
    return render_with_secret(request, "webhooks/show.html", context)


@require_POST
def replace_secret(request: SignedInRequest, pk: int) -> HttpResponse:
    webhook = webhook_for_user(request.user, pk)
    if webhook.owner.user_id != request.user.pk:
        messages.error(request, _("Only %(owner)s, who added it, can replace its secret.") % {"owner": webhook.owner})
        return redirect(webhook)
    webhook.secret = new_secret()
    webhook.save(update_fields=["secret"])
    return redirect_with_secret(request, webhook.get_absolute_url(), webhook.secret)


@require_POST
def ping(request: SignedInRequest, pk: int) -> HttpResponse:
    webhook = webhook_for_user(request.user, pk)
    with showing_refusal(request):
        sending.ping(webhook)
    return redirect(webhook)


@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    webhook = webhook_for_user(request.user, pk)
    with showing_refusal(request):
        count = sending.send_again(webhook)
        messages.success(
            request,
            ngettext("Trying %(number)s message again.", "Trying %(number)s messages again.", count)
            % {"number": intcomma(count)},
        )
    return redirect(webhook)


@require_POST
def remove(request: SignedInRequest, pk: int) -> HttpResponse:
    webhook = webhook_for_user(request.user, pk)
    webhook.delete()
    messages.success(request, _("The webhook is removed."))
    return redirect("webhooks", webhook.course_id)
