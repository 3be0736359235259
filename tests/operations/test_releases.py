"""What each release wrote, opened by this one. `release_fixture.py` writes the files."""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest

from problems.messages import Message
from tests.operations.release_fixture import FOLDER, PASSWORD
from tests.support import key_by_enumeration

# Sign in as a teacher and as a student, and follow a link of each shape to the class's pages.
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
# Columns that held English or a URL. What took their place is checked below, or by the
# tests of its app's upgrade.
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


@pytest.mark.parametrize("backup", sorted(FOLDER.glob("*.backup")), ids=lambda path: path.stem)
def test_it_is_restored_whole_and_shows_its_pages(backup, site, tmp_path):
    status, said = site.run("restore", backup)
    assert status == 0, said
    assert site.run("backup", tmp_path / "again")[0] == 0

    # A migration that renames a column or rewrites its values must be allowed for here.
    before, after = (tables_in(file, tmp_path / "plain") for file in (backup, tmp_path / "again"))
    before, after = renamed(before), renamed(after)
    for name, rows in before.items():
        assert rows, name
        for column in rows[0].keys() - REPLACED.get(name, set()):
            assert [r[column] for r in after[name]] == [r[column] for r in rows], (name, column)
    for old, new in zip(before["attempts_attempt"], after["attempts_attempt"], strict=True):
        assert old["origin"] == f"/sets/{new['assignment_id']}/"
    for old, new in zip(before["attempts_submission"], after["attempts_submission"], strict=True):
        feedback = new["feedback"] and Message.from_json(json.loads(new["feedback"]))
        assert str(feedback or "") == old["message"]
    pages, log, differences = json.loads(site.python(BROWSE))
    assert {page: status for page, status in pages.items() if status != 200} == {}
    assert {"teacher /courses/N/grades/", "student /sets/N/", "student /problems/N/"} <= set(pages)
    assert [row for row in before["assignments_change"] if row["description"] not in log] == []
    assert differences == []


@pytest.mark.parametrize("backup", sorted(FOLDER.glob("*.backup")), ids=lambda path: path.stem)
def test_its_scores_stand_and_its_half_worked_problems_can_be_finished(backup, site, tmp_path):
    old = renamed(tables_in(backup, tmp_path / "plain"))
    unfinished = [row for row in old["attempts_attempt"] if row["outcome"] == "open"]
    keys = {
        row["id"]: str(key_by_enumeration(json.loads(row["snapshot"])["model"]))
        for row in unfinished
    }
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
