"""Correct two things that 0.1.0 stored. Neither is a mark."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F


def mark_undone_batches(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An undo left its batch confirmed. It replaced every mark of the act that was still current, at one timestamp."""
    Mark = apps.get_model("courses", "Mark")
    for batch in apps.get_model("grading", "SureBatch").objects.filter(state="confirmed", confirmed__gt=0):
        marks = Mark.objects.filter(response__in=batch.items.values("response"), by=batch.by_id, at__gte=batch.at)
        first_mark = marks.filter(act="sampled").order_by("at").first()
        if first_mark is None:
            continue
        act_marks = marks.filter(act="sampled", at=first_mark.at)
        undo_marks = list(marks.filter(act="reopened", replaces__in=act_marks).order_by("at"))
        if undo_marks and not act_marks.filter(response__mark=F("pk")).exists():
            batch.state, batch.reopened_count = "undone", len(undo_marks)
            batch.revoked_by_id, batch.revoked_at = batch.by_id, undo_marks[0].at
            batch.save()


def clear_contradictions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A fine-tuned model kept the standard engine's contradiction on a concept that it found present."""
    suggestions = apps.get_model("grading", "Suggestion").objects.filter(probability__gte=0.5)
    suggestions.filter(engine__startswith="version ").update(contradictions=[])


class Migration(migrations.Migration):
    dependencies = [("grading", "0003_rules_and_revoked_batches")]

    operations = [
        migrations.RunPython(mark_undone_batches, migrations.RunPython.noop),
        migrations.RunPython(clear_contradictions, migrations.RunPython.noop),
    ]
