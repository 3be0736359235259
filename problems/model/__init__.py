"""The exact model that everything else is derived from."""

from problems.messages import Message, message_of


class ImpossibleError(ValueError):
    """The figures describe no possible situation, or leave the question with no answer."""

    @property
    def message(self) -> Message:
        return message_of(self)
