from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("attempts", "0007_parts"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="approach",
            field=models.CharField(blank=True, default="", max_length=20),
        ),
        migrations.AddField(
            model_name="attempt",
            name="has_remarks",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="attempt",
            name="method_marks",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="attempt",
            name="requires_working",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="attempt",
            name="route",
            field=models.CharField(blank=True, default="", max_length=20),
        ),
        migrations.AddField(
            model_name="attempt",
            name="twin_of",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="draft",
            name="working",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="submission",
            name="broke_at",
            field=models.CharField(blank=True, default="", max_length=20),
        ),
        migrations.AddField(
            model_name="submission",
            name="credit",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="submission",
            name="marking",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="working",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AlterField(
            model_name="submission",
            name="action",
            field=models.CharField(
                choices=[
                    ("answer", "Answer"),
                    ("guess", "Guess"),
                    ("example", "Example"),
                    ("hint", "Hint"),
                    ("reveal", "Reveal"),
                    ("solution", "Solution"),
                    ("withdraw", "Withdraw"),
                    ("forfeit", "Forfeit"),
                    ("given-away", "Given Away"),
                    ("mark", "Mark"),
                    ("route", "Route"),
                ],
                max_length=10,
            ),
        ),
    ]
