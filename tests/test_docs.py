"""Every example in README.md and docs/ runs, page by page, from top to bottom, in an empty folder.

The word after a block's opening fence says how:

console  Each `$ ` line, with any lines joined to it by a final backslash, runs in bash. What it
         prints must match the lines under it, where `...` stands for anything. A command may fail
         only if it shows output. `problems/` is there as in a checkout.
pycon    A doctest. Names carry over to the page's later blocks.
python   Runs, in the same namespace.
toml     Must be TOML. With a `title` and a `story` it must be a whole scenario that gives problems.
sh       A synopsis, or something that serves or installs, so it is not run. Each `bayesquiz` line,
         with its optional parts, must still be one that the command accepts.

A block is saved as a file, for the examples after it, if its first line is a comment such as
`# tea.toml`, or if the line before it ends with a file name such as `tea.toml` and a colon.

http://127.0.0.1:8000 stands for a live test site. $TOKEN is a teacher's token there and $COURSE is
their course, in which Ana Alder has solved one of the two problems of "Week one".
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

import pytest
from django.core.cache import cache

import problems
from bayesquiz.api.tokens import make_token
from bayesquiz.cli import _parser
from problems.scenario.loading import parse_scenario
from tests.school import NOON, School

ROOT = Path(__file__).parents[1]
SITE = "http://127.0.0.1:8000"
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

_BLOCK = re.compile(r"(?:`([\w-]+\.\w+)`:\n\s*)?^( *)```(\w*)\n(.*?)^\2```$", re.M | re.S)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


class Block(NamedTuple):
    language: str
    text: str
    file: str | None


def blocks_in(markdown):
    found = []
    for file, indent, language, text in _BLOCK.findall(markdown):
        text = re.sub(f"(?m)^{indent}", "", text)
        named = re.match(r"# ([\w-]+\.\w+)\n", text)
        found.append(Block(language, text, named[1] if named else file))
    return found


class Reader:
    """Follows a page's examples in the current folder."""

    def __init__(self, **variables):
        self.names = {}
        self.environment = os.environ | variables | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}

    def follow(self, markdown):
        for block in blocks_in(markdown):
            if block.language in ("console", "pycon", "python", "toml", "sh"):
                getattr(self, block.language)(block.text)
            if block.file and block.language not in ("console", "pycon", "sh"):
                Path(block.file).write_text(block.text, "utf-8")

    def console(self, text):
        assert text.startswith("$ "), text
        python = shlex.quote(sys.executable)
        for command, expected in _COMMAND.findall(text):
            done = subprocess.run(
                ["bash", "-c", f'bayesquiz() {{ {python} -m bayesquiz "$@"; }}\n{command}'],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=self.environment,
                encoding="utf-8",
                check=False,
            )
            report = f"$ {command}\n{done.stdout}"
            assert doctest.OutputChecker().check_output(expected, done.stdout, LOOSELY), report
            assert done.returncode == 0 or expected.strip(" .\n"), report

    def pycon(self, text):
        examples = doctest.DocTestParser().get_doctest(text, self.names, "pycon", None, 0)
        result = doctest.DocTestRunner(optionflags=LOOSELY).run(examples, clear_globs=False)
        self.names = examples.globs
        assert result.attempted, text
        assert not result.failed

    def python(self, text):
        exec(text, self.names)

    def toml(self, text):
        if {"title", "story"} <= tomllib.loads(text).keys():
            problems.generate(parse_scenario(text, id="example"), seed=1)

    def sh(self, text):
        for line in re.findall(r"(?m)^bayesquiz ([^<>|#\n]*)", text.replace("\\\n", "")):
            _parser().parse_args(shlex.split(re.sub(r"[][]", "", line)))


PAGES = [
    page
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
    if "```" in page.read_text("utf-8")
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "problems").symlink_to(ROOT / "problems")
    monkeypatch.chdir(tmp_path)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_do_as_it_says(page, folder, live_server):
    markdown, variables = page.read_text("utf-8"), {}
    assert 2 * len(blocks_in(markdown)) == markdown.count("```")
    if any(SITE in block.text for block in blocks_in(markdown) if block.language != "sh"):
        cache.clear()
        school = School(clock=None)
        school.ana.solve(school.assign(due_at=None))
        token = make_token(school.teacher.user, "The docs", NOON)
        variables = {"TOKEN": token, "COURSE": str(school.course.pk), "no_proxy": "localhost"}

    Reader(**variables).follow(markdown.replace(SITE, live_server.url))


@pytest.mark.parametrize(
    ("language", "text", "failure"),
    [
        ("console", "$ echo 1\n1\n$ echo 2\n3", AssertionError),
        ("console", "$ false", AssertionError),
        ("pycon", ">>> 1 + 1\n3", AssertionError),
        ("python", "1 / 0", ZeroDivisionError),
        ("toml", 'title = "Tea"\nstory = "No more."', problems.ScenarioError),
        ("sh", "bayesquiz solve [--loudly]", SystemExit),
    ],
)
def test_a_wrong_example_is_caught(folder, language, text, failure):
    with pytest.raises(failure):
        Reader().follow(f"Try:\n\n```{language}\n{text}\n```\n")
