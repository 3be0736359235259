"""What each release wrote, opened by this one. `release_fixture.py` writes the files."""

import gzip
import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.operations.release_fixture import FOLDER, PASSWORD

# Sign in as a teacher and as a student, and follow a link of each shape to the class's pages.
BROWSE = rf"""
import json, re
from django.test import Client
from bayesquiz.accounts.models import User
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
print(json.dumps([pages, verify().differences], default=str))
"""
RENAMED = {
    '"accounts_tally"': '"accounts_ratecounter"',
    '"assignments_sitting"': '"assignments_participation"',
    '"assignments_handout"': '"assignments_itemattempt"',
    '"sitting_id"': '"participation_id"',
    '\\"Sitting\\"': '\\"Participation\\"',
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
    for name, rows in renamed(before).items():
        assert [
            {column: row[column] for column in rows[0]} for row in renamed(after)[name]
        ] == rows, name
        assert rows, name
    pages, differences = json.loads(site.python(BROWSE))
    assert {page: status for page, status in pages.items() if status != 200} == {}
    assert {"teacher /courses/N/grades/", "student /sets/N/", "student /problems/N/"} <= set(pages)
    assert differences == []
