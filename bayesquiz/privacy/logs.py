"""Find a person in their course's logs of changes, and take them out.

A line is theirs by the rows that it edited, as their name may have been corrected since.
"""

import re

from bayesquiz.assignments.changes import rows_in
from bayesquiz.assignments.models import Change, Extension, Participation
from bayesquiz.courses.models import Member

_GONE = "a student whose account is deleted"
# As `assignments.proposals` words them.
_EXTENSION = re.compile(r"(Undid: )*Extension until .*? for ")
_BEFORE_THE_REASON = re.compile(r".*? (is excused|is given [\d.]+|has the calculated score)\. ")


def rows_of(member: Member) -> set[tuple[str, int]]:
    """Return the member's rows, as a line's edits name them."""
    rows = (member, *member.participations.all(), *member.extension_set.all())
    return {(type(row).__name__, row.pk) for row in rows}


def forget(member: Member) -> None:
    """What is left of each line can still be undone."""
    theirs = rows_of(member)
    extended = set(member.extension_set.values_list("assignment", flat=True))
    for change in Change.objects.filter(course=member.course_id):
        edits = [edit for edit in change.edits if (edit[0], edit[1]) not in theirs]
        words, was_theirs = change.description, edits != change.edits
        if any(name in ("override", "excused") for _, _, name, *_ in change.edits):
            words = f"A score was changed for {_GONE}." if was_theirs else _unnamed(words, member)
        elif (start := _EXTENSION.match(words)) and (
            was_theirs or change.assignment_id in extended or member.name in words
        ):
            # It may list somebody whose date it did not move, so the list is made afresh.
            rows = rows_in([change]).values()
            others = {row.member for row in rows if isinstance(row, Extension | Participation)} - {
                member
            }
            names = [*sorted(map(member.course.label, others)), *[_GONE] * was_theirs]
            words = f"{start[0]}{', '.join(names) or _GONE}."
        if was_theirs or words != change.description:
            Change.objects.filter(pk=change.pk).update(description=words, edits=edits)


def _unnamed(words: str, member: Member) -> str:
    """The reason for somebody else's score may mention them."""
    if not (start := _BEFORE_THE_REASON.match(words)):
        return words
    name = re.compile(rf"(?<!\w){re.escape(member.name)}(?!\w)", re.IGNORECASE)
    return start[0] + name.sub("[name deleted]", words[start.end() :])
