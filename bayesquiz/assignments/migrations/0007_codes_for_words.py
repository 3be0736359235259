from django.core.serializers.json import DjangoJSONEncoder
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assignments", "0006_ordinary_names")]

    operations = [
        migrations.AddField(
            "assignment", "follows_up", models.CharField(blank=True, max_length=40)
        ),
        migrations.AddField(
            "change", "code", models.CharField(default="", max_length=30), preserve_default=False
        ),
        migrations.AddField(
            "change", "arguments", models.JSONField(default=dict, encoder=DjangoJSONEncoder)
        ),
        migrations.AddField("change", "undos", models.PositiveIntegerField(default=0)),
    ]
