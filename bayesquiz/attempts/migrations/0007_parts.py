import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("attempts", "0006_drop_stored_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="first_part",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="attempts.attempt",
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="needs_marking",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="attempt",
            name="part",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="attempt",
            name="steps",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="cells",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="follows",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="submission",
            name="share",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AlterField(
            model_name="attempt",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("new", "Not started"),
                    ("open", "Not solved yet"),
                    ("unaided", "Solved unaided"),
                    ("hinted", "Solved with hints"),
                    ("unsolved", "Not solved"),
                    ("awaiting", "Waiting to be marked"),
                    ("marked", "Marked by the teacher"),
                    ("written", "Explained"),
                    ("withdrawn", "Entered by mistake"),
                ],
                default="new",
                max_length=10,
            ),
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
                ],
                max_length=10,
            ),
        ),
    ]
