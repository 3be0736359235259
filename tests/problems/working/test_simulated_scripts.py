"""Untidy working for records, with the verdicts and credit that docs/notation.md promises.

In `students_scripts.txt`, each script has a title, then its record, answer and credit, then each
line after its verdict. The scripts are model-written and model-labelled.
"""

from fractions import Fraction
from pathlib import Path

import pytest

import problems
from tests.support import cases

RECORDS = {case["id"]: case for name in ("exercises", "worked", "answers") for case in cases(name)}
RECORDS["screening"] = {
    "given": ["P(ill) = 1%", "P(positive | ill) = 90%", "P(not positive | not ill) = 91%"],
    "ask": "P(ill | positive)",
}
CREDIT = {
    "full": lambda credit: credit == 1,
    "most": lambda credit: Fraction(1, 2) <= credit < 1,
    "some": lambda credit: 0 < credit < 1,
    "less": lambda credit: credit < 1,
    "none": lambda credit: credit == 0,
}
_BLOCKS = Path(__file__).with_name("students_scripts.txt").read_text(encoding="utf-8").split("\n\n")
SCRIPTS = {title[2:]: rest for title, *rest in map(str.splitlines, _BLOCKS)}


@pytest.mark.parametrize("title", SCRIPTS)
def test_a_script_is_marked_as_an_examiner_would(title):
    heading, *rows = SCRIPTS[title]
    record, answer, credit = map(str.strip, heading.split("|"))
    verdicts, lines = [row[:11].strip() for row in rows], [row[11:] for row in rows]
    graded = problems.grade(RECORDS[record], answer, lines)

    assert list(graded.lines) == verdicts
    assert CREDIT[credit](graded.credit), graded.marks
