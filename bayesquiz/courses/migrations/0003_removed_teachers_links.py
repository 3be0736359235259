from typing import Any

from django.db import migrations


def withdraw(apps: Any, schema_editor: Any) -> None:
    """Earlier links do not say who made them, and a removed teacher may hold one."""
    alias = schema_editor.connection.alias
    invitations = apps.get_model("accounts", "Invitation").objects.using(alias)
    members = apps.get_model("courses", "Member").objects.using(alias)
    for course in set(
        members.filter(role="teacher", dropped=True).values_list("course", flat=True)
    ):
        invitations.filter(grant__startswith=f"course:{course}:").delete()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_fold_usernames"),
        ("courses", "0002_kept_work_and_asked_details"),
    ]

    operations = [migrations.RunPython(withdraw, migrations.RunPython.noop)]
