import django.db.models.deletion
from django.db import migrations, models

from tutormark.courses.migrations._parcels import pack


class Migration(migrations.Migration):
    dependencies = [("grading", "0001_initial"), ("courses", "0002_parcels")]

    operations = [
        migrations.AddField(
            "upload",
            "parcel",
            models.OneToOneField("courses.parcel", django.db.models.deletion.SET_NULL, null=True, related_name="+"),
        ),
        migrations.RunPython(pack("grading.upload", rubric="rubric_data", answers="answers_data")),
        migrations.RemoveField("upload", "rubric_data"),
        migrations.RemoveField("upload", "answers_data"),
    ]
