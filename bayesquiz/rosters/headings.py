"""Recognise column headings, and the row that holds them."""

import re

from bayesquiz.rosters import vocabulary
from bayesquiz.rosters.cells import is_email, is_id
from bayesquiz.spreadsheets.cells import Grid, fold, words
from bayesquiz.spreadsheets.delimited import SEARCH_ROWS
from bayesquiz.spreadsheets.limits import MAX_FIELD

_TITLE_LINES = 3

# Meanings that become a role only once the other columns are known.
VAGUE_ID = "vague_id"
FAMILY_NAME_PART = "family_name_part"


def folded(phrases: str) -> set[str]:
    return {fold(phrase) for phrase in phrases.split(",")}


_MEANINGS = {
    heading: meaning
    for meaning, phrases in (
        vocabulary.HEADINGS
        | {VAGUE_ID: vocabulary.VAGUE_IDS, FAMILY_NAME_PART: vocabulary.FAMILY_NAME_PARTS}
    ).items()
    for heading in folded(phrases)
}
_FILLERS = folded(vocabulary.FILLERS)
# WeBWorK's first heading is "# Field order: student_id".
_REMARK = re.compile(r"\(.*?\)|\[.*?\]|^#.*:(?=.)")


def meaning_of(heading: str) -> str:
    if not heading or len(heading) > MAX_FIELD or "@" in heading:
        return ""
    if "#" in heading and fold(heading) == "student":
        return "student_id"
    if exact := _MEANINGS.get(fold(heading)):
        return exact
    plain = words(_REMARK.sub(" ", heading))
    essential = [word for word in plain if word not in _FILLERS]
    return _MEANINGS.get("".join(plain)) or _MEANINGS.get("".join(essential), "")


def strength(row: list[str]) -> int:
    """Count the kinds of heading in a row. A person's row can have one: "Student", as a role."""
    count = len({meaning_of(cell) for cell in row} - {""})
    if count and any(is_email(cell) or (count == 1 and is_id(cell)) for cell in row):
        return 0
    return count


def find_header(grid: Grid) -> int | None:
    strengths = [strength(row) for row in grid[:SEARCH_ROWS]]
    best = max(strengths, default=0)
    if not best:
        return None
    index = strengths.index(best)
    if best > 1:
        return index
    # One word is weak evidence: it must not repeat, nor come after rows that look like the list.
    column = next(place for place, cell in enumerate(grid[index]) if meaning_of(cell))
    below = [row[column : column + 1] for row in grid[index + 1 : SEARCH_ROWS]]
    filled = sum(map(bool, grid[index]))
    peers = sum(sum(map(bool, row)) >= filled for row in grid[:index])
    repeats = below.count([grid[index][column]]) > 1
    return None if repeats or peers > (_TITLE_LINES if filled == 1 else 0) else index
