import django.db.models.deletion
from django.db import migrations, models

from tutormark.courses.migrations._parcels import pack


class Migration(migrations.Migration):
    dependencies = [("mcq", "0001_initial"), ("courses", "0002_parcels")]

    operations = [
        migrations.AddField(
            "upload",
            "parcel",
            models.OneToOneField("courses.parcel", django.db.models.deletion.SET_NULL, null=True, related_name="+"),
        ),
        migrations.RunPython(pack("mcq.upload", key="key_data", answers="answers_data")),
        migrations.RemoveField("upload", "key_data"),
        migrations.RemoveField("upload", "answers_data"),
    ]
