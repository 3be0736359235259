import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assignments", "0003_carry_sets_over")]

    operations = [
        migrations.AlterField(
            model_name="change",
            name="course",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changes",
                to="courses.course",
            ),
        ),
    ]
