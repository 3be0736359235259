from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("paper", "0002_parts"),
    ]

    operations = [
        migrations.AddField(
            model_name="printing",
            name="requires_working",
            field=models.BooleanField(default=False),
        ),
    ]
