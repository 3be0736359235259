"""The boxes of a tree, of a table, or of the figures behind a yes or no, and answers to them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NamedTuple

from problems.messages import gettext as _
from problems.notation import formatting, lists
from problems.notation.parse import AnswerFormat

if TYPE_CHECKING:
    from problems.notation.terms import Term

CHOICE = "choice"
"""The id under which a yes or no is packed with its figures. It has no cell."""


@dataclass(frozen=True, slots=True)
class Cell:
    id: str
    label: str
    """Names the cell in full, for someone who cannot see where it stands."""
    answer_format: AnswerFormat
    value: Fraction
    shown: str = ""
    """The figure, if the cell comes filled in."""
    term: "Term | None" = None

    @property
    def key(self) -> str:
        return formatting.exact(self.value)

    @property
    def shown_key(self) -> str:
        return formatting.ungrouped(self.value)


class Branch(NamedTuple):
    label: str
    cell: Cell
    branches: tuple["Branch", ...] = ()


class Row(NamedTuple):
    heading: str
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Blanks:
    layout: Literal["tree", "table", "figures"]
    cells: tuple[Cell, ...]
    """All of them, in reading order."""
    branches: tuple[Branch, ...] = ()
    """A tree's first stage."""
    columns: tuple[str, ...] = ()
    """A table's column headings. The last column, like the last row, holds totals."""
    rows: tuple[Row, ...] = ()

    @property
    def empty_cells(self) -> list[Cell]:
        """Those that the student fills in."""
        return [cell for cell in self.cells if not cell.shown]

    def pack(self, typed: Mapping[str, str]) -> str:
        """Return one text for all that was typed, or "" if nothing was."""
        filled = {id: text for id in self._ids if (text := typed.get(id, "").strip())}
        return json.dumps(filled, ensure_ascii=False) if filled else ""

    def unpack(self, text: str) -> dict[str, str]:
        """Return what was typed, by id. Text that was not packed is a bare yes or no."""
        try:
            typed = json.loads(text, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            typed = None
        if not isinstance(typed, dict):
            typed = {CHOICE: text}
        texts = {id: typed[id].strip() for id in self._ids if isinstance(typed.get(id), str)}
        return {id: text for id, text in texts.items() if text}

    def readable(self, text: str) -> str:
        """Return a packed answer on one line, for a list of answers or a report."""
        typed = self.unpack(text)
        said = typed.get(CHOICE, "")
        choice = [{"yes": _("Yes"), "no": _("No")}.get(said, said)] if said else []
        cells = [f"{cell.label}: {typed[cell.id]}" for cell in self.cells if cell.id in typed]
        return lists.with_semicolons(choice + cells)

    @property
    def _ids(self) -> list[str]:
        return [CHOICE] * (self.layout == "figures") + [cell.id for cell in self.empty_cells]
