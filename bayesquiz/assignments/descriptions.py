"""What a change is: a code and its arguments, which become words only when they are shown."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, Self, cast

from django.db.models import Field
from django.utils.translation import gettext, gettext_noop, ngettext

from bayesquiz.assignments.models import Assignment, Change, Keys, approach_choices, told
from bayesquiz.attempts.models import part_name
from bayesquiz.courses.models import Course, Member
from problems import numerals

_NAMES_LISTED = 8


class Code(StrEnum):
    """The values are stored, so none is ever renamed or reused."""

    SETTINGS = "settings"
    NO_SETTINGS = "no-settings"
    PUBLISHED = "published"
    UNPUBLISHED = "unpublished"
    ITEM_ADDED = "item-added"
    ITEM_POINTS = "item-points"
    ITEM_VOIDED = "item-voided"
    ITEM_CREDITED = "item-credited"
    ITEM_RESTORED = "item-restored"
    ITEM_TRIES = "item-tries"
    ITEM_USUAL_TRIES = "item-usual-tries"
    MARK_CHANGED = "mark-changed"
    MARK_CALCULATED = "mark-calculated"
    LATE_ACCEPTED = "late-accepted"
    ITEM_UPDATED = "item-updated"
    OVERRIDDEN = "overridden"
    EXCUSED = "excused"
    CALCULATED = "calculated"
    SCORE_OF_ERASED = "score-of-erased"
    EXTENDED = "extended"
    EXTENDED_WITH_CLOCK = "extended-with-clock"
    EXTENSION_WITHDRAWN = "extension-withdrawn"
    DROPPED = "dropped"
    RETURNED = "returned"
    DROPPED_BY_ROSTER = "dropped-by-roster"
    RETURNED_BY_ROSTER = "returned-by-roster"
    MADE_STUDENT = "made-student"
    EXTRA_TIME = "extra-time"
    ARCHIVED = "archived"
    UNARCHIVED = "unarchived"
    PAPER_ENTERED = "paper-entered"
    PAPER_CORRECTED = "paper-corrected"
    PAPER_MARKED_AGAIN = "paper-marked-again"
    EXPLANATION_MARKED = "explanation-marked"
    VERBATIM = "verbatim"
    """A line that names nobody, in the words that release 0.1.0 stored."""


_SENTENCES = {
    Code.SETTINGS: gettext_noop("Settings. {settings}."),
    Code.NO_SETTINGS: gettext_noop("Settings. Nothing differs."),
    Code.PUBLISHED: gettext_noop("It is published."),
    Code.UNPUBLISHED: gettext_noop("It is no longer published."),
    Code.ITEM_ADDED: gettext_noop("“{title}” is added."),
    Code.ITEM_POINTS: gettext_noop("“{title}” is worth {new}, in place of {old}."),
    Code.ITEM_VOIDED: gettext_noop("“{title}” is voided, and counts for nobody."),
    Code.ITEM_CREDITED: gettext_noop(
        "“{title}” is voided, and everyone who takes the set gets its points. "
        "Students who never start the set get nothing."
    ),
    Code.ITEM_TRIES: gettext_noop("Tries at “{title}”: {tries}."),
    Code.ITEM_USUAL_TRIES: gettext_noop("“{title}” has the set’s usual number of tries."),
    Code.MARK_CHANGED: gettext_noop(
        "{members} is given {points} of {possible} for “{title}”. {reason}"
    ),
    Code.MARK_CALCULATED: gettext_noop("{members} has the calculated mark for “{title}”. {reason}"),
    Code.LATE_ACCEPTED: gettext_noop(
        "Answers to “{title}” that {members} sent by {when} count as on time."
    ),
    Code.ITEM_RESTORED: gettext_noop("“{title}” counts again."),
    Code.ITEM_UPDATED: gettext_noop(
        "Took the new version of “{title}”, for problems not yet opened or printed."
    ),
    Code.OVERRIDDEN: gettext_noop("{members} is given {points}. {reason}"),
    Code.EXCUSED: gettext_noop("{members} is excused. {reason}"),
    Code.CALCULATED: gettext_noop("{members} has the calculated score. {reason}"),
    Code.SCORE_OF_ERASED: gettext_noop(
        "A score was changed for a student whose account is deleted."
    ),
    Code.EXTENDED: gettext_noop("Extension until {when} for {members}."),
    Code.EXTENDED_WITH_CLOCK: gettext_noop(
        "Extension until {when}, with a new clock, for {members}."
    ),
    Code.EXTENSION_WITHDRAWN: gettext_noop("Extension until {when} is withdrawn for {members}."),
    Code.DROPPED: gettext_noop("Dropped from the course and its gradebook. Their work is kept."),
    Code.RETURNED: gettext_noop("Brought back into the course, with their work."),
    Code.DROPPED_BY_ROSTER: gettext_noop(
        "Dropped, as an imported roster did not list them. Their work is kept."
    ),
    Code.RETURNED_BY_ROSTER: gettext_noop("Brought back by an imported roster, with their work."),
    Code.MADE_STUDENT: gettext_noop(
        "Made a student. Their work in this course counts in its gradebook."
    ),
    Code.EXTRA_TIME: gettext_noop("Extra time on timed sets becomes {percent}%."),
    Code.EXPLANATION_MARKED: gettext_noop(
        "{members} is given {points} of {possible} for the explanation in “{title}”."
    ),
    Code.ARCHIVED: gettext_noop("The course is archived."),
    Code.UNARCHIVED: gettext_noop("The course is brought back."),
    Code.PAPER_ENTERED: gettext_noop("Entered answers from paper. Sheets: {sheets}."),
    Code.PAPER_CORRECTED: gettext_noop("Corrected answers from paper. Sheets: {sheets}."),
    Code.PAPER_MARKED_AGAIN: gettext_noop(
        "Marked paper again with corrected keys. Sheets: {sheets}."
    ),
}


class Description(NamedTuple):
    code: str
    arguments: Mapping[str, Any] = {}
    """Each fills the placeholder of its name. These are worded first:

    - `members`: ids, with None for somebody who has been erased. No name is ever stored.
    - `reason`: the teacher's own words, in pieces, with an erased name between each two.
    - `title`: translated if a `scenario` comes with it, and followed by any `letter`.
    - `points`, `possible`, `old` and `new`: points, with a decimal point.
    - `settings`: each one's field, old value and new value.
    - `until`: a moment in ISO format, which fills `when`.
    """
    undos: int = 0
    """1 for an undo of this change, 2 for an undo of that undo, and so on."""

    @classmethod
    def of(cls, change: Change) -> Self:
        return cls(change.code, change.arguments, change.undos)


def members_named(course: Course, descriptions: Sequence[Description]) -> dict[int, Member]:
    ids = {pk for each in descriptions for pk in each.arguments.get("members", ()) if pk}
    return course.members.in_bulk(ids)


def describe(
    description: Description, course: Course, members: Mapping[int, Member] | None = None
) -> str:
    """To describe many with one query, pass what `members_named` returns for them all."""
    code, arguments, undos = description
    values = dict(arguments)
    if "members" in values:
        members = members_named(course, [description]) if members is None else members
        names = [course.label(members[pk]) for pk in values["members"] if pk in members]
        if len(names) < len(values["members"]):
            names.append(gettext("a student whose account is deleted"))
        values["members"] = listed(names)
    if "scenario" in values:
        values["title"] = part_name(
            told(values["title"], values["scenario"]), values.get("letter", "")
        )
    for name in {"points", "possible", "old", "new"} & set(values):
        values[name] = numerals.local(str(values[name]))
    if "reason" in values:
        values["reason"] = gettext("[name deleted]").join(values["reason"])
    if "settings" in values:
        values["settings"] = "; ".join(_setting(course, *each) for each in values["settings"])
    if "until" in values:
        values["when"] = course.when(datetime.fromisoformat(values["until"]))
    sentence = "{text}" if code == Code.VERBATIM else gettext(_SENTENCES[Code(code)])
    words = sentence.format_map(values).strip()
    for _ in range(undos):
        words = gettext("Undid: {change}").format(change=words)
    return words


def describe_proposed(description: Description, course: Course) -> str:
    """Describe a change that has not been made yet."""
    if not description.undos:
        return describe(description, course)
    undone = describe(description._replace(undos=description.undos - 1), course)
    return gettext("This will undo: {change}").format(change=undone)


def listed(names: Sequence[str]) -> str:
    first, more = ", ".join(names[:_NAMES_LISTED]), len(names) - _NAMES_LISTED
    if more <= 0:
        return first
    words = ngettext("{names} and {count} more", "{names} and {count} more", more)
    return words.format(names=first, count=more)


def _setting(course: Course, name: str, old: object, new: object) -> str:
    field = cast("Field[Any, Any]", Assignment._meta.get_field(name))

    def words(stored: object) -> str:
        value = field.to_python(stored)
        if isinstance(value, datetime):
            return course.when(value)
        if isinstance(value, bool):
            return gettext("yes") if value else gettext("no")
        if name == "keys":
            return gettext("“{choice}”").format(choice=Keys(value).label)
        if name == "approach":
            return gettext("“{choice}”").format(choice=dict(approach_choices())[value])
        return gettext("none") if value is None else str(value)

    label = gettext("title") if name == "title" else field.verbose_name
    return gettext("{setting}: {old} → {new}").format(setting=label, old=words(old), new=words(new))
