"""The preview of an uploaded rubric and its answers."""

from collections import Counter

from django.http import QueryDict
from django.template.loader import render_to_string

from grading.forms.uploads import ConfirmForm
from grading.importing import uploads
from grading.models import Upload
from tutormark.accounts.models import User
from tutormark.courses.forms.learner_choices import LearnerChoicesForm
from tutormark.courses.previews import get_form_data


def preview(upload: Upload, choices: QueryDict | None, by: User) -> str | None:
    contents = uploads.Contents.read(upload.rubric, upload.answers)
    form = ConfirmForm(contents, choices, instance=upload.new_assessment())
    form_data = get_form_data(choices)
    resolver = contents.resolve_learners(upload.course, form_data)
    if form.is_valid() and not resolver.unanswered:
        meaning, gaps = form.cleaned_data.get("full_marks"), form.cleaned_data.get("gaps")
        uploads.confirm(
            upload,
            form.instance,
            by,
            meaning,
            fills_gaps=gaps == "empty",
            learner_choices=resolver.get_choices(form_data),
        )
        return None
    counts = Counter(answer.question.id for answer in contents.answers)
    context = {
        "upload": upload,
        "form": form,
        "learner_choices": LearnerChoicesForm(resolver, form_data or None),
        "contents": contents,
        "questions": [(question, counts[id]) for id, question in contents.questions.items()],
        "anonymous": sum(script.is_anonymous for script in contents.scripts),
        "with_email": sum(bool(script.learner.email) for script in contents.scripts),
        "blank": sum(not answer.text.strip() for answer in contents.answers),
    }
    return render_to_string("grading/upload_preview.html", context)
