import json
from typing import Any

from django.db import migrations

_FAULTS = [
    ("context", "roster_fault"),
    ("lineitem", "fault"),
    ("lineitem", "compare_fault"),
    ("delivery", "fault"),
]


def to_json(apps: Any, schema_editor: Any) -> None:
    """Words that were stored are shown as they are, until the next try replaces them."""
    for model, field in _FAULTS:
        rows = apps.get_model("lti", model).objects.using(schema_editor.connection.alias)
        for pk, text in list(rows.values_list("pk", field)):
            message = {"code": "verbatim", "arguments": {"text": text}} if text else {}
            rows.filter(pk=pk).update(**{field: json.dumps(message)})


class Migration(migrations.Migration):
    dependencies = [("lti", "0002_pausing_and_comparing")]

    operations = [migrations.RunPython(to_json, migrations.RunPython.noop)]
