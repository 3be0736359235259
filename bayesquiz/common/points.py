"""Points, as pages, exports and an LMS are given them."""

import re
from decimal import Decimal
from fractions import Fraction

from problems import numerals


def points_text(points: Decimal) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def points_shown(points: Decimal) -> str:
    """Return them for a person to read, with the language's decimal mark."""
    return numerals.local(points_text(points))


def decimal_points(points: Fraction) -> Decimal:
    """Return what a scenario says that a part is worth, as a set would hold it."""
    return Decimal(points.numerator) / points.denominator


def read_points(text: str, most: Decimal) -> Decimal | None:
    """Return the points that staff typed, or None unless they are a number from 0 to `most`."""
    if not re.fullmatch(r"[0-9]{1,3}|[0-9]{0,3}[.,][0-9]{1,2}", text):
        return None
    points = Decimal(text.replace(",", "."))
    return points if points <= most else None
