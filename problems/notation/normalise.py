"""Reduce the many ways of typing arithmetic to the one that the grammar reads."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import comb, perm

from problems.messages import define
from problems.notation import formatting
from problems.notation.expressions import MAX_BITS, TOO_LARGE, UnreadableError
from problems.numerals import local

_STRAY_COMMA = define(
    "unreadable.stray-comma", "The comma in “{number}” is not part of one number."
)
_LARGER_FIRST = define("unreadable.larger-first", "In “{text}”, the larger number must come first.")
_UNCLEAR_PERIOD = define(
    "unreadable.unclear-period", "That can be read as {first} or as {second} Type the one you mean."
)

# Symbols, typing errors and commas

_VULGAR = re.compile("[¼-¾⅐-⅞]")
_RAISED = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]++(?![⁄/Cc][₀-₉])")
INVISIBLE = "\u00ad\u061c\u2060\ufe0e\ufe0f\ufeff" + "".join(
    map(chr, [*range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2066, 0x206A)])
)
CURRENCY_SIGNS = "$£€¥₹₩₽₺₪₫₱₦₴฿"
SYMBOLS = str.maketrans(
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
    | dict.fromkeys(INVISIBLE, "")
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
    (r"^(-?)(\d+) (\d{1,2}/\d+) ?(%?)$", r"\1(\2+\3)\4"),
    (r"^(.+?) ?: ?(.+) against$", r"\2:\1"),
]
_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITE_RULES]
_TYPO_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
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
_TYPOS = [(re.compile(pattern), replacement) for pattern, replacement in _TYPO_RULES]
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
        text = unicodedata.normalize("NFKC", text).translate(SYMBOLS)
    return " ".join(text.lower().split())


def tidy(text: str) -> str:
    """Return the text in plain symbols, without labels, ornaments or spaces inside numbers."""
    text = _ORNAMENT.sub("", in_plain_symbols(text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _SPACED_GROUPS.sub(lambda groups: groups[0].replace(" ", ""), text)


def without_typos(text: str) -> str:
    """Mend what fingers, phones and pasting do to an answer that is in plain symbols."""
    for pattern, replacement in _TYPOS:
        text = pattern.sub(replacement, text)
    return text


def without_commas(text: str) -> tuple[str, str]:
    """Return the text with doubtful commas read as thousands marks, and as decimal points."""

    def resolve(number: str, doubtful_as: str) -> str:
        thousands, decimal = _THOUSANDS.fullmatch(number), _DECIMAL_COMMA.fullmatch(number)
        if not (thousands or decimal):
            raise UnreadableError(_STRAY_COMMA(number=number))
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


# LaTeX, combinations and recurring decimals

_COMMANDS = {
    "times": "*",
    "cdot": "*",
    "div": " / ",
    "approx": "≈",
    "simeq": "≈",
    "sim": "≈",
    "mid": "|",
    "pr": "p",
    "choose": " choose ",
    "quad": " ",
    **dict.fromkeys(("dots", "ldots", "cdots"), "..."),
    **dict.fromkeys(("left", "right", "big", "bigl", "bigr", "displaystyle"), ""),
}
_GROUP = r" ?\{([^{}]*)\}"
_LATEX_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\$|\\[()\[\]!]", ""),
        (r"(?<=\d)\\,(?=\d)", ""),
        (r"\\[,;: ]", " "),
        (r"\\%", "%"),
        (r"\{([,.:])\}", r"\1"),
        (r"\\[dtc]frac", r"\\frac"),
        (r"\\frac ?(\d) ?(\d)", r"\\frac{\1}{\2}"),
        (r"\\(?:dot|bar|overline) ?(\d)", "\\1\u0305"),
        (r"(?:\{\})?[\^_]\{?(\d+)\}? ?c_\{?(\d+)\}?", r"\1c\2"),
        (r"(?<![\d.,^])(\d+) ?\\frac ?\{(\d+)\}\{(\d+)\}", r"(\1+\2/\3)"),
        (r"(^|[=≈] ?)\\frac ?\{(\d+)\}\{(\d+)\}(?= \()", r"\1\2/\3"),
    ]
]
_OVERLINED = re.compile(r"\\(?:dot|bar|overline) ?\{(\d+)\}")
_INNERMOST = re.compile(
    rf"\\(frac|[dt]?binom){_GROUP}{_GROUP}|\\(text|mathrm|mathbf|boxed){_GROUP}|\^{_GROUP}"
)

_PAIR = r"[(\[] ?(\d+) ?[,;] ?(\d+) ?[)\]]"
_COUNTING = [
    (re.compile(pattern), count)
    for pattern, count in [
        (rf"(?<![a-z])(?:c|nc[rk]|comb(?:in)?|choose|binom(?:ial)?) ?{_PAIR}", comb),
        (r"(?<![\w.,])(\d+) ?(?:c|ncr|choose) ?(\d+)(?![\d.,]?\d)", comb),
        (rf"(?<![a-z])(?:npr|perm(?:ut)?) ?{_PAIR}", perm),
        (r"(?<![\w.,])(\d+) ?n?pr? ?(\d+)(?![\d.,]?\d)", perm),
    ]
]
_MAY_COUNT = re.compile(r"[bc]|p[re\d ]")
_FACTORIAL = re.compile(r"(?:(?<![\d.,])(\d+)|\((\d+) ?- ?(\d+)\))!(?!!)")

_DECIMAL = r"(?<![\d.,])(\d*)[.,]"
_BAR_OR_DOT = "[\u0304\u0305\u0307]"
_MARKED = re.compile(rf"{_DECIMAL}(\d*)(\d{_BAR_OR_DOT}(?:\d*\d{_BAR_OR_DOT})*)(?!\d)")
_IN_WORDS = re.compile(rf"{_DECIMAL}(\d+)(?:\.\.+)?( ?%)? ?\(?(?:recurring|repeating|rec|r)\b\)?")
_GOING_ON = re.compile(rf"(?![1-9]\d{{0,2}},\d00\.){_DECIMAL}(\d+) ?\.\.+")
_REPEATED_END = re.compile(r"(\d*?)(\d{1,6}?)\2+")
_BRACKETED = re.compile(rf"{_DECIMAL}(\d*) ?\((\d+)\)(?![\d(^])")
_WHOLE_IN_BRACKETS = re.compile(r"\(\d+\)")
_BRACKET_FOR_TIMES = re.compile(r"[\d)%]\((?!\d+\))")


def without_latex(text: str) -> str:
    text = _OVERLINED.sub(lambda bar: "".join(digit + "\u0305" for digit in bar[1]), text)
    text = re.sub(r"\\([a-z]+)", lambda name: _COMMANDS.get(name[1], name[0]), text)
    for pattern, replacement in _LATEX_RULES:
        text = pattern.sub(replacement, text)
    while (plainer := _INNERMOST.sub(_command, text)) != text:
        text = plainer
    return " ".join(text.translate(str.maketrans("{}", "()")).split())


def _command(match: re.Match[str]) -> str:
    name, numerator, denominator, style, styled, power = match.groups()
    if name == "frac":
        return (
            f"({numerator}/{denominator})"
            if (numerator + denominator).isdigit()
            else f"(({numerator})/({denominator}))"
        )
    if name:
        return f"c({numerator},{denominator})"
    return styled if style else f"^({power})"


def with_counts_worked_out(text: str) -> str:
    """Replace C(5,2), 5P2 and 5! by their values, each in square brackets."""
    bits_left = MAX_BITS

    def worked_out(match: re.Match[str], count: Callable[[int, int], int]) -> str:
        nonlocal bits_left
        if match.re is _FACTORIAL:
            things = chosen = int(match[1]) if match[1] else int(match[2]) - int(match[3])
        else:
            things, chosen = int(match[1]), int(match[2])
        if not 0 <= chosen <= things:
            raise UnreadableError(_LARGER_FIRST(text=match[0]))
        bits = chosen * things.bit_length()  # an upper bound, known before any work is done
        bits_left -= min(bits, things) if count is comb else bits
        if bits_left < 0:
            raise UnreadableError(TOO_LARGE())
        before, after = match.string[: match.start()].rstrip(), match.string[match.end() :].lstrip()
        # Without these signs the brackets could be taken for a restatement.
        lead = "*" * (before[-1:].isdigit() and "/" not in before)
        return f"{lead}[{count(things, chosen)}]{'*' * after[:1].isdigit()}"

    for pattern, count in _COUNTING if _MAY_COUNT.search(text) else ():
        text = pattern.sub(partial(worked_out, count=count), text)
    # The one mark at the end of "3/11!" may be an exclamation.
    if "!" in text.rstrip("!") or ("!" in text and re.search(r"[*\]]", text)):
        text = _FACTORIAL.sub(partial(worked_out, count=perm), text)
    return text


def _recurring(whole: str, fixed: str, period: str) -> Fraction:
    start = int(whole + fixed or 0)
    return Fraction(int(whole + fixed + period) - start, int("9" * len(period) + "0" * len(fixed)))


def _in_place(match: re.Match[str], value: Fraction) -> str:
    """A fraction needs brackets only if something beside it could bind more tightly."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    is_bound = before.rstrip().endswith(("/", "^")) or after.lstrip().startswith(("%", "‰", "^"))
    return f"({formatting.exact(value)})" if is_bound else formatting.exact(value)


def with_marked_periods(text: str) -> str:
    """Replace by fractions the decimals that a bar, dots or a word say are recurring."""

    def marked(match: re.Match[str]) -> str:
        return _in_place(match, _recurring(match[1], match[2], re.sub(_BAR_OR_DOT, "", match[3])))

    def in_words(match: re.Match[str]) -> str:
        whole, decimals, percent = match.groups()
        repeated = _REPEATED_END.fullmatch(decimals)
        fixed, period = repeated.groups() if repeated else (decimals[:-1], decimals[-1])
        if not repeated and fixed.strip("0"):
            last, every = f"{whole}.{decimals}{period * 3}…", f"{whole}.{decimals * 2}…"
            raise UnreadableError(_UNCLEAR_PERIOD(first=local(last), second=local(every)))
        return _in_place(match, _recurring(whole, fixed, period) / (100 if percent else 1))

    text = text if text.isascii() else _MARKED.sub(marked, text)
    return _IN_WORDS.sub(in_words, text) if "r" in text else text


def without_ellipses(text: str) -> str:
    """In a calculation, 0.33... is a third, and 0.2713... is as much of it as is given."""

    def continued(match: re.Match[str]) -> str:
        if repeated := _REPEATED_END.fullmatch(match[2]):
            return _in_place(match, _recurring(match[1], *repeated.groups()))
        return f"{match[1]}.{match[2]}"

    return _GOING_ON.sub(continued, text) if ".." in text else text


def bracketed_periods(text: str) -> list[str]:
    """Return what the text may mean: 0.1(6) is a product to some, and 1/6 to others."""

    def recurring(match: re.Match[str], *, only_if_sure: bool) -> str:
        whole, fixed, period = match.groups()
        could_multiply = fixed and int(whole + fixed) and str(int(period)) == period
        if only_if_sure and could_multiply:
            return match[0]
        return _in_place(match, _recurring(whole, fixed, period))

    if not _WHOLE_IN_BRACKETS.search(text):
        return [text]
    product = _BRACKETED.sub(partial(recurring, only_if_sure=True), text)
    if _BRACKET_FOR_TIMES.search(text):  # whoever writes 0.5(0.2) means a product by 0.5(1)
        return [product]
    return list(
        dict.fromkeys([product, _BRACKETED.sub(partial(recurring, only_if_sure=False), text)])
    )
