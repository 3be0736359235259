"""What each release wrote, opened by this one. `release_fixture.py` writes the files."""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from decimal import Decimal
from fractions import Fraction

import pytest

from problems.messages import Message
from tests.operations.release_fixture import FOLDER, PASSWORD
from tests.support import key_by_enumeration

# Sign in as a teacher and as a student, and follow a link of each shape to the class's pages.
# Then open all the problems of the student who has one of each kind of work.
BROWSE = rf"""
import json, re
from django.test import Client
from bayesquiz.accounts.models import User
from bayesquiz.assignments.models import Assignment
from bayesquiz.operations.verifying import verify

pages = {{}}
for user in (User.objects.get(is_teacher=True), User.objects.filter(is_teacher=False).last()):
    client, queue, shapes = Client(SERVER_NAME="localhost"), ["/classes/", "/progress/"], set()
    client.post("/accounts/login/", {{"login": user.username, "password": {PASSWORD!r}}})
    for path in queue:
        if (shape := re.sub(r"\d+", "N", path)) not in shapes:
            shapes.add(shape)
            page = client.get(path)
            pages[f"{{'teacher' if user.is_teacher else 'student'}} {{shape}}"] = page.status_code
            links = r'href="(/(?:courses|sets|problems|scenarios)/(?:\d+/[\w/]*)?)"'
            queue += re.findall(links, page.getvalue().decode("latin-1"))
first = User.objects.filter(is_teacher=False).first()
client.force_login(first)
own = [client.get(f"/problems/{{attempt.pk}}/").status_code for attempt in first.attempt_set.all()]
pages["student /problems/N/"] = max(*own, pages.get("student /problems/N/", 0))
client.force_login(User.objects.get(is_teacher=True))
log = "".join(client.get(f"/sets/{{s.pk}}/manage/").text for s in Assignment.objects.all())
print(json.dumps([pages, log, verify().differences], default=str))
"""
# Read the gradebook, and then answer each unfinished problem a minute after it was last tried.
FINISH = """
import json, time_machine
from datetime import timedelta
from django.test import Client
from django.utils import timezone
from bayesquiz.attempts.models import Attempt
from bayesquiz.courses.models import Course
from bayesquiz.operations.verifying import verify
from bayesquiz.reports.gradebook import gradebook

def scores():
    book = gradebook(Course.objects.get(), timezone.now())
    return {
        f"{column.assignment.pk} {row.student.pk}": str(cell)
        for row in book.rows for column, cell in zip(book.columns, row.cells)
    }

before, replies = scores(), []
for attempt in Attempt.objects.filter(pk__in=keys):
    with time_machine.travel(attempt.submissions.latest("at").at + timedelta(minutes=1)):
        client, page = Client(SERVER_NAME="localhost"), f"/problems/{attempt.pk}/"
        client.force_login(attempt.student)
        assert client.get(page).status_code == 200
        reply = client.post(f"{page}answer/", {"answer": keys[attempt.pk]}, follow=True)
        replies.append(reply.text)
print(json.dumps([before, replies, scores(), verify().differences], default=str))
"""
RENAMED = {
    '"accounts_tally"': '"accounts_ratecounter"',
    '"assignments_sitting"': '"assignments_participation"',
    '"assignments_handout"': '"assignments_itemattempt"',
    '"sitting_id"': '"participation_id"',
    '\\"Sitting\\"': '\\"Participation\\"',
}
# Columns of release 0.1.0 that held English or a URL. What took their place is checked below, or
# by the tests of its app's upgrade.
REPLACED = {
    "attempts_attempt": {"origin", "note"},
    "attempts_submission": {"message"},
    "assignments_change": {"description"},
    "lti_delivery": {"fault"},
    "lti_lineitem": {"fault", "compare_fault"},
    "lti_context": {"roster_fault"},
    "accounts_invitation": {"description", "grant"},
}


def tables_in(backup, scratch):
    """Return each table's rows, read without the application."""

    def plain(value):
        if isinstance(value, str):  # a deadline that is still to come now ends with its minute
            value = re.sub(r"(\d\d:\d\d):59\.999(000)?(?!\d)", r"\1:00", value)
        # PostgreSQL spaces and orders JSON in its own way.
        is_json = isinstance(value, str) and value.startswith(('{"', "[", "{}"))
        return json.dumps(json.loads(value), sort_keys=True) if is_json else value

    scratch.write_bytes(gzip.decompress(backup.read_bytes()))
    with closing(sqlite3.connect(scratch)) as database:
        database.row_factory = sqlite3.Row
        found = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        names = {name for (name,) in found} - {"cache", "django_migrations", "sqlite_sequence"}
        return {
            name: [
                {column: plain(value) for column, value in dict(row).items()}
                for row in database.execute(f"SELECT * FROM {name} ORDER BY 1")
            ]
            for name in names
        }


def renamed(tables):
    text = json.dumps(tables, default=bytes.hex)
    for old, new in RENAMED.items():
        text = text.replace(old, new)
    return json.loads(text)


def test_there_is_a_release_to_open():
    assert list(FOLDER.glob("*.backup"))


def check_words_became_codes(before, after, log):
    for old, new in zip(before["attempts_attempt"], after["attempts_attempt"], strict=True):
        assert old["origin"] == f"/sets/{new['assignment_id']}/"
    for old, new in zip(before["attempts_submission"], after["attempts_submission"], strict=True):
        feedback = new["feedback"] and Message.from_json(json.loads(new["feedback"]))
        assert str(feedback or "") == old["message"]
    assert [row for row in before["assignments_change"] if row["description"] not in log] == []


def check_one_of_each(_before, after, log):
    """What release 0.2.0 began to store is all there."""
    done = after["attempts_submission"]
    assert any(row["working"] and 0 < Fraction(row["credit"] or 0) < 1 for row in done)
    assert any(row["language"] == "de" and row["verdict"] == "correct" for row in done)
    assert any(row["action"] == "mark" and row["share"] == "1/2" for row in done)
    assert any(row["part"] for row in after["attempts_attempt"])
    assert [row["share"] for row in after["assignments_adjustment"]] == ["1/4"]
    assert [row["language"] for row in after["paper_printing"]] == ["en", "de"]
    assert len(after["remarks_remark"]) > 2
    assert "Typo" in log


def given_of(attempt):
    """Return its model as `key_by_enumeration` takes it, if it asks for a posterior or a joint."""
    snapshot = json.loads(attempt["snapshot"])
    if snapshot["format"] == 1:
        return snapshot["model"]
    if snapshot["format"] != 2 or snapshot["ask"]["type"] not in ("posterior", "joint"):
        return None
    model, ask = snapshot["model"], snapshot["ask"]
    priors, *observations = (
        dict(zip(model["hypotheses"], row, strict=True))
        for row in (model["priors"], *model["observations"])
    )
    question = {"kind": ask["type"], "of": model["hypotheses"][ask["of"]]}
    return {"priors": priors, "observations": observations, "question": question}


def can_gain_a_whole_point(attempt, tables):
    """Return whether it is an open Bayes problem, with no marks yet and its verdicts not held."""
    done = [row for row in tables["attempts_submission"] if row["attempt_id"] == attempt["id"]]
    [link] = [r for r in tables["assignments_itemattempt"] if r["attempt_id"] == attempt["id"]]
    adjusted = {row["item_id"] for row in tables.get("assignments_adjustment", [])}
    return (
        attempt["outcome"] == "open"
        and not (
            attempt["verdicts_from"] or attempt.get("is_choice") or link["item_id"] in adjusted
        )
        and given_of(attempt)
        and not any(Fraction(row.get("credit") or 0) or row["verdict"] == "close" for row in done)
    )


@pytest.mark.parametrize("backup", sorted(FOLDER.glob("*.backup")), ids=lambda path: path.stem)
def test_it_is_restored_whole_and_shows_its_pages(backup, site, tmp_path):
    status, said = site.run("restore", backup)
    assert status == 0, said
    assert site.run("backup", tmp_path / "again")[0] == 0

    # A migration that renames a column or rewrites its values must be allowed for here.
    before, after = (tables_in(file, tmp_path / "plain") for file in (backup, tmp_path / "again"))
    before, after = renamed(before), renamed(after)
    is_first = backup.stem == "0.1.0"
    replaced = (REPLACED if is_first else {}) | {"lti_platform": {"paused_at"}}  # by the restore
    for name, rows in before.items():
        assert rows, name
        for column in rows[0].keys() - replaced.get(name, set()):
            assert [r[column] for r in after[name]] == [r[column] for r in rows], (name, column)
    pages, log, differences = json.loads(site.python(BROWSE))
    assert {page: status for page, status in pages.items() if status != 200} == {}
    assert {"teacher /courses/N/grades/", "student /sets/N/", "student /problems/N/"} <= set(pages)
    assert differences == []
    (check_words_became_codes if is_first else check_one_of_each)(before, after, log)


@pytest.mark.parametrize("backup", sorted(FOLDER.glob("*.backup")), ids=lambda path: path.stem)
def test_its_scores_stand_and_its_half_worked_problems_can_be_finished(backup, site, tmp_path):
    old = renamed(tables_in(backup, tmp_path / "plain"))
    unfinished = [row for row in old["attempts_attempt"] if can_gain_a_whole_point(row, old)]
    keys = {row["id"]: str(key_by_enumeration(given_of(row))) for row in unfinished}
    hinted = {row["attempt_id"] for row in old["attempts_submission"] if row["action"] == "hint"}
    sat_in = {row["attempt_id"]: row["participation_id"] for row in old["assignments_itemattempt"]}
    assert keys.keys() & hinted
    assert site.run("restore", backup)[0] == 0

    before, replies, after, differences = json.loads(site.python(f"keys = {keys}{FINISH}"))

    assert ["mark correct" in reply for reply in replies] == [True] * len(keys)
    for row in old["assignments_participation"]:
        cell, earned = f"{row['assignment_id']} {row['member_id']}", Decimal(str(row["earned"]))
        # Each problem is worth a point, and hints cost a fifth of it.
        gains = [Decimal("0.8") if id in hinted else 1 for id in keys if sat_in[id] == row["id"]]
        assert (Decimal(before[cell]), Decimal(after[cell])) == (earned, earned + sum(gains))
    assert differences == []
