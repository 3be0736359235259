"""The exact model that everything else is derived from."""

from collections.abc import Iterable

from problems.messages import Message, message_of


class ImpossibleError(ValueError):
    """The figures describe no possible situation, or leave the question with no answer."""

    def __init__(self, message: Message | str, lines: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.lines = tuple(sorted(set(lines)))
        """The positions of the givens at fault, counted from 0."""

    @property
    def message(self) -> Message:
        return message_of(self)


class UndeterminedError(ImpossibleError):
    """The givens are possible, but allow more than one answer."""


class TooLargeError(ImpossibleError):
    """The problem is past a stated limit of size."""
