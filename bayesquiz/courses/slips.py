"""Sign-in slips, for accounts that a roster created.

A slip's password is derived from the site's secret, so it is stored nowhere and can be printed
again, until the student has signed in with it.
"""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime

from django.contrib.auth.hashers import check_password
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.crypto import salted_hmac
from django.utils.text import slugify

from bayesquiz.accounts.models import User
from bayesquiz.accounts.passwords import hash_random_password, reset_to_random_password
from bayesquiz.common.locks import giving_way
from bayesquiz.courses.models import UNAMBIGUOUS, Course, Member

_UNUSED = Q(user__last_login=None) | Q(user__last_login__lt=F("slip_made_at"))
_BATCH = 25


def slip_password(username: str, made_at: datetime) -> str:
    digest = salted_hmac("slip", f"{username}:{made_at.timestamp()}", algorithm="sha256").digest()
    number, base = int.from_bytes(digest), len(UNAMBIGUOUS)
    letters = "".join(UNAMBIGUOUS[number // base**place % base] for place in range(12)).lower()
    return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


def new_usernames(names: Sequence[str]) -> list[str]:
    """Return one for each name. None can be, or hint at, an existing account's."""
    stems = [slugify(name).split("-")[0][:12] or "student" for name in names]
    chosen: dict[int, str] = {}
    while wanting := [place for place in range(len(names)) if place not in chosen]:
        drawn = {f"{stems[place]}.{_suffix()}": place for place in wanting}
        existing = User.objects.filter(folded_username__in=drawn)
        taken = {*chosen.values(), *existing.values_list("folded_username", flat=True)}
        chosen |= {place: username for username, place in drawn.items() if username not in taken}
    return [chosen[place] for place in range(len(names))]


def _suffix() -> str:
    return "".join(secrets.choice(UNAMBIGUOUS) for _ in range(4)).lower()


def create_accounts(people: Sequence[tuple[str, str]], now: datetime) -> list[User]:
    """Make an account for each (name, e-mail)."""
    users, usernames = [], new_usernames([name for name, _ in people])
    for username, (_, email) in zip(usernames, people, strict=True):
        password = hash_random_password(slip_password(username, now))
        users.append(User(username=username, email=email, password=password))
    User.objects.bulk_create(users)
    made = User.objects.in_bulk(usernames, field_name="username")  # old SQLite returns no ids
    return [made[name] for name in usernames]


def managed(course: Course) -> QuerySet[Member]:
    """Return the students whose accounts this course made, and that lead to no other course."""
    elsewhere = Member.objects.filter(user=OuterRef("user")).exclude(course=course)
    return course.students.filter(
        ~Exists(elsewhere), slip_made_at__isnull=False, user__is_teacher=False
    )


def is_in_use(member: Member) -> bool:
    """Return whether the member's slip still has their password. It costs as much as a sign-in."""
    user, made_at = member.user, member.slip_made_at
    return bool(made_at and check_password(slip_password(user.username, made_at), user.password))


def has_slip_password(user: User) -> bool:
    return any(map(is_in_use, user.memberships.exclude(slip_made_at=None)))


def with_unused_slips(course: Course) -> QuerySet[Member]:
    return managed(course).filter(_UNUSED).select_related("user")


def slips_of(members: Sequence[Member]) -> list[tuple[Member, str]]:
    return [(m, slip_password(m.user.username, m.slip_made_at)) for m in members if m.slip_made_at]


def pass_on_emails(course: Course, emails: Mapping[int, str]) -> None:
    """Call before members' addresses change, with the new ones by member id.

    An address is a way into an account, so it follows only until somebody has signed in.
    """
    following = managed(course).filter(pk__in=emails, user__last_login=None, user__email=F("email"))
    for member_id, user_id in following.values_list("pk", "user"):
        User.objects.filter(pk=user_id).update(email=emails[member_id])


def reset_passwords(course: Course, member_ids: Sequence[int], now: datetime) -> None:
    """Give new slips to those that the course manages, which signs them out."""
    for start in giving_way(range(0, len(member_ids), _BATCH)):
        with transaction.atomic():
            members = managed(course).filter(pk__in=member_ids[start : start + _BATCH])
            for member in members.select_related("user"):
                reset_to_random_password(member.user, slip_password(member.user.username, now))
            members.update(slip_made_at=now)
