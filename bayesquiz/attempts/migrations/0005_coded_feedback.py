"""Store feedback as a code and its arguments.

The sentences that the page acts on get their codes. The rest are kept word for word.
"""

import re
from collections import defaultdict
from typing import Any

from django.db import migrations, models

FOLLOWS = "Your method is right: that follows from your earlier working. "
CODES = {
    "no-match": r"That is not the answer, and it matches no common mistake\.",
    "follows-slip": FOLLOWS + r"The slip is in step (?P<step>\d+)\. .*",
    "follows-rounding": FOLLOWS + r"It is off because step (?P<step>\d+) was rounded\. .*",
}


def coded(sentence: str) -> dict[str, Any]:
    for code, pattern in CODES.items():
        if found := re.fullmatch(pattern, sentence):
            arguments = {name: int(number) for name, number in found.groupdict().items()}
            return {"code": code, "arguments": arguments}
    return {"code": "verbatim", "arguments": {"text": sentence}}


def code_feedback(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("attempts", "Submission").objects.using(schema_editor.connection.alias)
    answers, last = rows.filter(action="answer").order_by("pk").values_list("pk", "message"), 0
    while batch := list(answers.filter(pk__gt=last)[:500]):
        last, alike = batch[-1][0], defaultdict(list)
        for pk, sentence in batch:
            alike[sentence].append(pk)
        for sentence, ids in alike.items():
            rows.filter(pk__in=ids).update(feedback=coded(sentence))


class Migration(migrations.Migration):
    dependencies = [("attempts", "0004_sets_picks_and_reasons")]

    operations = [
        migrations.AddField("submission", "feedback", models.JSONField(null=True)),
        migrations.RunPython(code_feedback, migrations.RunPython.noop),
    ]
