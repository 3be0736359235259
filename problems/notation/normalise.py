"""Reduce the many ways of typing arithmetic to the one that the grammar reads."""

import re
import unicodedata
from collections.abc import Callable

from problems.notation.expressions import UnreadableError

_VULGAR = re.compile("[¼-¾⅐-⅞]")
_RAISED = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]++(?![⁄/Cc][₀-₉])")
_INVISIBLE = "\u00ad\u061c\u2060\ufe0e\ufe0f\ufeff" + "".join(
    map(chr, [*range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2066, 0x206A)])
)
_SYMBOLS = str.maketrans(
    dict.fromkeys("−–—―‐‑‒˗⁃➖ー", "-")
    | dict.fromkeys("×✕✖⨯∗⁎✱⋅∙•\u0445\u2062", "*")
    | dict.fromkeys("⁄∕⧸╱", "/")
    | dict.fromkeys("÷➗", " / ")
    | dict.fromkeys("ˆ‸∧⌃", "^")
    | dict.fromkeys("∶꞉ː", ":")
    | dict.fromkeys("。٫", ".")
    | dict.fromkeys("‚،、٬", ",")
    | dict.fromkeys("≃≅≒≐∼〜", "≈")
    | dict.fromkeys("→⇒⟹", "=")
    | dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("٪⁒", "%")
    | dict.fromkeys(_INVISIBLE, "")
    | {"➕": "+", "・": "·"}
)
_LABEL = r"[a-z]+ ?[(\[{].*?[)\]}] ?(?=[=≈~])|[a-z][a-z\d ]*(?=[=≈~])|[a-z][a-z ]*:|odds (?=\d)"
_ORNAMENT = re.compile(
    rf"^(?:{_LABEL})?[ =≈≃≅~]*(?:about|approx(?:imately|\.)?|roughly)? ?\+? ?"
    r"| ?(?:chance|in favou?r)? ?\.*$"
)
_REWRITE_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r" ?per ?cent\b", "%"),
    (r" ?per ?mille?\b", "‰"),
    (r" ?(?<![a-z_])(?:out of|per)(?![a-z_]) ?", " in "),
    (r"^(?!0,)([\d,]+) of ([\d,]+)$", r"\1 in \2"),
    (r"(?<![a-z_])(?:over|divided by)(?![a-z_])", " / "),
    # In 1/8 ÷ 11/24 the spacing says that the fractions come first.
    (r" / +([\d.]+/[\d.]+)(?![\d.,/^%e])", r" / (\1)"),
    (r"^0[.,]\((\d+)\)$", lambda digits: f"{digits[1]}/{'9' * len(digits[1])}"),
    (r"^[(\[]([\d.,]+ ?%?)[)\]]$", r"\1"),
    (r"(?<![a-z_])(?:x|times|of)(?![a-z_])", "*"),
    (r"(?<![a-z_])in(?![a-z_])", "|"),
    (r"(?<![a-z_])to(?![a-z_])", ":"),
    (r"\*\*", "^"),
    (r"^% ?([\d.,]+)$", r"\1%"),  # as in Turkish
    (r"(?<=\d) ?e ?([+-]) ?(?=\d)", r"e\1"),
    # Some journals print the decimal point raised: 0·27, 27·3%.
    (r"(?<![\d.,])0·(?=\d)", "0."),
    (r"^(\d+)·(?=\d+ ?%$)", r"\1."),
    (r"·", "*"),
    (r"^(\d+) (\d{1,2}/\d+) ?(%?)$", r"(\1+\2)\3"),
    (r"^(.+?) ?: ?(.+) against$", r"\2:\1"),
]
_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITE_RULES]
_SLIP_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"""^["'“„«`]+ ?(.*?) ?["'”“»`]+\.?$""", r"\1"),
    (r"(?<=\d)'(?=\d{3}(?!\d))", ""),
    (r"^o(?=[.,]\d)", "0"),
    (r"^(0[.,]) (?=\d+%?$)", r"\1"),
    (r"(?<=\d)\\(?=\d)", "/"),
    (r"-(to|in|out-of)-", lambda word: word[0].replace("-", " ")),
    (r"[-=]+>", "="),
    (r"\+/?-(?= )", "±"),
    (r"(\.\d+|%)!+$", r"\1"),
    (r" ?(?:per ?cent\b|pct\b)", "%"),
    (r" ?(?:ppm\b|parts per million\b)", " in 1000000"),
    (r"^(?:evens|even odds)$", "1:1"),
    # In 3/11 × 100 = 27.3%, the 100 stands for 100%.
    (r"([*x] ?100)(?= ?[=≈~][^=≈~]*%)", r"\1%"),
]
_SLIPS = [(re.compile(pattern), replacement) for pattern, replacement in _SLIP_RULES]
_SPACED_GROUPS = re.compile(
    r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)|[.,]\d{3}(?: \d{3})*(?: \d{1,3})(?![\d.,])"
)
_WITH_COMMA = re.compile(r"[\d.]*,[\d.,]*")
_ROUND_DENOMINATOR = re.compile(r"(?:[/:] ?[1-9]\d{0,2},0|\| ?[1-9]\d{0,2},\d)00(?![\d%])")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
_DECIMAL_COMMA = re.compile(r"\d*,\d+")


def _spell_out_vulgar(match: re.Match[str]) -> str:
    fraction = unicodedata.normalize("NFKC", match[0])
    after_a_digit = match.string[: match.start()].rstrip()[-1:].isdigit()
    return f" {fraction}" if after_a_digit else f"({fraction})"


def in_plain_symbols(text: str) -> str:
    """Return the text in lower case and single spaces, with look-alike characters replaced."""
    if not text.isascii():
        # Before NFKC, which would turn 0.5² into 0.52 and 1½ into 11/2.
        text = _RAISED.sub(r"^\g<0>", _VULGAR.sub(_spell_out_vulgar, text))
        text = unicodedata.normalize("NFKC", text).translate(_SYMBOLS)
    return " ".join(text.lower().split())


def tidy(text: str) -> str:
    """Return the text in plain symbols, without labels, ornaments or spaces inside numbers."""
    text = _ORNAMENT.sub("", in_plain_symbols(text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _SPACED_GROUPS.sub(lambda groups: groups[0].replace(" ", ""), text)


def without_slips(text: str) -> str:
    """Mend what fingers, phones and pasting do to an answer that is in plain symbols."""
    for pattern, replacement in _SLIPS:
        text = pattern.sub(replacement, text)
    return text


def without_commas(text: str) -> tuple[str, str]:
    """Return the text with doubtful commas read as thousands marks, and as decimal points."""

    def resolve(number: str, doubtful_as: str) -> str:
        thousands, decimal = _THOUSANDS.fullmatch(number), _DECIMAL_COMMA.fullmatch(number)
        if not (thousands or decimal):
            raise UnreadableError(f"The comma in “{number}” is not part of one number.")
        return number.replace(",", doubtful_as if thousands and decimal else "." if decimal else "")

    as_thousands = _WITH_COMMA.sub(lambda number: resolve(number[0], ""), text)
    if _ROUND_DENOMINATOR.search(text) or any(
        not _DECIMAL_COMMA.fullmatch(number) for number in _WITH_COMMA.findall(text)
    ):
        return (
            as_thousands,
            as_thousands,
        )  # whoever writes 1,000,000 or 3/10,000 has no decimal comma
    return as_thousands, _WITH_COMMA.sub(lambda number: resolve(number[0], "."), text)
