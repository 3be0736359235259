"""Delete what nobody can use any more."""

from datetime import datetime, timedelta

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from bayesquiz.accounts.models import Invitation, RateCounter, User
from bayesquiz.attempts.models import Attempt, Outcome
from bayesquiz.lab.models import Round
from bayesquiz.lti.models import Launch
from bayesquiz.privacy.batches import delete_in_batches, in_batches
from bayesquiz.privacy.erasing import delete_people
from bayesquiz.privacy.sessions import sessions_by_person

IDLE = timedelta(days=7)


def prune(now: datetime) -> None:
    delete_in_batches(Session.objects.filter(expire_date__lt=now))
    Invitation.objects.filter(expires_at__lt=now).delete()
    Launch.objects.filter(expires_at__lt=now).delete()
    RateCounter.objects.filter(ends__lt=now.timestamp()).delete()
    _prune_guests(now)


def _prune_guests(now: datetime) -> None:
    guests = User.objects.filter(is_guest=True, date_joined__lt=now - IDLE)
    sessions, idle = sessions_by_person(), _never_answered(guests, now - IDLE)
    if not sessions and Session.objects.exists():
        return  # under the wrong secret key, every guest would seem to be out of reach
    unreachable = {pk for pk in guests.values_list("pk", flat=True) if pk not in sessions}
    for batch in in_batches(unreachable.union(idle.values_list("pk", flat=True)), 200):
        with transaction.atomic():
            # Asked again, as one may have come back since the list was made.
            still_idle = idle.filter(pk__in=batch).values_list("pk", flat=True)
            gone = unreachable.intersection(batch).union(still_idle)
            # With its session gone, the browser starts afresh.
            Session.objects.filter(pk__in=[key for pk in gone for key in sessions[pk]]).delete()
            delete_people(gone)


def _never_answered(guests: QuerySet[User], since: datetime) -> QuerySet[User]:
    attempts = Attempt.objects.filter(~Q(outcome=Outcome.NEW) | Q(issued_at__gte=since))
    rounds = Round.objects.filter(Q(beliefs__isnull=False) | Q(started_at__gte=since))
    return guests.filter(*(~Exists(r.filter(student=OuterRef("pk"))) for r in (attempts, rounds)))
