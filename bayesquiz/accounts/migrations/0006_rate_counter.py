from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_fold_usernames")]

    operations = [migrations.RenameModel("Tally", "RateCounter")]
