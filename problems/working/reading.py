"""From a typed line to the claims that it makes. Nothing here says whether they are true."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import isfinite

from problems.languages import is_english
from problems.messages import Message
from problems.model import ImpossibleError, TooLargeError, UndeterminedError
from problems.model.limits import spend
from problems.notation import conventions, normalise, typed_words
from problems.notation.expressions import Name, UnreadableError
from problems.notation.parse import AnswerFormat, read
from problems.notation.statements import format_of, names_in, read_statement, read_term, spell
from problems.notation.terms import Definition, Draw, HeadCount, Not, Odds, Probability, Term
from problems.numerals import has_decimal_comma, local
from problems.working import messages
from problems.working.calculations import Calculation, calculation, figure, operation
from problems.working.plans import Plan, Quantity, is_same
from problems.working.vocabulary import Vocabulary, plain_phrase
from problems.working.words import Role

_NAMES_LISTED = 12
_STEPS_FOR_A_CHARACTER, _STEPS_FOR_A_SIDE = 8, 100
_SIGNS = re.compile(r"\\approx|\\simeq|[-=]+>|~=|[≈≃≅→⇒⟹＝]|(?<=[\d)%] )~|(?<=[\d)%])~|==")
_COMPARISON = re.compile(r"(!=|=/=|<=|>=|[≠≤≥<>])")
_RELATION = re.compile(r"independent|exclusive|disjoint|⊥", re.IGNORECASE)
_DENIAL = re.compile(r"\bare not\b|\baren[’']t\b", re.IGNORECASE)
_ONE_IN = re.compile(r"1 [^\W\d]+ [\d.]+")
_NEXT_CLAIM = re.compile(r"(?<=[\d%)])(?: {3,}| *(?:[-=]+>|[→⇒⟹∴]| ([^\W\d_]+)) +)(?=_s\d+_ *[=≈])")
_NEXT_SUM = re.compile(r"(= ?\d*(?:\.\d+|\d%|\d(?=  | \d*\.\d))%?) +(?=[\d.(][^=]*=)")
_JOINED_SUM = re.compile(r"(= ?[\d.,/]*\d ?%?) +([^\W\d_]+) +(?=[\d.(][^=]*=)")
UNKNOWN_FUNCTION = re.compile(r"\b(?:ln|log\w*|sqrt) ?[(\d]|√", re.IGNORECASE)
_LATEX = {r"\times": "×", r"\cdot": "×", r"\div": "÷", r"\%": "%", r"\neq": "≠", "&=": "="}
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_DECORATION = re.compile(r"^\s*\*\*|(?:\*\*|\\\\|(?<=%)!+)\s*$|\\[(),;]")
_SEPARATOR = re.compile(r";|(?<=[\d%)]),\s+|(?<=[\d%])\.\s+(?=[^\W\d])")
_COMMAS = re.compile(r"\d+(?:,\d+)+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
_SURE_DECIMAL_COMMA = re.compile(r"(?<![\d.,(])0,\d")
_SURE_DECIMAL_POINT = re.compile(r"(?<![\d.,])0\.\d")
_LOWERED = re.compile(
    r"(?<![^\W\d])(?:[Pp]_(?:\(([^()]*)\)"
    r"|([^\W\d](?:(?!\b[Pp][_(])[^(){}|;*×·+/÷]){0,80})(?<![= ]))"
    r"|P([A-ZÀ-Þ][\w\u0305]*))(?=\()"
)
"""A subscript of several words, or one that lost its underscore on being copied."""
_FRACTION = re.compile(r"(?<![\d./^e])(?<!\^ )(?<!\d )\d+/\d+(?![\d./%]| ?\^)")
_WHOLE_OF = re.compile(r"(?<![\d./])(\d+) +of +(?=\d)")
_PLACEHOLDER = re.compile(r"_s\d+_")
_WORD = re.compile(r"(?<![\w\\])(?!e ?\^|(?:max|min|abs)\()[^\W\d_][\w'-]*|(?<=\d)[^\W\d_]{2,}")
_UNKNOWN = re.compile(r"(?<![^\W\d])[a-df-z](?!\w)")
_TIMES_X = re.compile(r"(?<=[\d)%_]) ?x ?(?=[\d(._])")
_ASIDE = re.compile(r"\s\([^\W\d_]{2}[^()]*\)")
_THREE_WAYS = re.compile(r":.*:")


@dataclass(slots=True, eq=False)
class Claim:
    """That some calculations are equal, and perhaps which quantity they give."""

    line: int
    sides: list[Calculation] = field(default_factory=list)
    labels: list[Quantity] = field(default_factory=list)
    """What its label may mean, the likeliest first."""
    is_count: bool | None = None
    """None if the label would suit a head count and a probability alike."""
    hints: list[Quantity] = field(default_factory=list)
    """What the words beside a figure may mean. They are too loose to make it wrong."""
    continues: bool = False
    last_text: str = ""
    unread: Message | None = None
    """Why a symbol in it could not be read."""
    is_broken: bool = False
    """Whether some of its arithmetic could not be read, so that the rest cannot be trusted."""
    statement: Term | None = None
    """A yes or no that it asserts, such as `independent(a, b)`, in the model's names."""


class Reader:
    def __init__(self, plan: Plan, vocabulary: Vocabulary, lines: Sequence[str]) -> None:
        # A sign such as ½ is read as the several that it stands for.
        spend(_STEPS_FOR_A_CHARACTER * len(unicodedata.normalize("NFKC", "".join(lines))))
        self.plan, self.vocabulary, self.words = plan, vocabulary, vocabulary.words
        self.has_decimal_commas = any(map(_SURE_DECIMAL_COMMA.search, lines))
        self.has_decimal_points = any(map(_SURE_DECIMAL_POINT.search, lines))
        self._symbols: dict[str, Calculation] = {}
        self._unread: dict[str, Message] = {}
        self._placeholders: dict[str, str] = {}
        self._open: set[str] = set()

    def claims(self, text: str, line: int) -> list[Claim]:
        text = text.translate(str.maketrans("", "", normalise.INVISIBLE + "$"))
        text = _DECORATION.sub(" ", text)
        if numbering := self.words.numbering.match(text):
            text = text[numbering.end() :]
        if _sets_up_a_model(text):
            return []
        text = self._without_symbols(_with_plain_subscripts(text))
        text = self._with_plain_signs(self.in_plain_spelling(text))
        text = re.sub(r"\d[;,] ?\d+[)\]]", lambda pair: pair[0].replace(" ", ""), text)
        if relation := self._relation(text):
            return [Claim(line, statement=relation)]
        pieces = [each for each in re.split(_SEPARATOR, self._counted(text)) if each.strip()]
        readable = (piece for piece in pieces if not UNKNOWN_FUNCTION.search(piece))
        return [claim for piece in readable for claim in self._compared(piece, line)]

    def in_plain_spelling(self, text: str) -> str:
        """Respell the figures, and the words between them, of a language other than English."""
        if is_english():
            return text
        if has_decimal_comma() and (self.has_decimal_commas or not self.has_decimal_points):
            text = typed_words.without_dots_for_thousands(text)
        return typed_words.english_arithmetic(typed_words.with_decimal_points(text))

    def name_the_evidence(self, lines: Sequence[str]) -> None:
        """A record has no name for its evidence, so it is the one name that is no hypothesis.

        Of "positive" and "negative" together, it is the one that is conditioned on.
        """
        beside, anywhere, conditions = Counter[str](), Counter[str](), Counter[str]()
        for text in map(_with_plain_subscripts, lines):
            for start, end, head in self.spans(text):
                with suppress(UnreadableError):
                    names = names_in(term := self.term_of(text[start:end], head))
                    unknown = [name.lower() for name in names if not name.startswith("_")]
                    anywhere.update(unknown)
                    beside.update(unknown if len(unknown) < len(names) else ())
                    if isinstance(term, Probability | Odds) and term.given:
                        conditions.update(name.lower() for name in names_in(term.given))
        used, opposites = beside or anywhere, self.words.opposites
        if pair := [name for name in opposites if name in anywhere and opposites[name] in anywhere]:
            seen = max(pair, key=lambda name: (conditions[name], anywhere[name]))
            self.vocabulary.aliases |= {seen: "_e", opposites[seen]: "not _e"}
        elif len(used) == 1:
            self.vocabulary.aliases[next(iter(used))] = "_e"

    def _with_plain_signs(self, text: str) -> str:
        """Leave `=` wherever two things are said to be equal, and `;` between claims."""

        def between_claims(gap: re.Match[str]) -> str:
            is_operator = (gap[1] or "").lower() in self.words.operators
            return gap[0] if is_operator or "=" not in text[: gap.start()] else "; "

        def between_sums(gap: re.Match[str]) -> str:
            return f"{gap[1]}; " if self.words.connectives.get(gap[2].lower()) == "and" else gap[0]

        for command, sign in _LATEX.items():
            text = text.replace(command, sign)
        while (plain := _LATEX_FRACTION.sub(r"((\1)/(\2))", text)) != text:
            text = plain
        text = _NEXT_CLAIM.sub(between_claims, text)
        text = self.words.restated.sub(_restated, self.words.precision.sub("", text))
        text = self.words.equals.sub("=", _SIGNS.sub("=", self.words.is_.sub(" = ", text)))
        text = _JOINED_SUM.sub(between_sums, text)
        text = _NEXT_SUM.sub(r"\1; ", text)
        return re.sub(r"(?<=[\d)])(?= +_s)|(?<=_ ) *(?=_s|\()", "*", text)

    # Yes or no

    def _relation(self, text: str) -> Term | None:
        """Return what a line such as "so A and B are not independent" asserts."""
        text = text if is_english() else typed_words.english_relations(text)
        if not _RELATION.search(text):
            return None
        text, denials = _DENIAL.subn("are", text)
        first, _, rest = text.strip().partition(" ")
        for each in (text, rest) if first.lower() in self.words.fillers else (text,):
            with suppress(UnreadableError):
                term = read_term(self.vocabulary.in_notation(each))
                if format_of(term) is AnswerFormat.YES_NO:
                    return Not(term) if denials else term
        return None

    def _is_about_open_quantities(self, text: str) -> bool:
        """The story may fix a ratio, as in P(A) = 2 P(B), and neither of its quantities."""
        return text.count("=") == 1 and len(self._open.intersection(_PLACEHOLDER.findall(text))) > 1

    def _compared(self, text: str, line: int) -> Iterator[Claim]:
        """In `P(a) = 0.1 ≠ 0.2 = P(b)`, the chains are claims, and so is the sign between them."""
        pieces = _COMPARISON.split(text)
        if len(pieces) == 1 and self._is_about_open_quantities(text):
            pieces = re.split("(=)", text)
        if len(pieces) != 3:
            yield from self._chain(text, line)
            return
        left, sign, right = pieces
        for chain in (left, right):
            if "=" in chain:
                yield from self._chain(chain, line)
        sides = [left.rpartition("=")[2], sign.replace("=/=", "!="), right.partition("=")[0]]
        written = {name: symbol for symbol, name in self._placeholders.items()}

        def spelt(name: re.Match[str]) -> str:
            known = self._symbols.get(name[0])
            return spell(known.term) if known else written.get(name[0], name[0])

        try:
            term = read_term(_PLACEHOLDER.sub(spelt, " ".join(sides)))
        except UnreadableError as error:
            yield Claim(line, unread=error.message)
        else:
            yield Claim(line, statement=term)

    @staticmethod
    def _counted(text: str) -> str:
        """Work out C(5, 2) and 5! first, since their commas and letters mean nothing else."""
        with suppress(UnreadableError):
            if (worked := normalise.with_counts_worked_out(text.lower())) != text.lower():
                return worked
        return text

    # Symbols

    def spans(self, text: str) -> Iterator[tuple[int, int, re.Match[str]]]:
        """Yield where each symbol such as P(…) starts and ends."""
        end = 0
        while head := self.words.symbol.search(text, end):
            depth = 0
            for end in range(head.end() - 1, len(text)):
                depth += (text[end] in "([{") - (text[end] in ")]}")
                if not depth:
                    break
            end += 1
            yield head.start(), end, head

    def _without_symbols(self, text: str) -> str:
        pieces: list[str] = []
        done = 0
        for start, end, head in self.spans(text):
            pieces += text[done:start], self._placeholder(text[start:end], head)
            done = end
        return "".join(pieces) + text[done:]

    def _placeholder(self, text: str, head: re.Match[str]) -> str:
        if text not in self._placeholders:
            name = self._placeholders[text] = f"_s{len(self._placeholders)}_"
            try:
                self._symbols[name] = self._symbol(self.term_of(text, head))
            except TooLargeError:
                raise
            except UndeterminedError:
                self._open.add(name)
                self._unread[name] = messages.not_fixed(text=text)
            except (UnreadableError, ImpossibleError):
                names = ", ".join(label for label, _ in self.vocabulary.keys[:_NAMES_LISTED])
                self._unread[name] = messages.unknown_event(text=text, names=names)
        return f" {self._placeholders[text]} "

    def term_of(self, text: str, head: re.Match[str]) -> Term:
        """Return a symbol with the model's names. Raises UnreadableError."""
        function, bracket = head[0][:-1].strip(), head[0][-1]
        inside = text[len(head[0]) : -1].removesuffix("\\right")
        if "_" in function:
            inside += " | " + function.partition("_")[2].removesuffix("\\left")
        inside = re.sub(r"\\(?:text|math[a-z]+)\{([^{}]*)\}", r"\1", inside)
        if not text.endswith({"(": ")", "[": "]", "{": "}"}[bracket]):
            return read_term(text)
        name = "odds" if head["odds"] else "N" if head["count"] else "P"
        name = "E" if function.lower() == "e" else name
        if self.words.roles.get(plain_phrase(inside)) is Role.EVERYONE and name == "N":
            return HeadCount(None)
        # The notation has further spellings of its own, such as + and a bar, which give names.
        term = read_term(f"{name}({self.vocabulary.in_notation(inside)})")
        if any(each.lower() in self.vocabulary.aliases for each in names_in(term)):
            term = read_term(
                f"{name}({self.vocabulary.in_notation(spell(term)[len(name) + 1 : -1])})"
            )
        return term

    def _symbol(self, term: Term) -> Calculation:
        try:
            quantity, is_count = self.plan.world.quantity(term), False
        except ImpossibleError as error:
            if isinstance(error, TooLargeError) or not isinstance(term, HeadCount):
                raise
            # The story counts nobody, so the student has picked a population.
            share = self.plan.world.quantity(Probability(term.event)) if term.event else None
            quantity, is_count = share or self.plan.everyone, True
        return Calculation(
            quantity.value, term, symbol=quantity, is_count=is_count, is_symbolic=True
        )

    # Sides

    def _chain(self, text: str, line: int) -> Iterator[Claim]:
        head, colon, tail = text.partition(":")
        divides = typed_words.colon_divides()
        is_quotient = divides and _PLACEHOLDER.search(head) and _PLACEHOLDER.match(tail.lstrip())
        if colon and "=" not in head and not is_quotient and self._is_label(head):
            text = f"{head}={tail}"
        if divides and not isinstance(self.plan.goal.term, Odds):
            text = typed_words.with_colons_dividing(text)
        texts = [side.strip().rstrip(" .,") for side in text.split("=")]
        claim = Claim(line, continues=len(texts) > 1 and not texts[0])
        texts = [side for side in texts if side]
        spend(_STEPS_FOR_A_SIDE * len(texts))
        for position, side in enumerate(texts):
            is_last = position + 1 == len(texts)
            found = self._side(claim, side, is_first=not position, is_last=is_last)
            if found is None:
                continue
            if not is_last and "%" in texts[position + 1]:
                found = _without_hundred(found)
            if claim.sides and _runs_on(claim.sides[-1], found):
                yield Claim(line, claim.sides, continues=claim.continues)
                claim.sides, claim.continues = [], False
            claim.sides.append(found)
            claim.last_text = local(side)
        yield claim

    def _is_label(self, text: str) -> bool:
        is_named = plain_phrase(text) in self.vocabulary.aliases
        if is_named or _PLACEHOLDER.fullmatch(text.strip()):
            return True
        return bool(_WORD.search(self.words.operator.sub("", text))) and not (
            text.rstrip()[-1].isdigit() and not self._label(text) and len(text.split()) > 2
        )

    def _side(self, claim: Claim, text: str, is_first: bool, is_last: bool) -> Calculation | None:
        """Return the side's arithmetic, or else note on the claim what the side says."""
        symbols = _PLACEHOLDER.findall(text)
        if unread := next((self._unread[name] for name in symbols if name in self._unread), None):
            claim.unread = unread
            return None
        if not symbols and re.search(r"[^\W\d_]", text) and (labels := self._label(text)):
            claim.labels = claim.labels or labels
            return None
        try:
            found, spare = self._arithmetic(text)
        except UnreadableError as error:
            if not _WORD.search(self.words.operator.sub("", text)) and re.search(r"\d", text):
                claim.unread = error.message
                claim.is_broken = True
            return None
        if found.symbol and not claim.labels:
            claim.labels, claim.is_count = [found.symbol], found.is_count
            return None
        if spare and found.reading and is_first and not is_last and not text[0].isdigit():
            return None  # The figure is part of a label, as in "Test 2".
        if spare:
            claim.hints += self._label(spare)
        return found

    def _label(self, text: str) -> list[Quantity]:
        plan, phrase = self.plan, plain_phrase(text)
        if phrase not in self.vocabulary.aliases:
            bare = " ".join(word for word in phrase.split() if word not in self.words.fillers)
            if role := self.words.roles.get(phrase) or self.words.roles.get(bare):
                return plan.meanings(role)
            if plan.target and _UNKNOWN.fullmatch(bare):
                return [plan.goal]
            first, _, rest = bare.partition(" ")
            if self.words.roles.get(first) in (Role.TOTAL, Role.EVERYONE) and rest:
                text = rest
        with suppress(UnreadableError, ImpossibleError):
            event = self.vocabulary.in_notation(text, is_loose=True)
            if re.search(r"[^\W\d]", event):
                term = read_term(f"P({event})")
                found = [plan.world.quantity(term)]
                with suppress(ImpossibleError):
                    if isinstance(term, Probability) and term.given is None:
                        found.append(plan.world.quantity(HeadCount(term.event)))
                return found
        return []

    def _arithmetic(self, written: str) -> tuple[Calculation, str]:
        """Return the arithmetic in the text, and the words that were left out of it."""
        if _ONE_IN.fullmatch(written):  # As in an answer, the 11 of "1 in 11" may be rounded.
            with suppress(UnreadableError):
                if (reading := read(written)).figure:
                    return figure(reading, written), ""
        spare: list[str] = []

        def set_aside(match: re.Match[str]) -> str:
            spare.append(match[0])
            return " "

        def named(match: re.Match[str]) -> str:
            is_phrase = " " in match[0] and match[0].lower() in self.vocabulary.aliases
            return set_aside(match) if is_phrase else match[0]

        text = _COMMAS.sub(self._without_commas, _ASIDE.sub("", written))
        text = re.sub(r"\.{2,}|…|[✓✔]", "", re.sub(r"(?<![\d.])0·(?=\d)", "0.", text))
        text, symbols = normalise.in_plain_symbols(text), self._symbols
        if re.search("[a-z]{2}|[a-df-rt-z]", text):
            text = self.vocabulary.alias.sub(named, text).replace("exp(", "e^(")
            if self.plan.target:
                goal = self.plan.goal
                unknown = Calculation(goal.value, Name("x"), symbol=goal, is_symbolic=True)
                symbols = symbols | {"_x_": unknown}
                text = _UNKNOWN.sub(" _x_ ", _TIMES_X.sub("*", text))
                text = re.sub(r"(?<=[\d)%])(?= _x)|(?<=_x_) (?=\()", "*", text)
            text = self.words.operator.sub(lambda word: f" {self.words.operators[word[0]]} ", text)
            text = _WORD.sub(lambda word: word[0] if word[0] == "of" else set_aside(word), text)
            text = re.sub(r"^(?:\s|of\b|/(?=\s+\d+\s*$))+|(?:\s|\bof)+$", "", text)
            text = _WHOLE_OF.sub(r"\1 / ", text).replace(" of ", " * ")
        if _THREE_WAYS.search(text) or (spare and re.match(r"\s*[-+]", text)):
            raise UnreadableError(messages.NO_CLAIM)
        # In 1/3 × 3/4 ÷ 1/2, the spacing says that the fractions come first.
        text = _FRACTION.sub(r"(\g<0>)", " ".join(text.split()))
        found = calculation(read_term(text), symbols)
        if not isfinite(found.value):
            raise UnreadableError(messages.NO_VALUE)
        return found, " ".join(spare)

    def _without_commas(self, number: re.Match[str]) -> str:
        text = number[0]
        is_percentage = number.string[number.end() :].lstrip().startswith("%")
        is_decimal = is_percentage or (self.has_decimal_commas and not text.endswith("00"))
        if _THOUSANDS.fullmatch(text) and (text.count(",") > 1 or not is_decimal):
            return text.replace(",", "")
        return text.replace(",", ".")


def _with_plain_subscripts(text: str) -> str:
    if is_english():
        return text
    text = typed_words.tidied(text)
    if not conventions.has_subscripts():
        return text
    return _LOWERED.sub(lambda found: f"P_{{{''.join(found.groups(''))}}}", text)


def _sets_up_a_model(text: str) -> bool:
    """A draw such as `X ~ B(10, 0.5)`, or a definition, is full of figures but states no value."""
    if "~" in text or ":=" in text:
        with suppress(UnreadableError):
            return isinstance(read_statement(text), Draw | Definition)
    return False


def _restated(figures: re.Match[str]) -> str:
    """Only figures that agree are one value said twice: 0.1 (0.9) is a product."""
    with suppress(UnreadableError):
        first, second = (read(text, AnswerFormat.AMOUNT).value for text in figures.groups())
        if figures[1] != figures[2] and abs(first - second) <= first / 20:
            is_product = "(" in figures[0] and figures[0].count("%") != 1
            return figures[0] if is_product else f"{figures[1]} = {figures[2]}"
    return figures[0]


def _without_hundred(side: Calculation) -> Calculation:
    """In 9/98 × 100 = 9.2%, the 100 stands for 100%."""
    if side.sign != "×" or side.parts[-1].value != 100:
        return side
    rest = list(side.parts[:-1])
    return rest[0] if len(rest) == 1 else operation("×", rest, side.term)


def _runs_on(before: Calculation, side: Calculation) -> bool:
    """Return whether the side starts a new sum from the last, as in 2 × 3 = 6 + 1 = 7."""
    if not (before.parts and side.parts) or before.is_symbolic or side.counts_as(before.value):
        return False
    first = side.parts[0]
    while first.parts and not is_same(first.value, before.value):
        first = first.parts[0]
    return not side.is_figure and first.counts_as(before.value)
