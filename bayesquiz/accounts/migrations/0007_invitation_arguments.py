from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_rate_counter")]

    operations = [migrations.AddField("invitation", "arguments", models.JSONField(default=dict))]
