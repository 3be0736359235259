from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Q, Subquery

CHOICE_KINDS = ("most-likely", "name-quantity", "spot-error")


def describe_attempts(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    attempts = apps.get_model("attempts", "Attempt").objects.using(alias)
    attempts.filter(snapshot__task__kind__in=CHOICE_KINDS).update(is_choice=True)
    attempts.filter(Q(keeps_drafts=True) | Q(verdicts_from__isnull=False), by_staff=False).update(
        is_quiz=True
    )
    # Only answers that are still past their deadline, so that none starts to count now.
    submissions = apps.get_model("attempts", "Submission").objects.using(alias)
    closed_at = attempts.filter(pk=OuterRef("attempt")).values("closes_at")
    late = submissions.filter(too_late=True, at__gt=F("attempt__closes_at"))
    late.filter(attempt__by_staff=False).exclude(verdict="unreadable").update(
        deadline=Subquery(closed_at)
    )


def discount_unused_help(apps: Any, schema_editor: Any) -> None:
    """Help that the tutor opened, and the student left alone, does not count as taken."""
    attempts = apps.get_model("attempts", "Attempt").objects.using(schema_editor.connection.alias)
    helped = attempts.filter(support__in=("example", "steps"), outcome="hinted")
    for attempt in list(helped.only("pk")):
        first_try = True
        for done in attempt.submissions.exclude(action="guess").order_by("pk"):
            if (done.action, done.step) != ("answer", "answer"):
                break
            if done.verdict == "correct":
                attempts.filter(pk=attempt.pk).update(outcome="unaided", first_try=first_try)
                break
            first_try &= not (done.uses_try or done.verdict == "incorrect")


class Migration(migrations.Migration):
    dependencies = [("attempts", "0002_late_answers_and_choices")]

    operations = [
        migrations.RunPython(describe_attempts, migrations.RunPython.noop),
        migrations.RunPython(discount_unused_help, migrations.RunPython.noop),
    ]
