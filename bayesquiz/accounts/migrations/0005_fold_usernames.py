from typing import Any

from django.db import migrations
from django.db.models import F

from bayesquiz.accounts.usernames import folded


def fold(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    users.update(folded_username=F("username"))
    for pk, username in list(users.values_list("pk", "username")):
        if folded(username) != username:
            users.filter(pk=pk).update(folded_username=folded(username))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_folded_username")]

    operations = [migrations.RunPython(fold, migrations.RunPython.noop)]
