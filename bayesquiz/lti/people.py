"""Accounts and memberships for the people that a platform names."""

from collections.abc import Sequence
from datetime import datetime

from django.contrib.auth.hashers import make_password
from django.db import transaction

from bayesquiz.accounts.models import User
from bayesquiz.courses.enrolment import members_changed
from bayesquiz.courses.models import Course, Member
from bayesquiz.courses.slips import new_usernames
from bayesquiz.lti.messages import Person
from bayesquiz.lti.models import Context, Identity, Platform


def accounts_for(platform: Platform, people: Sequence[Person]) -> dict[str, User]:
    """Return accounts by subject. Anyone new gets one of their own, with no password."""

    def known() -> dict[str, User]:
        found = platform.identities.filter(subject__in=[person.subject for person in people])
        return {identity.subject: identity.user for identity in found.select_related("user")}

    if len(accounts := known()) == len(people):
        return accounts
    with transaction.atomic():
        Platform.objects.select_for_update(no_key=True).get(pk=platform.pk)  # two tabs take turns
        accounts = known()
        new = [person for person in people if person.subject not in accounts]
        usernames = new_usernames([person.full_name for person in new])
        User.objects.bulk_create(
            User(username=name, first_name=p.given_name or p.name, password=make_password(None))
            for p, name in zip(new, usernames, strict=True)
        )
        users = User.objects.in_bulk(usernames, field_name="username")  # old SQLite returns no ids
        made = {person.subject: users[name] for person, name in zip(new, usernames, strict=True)}
        Identity.objects.bulk_create(
            Identity(platform=platform, subject=subject, user=made[subject]) for subject in made
        )
    return accounts | made


def account_for(platform: Platform, person: Person) -> User:
    return accounts_for(platform, [person])[person.subject]


def _details(person: Person) -> dict[str, object]:
    """What the LMS withholds is left as it is."""
    told = {
        "name": person.full_name,
        "family_name": person.family_name,
        "email": person.email,
        "student_id": person.student_id,
        "role": person.role,
    }
    return {name: value for name, value in told.items() if value} | {"dropped": False}


@transaction.atomic
def enrol(context: Context, people: Sequence[Person]) -> list[int]:
    """Put these people in the course, with the role and details that the LMS gives them.

    Return the members to `announce`: those who have come back, or have another role.
    """
    course, accounts = context.course, accounts_for(context.platform, people)
    members = {m.user_id: m for m in course.members.filter(user__in=accounts.values())}
    new, moved = [], []
    for person in people:
        user, details = accounts[person.subject], _details(person)
        if (member := members.get(user.pk)) is None:
            new.append(Member(course=course, user=user, **{"name": user.username} | details))
        elif any(getattr(member, name) != value for name, value in details.items()):
            Member.objects.filter(pk=member.pk).update(**details)
            if member.dropped or member.role != person.role:
                moved.append(member.pk)
    Member.objects.bulk_create(new, ignore_conflicts=True)
    return moved


def announce(course: Course, member_ids: list[int], now: datetime) -> None:
    """Have these members' sets brought up to date. Call it once their change is committed."""
    if member_ids:
        members_changed.send(Course, course=course, member_ids=member_ids, now=now)


def has_others_like(context: Context, person: Person) -> bool:
    """Return whether the course has members in this role who did not come from the LMS."""
    members = context.course.members.filter(role=person.role or "", dropped=False)
    return members.exclude(user__identities__platform=context.platform).exists()
