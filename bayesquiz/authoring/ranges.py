"""A parameter as a teacher types it: "1% to 8%", "2, 5, 10" or "red + 4"."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from problems.languages import ENGLISH, is_english, languages, speaking
from problems.notation import lists
from problems.numerals import has_decimal_comma
from problems.scenario.formulas import names_in, with_percent_signs
from problems.scenario.parameters import notation_of, spelt_out
from problems.scenario.spellings import joining_words, locally, percent_after, plainly

_STEP = r"(?:,? (?:by|in steps of|steps of|step) (.+))?"
_RANGE = re.compile(
    rf"(?:from |between )?((?:(?!, ).)+?)(?: to | and | through |\.\.+|[…–—])(.+?){_STEP}",
    re.IGNORECASE,
)
_HYPHENATED = re.compile(rf"([\d.]+ ?%?|\d+/\d+) ?[-−] ?([\d.]+ ?%?|\d+/\d+){_STEP}")
_HYPHENATED_DECIMALS = re.compile(rf"(\d+(?:,\d+)? ?%?) ?[-−] ?(\d+(?:,\d+)? ?%?){_STEP}")
_SEPARATOR = re.compile(r";|,? (?:or|and) |, |(?<=%),")
_TIGHT_LIST = re.compile(r"[\d./]+(,[\d./]+)+%?")
_ONE_NUMBER = re.compile(
    r"0,\d+%?|\d+,\d+%|(\d+/)?(\d{1,2}(,\d{3})+|\d{3},\d{3}|\d{3}(,\d{3})*,0\d\d)(\.\d+)?"
)
_BARE = re.compile(r"(?:\d*[.,])?\d+")
_DASH = re.compile("[–—]")
_TIMES = re.compile(r"[*×]| (?:x|of|times) ")
_HEAD_COUNT = re.compile(r"(?<![\w.])[1-9][\d,]+(?![\d.]| ?%)")

Table = dict[str, Any]


@cache
def _joining_patterns() -> list[tuple[re.Pattern[str], str]]:
    """A teacher may use any language's. They count only beside figures, so “a” can be a name."""
    patterns = []
    for each in languages():
        with speaking(each):
            for english, words in joining_words().items() if each != ENGLISH else ():
                before = "^" if english == "from" else r"(?<=[\d%]),? "
                pattern = rf"(?i){before}(?:{'|'.join(map(re.escape, words))}) (?=[\d.])"
                patterns.append((re.compile(pattern), f" {english} "))
    return patterns


def _joined_in_english(typed: str) -> str:
    for pattern, word in _joining_patterns():
        typed = pattern.sub(word, typed).lstrip()
    return typed


def written_range(start: object, end: object, step: object = "") -> str:
    words = joining_words()
    ends = f"{start} {words['to'][0]} {end}"
    return ends if step == "" else f"{ends} {words['by'][0]} {step}"


def examples() -> dict[str, str]:
    """Return values that the editor reads, as the spoken language writes them."""
    return {
        "range": written_range("1%", "8%"),
        "stepped": written_range(10, 50, 5),
        "list": lists.of_figures(["2", "5", "10"]),
    }


def _sharing_a_sign(figures: list[str]) -> list[str]:
    """In “1 to 8%” and “1, 2, 5%”, each figure is a percentage."""
    sign = "%" * any("%" in figure for figure in figures)
    return [figure + sign if _BARE.fullmatch(figure) else figure for figure in figures]


def _each_with_its_sign(figures: list[object]) -> list[str]:
    """A file's 0.05 beside 20% is 5%, and must stay so once it has been through the form."""
    typed = [str(figure) for figure in figures]
    return [
        shared if shared == text else locally(f"{Decimal(text.replace(',', '.')).scaleb(2):f}%")
        for text, shared in zip(typed, _sharing_a_sign(typed), strict=True)
    ]


def _values(typed: str) -> Table:
    if _DASH.search(typed) and names_in(re.sub("(?i)from |steps? ", "", typed)):
        return {"formula": _DASH.sub("-", typed)}
    decimals = has_decimal_comma() and _HYPHENATED_DECIMALS.fullmatch(typed)
    if ends := decimals or _HYPHENATED.fullmatch(typed) or _RANGE.fullmatch(typed):
        start, end, step = (part.strip() for part in ends.groups(""))
        if "%" in start + end:  # but not in “0.01 to 0.08 by 1%”
            start, end, step = _sharing_a_sign([start, end, step])
        return {"from": start, "to": end} | ({"step": step} if step else {})
    if names_in(_SEPARATOR.sub(" ", plainly(typed))):
        return {"formula": typed}
    is_one = _ONE_NUMBER.fullmatch(typed) or (has_decimal_comma() and typed.count(",") == 1)
    tight = _TIGHT_LIST.fullmatch(typed) and not is_one
    parts = typed.split(",") if tight else _SEPARATOR.split(typed)
    listed = [value.strip() for value in parts if value.strip()]
    return {"values": _sharing_a_sign(listed)} if listed else {}


def _usual_show(formula: str, earlier: Mapping[str, Table]) -> str:
    """A formula is written as its parts are, but a share of a head count is a head count."""
    shows = {_show(earlier[name]) for name in names_in(formula) if name in earlier}
    has_count = shows & {"count", "words"} or _HEAD_COUNT.search(formula)
    if has_count and _TIMES.search(formula) and "/" not in formula:
        return ""
    show = next((s for s in ("percent", "decimal", "fraction", "one-in") if s in shows), "")
    return show or ("fraction" if "/" in formula else "")


def parameter_from(typed: str, show: str, unit: str, earlier: Mapping[str, Table]) -> Table:
    spaced = " ".join(typed.split())
    if not is_english():
        spaced = re.sub(rf"(?<=\d){percent_after()}", "%", spaced)
    table = _values(_joined_in_english(with_percent_signs(spaced)))
    if not show and "formula" in table:
        show = _usual_show(typed, earlier)
    singular, _, plural = (word.strip() for word in unit.partition("/"))
    table |= {"show": show} if show else {}
    return table | ({"unit": [singular, plural or singular]} if singular else {})


def _show(table: Table) -> str:
    figures = [table.get("from", ""), table.get("to", ""), *table.get("values", [])]
    return table.get("show") or notation_of([plainly(str(figure)) for figure in figures])


def typed_form(written: object, others: Mapping[str, object]) -> tuple[str, str, str]:
    """Return the three things that `parameter_from` was given, or could have been."""
    parameter = spelt_out(written)
    if "from" in parameter:
        parts = [parameter[part] for part in ("from", "to", "step") if part in parameter]
        start, end, *step = _each_with_its_sign(parts) if "%" in str(parts[:2]) else parts
        typed = written_range(start, end, *step)
    else:
        listed = _each_with_its_sign(parameter.get("values", []))
        typed = str(parameter.get("formula") or lists.of_figures(listed))
    show = parameter.get("show", "count" if "formula" in parameter else "").lower()
    if "formula" in parameter:
        usual = _usual_show(typed, {name: spelt_out(other) for name, other in others.items()})
    else:
        usual = _show({**parameter, "show": ""})
    if show == (usual or "count"):  # so that it goes on following the figures
        show = ""
    return typed, show, " / ".join(dict.fromkeys(parameter.get("unit", [])))
