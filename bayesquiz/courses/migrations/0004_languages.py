from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0003_removed_teachers_links"),
    ]

    operations = [
        migrations.AddField(
            model_name="course",
            name="language",
            field=models.CharField(blank=True, default="", max_length=20),
        ),
    ]
