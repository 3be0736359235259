"""Members in order of family name. Of a large course, only those who are shown are loaded."""

from typing import NamedTuple

from django.core.paginator import Paginator
from django.db.models import QuerySet

from bayesquiz.courses.models import Member, name_order

EVERYONE = slice(0, None)
_ON_A_PAGE = 1000


class Listing(NamedTuple):
    members: list[Member]
    total: int
    number: int
    first_names: list[str]
    """The name with which each page begins."""


def _in_order(members: QuerySet[Member]) -> list[tuple[str, str, int]]:
    return sorted(members.values_list("family_name", "name", "pk"), key=lambda m: name_order(*m))


def by_name(members: QuerySet[Member]) -> list[Member]:
    return sorted(members, key=lambda member: member.sort_key)


def part_of(members: QuerySet[Member], part: slice) -> QuerySet[Member]:
    """Return those who come at these places in the order."""
    if part == EVERYONE:
        return members
    return members.filter(pk__in=[pk for *_names, pk in _in_order(members)[part]])


def page_of(members: QuerySet[Member], number: str | None) -> Listing:
    everyone = _in_order(members)
    page = Paginator(everyone, _ON_A_PAGE).get_page(number)
    shown = by_name(members.filter(pk__in=[pk for *_names, pk in page]))
    first_names = [name for _family, name, _pk in everyone[::_ON_A_PAGE]]
    return Listing(shown, len(everyone), page.number, first_names)
