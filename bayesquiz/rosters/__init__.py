"""Read a class list: bytes to a grid, the grid to a layout, and both to people. No Django."""

from bayesquiz.rosters.grid import assumed_encoding, read_grid
from bayesquiz.rosters.layout import guess_layout
from bayesquiz.rosters.limits import MAX_BYTES
from bayesquiz.rosters.model import ROLES, Layout, Person, Roster, RosterError
from bayesquiz.rosters.people import read_roster

__all__ = [
    "MAX_BYTES",
    "ROLES",
    "Layout",
    "Person",
    "Roster",
    "RosterError",
    "assumed_encoding",
    "guess_layout",
    "read_grid",
    "read_roster",
]
