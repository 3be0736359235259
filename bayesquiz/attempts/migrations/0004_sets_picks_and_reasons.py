"""Give what an attempt's `origin` and `note` held as text columns of its own."""

from typing import Any
from urllib.parse import parse_qsl

from django.db import migrations, models


def read_origins(apps: Any, schema_editor: Any) -> None:
    attempts = apps.get_model("attempts", "Attempt").objects.using(schema_editor.connection.alias)
    # One pass, in batches: `origin` has no index, and a site may have thousands of sets.
    last = 0
    while batch := list(attempts.filter(pk__gt=last).only("origin", "note").order_by("pk")[:500]):
        last = batch[-1].pk
        alike: dict[tuple[str, str], list[int]] = {}
        for attempt in batch:
            alike.setdefault((attempt.origin, attempt.note), []).append(attempt.pk)
        for (origin, note), ids in alike.items():
            attempts.filter(pk__in=ids).update(**_columns(origin, note))


def _columns(origin: str, note: str) -> dict[str, Any]:
    if origin.startswith("/"):  # "/sets/12/", whose note is now worked out from the set
        return {"assignment_id": int(origin.split("/")[-2])}
    return {
        "pick": dict(parse_qsl(origin.removeprefix("practice?"))),
        "reasons": [["as-written", note]] if note else [],
    }


class Migration(migrations.Migration):
    dependencies = [("attempts", "0003_fill_in_earlier_attempts")]

    operations = [
        migrations.AddField("attempt", "assignment_id", models.BigIntegerField(null=True)),
        migrations.AddField("attempt", "pick", models.JSONField(default=dict)),
        migrations.AddField("attempt", "reasons", models.JSONField(default=list)),
        migrations.RunPython(read_origins, migrations.RunPython.noop),
    ]
