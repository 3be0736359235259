"""The grammar of the textbook notation: tokens to terms and statements.

It is parsed by precedence climbing, and not by Lark as typed answers are, because a word or a
comma means different things in different places: `E` is a name unless a bracket follows, and a
comma is "and", a separator or a decimal point.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import pairwise
from math import factorial
from typing import Any, NoReturn, TypeVar, cast

from problems.messages import Message, define
from problems.notation import formatting, grammar
from problems.notation.expressions import (
    DIVIDES_BY_ZERO,
    ONE,
    TOO_LARGE,
    Name,
    Number,
    UnreadableError,
    number,
)
from problems.notation.terms import (
    Among,
    And,
    Arithmetic,
    Call,
    Comparison,
    Definition,
    Draw,
    Exclusive,
    Expectation,
    HeadCount,
    Independent,
    Not,
    Odds,
    Or,
    Probability,
    Standard,
    Statement,
    Term,
    Weighted,
    children,
)
from problems.notation.tokens import Token, ending_at, scan, starting_at

MAX_DEPTH = 100
MAX_OUTCOMES = 1000
MAX_FACTORIAL = 100

TOO_INTRICATE = define(
    "notation.too-intricate", "That has more than {limit} operations inside one another."
)
_TOO_MANY_OUTCOMES = define(
    "notation.too-many-outcomes", "That lists more than {limit} outcomes in one line."
)
_EMPTY = define("notation.empty", "Nothing is written there.")
_BAD_START = define("notation.bad-start", "A line cannot begin with “{text}”.")
_UNFINISHED = define("notation.unfinished", "Something is missing after “{before}”.")
_OUT_OF_PLACE = define("notation.out-of-place", "“{text}” cannot come after “{before}”.")
_TWO_WORDS = define(
    "notation.two-words",
    "“{first} {second}” is two names in a row. Write one name, as in {first}_{second}, or put "
    "“and” or “or” between them.",
)
_HYPHEN = define(
    "notation.hyphen",
    "“{first}-{second}” is a subtraction, not an event. Write one name, as in {first}_{second}, "
    "or write “{first} and not {second}”.",
)
_STRAY_BAR = define(
    "notation.stray-bar",
    "The condition after “{before}” is out of place. Write one condition, inside the brackets, "
    "as in P(A | B and C).",
)
_NOT_A_FUNCTION = define(
    "notation.not-a-function",
    "“{name}” is followed by a bracket, but is not one of P, odds, E, N, count, max, min, abs, "
    "choose, independent and exclusive. To multiply, write * before the bracket.",
)
_NOT_A_DISTRIBUTION = define(
    "notation.not-a-distribution",
    "After ~ comes pick, draw, chance, binomial, hypergeometric or poisson, with its figures in "
    "brackets.",
)
_DRAW_WITHOUT_TILDE = define(
    "notation.draw-without-tilde", "“{name}” draws a variable, so write it as in X ~ {name}(…)."
)
_WRONG_ARGUMENTS = define(
    "notation.wrong-arguments",
    "“{text}” does not have the form {form}. With decimal commas, separate the figures by “;”.",
)
_COMMA_IN_WEIGHT = define(
    "notation.comma-in-weight",
    "The comma in “{text}” separates two outcomes. With decimal commas, separate the outcomes by "
    "“;”, and write thousands without a comma.",
)
_UNCLEAR_MARK = define(
    "notation.unclear-mark",
    "“{text}” can be read two ways. Write {whole} or {decimal}, as you mean it.",
)
_BAD_RANGE = define(
    "notation.bad-range", "“{text}” is not a range. Write whole numbers, rising, as in 1..6."
)
_REPEATED = define("notation.repeated", "“{name}” is listed twice.")
_ODDS_FOR_PROBABILITY = define(
    "notation.odds-for-probability",
    "That gives a probability as odds. Write a fraction, or write odds(…) in place of P(…).",
)
_SEVERAL_EQUATIONS = define(
    "notation.several-equations", "That is more than one given. Write each on a line of its own."
)
_INEQUALITY = define(
    "notation.inequality", "A given says that two things are equal. It cannot be an inequality."
)
_NOT_A_GIVEN = define(
    "notation.not-a-given", "“{text}” states nothing. Write a given such as P(A) = 0.3."
)

# How tightly each sign holds what is beside it.
_OR, _AND, _NOT, _COMPARE, _RATIO, _SUM, _PRODUCT, _SIGN, _POWER, _TIGHT = range(1, 11)
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_BINDING = {
    "or": _OR,
    **dict.fromkeys(("and", "without"), _AND),
    **dict.fromkeys((*_COMPARISONS, "in", "not in"), _COMPARE),
    **dict.fromkeys((":", "out of"), _RATIO),
    **dict.fromkeys("+−", _SUM),
    **dict.fromkeys(("×", "/", "beside"), _PRODUCT),
    "^": _POWER,
    **dict.fromkeys("'%‰", _TIGHT),
}
# These are signs only between two terms. Anywhere else they are names.
_WORDS = {
    **{word: word for word in ("and", "or", "in")},
    **{"but": "and", "n": "and", "u": "or", "given": "|", "if": "|", "x": "×", "to": ":"},
}
_PAIRS = {("not", "in"): "not in", ("given", "that"): "|", ("out", "of"): "out of"}
_ALIASES = {
    **dict.fromkeys(("pr", "prob", "\u0440", "\u03c1"), "p"),  # with the Cyrillic and Greek P
    **dict.fromkeys(("c", "ncr", "binom"), "choose"),
    **dict.fromkeys(("disjoint", "mutually_exclusive"), "exclusive"),
}
_DISTRIBUTIONS = {
    **{name: name for name in ("pick", "draw", "chance", "binomial", "hypergeometric", "poisson")},
    **dict.fromkeys(("b", "bin", "binom"), "binomial"),
    **dict.fromkeys(("po", "poi", "pois"), "poisson"),
    **{"bernoulli": "chance", "hyp": "hypergeometric"},
}
_FORMS = {
    "count": "count(red)",
    "abs": "abs(x)",
    "choose": "choose(n, k)",
    "max": "max(x, y, …)",
    "min": "min(x, y, …)",
    "independent": "independent(A, B, …)",
    "exclusive": "exclusive(A, B, …)",
    "chance": "chance(p)",
    "binomial": "binomial(n, p)",
    "hypergeometric": "hypergeometric(draws, red, others)",
    "poisson": "poisson(mean)",
}
_CONDITIONAL: dict[str, Callable[[Term, Term | None], Term]] = {
    "p": Probability,
    "odds": Odds,
    "e": Expectation,
}
_EVERYONE = ("all", "ω", "omega")
_IN_WORDS = re.compile(r"(?:are )?(?:mutually )?(independent|exclusive|disjoint)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_ONE_GROUP = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_ZERO = number(0)
_Item = TypeVar("_Item")


def _is_chain(links: tuple[Term, ...]) -> bool:
    """Return whether these are the equations of "a = b = c"."""
    equations = [link for link in links if isinstance(link, Comparison) and link.sign == "="]
    return len(equations) == len(links) and all(a.right == b.left for a, b in pairwise(equations))


class Parser:
    """Reads one line, once."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = scan(text)
        self.position = 0
        self.depth = 0
        self.outcomes_left = MAX_OUTCOMES
        self.commas_separate = False

    # Whole lines

    def statement(self) -> Statement:
        if self._peek(1).kind == ":=":
            name = self._expect("name").text
            self.position += 1
            return Definition(name, self.term())
        if self._is_draw():
            return self._draw()
        match term := self.term():
            case Comparison("=") | Among(Name()) | Independent() | Exclusive():
                return term
            case Comparison():
                raise UnreadableError(_INEQUALITY())
            case And(links) if _is_chain(links):
                return term
            case And((Comparison("="), *_)):
                raise UnreadableError(_SEVERAL_EQUATIONS())
        raise UnreadableError(_NOT_A_GIVEN(text=starting_at(self.text, 0)))

    def term(self) -> Term:
        if [token.kind for token in self.tokens[-3:-1]] == ["=", "∅"]:
            self.tokens[-3].kind = "is empty"
        term = self._relation(self._all_of())
        self._expect("end")
        return term

    def _relation(self, term: Term) -> Term:
        """Read the rest of "A ⊥ B", "A ∩ B = ∅" or "A and B are independent"."""
        if self._accept("⊥"):
            return Independent((term, self._expression()), self._condition())
        if isinstance(term, And) and self._accept("is empty"):
            self.position += 1
            # That three events never all happen does not make them exclusive.
            is_pair = len(term.events) == 2
            return Exclusive(term.events) if is_pair else Comparison("=", Probability(term), _ZERO)
        if isinstance(term, And) and self._peek().kind == "name":
            rest = " ".join(token.text.lower() for token in self.tokens[self.position : -1])
            if words := _IN_WORDS.fullmatch(rest):
                self.position = len(self.tokens) - 1
                return (Independent if words[1] == "independent" else Exclusive)(term.events)
        return term

    def _is_draw(self) -> bool:
        """A tilde after a term draws it. Before a term it is "not"."""
        return any(
            token.kind == "~"
            and before.kind in ("name", "number", ")", "'", "%", "+", "−")
            and before.text.lower() not in ("and", "or", "not", "given")
            for before, token in zip(self.tokens, self.tokens[1:], strict=False)
        )

    def _draw(self) -> Draw:
        variables = [self._expect("name").text]
        while self._accept(",") or self._accept(";") or self._accept("and"):
            variables.append(self._expect("name").text)
        _check_distinct(variables)
        condition = self._condition()
        self._expect("~")
        function = _DISTRIBUTIONS.get(self._peek().text.lower())
        if not function or self._peek(1).kind != "(":
            raise UnreadableError(_NOT_A_DISTRIBUTION())
        self.position += 1
        distribution = (
            Weighted(cast(Any, function), self._weights())
            if function in ("pick", "draw")
            else Standard(cast(Any, function), self._arguments(function)[0])
        )
        self._expect("end")
        return Draw(tuple(variables), condition, distribution)

    # Signs between terms

    def _all_of(self) -> Term:
        """Read events with commas for "and"."""
        events = self._separated(self._expression)
        if len(events) == 1:
            return events[0]
        return And(
            tuple(e for term in events for e in (term.events if isinstance(term, And) else [term]))
        )

    def _condition(self) -> Term | None:
        return self._event() if self._accept("|") else None

    def _event(self) -> Term:
        _check_hyphens(event := self._all_of())
        return event

    def _expression(self, above: int = 0) -> Term:
        """Read as far as the signs bind more tightly than `above`."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise UnreadableError(TOO_INTRICATE(limit=MAX_DEPTH))
        left, last = self._operand(), ""
        while True:
            sign, width = self._sign()
            binding = _BINDING.get(sign, 0)
            if binding <= above:
                self.depth -= 1
                return left
            self.position += width
            if sign == "beside" and last == "/" and not _is_plain_fraction(left):
                raise UnreadableError(grammar.UNCLEAR_DENOMINATOR())
            left, last = self._continued(left, sign, last), sign

    def _continued(self, left: Term, sign: str, last: str) -> Term:
        """Read what follows the sign. `last` is the sign that `left` was made with."""
        if sign in ("or", "and", "without"):
            kind = Or if sign == "or" else And
            right = self._expression(_BINDING[sign])
            goes_on = isinstance(left, And | Or) and _BINDING.get(last) == _BINDING[sign]
            earlier = cast(And | Or, left).events if goes_on else (left,)
            return kind((*earlier, Not(right) if sign == "without" else right))
        if sign in _COMPARISONS:
            return self._comparisons(left, sign)
        if sign in ("in", "not in"):
            among = Among(left, self._outcomes())
            return among if sign == "in" else Not(among)
        if sign == "'" or (sign == "^" and self._complement_follows(left)):
            return Not(left)
        if sign in grammar.UNIT_PLACES:
            return Arithmetic("/", left, number(10 ** grammar.UNIT_PLACES[sign]))
        if sign == "^":
            return Arithmetic("^", left, self._expression(_SIGN))
        plain = {":": "/", "out of": "/", "beside": "×"}.get(sign, sign)
        return Arithmetic(cast(Any, plain), left, self._expression(_BINDING[sign]))

    def _comparisons(self, left: Term, sign: str) -> Term:
        """Read the rest of "a = b", or of "2 <= X <= 5", which is two comparisons."""
        links: list[Term] = []
        while True:
            start = self.position
            right = self._expression(_COMPARE)
            written = self.tokens[start : self.position]
            if isinstance(left, Probability) and any(t.text in (":", "to") for t in written[1:2]):
                raise UnreadableError(_ODDS_FOR_PROBABILITY())
            links.append(Comparison(cast(Any, sign), left, right))
            left, sign = right, self._peek().kind
            if sign not in _COMPARISONS:
                return links[0] if len(links) == 1 else And(tuple(links))
            self.position += 1

    def _complement_follows(self, base: Term) -> bool:
        """Pass over the c of "A^c" or "A^{c}"."""
        is_braced = self._peek().text == "{" and self._peek(2).kind == ")"
        mark = self._peek(1 if is_braced else 0)
        if isinstance(base, Number) or not (mark.text in ("c", "C") or mark.kind == "'"):
            return False
        self.position += 3 if is_braced else 1
        return True

    def _sign(self) -> tuple[str, int]:
        """Return what the next tokens mean after a term, and how many of them say it."""
        token, after = self._peek(), self._peek(1)
        before = self.tokens[self.position - 1]
        follows_figure = before.kind in ("number", "%", "‰", ")")
        if token.kind in ("(", "frac") and follows_figure:
            is_mixed = before.kind == "number" and token.start == after.start  # as in 1.5½
            return ("", 0) if is_mixed else ("beside", 0)
        if token.kind != "name":
            return token.kind, 1
        word = token.text.lower()
        if pair := _PAIRS.get((word, after.text.lower())):
            return pair, 2
        if word == "in" and after.kind == "number" and before.kind == "number":
            return "out of", 1
        touches = before.end == token.start and before.kind == "number"
        if word in _WORDS and not (len(word) == 1 and self._is_factor(word, touches)):
            return _WORDS[word], 1
        return ("beside", 0) if follows_figure and (touches or after.kind == "(") else ("", 0)

    def _is_factor(self, letter: str, touches: bool) -> bool:
        """Tell "2x + 1" from "2x3", and "2 N(A)" from "A n (B u C)"."""
        after = self._peek(1)
        if letter == "n" and after.kind == "(" and after.start == self._peek().end:
            return True
        return touches and after.kind not in ("number", "(")

    # Single terms

    def _operand(self) -> Term:
        token = self._peek()
        if token.kind == "number":
            return self._figure()
        if token.kind == "(":
            with self._brackets():
                return self._all_of()
        if token.kind not in ("name", "not", "~", "bar", "+", "−", "frac"):
            self._refuse()
        self.position += 1
        if token.kind in ("not", "~") or token.text.lower() == "not":
            return Not(self._expression(_NOT))
        if token.text.lower() == "neither" and self._peek(1).text.lower() == "nor":
            events = [Not(Name(self._expect("name").text))]
            while self._peek().text.lower() == "nor":
                self.position += 1
                events.append(Not(self._expression(_NOT)))
            return And(tuple(events))
        if token.kind == "name":
            return self._named(token)
        if token.kind == "bar":
            return Not(self._expression(_TIGHT))
        if token.kind == "frac":
            return Arithmetic("/", self._expression(_TIGHT), self._expression(_TIGHT))
        if self._ends_an_event(0):  # a test's result, as in P(+ | ill)
            return Name("positive") if token.kind == "+" else Not(Name("positive"))
        signed = self._expression(_SIGN)
        return signed if token.kind == "+" else Arithmetic("−", _ZERO, signed)

    def _ends_an_event(self, ahead: int) -> bool:
        token = self._peek(ahead)
        return token.kind in (")", "|", ",", "and", "or") or (
            token.text.lower() in ("and", "or", "given")
        )

    def _named(self, token: Token) -> Term:
        word, after = token.text.lower(), self._peek()
        if word.startswith("p_") and (
            after.kind in ("(", "bar") or (self._peek(1).kind == "(" and after.kind == "'")
        ):
            condition = self._subscript(token.text[2:])
            with self._brackets():
                return Probability(self._event(), condition)
        if after.kind == "(":
            return self._call(token, _ALIASES.get(word, word))
        if after.kind in ("+", "−") and after.start == token.end and self._ends_an_event(1):
            self.position += 1  # as in P(T+ | D−)
            return Name(token.text) if after.kind == "+" else Not(Name(token.text))
        return Name(token.text)

    def _subscript(self, name: str) -> Term:
        """Read the condition of P_B(A), in which no name is a function."""
        is_barred = not name and self._accept("bar")
        condition: Term
        if name or self._peek().kind == "name":
            condition = Name(name or self._expect("name").text)
        else:
            with self._brackets():
                condition = self._event()
        return Not(condition) if is_barred != self._accept("'") else condition

    def _call(self, name: Token, function: str) -> Term:
        if function in _CONDITIONAL:
            if function == "p":
                self._read_slash_as_bar()
            with self._brackets():
                subject = self._all_of() if function == "e" else self._event()
                return _CONDITIONAL[function](subject, self._condition())
        if function == "n":
            with self._brackets():
                event = self._event()
            is_everyone = isinstance(event, Name) and event.text.lower() in _EVERYONE
            return HeadCount(None if is_everyone else event)
        if function == "choose" and self._peek().text == "{":  # \binom{n}{k}
            return Call("choose", (self._expression(_TIGHT), self._expression(_TIGHT)))
        if function in _DISTRIBUTIONS.values():
            raise UnreadableError(_DRAW_WITHOUT_TILDE(name=function))
        if function not in _FORMS:
            raise UnreadableError(_NOT_A_FUNCTION(name=starting_at(name.text, 0)))
        arguments, given = self._arguments(function)
        if function == "independent":
            return Independent(arguments, given)
        return (
            Exclusive(arguments)
            if function == "exclusive"
            else Call(cast(Any, function), arguments)
        )

    def _read_slash_as_bar(self) -> None:
        """P(A/B) is a conditional probability, since a quotient of events is no event."""
        inside = self.tokens[self.position : self._peek().partner]
        slashes = [token for token in inside if token.kind == "/"]
        if len(slashes) == 1 and not any(
            token.kind in (*_COMPARISONS, "|", "number") for token in inside
        ):
            slashes[0].kind = "|"

    def _figure(self) -> Number:
        """Read a number, which may go on as in 5!, 33 1/3% or 2½."""
        whole = self._number()
        if not whole.text.isdigit():
            return whole
        if self._peek().text == "!":
            self.position += 1
            if whole.value > MAX_FACTORIAL:
                raise UnreadableError(TOO_LARGE())
            return Number(Fraction(factorial(int(whole.value))), f"{whole.text}!")
        is_vulgar = self._peek().kind == "(" and self._peek().start == self._peek(1).start
        top, line, bottom = (self._peek(ahead + is_vulgar) for ahead in range(3))
        if not (top.text.isdigit() and line.kind == "/" and bottom.text.isdigit()):
            return whole
        self.position += 5 if is_vulgar else 3
        numerator, denominator = (grammar.literal(token.text).value for token in (top, bottom))
        if not denominator:
            raise UnreadableError(DIVIDES_BY_ZERO())
        unit = self._unit()
        value = (whole.value + numerator / denominator) / 10 ** grammar.UNIT_PLACES[unit]
        return Number(value, f"{whole.text} {top.text}/{bottom.text}{unit}")

    def _unit(self) -> str:
        return "%" if self._accept("%") else "‰" if self._accept("‰") else ""

    def _number(self) -> Number:
        first = self._expect("number")
        start, text = self.position - 1, first.text
        while not self.commas_separate and self._comma_joins_digits():
            text += f",{self._peek(1).text}"
            self.position += 2
        unit = self._unit()
        if _ONE_GROUP.fullmatch(text) and not unit:
            is_count = self.tokens[0].text.lower() == "n" and self.tokens[start - 1].kind == "="
            is_count = (
                is_count and self.tokens[1].partner == start - 2 and self._peek().kind == "end"
            )
            if is_count != ("," in text):  # 1,200 people is clear, and so is a gain of 1.200
                whole, decimal = re.sub("[.,]", "", text), text.replace(",", ".").rstrip("0")
                raise UnreadableError(
                    _UNCLEAR_MARK(text=text, whole=whole, decimal=decimal.rstrip("."))
                )
        marks_thousands = _THOUSANDS.fullmatch(text) and not (unit and _ONE_GROUP.fullmatch(text))
        return grammar.literal(
            text.replace(",", "") if marks_thousands else re.sub(r"^(\d+),(?!.*,)", r"\1.", text),
            unit,
        )

    def _comma_joins_digits(self) -> bool:
        before, comma, after = self.tokens[self.position - 1], self._peek(), self._peek(1)
        return (
            comma.kind == ","
            and before.kind == after.kind == "number"
            and (before.end, comma.end) == (comma.start, after.start)
        )

    # Lists

    @contextmanager
    def _brackets(self, *, is_list: bool = False) -> Iterator[None]:
        opening, outer = self._expect("("), self.commas_separate
        self.commas_separate = is_list and not any(
            token.kind == ";" for token in self.tokens[self.position : opening.partner]
        )
        yield
        self._expect(")")
        self.commas_separate = outer

    def _separated(self, item: Callable[[], _Item]) -> list[_Item]:
        items = [item()]
        while self._accept(",") or self._accept(";"):
            items.append(item())
        return items

    def _arguments(self, function: str) -> tuple[tuple[Term, ...], Term | None]:
        start, form = self.tokens[self.position - 1].start, _FORMS[function]
        with self._brackets(is_list="," in form):
            arguments = self._separated(self._expression)
            given = self._condition() if function == "independent" else None
        if len(arguments) < 2 if "…" in form else len(arguments) != form.count(",") + 1:
            self._refuse_since(start, _WRONG_ARGUMENTS, form=form)
        return tuple(arguments), given

    def _outcomes(self) -> tuple[Name | Number, ...]:
        with self._brackets(is_list=True):
            outcomes = [outcome for run in self._separated(self._run) for outcome in run]
        _check_distinct([_key(outcome) for outcome in outcomes])
        return tuple(outcomes)

    def _weights(self) -> tuple[tuple[str | Fraction, Term | None], ...]:
        with self._brackets(is_list=True):
            weights = [pair for run in self._separated(self._weighted_run) for pair in run]
        _check_distinct([outcome for outcome, _ in weights])
        return tuple(weights)

    def _weighted_run(self) -> list[tuple[str | Fraction, Term | None]]:
        first, second = self._peek(), self._peek(1)
        if (
            (first.kind, second.kind) == ("number", "name")
            and first.end < second.start
            and second.text.lower() != "to"
        ):  # 3 red
            count = self._number()
            return [(_key(outcome), count) for outcome in self._run()]
        start, outcomes = first.start, self._run()
        weight: Term | None = ONE
        if self._accept(":") or self._accept("="):
            weight = self._expression()
            if self._comma_joins_digits() and self._peek(2).kind not in (":", "="):
                self.position += 2
                self._refuse_since(start, _COMMA_IN_WEIGHT)
            if isinstance(weight, Name) and weight.text.lower() == "rest":
                weight = None
        return [(_key(outcome), weight) for outcome in outcomes]

    def _run(self) -> list[Name | Number]:
        """Read one outcome, or all those of "1..6", "1-6", "1 to 6" or "1, 2, …, 6"."""
        start, first = self._peek().start, self._outcome()
        is_listed = self._peek().kind in (",", ";") and self._peek(1).kind == ".."
        self.position += is_listed
        goes_on = self._peek().kind in ("..", "−") or self._peek().text.lower() == "to"
        if not goes_on or (isinstance(first, Name) and self._peek().kind != ".."):
            self._count_outcomes(1)
            return [first]
        self.position += 2 if self._peek(1).kind in (",", ";") else 1
        low, high = _key(first), _key(self._outcome())
        if isinstance(low, str) or isinstance(high, str):
            self._refuse_since(start, _BAD_RANGE)
        step = self._step_before(start, low) if is_listed else 1
        if low.denominator != 1 or step < 1 or step % 1 or high < low or (high - low) % step:
            self._refuse_since(start, _BAD_RANGE)
        self._count_outcomes((high - low) // step + 1)
        return [Number(Fraction(n), str(n)) for n in range(int(low), int(high) + 1, int(step))]

    def _step_before(self, start: int, low: Fraction) -> Fraction | int:
        """The 2 of "2, 4, …, 12" sets the step."""
        earlier = [token for token in self.tokens if token.end <= start][-3:]
        if [token.kind for token in earlier[-2:-1]] != ["number"]:
            return 1
        previous = grammar.literal(earlier[-2].text).value
        return low + previous if earlier[0].kind == "−" else low - previous

    def _outcome(self) -> Name | Number:
        if self._peek().kind == "name" and self._peek().text.lower() != "not":
            return Name(self._expect("name").text)
        minus = "-" if self._accept("−") else ""
        written = self._number()
        value, text = written.value, written.text
        if self._accept("/"):
            below = self._number()
            if not below.value:
                raise UnreadableError(DIVIDES_BY_ZERO())
            value, text = value / below.value, f"{text}/{below.text}"
        return Number(-value if minus else value, minus + text)

    def _count_outcomes(self, count: int) -> None:
        self.outcomes_left -= count
        if self.outcomes_left < 0:
            raise UnreadableError(_TOO_MANY_OUTCOMES(limit=MAX_OUTCOMES))

    # Tokens

    def _peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position] if position < len(self.tokens) else self.tokens[-1]

    def _accept(self, kind: str) -> bool:
        token = self._peek()
        found, width = self._sign() if token.kind == "name" else (token.kind, 1)
        if found == kind:
            self.position += width
        return found == kind

    def _expect(self, kind: str) -> Token:
        token = self._peek()
        if token.kind != kind:
            self._refuse()
        self.position += 1
        return token

    def _refuse(self) -> NoReturn:
        """Say why the next token cannot stand where it does."""
        token, last = self._peek(), self.tokens[self.position - 1]
        text, before = (
            starting_at(self.text, token.start, token.end),
            ending_at(self.text, token.start),
        )
        if not self.position:
            raise UnreadableError(_BAD_START(text=text) if text else _EMPTY())
        if token.kind in ("end", ")"):
            raise UnreadableError(_UNFINISHED(before=before))
        if self._sign()[0] == "|" and last.kind not in ("(", "|"):
            raise UnreadableError(_STRAY_BAR(before=before))
        if token.kind == last.kind == "name":
            raise UnreadableError(_TWO_WORDS(first=starting_at(last.text, 0), second=text))
        raise UnreadableError(_OUT_OF_PLACE(text=text, before=before))

    def _refuse_since(self, start: int, cause: Callable[..., Message], **more: str) -> NoReturn:
        end = self.tokens[self.position - 1].end
        raise UnreadableError(cause(text=starting_at(self.text, start, end), **more))


def _is_plain_fraction(term: Term) -> bool:
    """Nobody means 1/(2 P(A)) by 1/2 P(A)."""
    return isinstance(term, Arithmetic) and all(
        isinstance(side, Number) and side.text.isdigit() for side in (term.left, term.right)
    )


def _check_hyphens(event: Term) -> None:
    waiting = [event]
    for term in waiting:
        match term:
            case Not() | And() | Or():
                waiting += children(term)
            case Arithmetic("−", Name(first), Name(second)):
                raise UnreadableError(
                    _HYPHEN(first=starting_at(first, 0), second=starting_at(second, 0))
                )


def _key(outcome: Name | Number) -> str | Fraction:
    return outcome.text if isinstance(outcome, Name) else outcome.value


def _check_distinct(listed: Sequence[str | Fraction]) -> None:
    if len(set(listed)) < len(listed):
        twice = Counter(listed).most_common(1)[0][0]
        name = twice if isinstance(twice, str) else formatting.plain(twice)
        raise UnreadableError(_REPEATED(name=starting_at(name, 0)))
