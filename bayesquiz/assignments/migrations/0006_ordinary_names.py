from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assignments", "0005_name_participations_in_the_log")]

    operations = [
        migrations.RemoveConstraint("Sitting", "one_sitting_a_set"),
        migrations.RenameModel("Sitting", "Participation"),
        migrations.RenameModel("Handout", "ItemAttempt"),
        migrations.RenameField("ItemAttempt", "sitting", "participation"),
        migrations.AddConstraint(
            "Participation",
            models.UniqueConstraint("assignment", "member", name="one_participation_a_set"),
        ),
        migrations.AlterField(
            "Participation",
            "assignment",
            models.ForeignKey(
                "assignments.Assignment", models.CASCADE, related_name="participations"
            ),
        ),
        migrations.AlterField(
            "Participation",
            "member",
            models.ForeignKey("courses.Member", models.CASCADE, related_name="participations"),
        ),
        migrations.AlterField(
            "ItemAttempt",
            "attempt",
            models.OneToOneField(
                "attempts.Attempt",
                models.CASCADE,
                primary_key=True,
                serialize=False,
                related_name="item_attempt",
            ),
        ),
        migrations.AlterField(
            "ItemAttempt",
            "participation",
            models.ForeignKey(
                "assignments.Participation", models.CASCADE, related_name="item_attempts"
            ),
        ),
        migrations.AlterField(
            "ItemAttempt",
            "item",
            models.ForeignKey("assignments.Item", models.CASCADE, related_name="item_attempts"),
        ),
    ]
