"""The preview of an uploaded key and its responses."""

from django.http import QueryDict
from django.template.loader import render_to_string

from mcq import uploads
from mcq.engine.schemes import Scheme
from mcq.forms.uploads import ConfirmForm
from mcq.models import Upload
from tutormark.accounts.models import User
from tutormark.courses.forms.learner_choices import LearnerChoicesForm
from tutormark.courses.previews import get_form_data
from tutormark.text import fold_text


def preview(upload: Upload, choices: QueryDict | None, by: User) -> str | None:
    exam = upload.read()
    rows = [(item, item.key(Scheme.ALL_OR_NOTHING)) for item in exam.items]
    form = ConfirmForm(any(key.is_multi for _, key in rows), choices, instance=upload.new_assessment())
    form_data = get_form_data(choices)
    resolver = uploads.resolve_learners(exam, upload.course, form_data)
    if form.is_valid() and not resolver.unanswered:
        scheme = form.cleaned_data.get("scheme", Scheme.ALL_OR_NOTHING)
        uploads.confirm(upload, exam, form.instance, scheme, by, resolver.get_choices(form_data))
        return None
    known = uploads.known_areas(upload.course)
    context = {
        "upload": upload,
        "form": form,
        "learner_choices": LearnerChoicesForm(resolver, form_data or None),
        "exam": exam,
        "rows": [(item, key, item.answers.count(item.right), item.answers.count("")) for item, key in rows],
        "unnamed": sum(not learner.name for learner in exam.learners),
        "with_email": sum(bool(learner.email) for learner in exam.learners),
        "new_areas": [area for area in exam.areas if fold_text(area) not in known],
    }
    return render_to_string("mcq/upload_preview.html", context)
