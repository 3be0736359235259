"""Bring a course's students into line with a roster. Rows are matched within the course alone."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.common import locks
from bayesquiz.courses import slips
from bayesquiz.courses.models import Course, Member, Role, plain_name
from bayesquiz.rosters import Person, Roster

_KEYS = ("student_id", "canvas_id", "login", "email")
_DETAILS = ("name", "family_name", *_KEYS, "section")
_BATCH = 100

roster_moves = Signal()
"""Sent with `course`, `members`, `dropped`, `by` and `now`. The receiver stores and logs it."""


@dataclass
class Plan:
    new: list[Person] = field(default_factory=list)
    changed: list[tuple[Person, Member, str]] = field(default_factory=list)
    unchanged: int = 0
    conflicts: list[tuple[int, str]] = field(default_factory=list)
    absent: list[Member] = field(default_factory=list)


def _keys(who: Person | Member) -> dict[str, str]:
    return {key: value.casefold() for key in _KEYS if (value := getattr(who, key))}


def plan_import(course: Course, roster: Roster) -> Plan:
    members = list(course.members.filter(role=Role.STUDENT))
    index: dict[tuple[str, str], list[Member]] = defaultdict(list)
    for member in members:
        for entry in (*_keys(member).items(), ("name", plain_name(member.name))):
            index[entry].append(member)
    by_key = {p: {m for entry in _keys(p).items() for m in index[entry]} for p in roster.people}
    identified = set().union(*by_key.values())
    plan = Plan(conflicts=list(roster.conflicts))
    claimed: set[Member] = set()
    mentioned: set[Member] = set()
    for person in roster.people:
        # A name is enough only where no identifier says that they are different people.
        namesakes = {
            m
            for m in index["name", plain_name(person.name)]
            if not _keys(m).keys() & _keys(person).keys()
        }
        matches = by_key[person] or namesakes - identified
        mentioned |= matches
        if problem := _doubt(person, matches, claimed):
            plan.conflicts.append((person.row, problem))
        elif not matches:
            plan.new.append(person)
        else:
            [member] = matches
            claimed.add(member)
            if what := _difference(person, member):
                plan.changed.append((person, member, what))
            else:
                plan.unchanged += 1
    plan.absent = [member for member in members if member not in mentioned and not member.dropped]
    plan.conflicts.sort()
    return plan


def _doubt(person: Person, matches: set[Member], claimed: set[Member]) -> str:
    if len(matches) > 1:
        return _(
            "{name} matches more than one student in the course, so this row is left out."
        ).format(name=person.name)
    if matches & claimed:
        return _(
            "{name} matches the same student as an earlier row, so this row is left out."
        ).format(name=person.name)
    for member in matches:
        if person.student_id and member.student_id not in ("", person.student_id):
            return _(
                "{name} matches {other}, who has another student ID, so this row is left out."
            ).format(name=person.name, other=member.name)
    return ""


def _updates(person: Person, member: Member) -> dict[str, str]:
    """A roster adds and corrects details. It never blanks one, nor puts an ID for a name."""
    details = {name: getattr(person, name) for name in _DETAILS}
    if person.name.casefold() in _keys(person).values():
        del details["name"]
    return {
        name: value for name, value in details.items() if value and value != getattr(member, name)
    }


def _difference(person: Person, member: Member) -> str:
    sentences = {
        "name": _("name becomes {value}"),
        "family_name": _("family name becomes {value}"),
        "student_id": _("student id becomes {value}"),
        "canvas_id": _("canvas id becomes {value}"),
        "login": _("login becomes {value}"),
        "email": _("email becomes {value}"),
        "section": _("section becomes {value}"),
    }
    changes = [
        sentences[name].format(value=value) for name, value in _updates(person, member).items()
    ]
    if changes and member.slip_made_at is None and not _keys(member):
        changes.insert(0, _("taken to be the student of this name who joined with the code"))
    return "; ".join([_("returns, with their work")] * member.dropped + changes)


def import_roster(
    course: Course, roster: Roster, drop_absent: bool, by: User, now: datetime
) -> Plan:
    """Work in short transactions. If it is cut off, importing again does the rest."""
    while True:
        newest = _newest(course)
        plan = plan_import(course, roster)
        if _add(course, plan.new, newest, now):
            break
    for start in locks.giving_way(range(0, len(plan.changed), _BATCH)):
        _correct(course, plan.changed[start : start + _BATCH])
    returning = [member for _person, member, _what in plan.changed if member.dropped]
    # Returns come first: a drop may release marks that a returning student's extension holds.
    for dropped, moved in ((False, returning), (True, plan.absent if drop_absent else [])):
        if moved:
            members = course.members.filter(pk__in=[member.pk for member in moved])
            roster_moves.send(
                Course, course=course, members=members, dropped=dropped, by=by, now=now
            )
    return plan


def _newest(course: Course) -> int | None:
    newest: int | None = course.members.aggregate(pk=Max("pk"))["pk"]
    return newest


def _add(course: Course, people: list[Person], newest: int | None, now: datetime) -> bool:
    """Return False on finding that somebody else has added members, which outdates the plan."""
    for start in locks.giving_way(range(0, len(people), _BATCH)):
        batch = people[start : start + _BATCH]
        with transaction.atomic():
            locks.change_course(course.pk)
            if _newest(course) != newest:
                return False
            users = slips.create_accounts([(person.name, person.email) for person in batch], now)
            Member.objects.bulk_create(
                Member(
                    course=course,
                    user=user,
                    slip_made_at=now,
                    **{name: getattr(person, name) for name in _DETAILS},
                )
                for person, user in zip(batch, users, strict=True)
            )
            newest = _newest(course)
    return True


@transaction.atomic
def _correct(course: Course, changed: list[tuple[Person, Member, str]]) -> None:
    updates = {member: _updates(person, member) for person, member, _what in changed}
    slips.pass_on_emails(
        course, {member.pk: new["email"] for member, new in updates.items() if "email" in new}
    )
    for member, new in updates.items():
        if new:
            Member.objects.filter(pk=member.pk).update(**new)
