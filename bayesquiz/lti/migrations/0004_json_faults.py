from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lti", "0003_faults_as_messages")]

    operations = [
        migrations.AlterField("context", "roster_fault", models.JSONField(default=dict)),
        migrations.AlterField("lineitem", "fault", models.JSONField(default=dict)),
        migrations.AlterField("lineitem", "compare_fault", models.JSONField(default=dict)),
        migrations.AlterField("delivery", "fault", models.JSONField(default=dict)),
    ]
