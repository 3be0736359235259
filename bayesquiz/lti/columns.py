"""The names that an LMS knows our sets by, and the gradebook columns that their scores go to."""

from collections.abc import Iterable
from datetime import datetime

from bayesquiz.assignments.models import Assignment
from bayesquiz.lti.messages import Column
from bayesquiz.lti.models import Context


def set_name(context: Context, set_id: object) -> str:
    return f"set-{set_id}-{context.platform.mark}"


def sets_by_name(context: Context) -> dict[str, Assignment]:
    """Return the course's own sets, and no others, by each name that a link may give them."""
    sets = context.course.assignments.in_bulk()
    ids = context.copied_sets | {pk: pk for pk in sets}
    return {set_name(context, named): sets[pk] for named, pk in ids.items() if pk in sets}


def send_scores_to(context: Context, assignment: Assignment, url: str, now: datetime) -> None:
    """If the column has been given to another set, the old scores are replaced or cleared."""
    values = {"assignment": assignment, "active_at": now}
    context.line_items.update_or_create(
        url=url, defaults=values, create_defaults=values | {"busy_until": now}
    )


def adopt(context: Context, columns: Iterable[Column], now: datetime) -> None:
    known = dict(context.line_items.values_list("url", "assignment"))
    sets = {name: a for name, a in sets_by_name(context).items() if a.pk not in known.values()}
    for column in columns:
        if column.resource_id in sets and column.url not in known:
            send_scores_to(context, sets[column.resource_id], column.url, now)
