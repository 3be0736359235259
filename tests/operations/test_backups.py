import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from tests.postgres import free_port
from tests.sites import Site

SIMULATE = """
from django.utils import timezone
from bayesquiz import demo
from bayesquiz.operations.starting import prepare
prepare(timezone.now())
demo.STUDENTS = 6
demo.simulate_class(timezone.now())

from bayesquiz.attempts import actions, issuing
from bayesquiz.attempts.models import Attempt, Policy
from tests.support import every_part
student, first, now = Attempt.objects.first().student_id, None, timezone.now()
for part in issuing.fresh_variant(every_part()).parts:
    attempt = issuing.issue(student, part, Policy(), now, first_part=first)
    first = first or attempt
    actions.take_answer(student, attempt.pk, "answer", part.question.key, now)

from bayesquiz.assignments import changes, proposals
from bayesquiz.assignments.models import Item
item = Item.objects.first()
work, course = item.assignment, item.assignment.course
member, teacher = course.students.first(), course.members.filter(role="teacher").first().user
changes.apply(course, work, proposals.marking(item, member, item.points / 2, "", now), teacher, now)
changes.apply(course, work, proposals.accepting(item, member, now), teacher, now)
"""
# Every row as Django reads it, by another route than the backup's own.
EVERYTHING = """
import json
from django.apps import apps
from django.conf import settings
rows = {m._meta.label: list(m._base_manager.order_by("pk").values()) for m in apps.get_models()}
print(json.dumps([settings.SECRET_KEY, rows], default=str, sort_keys=True))
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("original")).migrated()
    site.everything = json.loads(site.python(SIMULATE + EVERYTHING))
    site.backup = site.folder / "site.backup"
    assert site.run("backup", site.backup)[0] == 0
    return site


def copy_of(original, folder, *statements):
    """The original's database, after these statements."""
    folder.mkdir(exist_ok=True)
    (folder / "bayesquiz.sqlite3").write_bytes(gzip.decompress(original.backup.read_bytes()))
    with closing(sqlite3.connect(folder / "bayesquiz.sqlite3")) as database:
        database.executescript(";".join(statements))
    return Site(folder)


def test_a_site_moves_to_postgresql_and_back_whole(original, cluster, tmp_path):
    there, back = Site(tmp_path / "there", cluster.new_database()), Site(tmp_path / "back")

    assert there.run("restore", original.backup)[0] == 0
    assert there.run("backup", tmp_path / "again")[0] == 0
    assert back.run("restore", tmp_path / "again")[0] == 0

    assert len(original.everything[1]["attempts.Submission"]) > 100
    assert original.everything[1]["assignments.Adjustment"]
    assert json.loads(there.python(EVERYTHING)) == original.everything
    assert json.loads(back.python(EVERYTHING)) == original.everything
    assert (tmp_path / "again").stat().st_mode & 0o777 == 0o600
    [(new_id,)] = there.sql("INSERT INTO operations_secret (key) VALUES ('') RETURNING id")
    assert new_id == 2
    assert json.loads(there.run("verify", "--json")[1])["mismatches"] == 0


def test_data_is_overwritten_only_when_asked_and_is_kept_even_then(original, tmp_path):
    site = copy_of(original, tmp_path, "UPDATE courses_course SET title = 'Later'")

    status, said = site.run("restore", original.backup)
    assert (status, "--overwrite" in said) == (1, True)
    assert site.sql("SELECT title FROM courses_course") == [("Later",)]
    assert site.run("restore", original.backup, "--overwrite")[0] == 0
    assert site.sql("SELECT title FROM courses_course") != [("Later",)]
    [kept] = (tmp_path / "backups").iterdir()
    assert b"Later" in gzip.decompress(kept.read_bytes())


def test_a_restored_site_sends_nothing_to_its_lms_and_says_so(original, site, tmp_path):
    live = copy_of(original, tmp_path / "live")
    live.python("from bayesquiz.lti.models import Platform; Platform.objects.create(name='LMS')")
    live.run("backup", tmp_path / "file")

    assert "No scores go to an LMS" in site.run("restore", tmp_path / "file")[1]
    paused = "SELECT paused_at IS NOT NULL FROM lti_platform"
    assert (live.sql(paused), site.sql(paused)) == ([(False,)], [(True,)])


def test_a_site_that_is_running_is_not_replaced(original, site):
    assert site.run("restore", original.backup)[0] == 0
    site.sql("UPDATE courses_course SET title = 'Later'")

    with site.start():
        status, said = site.run("restore", original.backup, "--overwrite")
        assert (status, "this site is running" in said) == (1, True)
        assert site.health() == 200
    assert site.sql("SELECT title FROM courses_course") == [("Later",)]
    assert site.run("restore", original.backup, "--overwrite")[0] == 0


def test_postgresql_is_asked_to_notice_a_lost_machine_only_once_connected(cluster, tmp_path):
    """PgBouncer refuses settings that come with the connection, whose source is `client`."""
    code = """
from django.db import connection
with connection.cursor() as cursor:
    cursor.execute("SELECT source FROM pg_settings WHERE name = 'tcp_user_timeout'")
    print(*cursor.fetchone())
"""
    assert Site(tmp_path, cluster.new_database()).python(code).split() == ["session"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[: len(data) // 2], "damaged or cut short"),
        (
            lambda data: data[:-9000] + bytes([data[-9000] ^ 1]) + data[-8999:],
            "damaged or cut short",
        ),
        (lambda data: b"name,email\n", "not a file that `bayesquiz backup` wrote"),
        (lambda data: b"", "not a file that `bayesquiz backup` wrote"),
    ],
    ids=["cut", "flipped", "other", "empty"],
)
def test_a_bad_file_is_refused_before_anything_is_touched(original, tmp_path, spoil, message):
    site = copy_of(original, tmp_path)
    (tmp_path / "bad").write_bytes(spoil(original.backup.read_bytes()))

    status, said = site.run("restore", tmp_path / "bad", "--overwrite")
    assert (status, message in said) == (1, True)
    assert site.sql("SELECT count(*) FROM courses_course") == [(1,)]
    assert not (tmp_path / "backups").exists()


def test_a_backup_never_replaces_another_kind_of_file(original):
    status, said = original.run("backup", original.folder / "bayesquiz.sqlite3")

    assert (status, "exists and is not a backup" in said) == (1, True)


def test_what_a_newer_release_wrote_is_neither_served_nor_restored(original, tmp_path):
    later = "INSERT INTO django_migrations VALUES (999, 'attempts', '9999_later', '2030-01-01')"
    site = copy_of(original, tmp_path / "newer", later)
    (tmp_path / "file").write_bytes(
        gzip.compress((site.folder / "bayesquiz.sqlite3").read_bytes(), 1)
    )

    for status, said in (
        site.run("serve", "--port", free_port()),
        Site(tmp_path / "empty").run("restore", tmp_path / "file"),
    ):
        assert (status, "written by a newer release" in said) == (1, True)


def test_sqlite_is_backed_up_before_it_is_migrated_and_only_then(original, tmp_path):
    older = [
        "DROP TABLE operations_secret",
        "DELETE FROM django_migrations WHERE app = 'operations'",
    ]
    site = copy_of(original, tmp_path, *older)
    start = "from bayesquiz.operations.starting import *; print(prepare(datetime(2027, 1, {})))"

    first, second = site.python(start.format(1) + ";" + start.format(2)).split()
    assert (first, second) == (
        str(tmp_path / "backups/before-upgrade-20270101-000000.backup"),
        "None",
    )
    assert Site(tmp_path / "other").run("restore", first)[0] == 0


def test_verify_finds_a_wrong_score_and_a_wrong_summary_and_can_repair_them(original, tmp_path):
    site = copy_of(
        original,
        tmp_path,
        "UPDATE assignments_participation SET earned = earned + 1 WHERE id = 2",
        "UPDATE attempts_attempt SET first_try = NOT first_try WHERE id = 3",
    )
    rows = original.everything[1]

    status, said = site.run("verify", "--json")
    report = json.loads(said)
    assert (status, report["mismatches"]) == (1, 2)
    assert report["attempts"] == len(rows["attempts.Attempt"])
    assert report["submissions"] == len(rows["attempts.Submission"])
    assert [(d["table"], d["id"], d["field"]) for d in report["differences"]] == [
        ("attempt", 3, "first_try"),
        ("participation", 2, "earned"),
    ]
    assert site.run("verify", "--repair")[0] == 0
    assert json.loads(site.python(EVERYTHING))[1] == rows


def test_verify_misses_no_row_between_its_batches(original, tmp_path):
    site = copy_of(
        original,
        tmp_path,
        "UPDATE assignments_participation SET late_answers = 9",
        "UPDATE attempts_attempt SET mistake = 'never made'",
    )
    rows = original.everything[1]

    found = site.python(
        "import json; from bayesquiz.operations import verifying\n"
        "verifying._ATTEMPTS_A_BATCH = verifying._PARTICIPATIONS_A_BATCH = 2\n"
        "print(json.dumps(sorted((d.field, d.id) for d in verifying.verify().differences)))"
    )

    assert json.loads(found) == [
        *(["late_answers", row["id"]] for row in rows["assignments.Participation"]),
        *(["mistake", row["id"]] for row in rows["attempts.Attempt"]),
    ]


def test_a_database_that_cannot_be_used_gets_a_message_without_its_password(tmp_path):
    status, said = Site(tmp_path, f"postgres://me:hunter2@127.0.0.1:{free_port()}/x").run("verify")

    assert (status, "cannot use the database" in said, "hunter2" in said) == (1, True, False)
    assert "must be like postgres://" in Site(tmp_path, "mysql://localhost/x").run("verify")[1]
