"""What an export holds, whatever the platform."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple, Self

from problems.exercise import PartKind
from problems.messages import gettext
from problems.questions.base import Question

_LONGEST_TITLE = 100


class ExportError(ValueError):
    """The platform could not mark a problem fairly. The message is for the teacher."""


class Part(NamedTuple):
    position: int
    letter: str
    kind: PartKind
    points: Decimal


class Pool(NamedTuple):
    """Variants of one problem, of which each student is to get one."""

    title: str
    variants: Iterable[Question]
    points: Decimal = Decimal(1)
    parts: Sequence[Part] = ()
    """Those to export, if its scenario has parts. They have their own points."""

    def with_only(self, kinds: Collection[PartKind]) -> Self | None:
        """Return None if that leaves nothing."""
        kept = [part for part in self.parts if part.kind in kinds]
        return self._replace(parts=kept) if kept or not self.parts else None

    @property
    def short_title(self) -> str:
        return " ".join(self.title.split())[:_LONGEST_TITLE]

    def split(self) -> list["Pool"]:
        """Return a pool for each part."""
        if not self.parts:
            return [self]
        drawn = list(self.variants)
        return [
            Pool(self.name_of(part), [first.parts[part.position] for first in drawn], part.points)
            for part in self.parts
        ]

    def name_of(self, part: Part) -> str:
        return f"{self.short_title} ({part.letter})" if part.letter else self.short_title

    def named(self) -> Iterator[tuple[str, Question]]:
        """A name holds no seed, as a student who saw one could look up the key."""
        for number, question in enumerate(self.variants, 1):
            yield (
                gettext("{title}, variant {number}").format(title=self.short_title, number=number),
                question,
            )
