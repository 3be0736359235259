"""The words that a spreadsheet of answers may hold, in all the site's languages at once.

A file is read the same way whoever uploads it, and whichever language its template was made in.
"""

from collections.abc import Callable
from functools import cache

from django.utils import translation
from django.utils.dates import MONTHS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from bayesquiz.spreadsheets.cells import fold
from problems.languages import languages


def student_headings() -> dict[str, str]:
    """Return the template's headings by role, in the active language."""
    return {"name": _("Name"), "student_id": _("Student ID"), "login": _("Username")}


def _in_every_language(listed: Callable[[], str]) -> list[list[str]]:
    found = []
    for language in languages():
        with translation.override(language):
            found.append([word.strip() for word in listed().split(",")])
    return found


def _any_of(listed: Callable[[], str]) -> frozenset[str]:
    return frozenset(fold(word) for words in _in_every_language(listed) for word in words)


@cache
def student_roles() -> dict[str, str]:
    roles: dict[str, str] = {}
    for language in languages():
        with translation.override(language):
            roles |= {fold(heading): role for role, heading in student_headings().items()}
    return roles


@cache
def version_words() -> frozenset[str]:
    return _any_of(lambda: _("Version")) | _any_of(
        # Translators: What teachers might head the column of worksheets' codes. Give any number.
        lambda: pgettext(
            "headings of a spreadsheet",
            "version, version code, code, ver, variant, sheet, sheet code, worksheet",
        )
    )


@cache
def answer_words() -> frozenset[str]:
    # Translators: What teachers might head a column of answers. Give any number.
    return _any_of(lambda: pgettext("headings of a spreadsheet", "answer, answers"))


@cache
def problem_words() -> frozenset[str]:
    return answer_words() | _any_of(
        # Translators: Single words that stand before a problem's number, as in “Question 1”.
        lambda: pgettext("headings of a spreadsheet", "q, question, a, ans, p, problem, item, no")
    )


@cache
def part_words() -> frozenset[str]:
    # Translators: Single words that stand before a part's letter, as in “Q1 part a”.
    return _any_of(lambda: pgettext("headings of a spreadsheet", "part"))


@cache
def months() -> dict[str, int]:
    """Return each month's number by its folded names."""
    full = _in_every_language(lambda: ",".join(map(str, MONTHS.values())))
    short = _in_every_language(
        # Translators: As Excel and LibreOffice shorten them. Put a slash between two forms of one.
        lambda: pgettext(
            "months in a spreadsheet",
            "Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep/Sept, Oct, Nov, Dec",
        )
    )
    return {
        fold(name): number
        for year in (*full, *short)
        for number, names in enumerate(year, 1)
        for name in names.split("/")
    }
