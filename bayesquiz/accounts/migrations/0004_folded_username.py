import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from bayesquiz.accounts.usernames import FoldedUsernameField


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_limits")]

    operations = [
        migrations.RemoveIndex(model_name="user", name="username_in_any_case"),
        migrations.AddField(
            model_name="user",
            name="folded_username",
            field=FoldedUsernameField(db_index=True, default="", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="invitation",
            name="made_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
            ),
        ),
    ]
