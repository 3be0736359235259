"""Send whichever scores differ from what the LMS holds.

Nothing is queued for a change. The latest score is compared with the last one delivered, so
answering does no extra work and no way of changing a score can be missed.
"""

import logging
import time
from datetime import datetime, timedelta
from fractions import Fraction

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.attempts.models import Action, Submission
from bayesquiz.lti import errors, transport
from bayesquiz.lti.errors import CallError
from bayesquiz.lti.models import Delivery, LineItem, Retried
from bayesquiz.lti.scores import Standing, share_of, standings
from bayesquiz.lti.services import Services
from problems.hints.steps import ANSWER

_QUIET_AFTER, _LOOK_AT_QUIET = timedelta(hours=2), timedelta(minutes=5)
_FIRST_WAIT, _LONGEST_WAIT = timedelta(seconds=10), timedelta(hours=1)
_SECONDS_A_TURN = 15
_LEASE = timedelta(seconds=_SECONDS_A_TURN + 9 * transport.TIMEOUT_SECONDS)
_ABOUT_ONE_STUDENT = {400, 409, 412, 422}
_ROUNDING = Fraction(1, 1000)


def sweep(line_items: QuerySet[LineItem]) -> list[int]:
    """Return the ids of the line items that had scores to send."""
    now = timezone.now()
    waiting = line_items.filter(Q(retry_at=None) | Q(retry_at__lte=now), busy_until__lte=now)
    due = waiting.filter(
        Q(active_at__gt=now - _QUIET_AFTER) | Q(busy_until__lte=now - _LOOK_AT_QUIET)
    )
    silent, seen, changed = set(), [], []
    for pk, platform, active_at in due.values_list("pk", "context__platform", "active_at"):
        if platform in silent:
            continue
        try:
            if _owed(pk)[1]:
                if _bring_up_to_date(pk):
                    changed.append(pk)
                else:  # one wait for it in a sweep, or it would hold up the others
                    silent.add(platform)
        except Exception:  # a fault in one course must not stop every other course's scores
            logging.getLogger(__name__).exception("Line item %d could not be sent", pk)
            LineItem.objects.filter(pk=pk).update(
                fault=errors.OUR_FAULT().to_json(), retry_at=now + _LOOK_AT_QUIET
            )
        if active_at <= now - _QUIET_AFTER:
            seen.append(pk)
    LineItem.objects.filter(pk__in=seen, busy_until__lt=now).update(busy_until=now)
    return changed


def _owed(pk: int) -> tuple[LineItem | None, list[Standing]]:
    """Return the scores to send now, with those that have failed before at the back."""
    related = LineItem.objects.select_related("context__platform", "assignment__course")
    line_item, now = related.filter(pk=pk).first(), timezone.now()
    if line_item is None:
        return None, []
    failing = line_item.deliveries.filter(failures__gt=0)
    retry_at = dict(failing.values_list("identity", "retry_at"))
    failures = dict(failing.values_list("identity", "failures"))
    owed = [
        standing
        for standing in standings(line_item, now)
        if standing.is_owed and (retry_at.get(standing.identity_id) or now) <= now
    ]
    return line_item, sorted(owed, key=lambda standing: failures.get(standing.identity_id, 0))


def _bring_up_to_date(pk: int) -> bool:
    """Return False if the platform gave no answer."""
    now, stored = timezone.now(), LineItem.objects.filter(pk=pk)
    if not stored.filter(busy_until__lte=now).update(busy_until=now + _LEASE):
        return True
    line_item, owed = _owed(pk)  # again, as another worker may just have finished
    if line_item is None:
        return True
    if any(standing.delivered != "" for standing in owed):  # not mere retries
        stored.update(active_at=now)
    try:
        _send(line_item, owed)
    except CallError as error:
        stored.update(**_set_back(line_item, error))
        return error.status is not None
    else:
        stored.update(fault={}, failures=0, retry_at=None)
        return True
    finally:
        stored.update(busy_until=timezone.now())


def _send(line_item: LineItem, owed: list[Standing]) -> None:
    services, until = Services(line_item.context.platform), time.monotonic() + _SECONDS_A_TURN
    submitted, due = _last_answers(line_item), line_item.assignment.due_at
    # A mark that staff give after the due date is not late work, so the LMS must not dock it.
    on_time = due if due and due < timezone.now() else None
    for standing in owed:
        if time.monotonic() > until:
            break
        delivery, _created = Delivery.objects.update_or_create(
            line_item=line_item, identity_id=standing.identity_id, defaults={"score": ""}
        )
        stored = Delivery.objects.filter(pk=delivery.pk)
        try:
            services.send_score(
                line_item.url,
                delivery.identity.subject,
                standing.points,
                standing.out_of,
                submitted.get(standing.member_id, on_time),
                _("Provisional: an explanation is not marked yet.") if standing.provisional else "",
            )
        except CallError as error:
            stored.update(**_set_back(delivery, error))
            if error.status in _ABOUT_ONE_STUDENT:
                continue
            if error.status and delivery.failures:
                break  # it has its own wait now, which the rest of the class must not share
            raise
        else:
            stored.update(score=standing.score, fault={}, failures=0, retry_at=None)


def _last_answers(line_item: LineItem) -> dict[int, datetime]:
    answers = Submission.objects.filter(
        attempt__item_attempt__participation__assignment=line_item.assignment,
        attempt__by_staff=False,
        action=Action.ANSWER,
        step=ANSWER,
        too_late=False,
    )
    return dict(
        answers.values_list("attempt__item_attempt__participation__member").annotate(Max("at"))
    )


def _set_back(what: Retried, error: CallError) -> dict[str, object]:
    wait = min(_FIRST_WAIT * 2 ** min(what.failures, 20), _LONGEST_WAIT)
    return {
        "fault": error.fault.to_json(),
        "failures": what.failures + 1,
        "retry_at": timezone.now() + wait,
    }


def compare(line_item: LineItem) -> None:
    """Read a column back. An LMS accepts a score even where a grade typed there hides it."""
    stored = LineItem.objects.filter(pk=line_item.pk)
    # Read first. A score sent meanwhile asks for a comparison of its own.
    sent = list(
        line_item.deliveries.exclude(score="").values_list("pk", "identity__subject", "score")
    )
    try:
        results = Services(line_item.context.platform).results(line_item.url)
    except CallError as error:
        stored.update(compare_fault=error.fault.to_json())
        return
    shown = {result.subject: result.share for result in results}
    overruled = [pk for pk, subject, score in sent if _differ(share_of(score), shown.get(subject))]
    with transaction.atomic():
        line_item.deliveries.filter(overruled=True).update(overruled=False)
        Delivery.objects.filter(pk__in=overruled).update(overruled=True)
        stored.update(compared_at=timezone.now(), compare_fault={})


def _differ(ours: Fraction | None, theirs: Fraction | None) -> bool:
    if ours is None or theirs is None:
        return ours != theirs
    return abs(ours - theirs) > _ROUNDING
