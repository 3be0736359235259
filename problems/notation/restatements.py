"""Read a text that may say its value twice, or be spelt in a way that has two meanings."""

import re
from fractions import Fraction
from functools import reduce

from problems.notation import formatting, grammar, normalise, prose, rewriting
from problems.notation.expressions import UnreadableError
from problems.notation.values import AnswerFormat, Reading, read_simple, read_value

_PLAIN = re.compile(rf"{grammar.NUMBER} ?(?:([/|:]) ?{grammar.NUMBER})? ?([%‰]?)")
_FIGURE = rf"{grammar.NUMBER}(?:/\d+)? ?%?"
_JOINED = re.compile(rf"({_FIGURE})( [-/] |[-/](?=.*%)|(?<=%)[-/])({_FIGURE})")
_ALL_IN_BRACKETS = re.compile(r"(?:[(\[][^()\[\]]*[)\]] ?)+")
_DASHED = re.compile(r"^([\d.,]+) ?- ?([\d.,]+)(?= against$| in favou?r$| \(|$)")
_DOTTED_POPULATION = re.compile(r"(?:(?<= in )|(?<= per )|(?<= of ))[1-9]\d{0,2}(?:\.\d00)+$")
_FALLEN_POWER = re.compile(r"(?<=\d)( ?[*x] ?10)-(?=\d+$)")
# Each bracket that may be a restatement doubles the work, so only a short text may have two.
_MAX_ASIDES, _SHORT = 2, 30


def read_statement(text: str, answer_format: AnswerFormat, asides: int = _MAX_ASIDES) -> Reading:
    """Read "3/11 = 0.273" and "0.27 or 27%" as one value."""
    values, offers_a_choice = prose.statement_in(text, is_count=answer_format is AnswerFormat.COUNT)
    options = [_meanings(value, answer_format, asides) for value in values]
    if len(options) == 1:
        return _only(options[0])
    # A doubtful spelling is settled by its restatement, as in 1/6 = 0.1(6).
    sure = [found[0] for found in options if len(found) == 1] or [_only(options[0])]
    best = reduce(_more_precise, sure)
    for found in options:
        if not any(_agree(best, other, strictly=offers_a_choice) for other in found):
            first, second = (f"{formatting.significant(r.value, 6):g}" for r in (best, found[0]))
            raise UnreadableError(
                f"The two sides differ: {first} and {second}. Type only the one you mean."
            )
    return best._replace(calculated=all(found[0].calculated for found in options))


def _only(readings: list[Reading]) -> Reading:
    if len(readings) > 1:
        first, second = (
            formatting.plain(reading.value).replace(",", "") for reading in readings[:2]
        )
        raise UnreadableError(
            f"That can be read two ways, as {first} or as {second}. Type the one you mean."
        )
    return readings[0]


def _meanings(text: str, answer_format: AnswerFormat, asides: int) -> list[Reading]:
    """Return each value that the text may stand for and that this form of answer could have."""
    _check_joined(text)
    spellings = rewriting.bracketed_periods(text)
    spellings.append(
        _DOTTED_POPULATION.sub(lambda number: number[0].replace(".", ""), spellings[0])
    )
    spellings.append(_FALLEN_POWER.sub(r"\1^-", spellings[0]))  # a PDF's 10⁻³ is pasted as 10-3
    if answer_format is AnswerFormat.ODDS:
        spellings.append(_DASHED.sub(r"\1:\2", spellings[0]))
    found: dict[Fraction, Reading] = {}
    faults = []
    for spelt in dict.fromkeys(spellings):
        try:
            reading = _read_with_aside(spelt, answer_format, asides)
            found.setdefault(reading.value, reading)
        except UnreadableError as fault:
            faults.append(fault)
    if not found:
        raise faults[0]
    possible = [reading for value, reading in found.items() if _is_possible(value, answer_format)]
    return possible or [*found.values()][:1]


def _is_possible(value: Fraction, answer_format: AnswerFormat) -> bool:
    if answer_format is AnswerFormat.COUNT:
        return value >= 0 and value.denominator == 1
    return value >= 0 and (answer_format is AnswerFormat.ODDS or value <= 1)


def _read_with_aside(text: str, answer_format: AnswerFormat, asides: int) -> Reading:
    """Tell the restatement in "3/11 (0.273)" from the product in "0.04(0.79)"."""
    opening = _last_bracket(text)
    head, aside = text[:opening].rstrip(), text[opening + 1 : -1].strip()
    is_spaced = text[opening - 1 : opening] == " "
    if not head or not asides or head[-1] in "+-*/^:·" or (len(head) >= _SHORT and not is_spaced):
        return read_value(text, answer_format)
    try:
        first, again = (
            read_statement(part, answer_format, asides - 1 if len(part) < _SHORT else 0)
            for part in (head, aside)
        )
    except UnreadableError:
        return read_value(text, answer_format)
    restates, multiplies = _uses_of_brackets(head, aside, first, again, is_spaced)
    if restates:
        calculated = first.calculated and again.calculated
        return _more_precise(first, again)._replace(calculated=calculated)
    if multiplies:
        return read_value(text, answer_format)
    raise UnreadableError(
        f"The brackets can be read two ways: as multiplying by {aside}, or as the same value "
        "again. Write × before them, or type only the value you mean."
    )


def _uses_of_brackets(
    head: str, aside: str, first: Reading, again: Reading, is_spaced: bool
) -> tuple[bool, bool]:
    """Return whether they surely restate, and whether they surely multiply."""
    written = {_notation(head.strip("()")), _notation(aside)}
    agree, is_equal = _agree(first, again, strictly=True), first.value == again.value
    is_near = 8 * abs(first.value - again.value) <= abs(first.value)
    if _ALL_IN_BRACKETS.fullmatch(head):
        return False, is_equal or not agree or len(written) == 1 or "sum" in written
    if "sum" in written:  # 0.5 (1 - 0.5) is a product as often as not
        return agree and is_spaced and (not is_equal or "%" in aside), not (is_spaced and is_near)
    if len(written) > 1:
        return agree and (is_spaced or not is_equal or ":" in written), not (is_spaced or is_near)
    if not is_spaced:
        return False, head == aside or not agree
    is_reduced = written != {""} and head != aside
    return agree and (not is_equal or is_reduced), not is_near and first.value + again.value != 1


def _last_bracket(text: str) -> int:
    """Return where the bracket that ends the text opens, or 0."""
    depth = 0
    for index in reversed(range(len(text)) if text.endswith((")", "]")) else ()):
        depth += (text[index] in ")]") - (text[index] in "([")
        if not depth:
            return index
    return 0


def _notation(text: str) -> str:
    """Return "" for a decimal, "%", "/" and so on, or "sum" for a calculation."""
    plain = _PLAIN.fullmatch(normalise.tidy(text).replace(",", ""))
    return "".join(plain.groups("")) if plain else "sum"


def _check_joined(text: str) -> None:
    """Query "3/11 - 27%" and "0.27/27%", where the sign may only set a restatement apart."""
    if (joined := _JOINED.fullmatch(text)) and _notation(joined[1]) != _notation(joined[3]):
        first, again = read_simple(joined[1].strip()), read_simple(joined[3])
        if first and again and _agree(first, again, strictly=True):
            raise UnreadableError(
                "That can be read two ways, as a calculation or as one value written twice. "
                "Type only the value you mean."
            )


def _more_precise(first: Reading, second: Reading) -> Reading:
    if first.value == second.value:
        return second if first.digits == 1 and second.digits > 1 else first
    return second if _shortens(first, second) and not _shortens(second, first) else first


def _shortens(short: Reading, full: Reading) -> bool:
    """Whether one is the other, rounded or cut short."""
    value = full.value
    if (figure := short.figure) and value:
        short, value = figure.reading, 1 / value if figure.is_inverse else value
    unit = grammar.scaled(1, short.power)
    return short.digits > 0 and -unit <= 2 * (value - short.value) < 2 * unit


def _agree(first: Reading, second: Reading, *, strictly: bool) -> bool:
    """Strictly, one digit is too few to show that two values are meant to be the same."""
    return first.value == second.value or any(
        _shortens(short, full)
        and not (strictly and (short.figure.reading if short.figure else short).digits < 2)
        for short, full in ((first, second), (second, first))
    )
