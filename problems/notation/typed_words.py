"""Respell what a student types in the language being spoken, so that the English rules read it.

Every list here has commas between its spellings. English spellings go on working beside them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from problems.languages import language
from problems.messages import pgettext
from problems.notation import conventions, prose
from problems.numerals import has_decimal_comma

_ACCENT = re.compile(r"(?<=[^\W\d])[\u0300-\u0303\u0308\u030a\u030c\u0327]+")
_SPACES = str.maketrans("\u00a0\u2009\u202f’", "   '")


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


def as_typed(phrase: str) -> tuple[str, ...]:
    """Return a phrase in lower case, with its accents and without."""
    phrase = " ".join(phrase.lower().translate(_SPACES).split())
    return tuple(dict.fromkeys([phrase, phrase.casefold(), without_accents(phrase.casefold())]))


def any_of(phrases: Iterable[str], edge: str = r"\w") -> re.Pattern[str]:
    """Match whole phrases, the longest first."""
    listed = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!{edge})(?:{listed})(?!{edge})", re.IGNORECASE)


class _Glossary:
    """Turns the language's phrases into English ones."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        self.english = {
            spelling: english
            for english, listed in lists.items()
            for phrase in listed.split(",")
            for spelling in as_typed(phrase)
        }
        self.pattern = any_of(self.english, edge=r"[^\W\d]")

    def apply(self, text: str, where: Callable[[re.Match[str], str], bool] | None = None) -> str:
        def replaced(found: re.Match[str]) -> str:
            english = self.english.get(found[0].lower(), found[0])
            return english if where is None or where(found, english) else found[0]

        return self.pattern.sub(replaced, text)


_NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
    eighty ninety hundred thousand million half third quarter fifth sixth seventh eighth ninth
    tenth"""


class _Language(NamedTuple):
    operators: _Glossary
    answers: _Glossary
    numbers: _Glossary
    verdicts: _Glossary
    relations: _Glossary
    colon_divides: bool
    binomial: re.Pattern[str]


@cache
def _words(language: str) -> _Language:
    operators = {
        "times": pgettext("typed between figures", "times, multiplied by"),
        "over": pgettext("typed between figures", "over, divided by"),
        # Translators: As in “1 in 4”. Include the word that stories use.
        "in": pgettext("typed between figures", "in, out of"),
        # Translators: As in “5% of 20”. After a whole number it is read as “out of”.
        "of": pgettext("typed between figures", "of"),
        # Translators: As in odds of “3 to 2”.
        "to": pgettext("typed between figures", "to"),
        "+": pgettext("typed between figures", "plus"),
        "-": pgettext("typed between figures", "minus"),
    }
    answers = {
        "about": pgettext("typed in an answer", "about, roughly, approximately"),
        "is": pgettext("typed in an answer", "is, equals, that is, so"),
        "or": pgettext("typed in an answer", "or"),
        "of the": pgettext("typed in an answer", "of the"),
        "chance": pgettext("typed in an answer", "chance, probability"),
        # Translators: Words that change the figure beside them, so that the answer is queried.
        "not": pgettext("typed in an answer", "not, less, more, at least, at most, loss, cents"),
        "%": pgettext("typed in an answer", "percent, per cent"),
    }
    # Translators: Keep the order. Put / between the spellings of one number.
    numbers = pgettext(
        "typed in an answer",
        "zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, "
        "thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty, thirty, "
        "forty, fifty, sixty, seventy, eighty, ninety, hundred, thousand, million, half, third, "
        "quarter, fifth, sixth, seventh, eighth, ninth, tenth",
    )
    spellings = (each.replace("/", ",") for each in numbers.split(","))
    verdicts = {
        "yes": pgettext("typed in an answer", "yes, true"),
        "no": pgettext("typed in an answer", "no, false"),
        "because": pgettext("typed in an answer", "because, since"),
        "or": answers["or"],
    }
    relations = {
        "are": pgettext("typed about two events", "are"),
        "are not": pgettext("typed about two events", "are not"),
        "independent": pgettext("typed about two events", "independent"),
        "exclusive": pgettext("typed about two events", "exclusive, mutually exclusive"),
    }
    # Translators: Add a colon if your schools divide with one.
    colon_divides = ":" in pgettext("typed between figures", "/, ÷")
    return _Language(
        _Glossary(operators),
        _Glossary(answers),
        _Glossary(dict(zip(_NUMBER_WORDS.split(), spellings, strict=True))),
        _Glossary(verdicts),
        _Glossary(relations),
        colon_divides,
        _binomial(),
    )


def _binomial() -> re.Pattern[str]:
    """Match a binomial coefficient as we show it, with any outer brackets or without."""
    shown = conventions.binomial("N_", "K_")
    bare = re.escape(shown[1:-1] if shown.startswith("(") else shown).replace(r"\ ", " ?")
    figures = bare.replace("N_", r"(?P<n>\d+)").replace("K_", r"(?P<k>\d+)")
    return re.compile(rf"(\()?(?<![\w.,]){figures}(?![.,]?\d)(?(1)\))", re.IGNORECASE)


def colon_divides() -> bool:
    return _words(language()).colon_divides


# Figures

_FIGURES = re.compile(
    r"(?P<pair>(?<![a-z])(?:c|nc[rk]|comb|choose|binom|npr|perm) ?[(\[] ?\d+,\d+ ?[)\]])"
    r"|(?<![\d.,])\d*(?:[.,]\d+)+",
    re.IGNORECASE,
)
_SPACED_GROUPS = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)")
_DOTS_FOR_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})")
_WITH_APOSTROPHES = re.compile(r"(?<![\w.,'])\d+(?:['´]\d+)+(?![.'´]?\d)")
DOUBTFUL_DOT = re.compile(r"(?<![\d.,])(?<!\d )[1-9]\d{0,2}\.\d{3}(?![\d%]|[.,]\d| %|\.\.|…)")
"""Marks thousands to some who have a decimal comma, and decimals to their calculators."""


def tidied(text: str) -> str:
    """Return the text with ordinary spaces, composed accents, and no gap before a per cent sign."""
    text = unicodedata.normalize("NFC", text).translate(_SPACES).replace("{,}", ",")
    if has_decimal_comma():
        # Like a dot, an apostrophe marks decimals to some (0'25) and thousands to others (10'000).
        text = _WITH_APOSTROPHES.sub(lambda number: re.sub(r"\D", ".", number[0]), text)
    return re.sub(r"(?<=\d) +%", "%", text)


def without_dots_for_thousands(text: str) -> str:
    return DOUBTFUL_DOT.sub(lambda number: number[0].replace(".", ""), text)


def with_decimal_points(text: str) -> str:
    """One comma in a number is a decimal comma. A doubtful dot is left as a decimal point."""

    def respelt(number: re.Match[str]) -> str:
        text = number[0]
        if _DOTS_FOR_THOUSANDS.fullmatch(text):
            return text.replace(".", "").replace(",", ".")
        follows_a_word = text[0] == "," and number.string[: number.start()][-1:].isalpha()
        is_decimal = not (number["pair"] or follows_a_word or "." in text or text.count(",") > 1)
        return text.replace(",", ".") if is_decimal else text

    if not has_decimal_comma():
        return text
    text = _SPACED_GROUPS.sub(lambda groups: groups[0].replace(" ", ""), text)
    # Where the comma is the decimal mark, a raised dot can only multiply.
    return _FIGURES.sub(respelt, text).replace("·", "×")


def plain_figures(text: str) -> str:
    """Return a formula with its figures in the plain spelling. Doubtful dots mark thousands."""
    if not has_decimal_comma():
        return text
    return with_decimal_points(without_dots_for_thousands(tidied(text)))


# Words

_OPERAND_NEXT = re.compile(r" *(?:[\d(\[]|\.\d|_s\d)")
_WHOLE_OF = re.compile(r"(?<![\d./%])(0|[1-9]\d*(?:\.\d+)?)((?: [^\W\d]+)*?) of (?=\d)")
_COLON = re.compile(r"(?<=[\d)%_]) *: *(?=[\d(_]|\.\d)")


def _joins_figures(word: re.Match[str], english: str) -> bool:
    """Elsewhere these are ordinary words, as "por" is in "por tanto"."""
    before = word.string[: word.start()].rpartition("=")[2].rstrip()
    if not _OPERAND_NEXT.match(word.string, word.end()):
        return False
    if english in ("in", "of"):  # A noun may come between, as in "3 people out of 10".
        return any(map(str.isdigit, before))
    return bool(re.search(r"[\d)%_\]]$", before)) or (english == "-" and not before)


def _with_percent_signs(text: str) -> str:
    return _words(language()).answers.apply(text, lambda _, english: english == "%")


def with_english_operators(text: str) -> str:
    return _WHOLE_OF.sub(r"\1\2 in ", _words(language()).operators.apply(text, _joins_figures))


def english_arithmetic(text: str) -> str:
    """The text has decimal points."""
    words = _words(language())
    text = _with_percent_signs(text)
    text = words.binomial.sub(r"c(\g<n>;\g<k>)", text)
    return with_english_operators(text)


def with_colons_dividing(text: str) -> str:
    """A colon after words ends a label, and stays."""

    def sign(colon: re.Match[str]) -> str:
        before = text[: colon.start()].rpartition("=")[2]
        return colon[0].lstrip() if re.search(r"(?<!_)[^\W\d_x]", before) else " / "

    return _COLON.sub(sign, text) if colon_divides() else text


def english_answer(text: str) -> str:
    """The text is in lower case, with decimal points."""
    words = _words(language())
    if re.search(r"[^\W\d]", text):
        # "Per cent" goes first, as it may hold the word for a hundred.
        text = _with_percent_signs(text)
        text = words.numbers.apply(re.sub(r"(?<=[^\W\d]{2})-(?=[^\W\d]{2})", " ", text))
        text = words.answers.apply(english_arithmetic(prose.in_digits(text)))
    return without_accents(text.casefold())


def english_verdict(text: str) -> str:
    return _words(language()).verdicts.apply(text)


def english_relations(text: str) -> str:
    return _words(language()).relations.apply(text)
