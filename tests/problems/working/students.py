"""Simulated students, who write out a route and may slip once on it.

They know only the story's figures and school arithmetic. Nothing here comes from the marker.
"""

import re
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from math import comb
from typing import NamedTuple

NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_STEP_NAME = re.compile(r"\b(?!choose\b)[a-z]\w*")
_COMPLEMENT = re.compile(r"1 - ([\w./]+)")
_THREE_DIGITS = Context(prec=3, rounding=ROUND_HALF_UP)


class Step(NamedTuple):
    name: str
    quantity: str
    """In the notation. Empty if students have no name for it."""
    sum: str
    """Arithmetic on figures and on the names of earlier steps."""
    swapped: str = ""
    """The sum of someone who has the condition the wrong way round."""


class Style(NamedTuple):
    in_notation: bool
    rounds: bool


STYLES = [Style(in_notation, rounds) for in_notation in (True, False) for rounds in (False, True)]


class Script(NamedTuple):
    """What a student hands in."""

    lines: list[str]
    answer: str
    values: dict[str, Fraction]
    positions: dict[str, int]
    """The line of each step."""


class Slip(NamedTuple):
    kind: str
    script: Script
    line: int
    dependants: list[int]
    """The later lines that use its result."""


def evaluate(text):
    exact = NUMBER.sub(lambda number: f"F('{number[0]}')", text).replace("^", "**")
    names = {"F": Fraction, "choose": lambda n, k: Fraction(comb(int(n), int(k)))}
    return eval(exact, names)


def exactly(value):
    """Return a decimal if a short one will do, and otherwise a fraction."""
    if 10**9 % value.denominator:
        return str(value)
    return f"{Context(prec=40).divide(value.numerator, value.denominator):f}"


def to_three_digits(value):
    if evaluate(text := exactly(value)).denominator == 1:
        return text
    return f"{_THREE_DIGITS.divide(value.numerator, value.denominator):f}"


def write(route, style, miscalculated="", factor=1):
    """Work down the route, always going on from the values as they were written."""
    lines, shown, positions = [], {}, {}
    for step in route:
        filled = _STEP_NAME.sub(lambda name: _bracketed(shown[name[0]]), step.sum)
        value = evaluate(filled)
        if step.name == miscalculated:
            value = evaluate(to_three_digits(value * factor))
        shown[step.name] = (to_three_digits if style.rounds else exactly)(value)
        if step.name == "all" and not style.in_notation:
            continue
        sides = [step.quantity if style.in_notation else "", filled, shown[step.name]]
        positions[step.name] = len(lines)
        lines.append(" = ".join(dict.fromkeys(filter(None, sides))))
    values = {name: evaluate(text) for name, text in shown.items()}
    return Script(lines, shown[route[-1].name], values, positions)


def _bracketed(text):
    return text if NUMBER.fullmatch(text) else f"({text})"


def as_one_calculation(route):
    """Return the whole route as it would be typed into the answer box."""
    sums = {}
    for step in route:
        sums[step.name] = _STEP_NAME.sub(lambda name: _bracketed(sums[name[0]]), step.sum)
    return sums[route[-1].name]


def needed(route):
    """Return the steps that the last one rests on."""
    wanted = {route[-1].name}
    for step in reversed(route):
        if step.name in wanted:
            wanted.update(_STEP_NAME.findall(step.sum))
    return [step for step in route if step.name in wanted]


def figures_in(route):
    return list(dict.fromkeys(number for step in route for number in NUMBER.findall(step.sum)))


def differs(value, truth):
    """Whether no rounding could explain the gap."""
    return abs(value - truth) > abs(truth) * Fraction(6, 100)


def slips(route, style, random):
    """Yield a script for each way to slip at each step, if the slip spoils the answer."""
    right = write(route, style)
    for step in route:
        if step.name == "all":
            continue
        for kind, changed, factor in _ways_to_slip(route, step, random):
            try:
                script = write(changed, style, step.name if factor != 1 else "", factor)
            except ZeroDivisionError:
                continue
            # With no name beside it, a lone figure says nothing that could be wrong.
            is_silent = not style.in_notation and _is_one_figure(changed, step.name)
            if (
                not is_silent
                and _is_plausible(changed, script, right)
                and all(
                    differs(script.values[name], right.values[name])
                    for name in (step.name, route[-1].name)
                )
            ):
                users = [script.positions[name] for name in _users(changed, step.name)]
                yield Slip(kind, script, script.positions[step.name], users)


def _is_one_figure(route, name):
    return any(
        step.name == name and re.fullmatch(r"\(?[\w.]+(/\d+\))?", step.sum) for step in route
    )


def _is_plausible(route, script, right):
    """A student would notice a probability that is over 1, or anything that turned negative."""
    return all(
        (script.values[name] >= 0 or right.values[name] < 0)
        and (script.values[name] <= 1 or right.values[name] > 1 or not quantity.startswith("P("))
        for name, quantity, *_ in route
    )


def _users(route, name):
    users = []
    for step in route:
        if {name, *users} & set(_STEP_NAME.findall(step.sum)):
            users.append(step.name)
    return users


def _ways_to_slip(route, step, random):
    def instead(text, without=""):
        changed = [each._replace(sum=text) if each is step else each for each in route]
        is_idle = not _users(changed, without)
        return [each for each in changed if not (is_idle and each.name == without)]

    yield "arithmetic", route, Fraction(random.choice(["0.1", "0.63", "0.81", "1.23", "1.47"]))

    figures = [each for each in NUMBER.finditer(step.sum) if each[0] not in ("0", "1")]
    if figures:
        figure = random.choice(figures)
        misread = _misread(figure[0], figures_in(route), random)
        text = step.sum[: figure.start()] + misread + step.sum[figure.end() :]
        yield "wrong figure", instead(text), 1

    if whole := _COMPLEMENT.fullmatch(step.sum):
        yield "forgotten complement", instead(whole[1]), 1
    elif inner := re.search(rf"\({_COMPLEMENT.pattern}\)", step.sum):
        yield "forgotten complement", instead(step.sum.replace(inner[0], inner[1], 1)), 1
    for other in route:
        found, uses = _COMPLEMENT.fullmatch(other.sum), rf"\b{other.name}\b"
        if found and re.search(uses, step.sum):
            text = re.sub(uses, _bracketed(found[1]), step.sum)
            yield "forgotten complement", instead(text, without=other.name), 1

    shorter = re.sub(r"(?<!\(1) [+-] [^-+()]+(?=\)?$)", "", step.sum)
    if not whole and shorter != step.sum:
        yield "term left out", instead(shorter), 1

    if step.swapped:
        yield "swapped condition", instead(step.swapped), 1


def _misread(figure, others, random):
    """Return a figure of the same size that the story does not have."""
    value, taken = Fraction(figure), {Fraction(other) for other in others}
    unit = Fraction(1, 10 ** len(figure.partition(".")[2]))
    candidates = [
        misread
        for factor in ("0.6", "0.7", "0.8", "1.2", "1.3", "1.5")
        if (misread := round(value * Fraction(factor) / unit) * unit) not in {0, 1, *taken}
        and 1 - misread not in taken
        and (misread < 1) == (value < 1)
    ]
    return exactly(
        random.choice(candidates or [value * Fraction(7, 10) if value < 1 else value + 7])
    )
