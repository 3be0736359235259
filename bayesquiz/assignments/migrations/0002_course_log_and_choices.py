import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assignments", "0001_initial"), ("courses", "0001_initial")]

    operations = [
        # Sets that exist keep their tries. New ones get the default below.
        migrations.AddField(
            model_name="assignment",
            name="retry_choices",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="retry_choices",
            field=models.BooleanField(
                default=False, verbose_name="allow more than one try at a multiple-choice question"
            ),
        ),
        migrations.AddField(
            model_name="sitting", name="late_answers", field=models.PositiveIntegerField(default=0)
        ),
        migrations.AddField(
            model_name="sitting", name="stale", field=models.BooleanField(default=False)
        ),
        migrations.AddField(
            model_name="change",
            name="course",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changes",
                to="courses.course",
            ),
        ),
        migrations.AlterField(
            model_name="change",
            name="assignment",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changes",
                to="assignments.assignment",
            ),
        ),
    ]
