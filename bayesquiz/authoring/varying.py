"""A story is typed with its real numbers. This finds them, and turns those that vary into names."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import chain, count, islice
from string import Template
from typing import NamedTuple

from django.utils.text import slugify

from bayesquiz.authoring.parts_documents import Fields
from bayesquiz.authoring.ranges import parameter_from, written_range
from problems.languages import language, speaking
from problems.notation.expressions import UnreadableError, evaluate
from problems.notation.formatting import in_words
from problems.notation.parse import read_formula
from problems.numerals import has_decimal_comma
from problems.scenario.formulas import OPERATOR_WORDS, names_in
from problems.scenario.loading import language_of
from problems.scenario.schema import MAX_PARAMETERS
from problems.scenario.spellings import GROUPED, LIST, locally, out_of, percent_after, plainly

_PROSE = re.compile(
    r"story|table|(parts\.\d+|removed)\."
    r"(text|guide|reason|conclusion|options\.\d+\.(text|feedback))"
)
_NOTATION = re.compile(r"given|(parts\.\d+|removed)\.(given|ask|options\.\d+\.when)")
_LARGEST_WORD = 12
_STARTS = r"(?:(?<![\w.])|(?<=\.\.))"
_DIGITS = r"(?:\d+(?:,\d+)*(?:\.\d+)?|\.\d+)"
_SAYS_WHAT_IT_IS = re.compile(r"(\w+) *: *$|^ *\w+\((.*)\) *= *$|^(.*)~ *chance\($")
_COUNTED = re.compile(r" (\w{4,})")
_NOT_NAMES = {*OPERATOR_WORDS, "asked", "legend", "sentence", "x"}
_AROUND = 28
_MOST_PLACES = 400


class _Patterns(NamedTuple):
    whole_figure: re.Pattern[str]
    bare_figure: re.Pattern[str]
    number_word: re.Pattern[str]
    words: dict[str, int]


@cache
def _patterns(spoken: str) -> _Patterns:
    digits = rf"(?:{GROUPED}(?:,\d+)?|{_DIGITS})" if has_decimal_comma() else _DIGITS
    words = {in_words(n): n for n in range(2, _LARGEST_WORD + 1) if in_words(n).isalpha()}
    return _Patterns(
        re.compile(rf"{_STARTS}{digits}(?:{percent_after()}|(?:/|{out_of()}){digits})?(?!\w)"),
        re.compile(rf"{_STARTS}{digits}(?:{percent_after()})?(?!\w)"),
        re.compile(rf"(?<![\w$])(?:{'|'.join(words)})\b", re.IGNORECASE),
        words,
    )


def _as_its_author(fields: Fields) -> AbstractContextManager[None]:
    return speaking(language_of({"language": fields.get("language")}))


@dataclass(frozen=True)
class Occurrence:
    field: str
    text: str
    """The whole of the field."""
    start: int
    end: int

    @property
    def written(self) -> str:
        return self.text[self.start : self.end]

    @property
    def is_notation(self) -> bool:
        return bool(_NOTATION.fullmatch(self.field))

    @property
    def line(self) -> str:
        return self.text.split("\n")[self.text.count("\n", 0, self.start)].strip()

    @property
    def before(self) -> str:
        line = self.text[: self.start].rpartition("\n")[2]
        return line if len(line) <= _AROUND else "…" + line[-_AROUND:].split(" ", 1)[-1]

    @property
    def after(self) -> str:
        line = self.text[self.end :].splitlines()[:1]
        rest = "".join(line)
        return rest if len(rest) <= _AROUND else rest[:_AROUND].rsplit(" ", 1)[0] + "…"


@dataclass(frozen=True)
class Figure:
    """One number, wherever it stands. Equal numbers may mean different things."""

    value: Fraction
    places: dict[str, Occurrence]
    """By an id that outlasts edits to the words around them."""
    ticked: list[str]
    name: str
    """What it is called once it varies."""
    language: str

    @property
    def field(self) -> str:
        return f"vary.{self.value}"

    @property
    def written(self) -> str:
        told = [place.written for place in self.places.values() if not place.is_notation]
        return min(told, key=str.isalpha)

    @property
    def is_given(self) -> bool:
        return any(place.is_notation for place in self.places.values())

    @property
    def suggestion(self) -> str:
        """A range to show as an example, written as the figure is."""
        with speaking(self.language):
            if self.value >= 1 and "%" not in self.written:
                return written_range(max(1, self.value * 2 // 3), self.value * 4 // 3 + 1)
            low = max(1, min(self.value * 100 // 10 * 10 - 10, 70))
            if re.search(percent_after(), self.written):
                return written_range(f"{low}%", f"{low + 20}%")
            return written_range(locally(f"0.{low:02}"), locally(f"0.{low + 20}"))


def _value(written: str) -> Fraction | None:
    if number := _patterns(language()).words.get(written.lower()):
        return Fraction(number)
    try:
        return evaluate(read_formula(plainly(written)), {})
    except UnreadableError:
        return None


def _occurrences(fields: Fields) -> Iterator[tuple[Fraction, Occurrence]]:
    """A fraction is one number if the story and the givens both have it, and otherwise two."""
    whole_figure, bare_figure, number_word, _words = _patterns(language())
    texts = {n: str(fields[n]) for n in fields if _PROSE.fullmatch(n) or _NOTATION.fullmatch(n)}
    searched = {
        name: LIST.sub(lambda found: found[0].replace(",", ";"), text)
        if _NOTATION.fullmatch(name)
        else text
        for name, text in texts.items()
    }
    values: dict[bool, set[Fraction | None]] = {True: set(), False: set()}
    for name, text in searched.items():
        values[bool(_NOTATION.fullmatch(name))] |= set(map(_value, whole_figure.findall(text)))
    in_both = values[True] & values[False]
    for name, text in searched.items():
        found: list[re.Match[str]] = []
        for whole in whole_figure.finditer(text):
            is_one = _value(whole[0]) in in_both
            found += [whole] if is_one else bare_figure.finditer(text, *whole.span())
        if _PROSE.fullmatch(name):
            found += [w for w in number_word.finditer(text) if _value(w[0]) in values[True]]
        for match in sorted(found, key=re.Match.start):
            if (value := _value(match[0])) is not None:
                yield value, Occurrence(name, texts[name], *match.span())


def _name_for(places: list[Occurrence], taken: set[str]) -> str:
    """Name a number for what a given says it is (`late_if_bus`), or else for what it counts."""
    leads = (p.text[: p.start].rpartition("\n")[2] for p in places if p.is_notation)
    tails = (p.text[p.end :] for p in places if not p.is_notation and p.written.isalnum())
    found = chain(map(_SAYS_WHAT_IT_IS.search, leads), map(_COUNTED.match, tails))
    subject = next(("".join(match.groups("")) for match in found if match), "")
    stem = slugify(subject.replace("|", " if ")).replace("-", "_").lstrip("0123456789_")[:36]
    stem = stem or "number"
    return next(n for n in chain([stem], (f"{stem}_{i}" for i in count(2))) if n not in taken)


def figures_of(fields: Fields) -> list[Figure]:
    """Return the numbers that a student reads, in the order in which they are typed."""
    found: dict[Fraction, dict[str, Occurrence]] = {}
    seen = Counter[str]()
    with _as_its_author(fields):
        everywhere, spoken = list(islice(_occurrences(fields), _MOST_PLACES + 1)), language()
    if len(everywhere) > _MOST_PLACES:  # a number must not vary in only some of its places
        return []
    for value, place in everywhere:
        if not place.field.startswith("removed"):
            seen[stem := f"{value}:{place.field}"] += 1
            found.setdefault(value, {})[f"{stem}:{seen[stem]}"] = place
    offered, chosen = set(fields.getlist("offered")), set(fields.getlist("at"))
    taken = _NOT_NAMES | {
        n.partition(".")[2] for n in fields if n.startswith("parameters.") and fields[n]
    }
    figures: list[Figure] = []
    for value, places in found.items():
        told = [place.written for place in places.values() if not place.is_notation]
        if told and len(figures) < MAX_PARAMETERS:
            # “Two balls” is seldom the 2 of “2 red”.
            usual = {
                id for id, p in places.items() if not p.written.isalpha() or "".join(told).isalpha()
            }
            ticked = [id for id in places if id in (chosen if id in offered else usual)]
            taken.add(name := _name_for([places[id] for id in ticked], taken))
            figures.append(Figure(value, places, ticked, name, spoken))
    return figures


def untold(fields: Fields) -> list[Occurrence]:
    """Return the givens' numbers that a student neither reads nor gets by taking one from 1."""
    with _as_its_author(fields):
        found = list(islice(_occurrences(fields), _MOST_PLACES))
    told = {value for value, place in found if not place.is_notation} | {Fraction(1, 2)}
    return [
        place
        for value, place in found
        if place.field.endswith("given") and not {value, 1 - value} & told
        # Small whole numbers go without saying, as a die's faces do.
        if value.denominator > 1 or value > _LARGEST_WORD
    ]


def _as_the_figure_is(typed: str, figure: Figure) -> str:
    """Beside 30%, “20 to 40” means percentages, and “0.2 to 0.4” does not."""
    is_percent = re.search(percent_after(), figure.written)
    table = parameter_from(typed, "", "", {})
    if not is_percent or re.search(percent_after(), typed) or "formula" in table:
        return typed
    ends = table.get("values") or [table.get(end, "") for end in ("from", "to")]
    values = list(filter(None, map(_value, ends)))
    # Whichever reading lies nearer to the figure is the one that is meant.
    if not values or (max(values) <= 1 and min(values) * max(values) < 100 * figure.value**2):
        return typed
    return re.sub(r"\d(?!\d|[.,]\d)", r"\g<0>%", typed)


def _placeholder(name: str, place: Occurrence) -> str:
    before, after = place.text[: place.start], place.text[place.end :]
    is_price = (len(before) - len(before.rstrip("$"))) % 2
    return "$" * is_price + (f"${{{name}}}" if re.match(r"\w", after) else f"${name}")


def with_names(fields: Fields) -> tuple[Fields, list[Figure]]:
    """Return the fields with a name in place of each number that has a range, and those numbers."""
    named = fields.copy()
    marked = [f for f in figures_of(fields) if f.ticked and fields.get(f.field, "").strip()]
    places = [(figure.name, figure.places[id]) for figure in marked for id in figure.ticked]
    for name, place in sorted(places, key=lambda each: -each[1].start):
        text = str(named[place.field])
        named[place.field] = text[: place.start] + _placeholder(name, place) + text[place.end :]
    for figure in marked:
        with speaking(figure.language):
            values = _as_the_figure_is(str(fields[figure.field]), figure)
        named[f"parameters.{figure.name}"] = values
        named[f"was.{figure.name}"] = figure.written
        if figure.written.isalpha():
            named[f"show.{figure.name}"] = "words"
            named[f"was.{figure.name}"] = str(figure.value)
    for name in fields:  # they name places in the text as it was
        if name in ("offered", "at") or name.startswith("vary."):
            del named[name]
    return named, marked


def fixed_figure(fields: Fields, name: str) -> str:
    """Return the number that a name stood for, or else its first value. A formula has none."""
    with _as_its_author(fields):
        table = parameter_from(fields.get(f"parameters.{name}", ""), "", "", {})
    return fields.get(f"was.{name}") or str(table.get("values", [table.get("from", "")])[0])


def stop_varying(fields: Fields, name: str) -> None:
    """Put a number back wherever the name stands."""
    if not (figure := fixed_figure(fields, name)):
        return
    units = [word.strip() for word in fields.get(f"unit.{name}", "").split("/")]
    told = f"{figure} {units[0 if figure == '1' else -1]}".strip()
    for kept in ("parameters", "show", "unit", "was"):
        fields.pop(f"{kept}.{name}", None)
    for field in list(fields):
        text = str(fields[field])
        if field == "require" or field.startswith("parameters."):
            if name in names_in(text):
                fields[field] = re.sub(rf"\$?\b{re.escape(name)}\b", lambda _: f"({figure})", text)
        elif name in Template(text).get_identifiers():
            put = figure if _NOTATION.fullmatch(field) else told
            fields[field] = _filled(text, name, put)


def _filled(text: str, name: str, figure: str) -> str:
    placeholder = rf"\$\$|\$(?:{re.escape(name)}\b|\{{{re.escape(name)}\}})"
    return re.sub(placeholder, lambda m: m[0] if m[0] == "$$" else figure, text).replace("%%", "%")
