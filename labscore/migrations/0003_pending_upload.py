import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill_course(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    courses = apps.get_model("labscore.procedure").objects.filter(pk=models.OuterRef("procedure")).values("course")
    apps.get_model("labscore.upload").objects.using(schema_editor.connection.alias).update(
        course=models.Subquery(courses)
    )


class Migration(migrations.Migration):
    dependencies = [("labscore", "0002_parcels"), ("jobs", "0001_initial")]

    operations = [
        migrations.AddField("upload", "outcome", models.TextField(blank=True)),
        migrations.AddField(
            "upload",
            "job",
            models.ForeignKey("jobs.job", django.db.models.deletion.SET_NULL, null=True, related_name="+"),
        ),
        migrations.AddField(
            "upload",
            "course",
            models.ForeignKey("courses.course", django.db.models.deletion.CASCADE, null=True, related_name="+"),
        ),
        migrations.RunPython(fill_course),
        migrations.AlterField(
            "upload", "course", models.ForeignKey("courses.course", django.db.models.deletion.CASCADE, related_name="+")
        ),
    ]
