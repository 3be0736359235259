from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0008_invitation_codes")]

    operations = [migrations.RemoveField("invitation", "description")]
