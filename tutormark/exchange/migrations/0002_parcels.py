import django.db.models.deletion
from django.db import migrations, models

from tutormark.courses.migrations._parcels import pack


class Migration(migrations.Migration):
    dependencies = [("exchange", "0001_initial"), ("courses", "0002_parcels")]

    operations = [
        migrations.AddField(
            "import",
            "parcel",
            models.OneToOneField("courses.parcel", django.db.models.deletion.SET_NULL, null=True, related_name="+"),
        ),
        migrations.RunPython(pack("exchange.import", file="data")),
        migrations.RemoveField("import", "data"),
        migrations.AlterField(
            "import", "course", models.ForeignKey("courses.course", django.db.models.deletion.CASCADE, related_name="+")
        ),
    ]
