"""Whose scenarios a teacher may use, and keeping their own."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.authoring.ambiguities import strict_lint
from bayesquiz.authoring.models import ID_PREFIX, OwnScenario, Sharing
from bayesquiz.courses.models import Member, Role
from problems.messages import define
from problems.scenario.loading import document_of, parse_scenario
from problems.scenario.schema import ScenarioError

MAX_SCENARIOS = 1000

_TOO_MANY = define("editor.too-many", "You have {limit:,} scenarios, so delete one first.")


scenario_ready = Signal()
"""Sent with `own`, in the transaction that saves a version that problems can be drawn from."""


def _teaching(user: User) -> QuerySet[Member]:
    return user.memberships.filter(role=Role.TEACHER, dropped=False)


def may_author(user: User) -> bool:
    return user.is_teacher or _teaching(user).exists()


def require_author(user: User) -> None:
    if not may_author(user):
        raise PermissionDenied(_("Writing scenarios is for teachers."))


def usable_by(user: User) -> QuerySet[OwnScenario]:
    """Return the finished scenarios that are the user's own or are shared with them."""
    colleagues = Member.objects.filter(
        course__in=_teaching(user).values("course"), role=Role.TEACHER, dropped=False
    )
    allowed = Q(author=user) | Q(author__in=colleagues.values("user")) & ~Q(sharing=Sharing.PRIVATE)
    if user.is_teacher:
        allowed |= Q(sharing=Sharing.SITE)
    return OwnScenario.objects.filter(allowed, ready=True).select_related("author")


def find_usable(user: User, slug: str) -> OwnScenario | None:
    number = slug.removeprefix(ID_PREFIX)
    if number == slug or not number.isdecimal():
        return None
    return usable_by(user).filter(pk=number[:18]).first()


def _is_ready(source: str) -> bool:
    try:
        strict_lint(parse_scenario(source, id=""))
    except ScenarioError:
        return False
    return True


def save(own: OwnScenario, title: str, source: str) -> None:
    """Keep the text, finished or not. Raise ScenarioError if there is no room for it."""
    document_of(source)  # or it could not be opened again
    if own.pk is None and own.author.scenarios.count() >= MAX_SCENARIOS:
        raise ScenarioError("", "", _TOO_MANY(limit=MAX_SCENARIOS))
    own.title, own.source = " ".join(title.split())[:200] or _("Untitled"), source
    own.ready = _is_ready(source)
    with transaction.atomic():
        own.save()
        if own.ready:
            scenario_ready.send(OwnScenario, own=own)
