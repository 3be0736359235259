"""Fold an account that a launch made into the same person's account with a password."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import PROTECT, ForeignObjectRel
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.accounts.students import guest_adopted
from bayesquiz.courses.models import Member
from bayesquiz.courses.slips import has_slip_password
from bayesquiz.lti.people import announce


def join_accounts(launched: User, kept: User, now: datetime) -> None:
    # Whoever printed its slip could open it, and so every course that the LMS leads to.
    if has_slip_password(kept):
        raise ValidationError(_("Sign in to that account and choose a password of your own first."))
    for member in _join(launched, kept):
        announce(member.course, [member.pk], now)


@transaction.atomic
def _join(launched: User, kept: User) -> list[Member]:
    """Return the members that have taken over another's work."""
    if kept.identities.filter(platform__identities__user=launched).exists():
        raise ValidationError(_("That account is joined to somebody else in your LMS already."))
    merged = []
    for member in launched.memberships.select_related("course"):
        if twin := kept.memberships.filter(course=member.course).first():
            _merge(member, twin)
            merged.append(twin)
    # It now leads to other courses too, so the one that printed its slip may no longer reset it.
    kept.memberships.update(slip_made_at=None)
    launched.memberships.update(user=kept)
    launched.identities.update(user=kept)
    launched.scenarios.update(author=kept)
    guest_adopted.send(User, guest_id=launched.pk, user_id=kept.pk)
    # Left behind, it would keep their name after they had deleted the account that they know of.
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.on_delete is PROTECT:
            name = relation.field.name
            relation.field.model._base_manager.filter(**{name: launched}).update(**{name: kept})
    User.objects.filter(pk=launched.pk).delete()
    return merged


def _merge(member: Member, twin: Member) -> None:
    if member.is_staff != twin.is_staff:
        raise ValidationError(
            _("In “{course}” one account is a student’s and one is not.").format(
                course=member.course
            )
        )
    doubled = member.participations.filter(assignment__in=twin.participations.values("assignment"))
    if not member.is_staff and (clash := doubled.first()):
        raise ValidationError(
            _(
                "Both accounts have work or a mark in “{set}”, and joining them would "
                "lose one. Ask your teacher which account to keep using."
            ).format(set=clash.assignment)
        )
    doubled.delete()  # a teacher's trial runs
    granted = twin.extension_set.filter(until__isnull=False)
    member.extension_set.filter(assignment__in=granted.values("assignment")).delete()
    twin.extension_set.filter(assignment__in=member.extension_set.values("assignment")).delete()
    # Whatever names the member, in any package: participations, extensions, worksheets.
    for relation in Member._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            name = relation.field.name
            relation.field.model._base_manager.filter(**{name: member}).update(**{name: twin})
    member.delete()
    twin.dropped &= member.dropped
    twin.extra_time_percent = max(twin.extra_time_percent, member.extra_time_percent)
    twin.save()
