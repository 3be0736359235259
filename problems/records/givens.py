"""Records with `given` and `ask`, in the textbook notation."""

from collections.abc import Sequence
from typing import NamedTuple

from problems.exercise import bare_part
from problems.grading.verdicts import Grade, judge_yes_no
from problems.messages import define
from problems.messages import gettext as _
from problems.model import ImpossibleError, TooLargeError
from problems.model.conflicts import quoted
from problems.model.shorthand import Record, RecordError
from problems.notation import keys
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat
from problems.notation.statements import format_of, read_term
from problems.notation.terms import Term
from problems.questions.base import NO_ANSWERS, Earlier, Question
from problems.questions.number_part import NumberPart
from problems.questions.yes_no_part import YesNoPart

_unreadable_ask = define("record.unreadable-ask", "The “ask” cannot be read. {reason}")
_with_lines = define("record.with-lines", "{cause} See {lines}.")


class _BareNumber(NumberPart):
    @property
    def answer_format(self) -> AnswerFormat:
        """A name that stands for a probability is answered as one."""
        return format_of(self.model.canonical(self.term))


class _BareYesNo(YesNoPart):
    """A record has one answer, with no boxes for the figures that decide it."""

    @property
    def key(self) -> str:
        return keys.written(self.answer)

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        return judge_yes_no(text, self.answer)


def bare_question(given: Sequence[str], ask: str) -> NumberPart | YesNoPart:
    """Return a question with no story. Raises ImpossibleError if it has no key."""
    number = _BareNumber(bare_part(given, ask))
    is_yes_no = isinstance(number.model.value(number.term), bool)
    return _BareYesNo(bare_part(given, ask, "yes-no")) if is_yes_no else number


class Notated(NamedTuple):
    given: Sequence[str]
    ask: str
    term: Term

    def question(self) -> Question:
        """Raises RecordError if a given is unreadable or past a limit, or else ImpossibleError."""
        try:
            return bare_question(self.given, self.ask)
        except ImpossibleError as error:
            message = error.message
            # A record has no margin in which to mark the lines at fault.
            if error.lines and not {"line", "lines"} & message.arguments.keys():
                message = _with_lines(cause=message, lines=quoted(self.given, error.lines))
            if isinstance(error, TooLargeError) or error.message.code == "model.unreadable-given":
                raise RecordError(message) from None
            raise ImpossibleError(message, error.lines) from None


def notated(record: Record) -> Notated:
    """Check the record's shape and read its ask. Raises RecordError."""
    given, ask = record.get("given"), record.get("ask")
    if not isinstance(given, list | tuple) or not all(isinstance(line, str) for line in given):
        example = '["P(A) = 0.3", "P(B | A) = 0.5"]'
        raise RecordError(_("“given” must be a list like {example}.").format(example=example))
    if not isinstance(ask, str):
        raise RecordError(_("“ask” must be text like {example}.").format(example='"P(A | B)"'))
    try:
        return Notated(given, ask, read_term(ask))
    except UnreadableError as error:
        raise RecordError(_unreadable_ask(reason=error.message)) from None
