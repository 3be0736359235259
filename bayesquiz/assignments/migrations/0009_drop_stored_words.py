from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assignments", "0008_read_stored_words")]

    operations = [
        # With a default, the column can be put back.
        migrations.AlterField("change", "description", models.TextField(default="")),
        migrations.RemoveField("change", "description"),
    ]
