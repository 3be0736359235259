from typing import Any

from django.db import migrations


def rename(apps: Any, schema_editor: Any) -> None:
    log = apps.get_model("assignments", "Change").objects.using(schema_editor.connection.alias)
    for change in list(log.all()):
        edits = [
            ["Participation" if name == "Sitting" else name, *rest] for name, *rest in change.edits
        ]
        if edits != change.edits:
            log.filter(pk=change.pk).update(edits=edits)


class Migration(migrations.Migration):
    dependencies = [("assignments", "0004_every_change_has_a_course")]

    operations = [migrations.RunPython(rename, migrations.RunPython.noop)]
