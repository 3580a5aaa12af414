"""Give each stored attempt and release the paper that its page showed, so that no later edit changes it."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def assign_papers(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    Assessment, Release = (apps.get_model("courses", name) for name in ("Assessment", "Release"))
    for assessment in Assessment.objects.all():
        questions = list(assessment.questions.order_by("number"))
        drafts = assessment.attempts.filter(state="draft")
        if drafts.exists():
            counted = enumerate((question for question in questions if not question.is_dropped), start=1)
            items = {
                str(question.pk): {"number": number, "text": question.text, "is_dropped": False}
                for number, question in counted
            }
            drafts.update(paper=assessment.papers.create(instructions=assessment.instructions, questions=items))

        items = {
            str(question.pk): {"number": question.number, "text": question.text, "is_dropped": question.is_dropped}
            for question in questions
        }
        submitted = assessment.attempts.filter(is_uploaded=False).exclude(state="draft")
        if submitted.exists():
            submitted.update(paper=assessment.papers.create(instructions=assessment.instructions, questions=items))
        releases = Release.objects.filter(attempt__assessment=assessment)
        if releases.exists():
            explanations = {str(question.pk): question.explanation for question in questions if question.explanation}
            releases.update(paper=assessment.papers.create(questions=items, explanations=explanations))


class Migration(migrations.Migration):
    dependencies = [("courses", "0003_papers")]

    operations = [migrations.RunPython(assign_papers, migrations.RunPython.noop)]
