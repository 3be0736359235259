"""A score as the gradebook holds it. Not started, zero and excused are different things."""

from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from bayesquiz.assignments.models import Participation
from bayesquiz.common.points import points_shown


class Cell(NamedTuple):
    points: Decimal | None = None
    excused: bool = False
    overridden: bool = False

    def __str__(self) -> str:
        if self.excused:
            return _("Excused")
        return _("Not started") if self.points is None else points_shown(self.points)


def cell(earned: Decimal | None, override: Decimal | None, excused: bool, out_of: Decimal) -> Cell:
    if excused:
        return Cell(excused=True)
    # Voiding a problem can leave an override above what is possible, which an LMS would refuse.
    return Cell(earned) if override is None else Cell(min(override, out_of), overridden=True)


def cell_of(participation: Participation | None, out_of: Decimal) -> Cell:
    return (
        cell(participation.earned, participation.override, participation.excused, out_of)
        if participation
        else Cell()
    )
