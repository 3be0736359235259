"""The OpenAPI description, against the running API, and the page made from it."""

import os
import re
import subprocess
import sys

from django.contrib.staticfiles import finders

from bayesquiz.api.tokens import make_token
from tests.school import NOON, School


def test_schemathesis_finds_no_fault(live_server, program, tmp_path):
    """For a longer run: FUZZ_EXAMPLES=1000 pytest tests/api/test_description.py"""
    school = School(clock=None)
    school.ana.solve(school.assign(due_at=None))
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\n"path.course_id" = {school.course.pk}\n'
        # No schema can say that priors sum to 1, or which scenarios exist.
        "[checks.positive_data_acceptance]\nexpected-statuses = [200, 404, 422]\n"
        # A bad record gives an error in its place, and a spare field is ignored.
        "[checks.negative_data_rejection]\nenabled = false\n"
    )
    options = {
        "--header": f"Authorization: Bearer {make_token(school.teacher.user, 'Fuzz', NOON)}",
        "--max-examples": os.environ.get("FUZZ_EXAMPLES", "10"),
        "--phases": "examples,coverage,fuzzing"
        if "FUZZ_EXAMPLES" in os.environ
        else "examples,fuzzing",
        "--seed": "1",
        "--generation-database": "none",
        "--suppress-health-check": "all",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{live_server}/api/openapi.json"]
    command += [f"{name}={value}" for name, value in options.items()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert "Tested: 11" in done.stdout


def test_the_docs_page_needs_nothing_from_elsewhere(api):
    page = api.get("docs").text
    assets = re.findall(r'(?:src|href)="/static/([^"]+)"', page)

    assert [bool(finders.find(asset)) for asset in assets] == [True] * 4
    assert re.findall(r'<style|style=|(?:src|href)="(?![/#])', page) == []
    assert 'href="/api/openapi.json"' in page
