from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Q


def keep_begun_steps(apps: Any, schema_editor: Any) -> None:
    """An empty record stands for the one ladder that every problem had before there were routes."""
    attempts = apps.get_model("attempts", "Attempt").objects.using(schema_editor.connection.alias)
    hints = apps.get_model("attempts", "Submission").objects.filter(
        attempt=OuterRef("pk"), action__in=("hint", "reveal")
    )
    attempts.filter(Q(support="steps") | Exists(hints), steps__isnull=True).update(steps=[])


class Migration(migrations.Migration):
    dependencies = [("attempts", "0008_working_and_routes")]

    operations = [migrations.RunPython(keep_begun_steps, migrations.RunPython.noop)]
