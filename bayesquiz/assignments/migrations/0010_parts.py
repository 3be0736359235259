from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assignments", "0009_drop_stored_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="part",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="participation",
            name="awaiting",
            field=models.PositiveIntegerField(default=0),
        ),
    ]
