"""What an export holds, whatever the platform."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from problems.messages import gettext
from problems.questions.base import Question

_LONGEST_TITLE = 100


class ExportError(ValueError):
    """The platform could not mark a problem fairly. The message is for the teacher."""


class Pool(NamedTuple):
    """Variants of one problem, of which each student is to get one."""

    title: str
    variants: Iterable[Question]
    points: Decimal = Decimal(1)

    @property
    def short_title(self) -> str:
        return " ".join(self.title.split())[:_LONGEST_TITLE]

    def named(self) -> Iterator[tuple[str, Question]]:
        """A name holds no seed, as a student who saw one could look up the key."""
        for number, question in enumerate(self.variants, 1):
            yield (
                gettext("{title}, variant {number}").format(title=self.short_title, number=number),
                question,
            )
