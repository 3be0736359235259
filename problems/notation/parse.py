"""Turn a typed answer into an exact value. Nothing here knows the key.

A plain number, percentage or fraction is read by `_read_simple` alone.
Anything else is tidied by `normalise`, freed of words by `prose`, and parsed by `grammar`.
"""

import re
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from problems.languages import is_english
from problems.messages import define, gettext, gettext_noop
from problems.notation import digits as plain_digits
from problems.notation import formatting, grammar, normalise, prose, typed_words
from problems.notation.expressions import (
    TOO_LARGE,
    Expression,
    Operation,
    UnreadableError,
    evaluate,
)
from problems.numerals import has_decimal_comma

TOO_LONG = define("unreadable.too-long", "That is longer than {limit} characters.")
_MISSING = define("unreadable.missing", "A number is missing.")
TWO_WAYS = define(
    "unreadable.two-ways",
    "That can be read two ways, as {first} or as {second}. Type the one you mean.",
)
_THOUSANDS_OR_DECIMAL = define(
    "unreadable.thousands-or-decimal",
    "The dot can be read two ways. Type {whole}, or type {decimal} with no currency.",
)
_COUNT_OR_RATE = define(
    "unreadable.count-or-rate",
    "That can be read two ways, as a count or as a rate. Type the count alone.",
)
_UNCLEAR_COMMA = define(
    "unreadable.unclear-comma",
    "The comma can be read two ways. Type {first} or {second}, as you mean it.",
)
_UNCLEAR_BRACKETS = define(
    "unreadable.unclear-brackets",
    "The brackets can be read two ways: as multiplying by {inside}, or as the same value again. "
    "Write × before them, or type only the value you mean.",
)
_CALCULATION_OR_RESTATEMENT = define(
    "unreadable.calculation-or-restatement",
    "That can be read two ways, as a calculation or as one value written twice. Type only the "
    "value you mean.",
)
_SIDES_DIFFER = define(
    "unreadable.sides-differ",
    "The two sides differ: {first} and {second}. Type only the one you mean.",
)
_ODDS_FOR_COUNT = define(
    "unreadable.odds-for-count", "That is written as odds, but the question asks for a count."
)
_ODDS_FOR_PROBABILITY = define(
    "unreadable.odds-for-probability",
    "That is written as odds, but the question asks for a probability.",
)
_NEGATIVE = define("unreadable.negative", "{value} is less than 0.")
_JUST_OVER_ONE = define(
    "unreadable.just-over-one", "That is just over 1, and no probability can be."
)
_OVER_100_PERCENT = define("unreadable.over-100-percent", "{value} is more than 100%.")
_PERCENT_SIGN_MISSING = define(
    "unreadable.percent-sign-missing",
    "{value} is more than 1, and no probability can be. Did you mean {value}%? If not, check "
    "your method.",
)
_NOT_YES_OR_NO = define("unreadable.not-yes-or-no", "Answer yes or no.")
_OVER_ONE = define("unreadable.over-one", "{value} is more than 1. A probability is from 0 to 1.")


class AnswerFormat(StrEnum):
    """What a question wants."""

    PROBABILITY = "probability"
    ODDS = "odds"
    COUNT = "count"
    AMOUNT = "amount"
    """Any signed number: a ratio, an expected value, money."""
    YES_NO = "yes-no"
    CHOICE = "choice"


class Reading(NamedTuple):
    """A value and, for a lone decimal or percentage, how precisely it was written."""

    value: Fraction
    digits: int = 0
    """Significant digits; 0 for a fraction, an expression or a zero."""
    power: int = 0
    """The last digit's place, as a power of ten."""
    calculated: bool = False
    """Whether it is more than one number, one fraction or one pair of odds."""
    figure: "Figure | None" = None


class Figure(NamedTuple):
    """The one number in a text such as "1 in 13" or "0.66...", which may have been shortened."""

    reading: Reading
    is_inverse: bool = False
    goes_on: bool = False


_INSTRUCTIONS = {
    AnswerFormat.PROBABILITY: gettext_noop(
        "Give a fraction, or a decimal or percentage to at least two significant digits."
    ),
    AnswerFormat.ODDS: gettext_noop(
        "Give odds in the form a:b, a fraction, or a decimal to at least two significant digits."
    ),
    AnswerFormat.COUNT: gettext_noop("Give a whole number, or a calculation that comes to one."),
    AnswerFormat.AMOUNT: gettext_noop(
        "Give a fraction, or a decimal to at least two significant digits."
    ),
    AnswerFormat.YES_NO: gettext_noop("Answer yes or no."),
    AnswerFormat.CHOICE: gettext_noop("Choose one."),
}


def instruction(answer_format: AnswerFormat) -> str:
    """Say what to type."""
    return gettext(_INSTRUCTIONS[answer_format])


_DOTTED_COUNT = re.compile(r"[^\d.]*([1-9]\d{0,2}\.\d{3})[^\d%]*")
_COMMA_IN_COUNT = re.compile(r"[^\d,]*([1-9]\d{0,2},\d{3})[^\d%]*")
_SURE_OF_THOUSANDS = re.compile(r"\d,\d|€|eur")
_OUT_OF = re.compile(r"\b(?:in|out of|per)\b|^[\d,]+ of ", re.IGNORECASE)
_AFTER_A_VERDICT = re.compile(r" ?[,.;:!(-] ?| (?:because|since|as|or) | (?=they|it )")
_HAS_WORDS = re.compile("[a-z]{3}|\\dk")


def read(text: str, answer_format: AnswerFormat = AnswerFormat.PROBABILITY) -> Reading:
    """Return the one value that text in the plain spelling can mean, or raise UnreadableError."""
    check_length(text)
    reading = _read_simple(text) or _read_written(text, answer_format)
    _check_range(reading.value, answer_format, "%" in text)
    return reading


def read_answer(text: str, answer_format: AnswerFormat) -> Reading:
    """Like `read`, for what is typed into a field in the language being spoken."""
    # In a problem's file, 50/50 is simply 1.
    if answer_format is AnswerFormat.PROBABILITY and text.replace(" ", "") == "50/50":
        raise UnreadableError(TWO_WAYS(first="1", second=formatting.local("0.5")))
    if answer_format is AnswerFormat.COUNT:
        doubtful = _COMMA_IN_COUNT if has_decimal_comma() else _DOTTED_COUNT
        if count := doubtful.fullmatch(text):
            raise _two_ways(count[1])
    text = in_plain_spelling(text, answer_format)
    reading = read(text, answer_format)
    if (
        answer_format is AnswerFormat.COUNT
        and reading.value.denominator != 1
        and _OUT_OF.search(text)
    ):
        raise UnreadableError(_COUNT_OR_RATE())
    return reading


def _two_ways(number: str) -> UnreadableError:
    whole, decimal = re.sub("[.,]", "", number), number.rstrip("0").rstrip(".,").replace(",", ".")
    return UnreadableError(TWO_WAYS(first=formatting.local(decimal), second=whole))


def in_plain_spelling(text: str, answer_format: AnswerFormat) -> str:
    """Return an answer as `read` takes it. Raises UnreadableError if it has two meanings."""
    if is_english():
        return text
    check_length(text)
    text = normalise.in_plain_symbols(typed_words.tidied(text))

    def respelt(text: str) -> str:
        text = typed_words.english_answer(typed_words.with_decimal_points(text))
        is_ratio = answer_format is AnswerFormat.ODDS
        return text if is_ratio else typed_words.with_colons_dividing(text)

    dotted = typed_words.DOUBTFUL_DOT.search(text) if has_decimal_comma() else None
    if not dotted:
        return respelt(text)
    thousands, decimal = respelt(typed_words.without_dots_for_thousands(text)), respelt(text)
    # Whoever writes 1.000, 0,5 × 1.275 or 1.275 € does not have a decimal point.
    if dotted[0].endswith("00") or _SURE_OF_THOUSANDS.search(text):
        return thousands
    possible = [each for each in (decimal, thousands) if _could_be(each, answer_format)]
    if len(possible) == 2:
        raise _two_ways(dotted[0])
    return (*possible, decimal)[0]


def _could_be(text: str, answer_format: AnswerFormat) -> bool:
    try:
        return _is_possible(read(text, answer_format).value, answer_format)
    except UnreadableError:
        return False


def read_yes_no(text: str) -> bool:
    """Read "yes" or "no", alone or before a remark, as in "No, since 0.2 is not 0.21"."""
    check_length(text)
    words = dict.fromkeys(("yes", "y", "true"), True) | dict.fromkeys(("no", "n", "false"), False)
    plain = normalise.without_typos(normalise.in_plain_symbols(text))
    if not is_english():
        plain = typed_words.english_verdict(plain.lstrip("¡"))
    first, *remark = _AFTER_A_VERDICT.split(plain)
    if first not in words or any(words.get(word) is (not words[first]) for word in remark):
        raise UnreadableError(_NOT_YES_OR_NO())
    return words[first]


@lru_cache(maxsize=4096)
def read_formula(text: str) -> Expression:
    """Return the tree of a formula, which may hold names. Commas in doubt mark thousands."""
    check_length(text)
    return grammar.parse(normalise.without_commas(normalise.tidy(text))[0])


def is_calculation(text: str, answer_format: AnswerFormat) -> bool:
    if answer_format in (AnswerFormat.CHOICE, AnswerFormat.YES_NO):
        return False
    try:
        return read(in_plain_spelling(text, answer_format), answer_format).calculated
    except UnreadableError:
        return False


def preview(text: str, answer_format: AnswerFormat) -> str:
    """Say how the text is being read."""
    try:
        if answer_format is AnswerFormat.YES_NO:
            return gettext("Reads as yes") if read_yes_no(text) else gettext("Reads as no")
        value, digits, *_ = read_answer(text, answer_format)
    except UnreadableError as error:
        return str(error)
    if answer_format is AnswerFormat.COUNT:
        return gettext("Reads as {value}").format(value=formatting.plain(value))
    is_odds = answer_format is AnswerFormat.ODDS
    if digits == 1 and is_odds:
        sentence = gettext(
            "Reads as {value} to 1. That is one significant digit: "
            "give two or more unless it is exact."
        )
    elif digits == 1:
        sentence = gettext(
            "Reads as {value}. That is one significant digit: give two or more unless it is exact."
        )
    elif is_shown_exactly(value, answer_format):
        sentence = gettext("Reads as {value} to 1") if is_odds else gettext("Reads as {value}")
    elif is_odds:
        sentence = gettext("Reads as about {value} to 1")
    else:
        sentence = gettext("Reads as about {value}")
    return sentence.format(value=in_short(value, answer_format))


def in_short(value: Fraction, answer_format: AnswerFormat) -> str:
    """Return the value as a sentence gives it: a percentage for a probability, or a decimal."""
    return formatting.local(in_short_digits(value, answer_format))


def in_short_digits(value: Fraction, answer_format: AnswerFormat) -> str:
    if answer_format is AnswerFormat.PROBABILITY:
        return plain_digits.percent(value)
    is_amount = answer_format is AnswerFormat.AMOUNT
    return plain_digits.amount(value) if is_amount else plain_digits.decimal(value)


def is_shown_exactly(value: Fraction, answer_format: AnswerFormat) -> bool:
    """Return whether `in_short` gives the value without rounding it."""
    return formatting.is_short(value) or (
        answer_format is AnswerFormat.AMOUNT and formatting.amount(value) == formatting.plain(value)
    )


def check_length(text: str) -> None:
    if len(text) > grammar.MAX_LENGTH:
        raise UnreadableError(TOO_LONG(limit=grammar.MAX_LENGTH))


def _read_written(text: str, answer_format: AnswerFormat) -> Reading:
    text = normalise.in_plain_symbols(text)
    if _HAS_WORDS.search(text := normalise.without_typos(text)):
        text = prose.in_digits(text)
    if answer_format is AnswerFormat.AMOUNT:
        text = _without_currency(text)
    if text == "50-50":
        text = "1:1" if answer_format is AnswerFormat.ODDS else "1/2"
    if "\\" in text or "{" in text or "$" in text:
        text = normalise.without_latex(text)
    worked = normalise.with_counts_worked_out(text)
    reading = _read_statement(normalise.with_marked_periods(worked), answer_format)
    return reading._replace(calculated=True) if worked != text and "=" not in text else reading


_CURRENCY = re.compile(
    rf"(?:\b(?:us|[acr]|nz)|\\)?[{normalise.CURRENCY_SIGNS}] ?"
    r"|(?<![a-z])(?:usd|eur|gbp|chf|cad|aud|inr|jpy|rs\.?|(?:dollar|euro|pound|franc|rupee)s?)"
    r"(?![a-z]) ?"
)
_BEFORE_CENTS = re.compile(rf"(?<=\d)(?:{_CURRENCY.pattern})(?=\d)")
_POINT_CURRENCY = re.compile(r"[$£¥₹] ?-?\d|usd|gbp|dollar|pound")
_DOTS_THEN_COMMA = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})")
_DOTTED_GROUP = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_COMMA_GROUP = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_MINUS_IN_WORDS = re.compile(r"\b(?:minus|negative) ")


def _without_currency(text: str) -> str:
    """The currency does not change the value, but it may say which mark sets off thousands."""
    if _POINT_CURRENCY.search(text):
        text = re.sub(r"(?<![\d.,])[1-9][\d,]+", lambda n: _COMMA_GROUP.sub("", n[0]), text)
    elif _CURRENCY.search(text) and (dotted := _DOTTED_GROUP.search(text)):
        whole, decimal = dotted[0].replace(".", ""), dotted[0].rstrip("0").rstrip(".")
        raise UnreadableError(_THOUSANDS_OR_DECIMAL(whole=whole, decimal=formatting.local(decimal)))
    text = _DOTS_THEN_COMMA.sub(lambda n: n[0].replace(".", "").replace(",", "."), text)
    text = _BEFORE_CENTS.sub(".", text)  # 25€60, as on a French price tag
    return _MINUS_IN_WORDS.sub("-", " ".join(_CURRENCY.sub("", text).split()))


def _check_range(value: Fraction, answer_format: AnswerFormat, in_percent: bool) -> None:
    if value.numerator < 0 and answer_format is not AnswerFormat.AMOUNT:
        raise UnreadableError(_NEGATIVE(value=formatting.decimal(value)))
    if answer_format is AnswerFormat.PROBABILITY and value.numerator > value.denominator:
        shown = formatting.decimal(value)
        if plain_digits.decimal(value) == "1.00":
            raise UnreadableError(_JUST_OVER_ONE())
        if in_percent:
            raise UnreadableError(_OVER_100_PERCENT(value=formatting.percent(value)))
        raise UnreadableError((_PERCENT_SIGN_MISSING if value <= 100 else _OVER_ONE)(value=shown))


# One value: a number, a rate, a pair of odds or a calculation

_LONE = re.compile(rf"({grammar.NUMBER})(?: ?\* ?10 ?\^ ?\(?([+-]?\d+)\)?)? ?([%‰]?)")
_SIMPLE_FRACTION = re.compile(r"(\d+)/([1-9]\d*)")
_DECIMAL_TO_ONE = re.compile(r"(\d*\.\d+) ?: ?1")
_WHOLE_TO_ONE = re.compile(r"(\d+) ?: ?1")
_ONE_IN = re.compile(r"1 ?(?:[|:]|/(?= ?\d*\.\d)) ?(\d*\.?\d+)")
_PER_POWER_OF_TEN = re.compile(r"(\d*\.?\d+) ?\| ?1(00+)")
_GOES_ON = re.compile(r"(?![1-9]\d{0,2},\d00\.)(\d*[.,]\d+) ?(?:\.\.+ ?([%‰]?)|([%‰]) ?\.\.+)")


def _read_simple(text: str) -> Reading | None:
    if lone := _LONE.fullmatch(text):
        literal, exponent, unit = lone.groups()
        if exponent and "e" in literal:
            return None
        digits, power = _digits_and_power(f"{literal}e{exponent}" if exponent else literal)
        return _lone(digits, power - grammar.UNIT_PLACES[unit])
    if fraction := _SIMPLE_FRACTION.fullmatch(text):
        return Reading(Fraction(int(fraction[1]), int(fraction[2])))
    return None


def _read_value(text: str, answer_format: AnswerFormat) -> Reading:
    goes_on = _GOES_ON.fullmatch(text)
    if goes_on and (typed := _read_simple("".join(goes_on.groups("")).replace(",", "."))):
        return typed._replace(figure=Figure(typed, goes_on=True))
    text = normalise.tidy(normalise.without_ellipses(text))
    if not text:
        raise UnreadableError(_MISSING())
    thousands, decimal = normalise.without_commas(text)
    first = _read_tidy(thousands, answer_format)
    if decimal == thousands or answer_format is AnswerFormat.COUNT:
        return first
    second = _read_tidy(decimal, answer_format)
    if first.value == second.value:
        return first
    inside = [
        r
        for r in (first, second)
        if answer_format is AnswerFormat.AMOUNT
        or (r.value > 0 and (answer_format is AnswerFormat.ODDS or r.value < 1))
    ]
    if len(inside) == 2:
        one, other = (option.replace("|", "in") for option in (thousands, decimal))
        raise UnreadableError(_UNCLEAR_COMMA(first=one, second=other))
    return inside[0] if inside else min(first, second, key=lambda reading: abs(reading.value))


def _read_tidy(text: str, answer_format: AnswerFormat) -> Reading:
    if simple := _read_simple(text):
        return simple
    if text.startswith("-") and (size := _read_simple(text[1:].lstrip())):
        return size._replace(value=-size.value)
    takes_a_ratio = answer_format in (AnswerFormat.ODDS, AnswerFormat.AMOUNT)
    if takes_a_ratio and (to_one := _DECIMAL_TO_ONE.fullmatch(text)):
        return _read_tidy(to_one[1], answer_format)  # so that 3.8 to 1 may be rounded as 3.8 may
    tree = grammar.parse(text)
    if isinstance(tree, Operation) and tree.sign == ":" and not takes_a_ratio:
        raise UnreadableError(
            _ODDS_FOR_COUNT() if answer_format is AnswerFormat.COUNT else _ODDS_FOR_PROBABILITY()
        )
    is_pair = isinstance(tree, Operation) and tree.sign in "/:"
    parts = (tree.left, tree.right) if isinstance(tree, Operation) and is_pair else (tree,)
    value, calculated = evaluate(tree, {}), any(isinstance(part, Operation) for part in parts)
    return Reading(value, calculated=calculated, figure=_figure_in(text))


def _figure_in(text: str) -> Figure | None:
    one_in = _ONE_IN.fullmatch(text)
    if pair := one_in or _WHOLE_TO_ONE.fullmatch(text):
        literal = pair[1]
        digits, power = _digits_and_power(literal)
        while "." not in literal and digits >= 100 and not digits % 10:  # 130 may be two digits
            digits, power = digits // 10, power + 1
        return Figure(_lone(digits, power), is_inverse=bool(one_in))
    if per := _PER_POWER_OF_TEN.fullmatch(text):
        digits, power = _digits_and_power(per[1])
        return Figure(_lone(digits, power - len(per[2])))
    return None


def _lone(digits: int, power: int) -> Reading:
    return Reading(_scaled(digits, power), len(str(digits)) if digits else 0, power)


def _digits_and_power(literal: str) -> tuple[int, int]:
    """Return a number as whole digits and a power of ten: "0.270" is (270, -3)."""
    mantissa, _, exponent = literal.partition("e")
    whole, _, decimals = mantissa.partition(".")
    power = int(exponent) if exponent else 0
    if abs(power) > grammar.MAX_EXPONENT:
        raise UnreadableError(TOO_LARGE())
    return int(whole + decimals), power - len(decimals)


def _scaled(digits: int, power: int) -> Fraction:
    return Fraction(digits, 10**-power) if power < 0 else Fraction(digits * 10**power)


# A value that is said twice, or spelt in a way that has two meanings

_PLAIN = re.compile(rf"-?{grammar.NUMBER} ?(?:([/|:]) ?{grammar.NUMBER})? ?([%‰]?)")
_FIGURE = rf"{grammar.NUMBER}(?:/\d+)? ?%?"
_JOINED = re.compile(rf"({_FIGURE})( [-/] |[-/](?=.*%)|(?<=%)[-/])({_FIGURE})")
_ALL_IN_BRACKETS = re.compile(r"(?:[(\[][^()\[\]]*[)\]] ?)+")
_DASHED = re.compile(r"^([\d.,]+) ?- ?([\d.,]+)(?= against$| in favou?r$| \(|$)")
_DOTTED_POPULATION = re.compile(r"(?:(?<= in )|(?<= per )|(?<= of ))[1-9]\d{0,2}(?:\.\d00)+$")
_FALLEN_POWER = re.compile(r"(?<=\d)( ?[*x] ?10)-(?=\d+$)")
# Each bracket that may be a restatement doubles the work, so only a short text may have two.
_MAX_ASIDES, _SHORT = 2, 30


def _read_statement(text: str, answer_format: AnswerFormat, asides: int = _MAX_ASIDES) -> Reading:
    """Read "3/11 = 0.273" and "0.27 or 27%" as one value."""
    values, offers_a_choice = prose.statement_in(
        text, has_units=answer_format in (AnswerFormat.COUNT, AnswerFormat.AMOUNT)
    )
    options = [_meanings(value, answer_format, asides) for value in values]
    if len(options) == 1:
        return _only(options[0])
    # A doubtful spelling is settled by its restatement, as in 1/6 = 0.1(6).
    sure = [found[0] for found in options if len(found) == 1] or [_only(options[0])]
    best = reduce(_more_precise, sure)
    for found in options:
        if not any(_agree(best, other, strictly=offers_a_choice) for other in found):
            first, second = (
                formatting.local(f"{formatting.significant(r.value, 6):g}")
                for r in (best, found[0])
            )
            raise UnreadableError(_SIDES_DIFFER(first=first, second=second))
    return best._replace(calculated=all(found[0].calculated for found in options))


def _only(readings: list[Reading]) -> Reading:
    if len(readings) > 1:
        first, second = (formatting.ungrouped(reading.value) for reading in readings[:2])
        raise UnreadableError(TWO_WAYS(first=first, second=second))
    return readings[0]


def _meanings(text: str, answer_format: AnswerFormat, asides: int) -> list[Reading]:
    """Return each value that the text may stand for and that this form of answer could have."""
    _check_joined(text)
    spellings = normalise.bracketed_periods(text)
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
    if answer_format is AnswerFormat.AMOUNT:
        return True
    if answer_format is AnswerFormat.COUNT:
        return value >= 0 and value.denominator == 1
    return value >= 0 and (answer_format is AnswerFormat.ODDS or value <= 1)


def _read_with_aside(text: str, answer_format: AnswerFormat, asides: int) -> Reading:
    """Tell the restatement in "3/11 (0.273)" from the product in "0.04(0.79)"."""
    opening = _last_bracket(text)
    head, aside = text[:opening].rstrip(), text[opening + 1 : -1].strip()
    is_spaced = text[opening - 1 : opening] == " "
    if not head or not asides or head[-1] in "+-*/^:·" or (len(head) >= _SHORT and not is_spaced):
        return _read_value(text, answer_format)
    try:
        first, again = (
            _read_statement(part, answer_format, asides - 1 if len(part) < _SHORT else 0)
            for part in (head, aside)
        )
    except UnreadableError:
        return _read_value(text, answer_format)
    restates, multiplies = _uses_of_brackets(head, aside, first, again, is_spaced)
    if restates:
        calculated = first.calculated and again.calculated
        return _more_precise(first, again)._replace(calculated=calculated)
    if multiplies:
        return _read_value(text, answer_format)
    raise UnreadableError(_UNCLEAR_BRACKETS(inside=formatting.local(aside)))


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
        first, again = _read_simple(joined[1].strip()), _read_simple(joined[3])
        if first and again and _agree(first, again, strictly=True):
            raise UnreadableError(_CALCULATION_OR_RESTATEMENT())


def _more_precise(first: Reading, second: Reading) -> Reading:
    if first.value == second.value:
        return second if first.digits == 1 and second.digits > 1 else first
    return second if _shortens(first, second) and not _shortens(second, first) else first


def _shortens(short: Reading, full: Reading) -> bool:
    """Whether one is the other, rounded or cut short."""
    value = full.value
    if (figure := short.figure) and value:
        short, value = figure.reading, 1 / value if figure.is_inverse else value
    unit = _scaled(1, short.power)
    beyond = short.value - value if short.value < 0 else value - short.value
    return short.digits > 0 and -unit <= 2 * beyond < 2 * unit


def _agree(first: Reading, second: Reading, *, strictly: bool) -> bool:
    """Strictly, one digit is too few to show that two values are meant to be the same."""
    return first.value == second.value or any(
        _shortens(short, full)
        and not (strictly and (short.figure.reading if short.figure else short).digits < 2)
        for short, full in ((first, second), (second, first))
    )
