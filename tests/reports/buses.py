"""A set whose one problem has a part of every kind, and its keys worked out from the story."""

import re
from fractions import Fraction
from pathlib import Path

from bayesquiz.assignments import building

FILE = Path(__file__).parents[1] / "data" / "every-part.toml"
SOURCE = FILE.read_text().replace('from = "4%", to = "16%"', 'from = "3%", to = "9%"')
"""Being late always depends on the bus here, so every wrong method shows."""
TREE, LATE, BUS_IF_LATE, INDEPENDENT, TABLE, CHOICE, EXPLANATION = range(1, 8)
"""Its items, by number. LATE is worth 2 points and the others 1."""


def assign(school, preset="homework", source=SOURCE, **settings):
    work = school.assign(preset, [], **settings)
    building.add_item(work, "buses", source)
    return work


def rates(story):
    """Return P(bus), P(late | bus) and P(late | not bus)."""
    found = [Fraction(int(percent), 100) for percent in re.findall(r"(\d+)%", story)]
    return found[0], found[-2], found[-1]


def late(story):
    bus, by_bus, otherwise = rates(story)
    return bus * by_bus + (1 - bus) * otherwise


def bus_if_late(story, chance_of_late=None):
    bus, by_bus, _otherwise = rates(story)
    return bus * by_bus / (chance_of_late or late(story))
