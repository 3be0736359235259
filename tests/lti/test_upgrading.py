"""Invitations and faults that were stored as English open as codes."""

import subprocess
import sys

SCRIPT = """
import django
django.setup()
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from bayesquiz.accounts.models import Invitation
from bayesquiz.lti.errors import in_words
from bayesquiz.lti.models import Context
from bayesquiz.operations.schema import migrate

before = [("accounts", "0006_rate_counter"), ("lti", "0002_pausing_and_comparing")]
old = MigrationExecutor(connection).migrate(before).apps.get_model
for grant, words in [
    ("course:7:assistant", "an assistant of “The “odd” ones”"),
    ("lms", "https://moodle.example"),
    ("teacher", "a teacher on this site"),
]:
    old("accounts.Invitation").objects.create(
        token_hash=grant, grant=grant, description=words, expires_at=timezone.now()
    )
platform = old("lti.Platform").objects.create()
for fault in ('It said "no".', ""):
    course = old("courses.Course").objects.create(title="Odds")
    old("lti.Context").objects.create(
        platform=platform, course=course, lms_id=fault, roster_fault=fault
    )
migrate(connection)
assert list(Invitation.objects.order_by("pk").values_list("grant", "arguments")) == [
    ("assistant-of-course", {"course": 7, "title": "The “odd” ones"}),
    ("lms", {"origin": "https://moodle.example"}),
    ("teacher", {}),
]
assert [in_words(c.roster_fault) for c in Context.objects.order_by("pk")] == ['It said "no".', ""]
"""


def test_stored_invitations_and_faults_keep_their_meaning(tmp_path, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "bayesquiz.settings")
    monkeypatch.setenv("BAYESQUIZ_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("DATABASE_URL", raising=False)
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
