from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("attempts", "0005_coded_feedback")]

    operations = [
        migrations.RemoveField("submission", "message"),
        migrations.RemoveField("attempt", "origin"),
        migrations.RemoveField("attempt", "note"),
    ]
