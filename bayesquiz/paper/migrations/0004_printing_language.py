from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("paper", "0003_required_working"),
    ]

    operations = [
        migrations.AddField(
            model_name="printing",
            name="language",
            field=models.CharField(default="en", max_length=15),
        ),
    ]
