"""Points, as pages, exports and an LMS are given them."""

from decimal import Decimal


def points_text(points: Decimal) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")
