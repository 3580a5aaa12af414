from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutormark.courses import locking
from tutormark.courses.models import Membership
from tutormark.courses.refusal import Refused
from tutormark.webhooks import addresses
from tutormark.webhooks.models import Webhook


class WebhookForm(forms.ModelForm):
    class Meta:
        model = Webhook
        fields = ["url"]
        labels = {"url": gettext_lazy("Address")}
        widgets = {"url": forms.URLInput({"placeholder": "https://lms.example.org/marks"})}

    def __init__(self, tutor: Membership, data: Any) -> None:
        super().__init__(data, instance=Webhook(course=tutor.course, owner=tutor))

    def save(self, commit: bool = True) -> Webhook:
        """Raise `Refused` if a simultaneous request has added the same address since validation."""
        with transaction.atomic():
            locking.lock_course(self.instance.course_id)
            if self.instance.course.webhooks.filter(url=self.instance.url).exists():
                raise Refused(_("This course already has a webhook at that address."))
            return super().save(commit)

    def clean_url(self) -> str:
        url, others = self.cleaned_data["url"], self.instance.course.webhooks
        if others.filter(url=url).exists():
            raise forms.ValidationError(_("This course already has a webhook at that address."))
        if others.count() >= Webhook.MOST_IN_A_COURSE:
            raise forms.ValidationError(
                _("A course can have at most %(most)s webhooks.") % {"most": Webhook.MOST_IN_A_COURSE}
            )
        try:
            addresses.allowed_addresses(addresses.parse(url))
        except addresses.Unreachable as reason:
            raise forms.ValidationError(str(reason)) from None
        return url
