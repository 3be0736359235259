import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assignments", "0010_parts"),
        ("courses", "0003_removed_teachers_links"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="approach",
            field=models.CharField(
                blank=True, max_length=20, verbose_name="method that hints start with"
            ),
        ),
        # Off for the sets that exist, so that they are marked as they were.
        migrations.AddField(
            model_name="assignment",
            name="method_marks",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="method_marks",
            field=models.BooleanField(
                default=True, verbose_name="give marks for method when the answer is wrong"
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="requires_working",
            field=models.BooleanField(default=False, verbose_name="require working"),
        ),
        migrations.AddField(
            model_name="item",
            name="full_credit",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="item",
            name="tries",
            field=models.PositiveSmallIntegerField(
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(50),
                ],
            ),
        ),
        migrations.CreateModel(
            name="Adjustment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("share", models.TextField(blank=True)),
                ("marked_at", models.DateTimeField(null=True)),
                ("accepted_until", models.DateTimeField(null=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjustments",
                        to="assignments.assignment",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjustments",
                        to="assignments.item",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjustments",
                        to="courses.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("member"), models.F("item"), name="one_adjustment_an_item"
                    )
                ],
            },
        ),
    ]
