"""Read a class list: a file to a grid, the grid to a layout, and both to people. No Django."""

from bayesquiz.rosters.grid import read_grid
from bayesquiz.rosters.layout import guess_layout
from bayesquiz.rosters.model import ROLES, Layout, Person, Roster
from bayesquiz.rosters.people import read_roster

__all__ = ["ROLES", "Layout", "Person", "Roster", "guess_layout", "read_grid", "read_roster"]
