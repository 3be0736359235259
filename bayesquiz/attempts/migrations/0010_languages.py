from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("attempts", "0009_keep_begun_steps"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="language",
            field=models.CharField(blank=True, default="", max_length=20),
        ),
        migrations.AddField(
            model_name="draft",
            name="language",
            field=models.CharField(default="en", max_length=20),
        ),
        migrations.AddField(
            model_name="submission",
            name="language",
            field=models.CharField(default="en", max_length=20),
        ),
    ]
