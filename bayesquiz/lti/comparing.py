"""Read a column back. An LMS accepts a score even where a grade typed there hides it."""

from fractions import Fraction

from django.db import transaction
from django.utils import timezone

from bayesquiz.lti.errors import CallError
from bayesquiz.lti.models import Delivery, LineItem
from bayesquiz.lti.scores import share_of
from bayesquiz.lti.services import Services

_ROUNDING = Fraction(1, 1000)


def compare(line_item: LineItem) -> None:
    stored = LineItem.objects.filter(pk=line_item.pk)
    # Read first. A score sent meanwhile asks for a comparison of its own.
    sent = list(
        line_item.deliveries.exclude(score="").values_list("pk", "identity__subject", "score")
    )
    try:
        results = Services(line_item.context.platform).results(line_item.url)
    except CallError as error:
        stored.update(compare_fault=str(error))
        return
    shown = {result.subject: result.share for result in results}
    overruled = [pk for pk, subject, score in sent if _differ(share_of(score), shown.get(subject))]
    with transaction.atomic():
        line_item.deliveries.filter(overruled=True).update(overruled=False)
        Delivery.objects.filter(pk__in=overruled).update(overruled=True)
        stored.update(compared_at=timezone.now(), compare_fault="")


def _differ(ours: Fraction | None, theirs: Fraction | None) -> bool:
    if ours is None or theirs is None:
        return ours != theirs
    return abs(ours - theirs) > _ROUNDING
