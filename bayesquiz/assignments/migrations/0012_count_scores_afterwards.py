from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assignments", "0011_method_marks_and_adjustments"),
    ]

    operations = [
        migrations.AlterField(
            model_name="change",
            name="scores_changed",
            field=models.PositiveIntegerField(null=True),
        ),
    ]
