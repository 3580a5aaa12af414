from django.db import migrations, models

METHODS = [("adapter", "Adapter"), ("paper", "Paper")]


class Migration(migrations.Migration):
    dependencies = [("grading", "0007_suggestion_refresh_and_error_estimate")]

    operations = [
        # Every training that exists, finished or waiting, follows the paper's recipe.
        migrations.AddField("training", "method", models.CharField(choices=METHODS, default="paper", max_length=10)),
        migrations.AlterField(
            "training", "method", models.CharField(choices=METHODS, default="adapter", max_length=10)
        ),
    ]
