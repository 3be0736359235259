from typing import Any

from django.db import migrations


def to_codes(apps: Any, schema_editor: Any) -> None:
    invitations = apps.get_model("accounts", "Invitation").objects
    for invitation in invitations.using(schema_editor.connection.alias):
        match invitation.grant.split(":"):
            case ["course", course, role]:
                title = invitation.description.partition("“")[2].removesuffix("”")
                invitation.grant = f"{role}-of-course"
                invitation.arguments = {"course": int(course), "title": title}
            case ["lms"]:
                invitation.arguments = {"origin": invitation.description}
        invitation.save()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_invitation_arguments"),
        ("courses", "0003_removed_teachers_links"),  # which reads the old grants
    ]

    operations = [migrations.RunPython(to_codes, migrations.RunPython.noop)]
