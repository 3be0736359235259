"""Read the English of release 0.1.0's log lines and follow-up titles, for the last time."""

import re
from typing import Any

from django.db import migrations

UNDID, ERASED = "Undid: ", "a student whose account is deleted"
SCORE = re.compile(
    r".*? (?:(is excused)|is given (\d+(?:\.\d+)?)|has the calculated score)\.(?: (.*))?", re.DOTALL
)
EXTENSION = re.compile(r"Extension until (.*?) for (.*)\.", re.DOTALL)
FOLLOW_UPS = {
    "inverse": "reversing the condition",
    "ignored-prior": "ignoring the base rate",
    "joint": "stopping before the division",
    "prior-only": "ignoring the evidence",
    "evidence-only": "giving the probability of the evidence",
    "complement": "answering the opposite question",
    "prior-over-evidence": "leaving the likelihood out of the top",
    "odds-for-probability": "giving odds for a probability",
    "likelihood-difference": "subtracting the likelihoods",
    "false-alarm-complement": "taking one minus the other group’s rate",
    "unweighted-alternative": "not weighting the alternative",
    "swapped-error-rate": "using a rate in place of its complement",
    "last-observation-only": "using only the last observation",
    "first-observation-only": "using only the first observation",
    "with-replacement": "treating draws as replaced",
    "hypothesis-left-out": "leaving out a possibility",
    "elimination-only": "only crossing out the impossible",
    "likelihood-only": "giving a likelihood by itself",
    "unweighted-average": "averaging without weights",
    "likelihood-sum": "adding rates from different groups",
    "posterior-for-joint": "reading “and” as “given”",
    "assumed-independent": "treating the events as independent",
    "added-not-multiplied": "adding for “and”",
    "probability-for-odds": "giving a probability for odds",
    "odds-reversed": "reversing the odds",
    "probability-times-ratio": "updating a probability as if it were odds",
    "prediction-from-prior": "predicting from the prior",
    "likeliest-only": "betting on the likeliest hypothesis",
    "posterior-for-prediction": "stopping at the posterior",
    "unscaled-prediction": "predicting what has already happened",
    "target-for-input": "taking the target for the input",
    "prior-left-as-odds": "leaving an answer as odds",
    "misnamed": "mixing up the terms",
    "missed-error": "passing a faulty solution",
    "wrong-group": "counting from the wrong group",
    "whole-group": "counting a whole group",
    "wrong-figure": "picking the wrong figure from the story",
    "wrong-rate": "applying the wrong rate",
    "joint-for-likelihood": "reading “if” as “and”",
    "part-over-part": "dividing one part by the other",
}


def read_stored_words(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("assignments", name).objects.using(schema_editor.connection.alias)

    for change in list(rows("Change").all()):
        read_line(change, rows)
        change.save(update_fields=["code", "arguments", "undos"])
    for mistake, title in FOLLOW_UPS.items():
        rows("Assignment").filter(title__startswith=f"Follow-up: {title}").update(
            follows_up=mistake
        )


def read_line(change: Any, rows: Any) -> None:
    words, change.undos = change.description, 0
    while words.startswith(UNDID):
        words, change.undos = words.removeprefix(UNDID), change.undos + 1
    change.code, change.arguments = _read(words, change, rows)


def _read(words: str, change: Any, rows: Any) -> tuple[str, dict[str, Any]]:
    """People are known by the rows that were edited, as a name may have been corrected since."""
    if any(edit[2] in ("override", "excused") for edit in change.edits):
        if (score := SCORE.fullmatch(words)) and (edited := _edited(change, rows)):
            excused, points, reason = score.groups("")
            arguments = {"members": list(edited), "reason": reason.split("[name deleted]")}
            if points:
                return "overridden", arguments | {"points": points}
            return "excused" if excused else "calculated", arguments
        return "score-of-erased", {}
    if extension := EXTENSION.fullmatch(words):
        when, names = extension[1], f", {re.sub(r' and [0-9]+ more$', '', extension[2])}, "
        members = _edited(change, rows)
        # It also listed those whose date it did not move.
        edited_names = set(members.values())
        extended = rows("Extension").filter(assignment=change.assignment_id)
        for pk, name in extended.values_list("member", "member__name"):
            if f", {name}, " in names and name not in edited_names:
                members[pk] = name
        ids = sorted(
            members, key=lambda pk: (names + f"{members[pk]}, ").find(f", {members[pk]}, ")
        )
        return "extended", {"when": when, "members": [*ids, *[None] * (ERASED in names or not ids)]}
    return "verbatim", {"text": words}


def _edited(change: Any, rows: Any) -> dict[int, str]:
    """Return the names, by id, of the members whose rows the line edited."""
    members = {}
    for model in ("Extension", "Participation"):
        ids = [pk for name, pk, *_ in change.edits if name == model]
        members.update(rows(model).filter(pk__in=ids).values_list("member", "member__name"))
    return members


class Migration(migrations.Migration):
    dependencies = [("assignments", "0007_codes_for_words")]

    operations = [migrations.RunPython(read_stored_words, migrations.RunPython.noop)]
