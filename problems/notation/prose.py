"""Find the values in an answer that is written with English words, or that says its value twice.

Only words that cannot change the value are dropped. Any other is left for the grammar to refuse.
"""

import re
from itertools import accumulate
from typing import NamedTuple

_HEDGE = (
    r"about|approx(?:imately)?\.?|roughly|around|circa|ca?\.|nearly|almost|exactly|only|just"
    r"|probably|maybe|i think|i got|i get|it'?s|that'?s|there'?s|an?"
)
_SAME_AS = (
    r"[=≈~]|\b(?:i\.? ?e\.?|(?:(?:which|that|it) )?is(?: equal to)?|are|equals|gives|so|aka"
    r"|(?:which )?(?:rounds|rounded|simplifies|reduces) to|(?:would|will|must) be)(?![a-z])"
)
_SEPARATOR = re.compile(rf"(?:{_SAME_AS}|\bor\b|;|,(?= ))(?: ?(?:{_SAME_AS}|\bor\b|,))*")
_MARKED_BRACKET = re.compile(
    rf" ?[(\[] ?(?:(?:{_SAME_AS}|{_HEDGE})|(or)) ?(?=-?[\d.]|{_HEDGE})([^()\[\]]*)[)\]]"
)
_LEAD = re.compile(
    r"^(?:(?![a-z' ]*against)[a-z][a-z' ]*:|[a-z]+ ?\([^()]*\):|(?:answer|ans) ?[-.]?(?= ))? ?"
    rf"(?:(?:{_HEDGE}|the|(?:odds|probability|chance)(?: of)?)(?: |(?=\d)))*"
)
_PRECISION = (
    r"(?:(?:rounded|correct) )?(?:to )?\d ?(?:d\.? ?p|s\.? ?f|sig\.? ?figs?|decimals?(?: places?)?"
    r"|significant (?:figures|digits))\.?"
)
_REMARK = re.compile(
    rf",? ?(?<![a-z])\((?:{_PRECISION}|rounded|simplified|exact|{_HEDGE})\)"
    rf"|,? {_PRECISION}(?![a-z])|,? (?:approx(?:imately)?\.?|roughly|rounded|i think|or so)$"
    r"| (?:as|in) (?:an? )?(?:percent(?:age)?|decimal|fraction)(?: form)?\b(?<!in percent)"
)
# After these, the figure before them is not the answer.
_CHANGES_THE_VALUE = (
    r"\b(?:not|no|or|less|fewer|more|least|most|minus|plus|times|squared|cubed|factorial|dozen"
    r"|against|pct|hundred|thousand|million|mil|grand"
    r"|loss|lost|debt|deficit|down|negative|pence|penny|pennie)s?\b|cent|zent"
)
_WORDS = r"(?: [a-z][a-z'-]*)"
_TRAIL = re.compile(
    r"(?<=[\d%)])"
    rf"(?: ?(?:chances?|probability|likelihood|likely|risk|odds)(?: (?:of|that){_WORDS}+)?"
    rf"| of (?:the|all){_WORDS}+| of (?:them|[a-z]+(?:s|en|ple))|(?:th|rd)s?)\.?$"
)
_NOUN = r"(?! (?:in|out|of|per|to|over|x|divided)\b) [a-z]{3,}"
_NOUNS_IN_A_RATE = re.compile(
    rf"^([\d.,]+)((?:{_NOUN})*) (in|out of|per|of) (?:every |the )?([\d., ]*\d)((?:{_NOUN})*)$"
)
_UNITS_AFTER_A_VALUE = re.compile(rf"(?<=[\d)])(?:{_NOUN}){_WORDS}*$")
_SYMBOL = re.compile(r"[a-z]\w* ?[(\[][^()\[\]]*(?:\([^()]*\)[^()\[\]]*)*[)\]]|[a-z]\w*")
_NUMBERED_NAME = re.compile(r"(?:[a-z']+ )+\d(?: [a-z]+)*")
_ODDS_AGAINST = re.compile(r"^(?:the )?odds against(?: is| are)? ?[:=]? ?(?=\d)(.*?)\.?$")
_BEFORE_A_HEDGE = re.compile(r"(?<=[\d%]) (?=about|approx|roughly|around)")
_MORE_THAN_ARITHMETIC = re.compile(r"[a-z=≈~;]|, |\.$")
_FIGURE = r"[.,]?\d[\d.,]*(?:/\d+)? ?%?"
_SIDE_BY_SIDE = re.compile(
    rf"^(?=.*[.%])(?![1-9]\d*[.,]\d{{3}} \d+ ?%)({_FIGURE}) (?!\d+$|\d+/\d+ ?%$)({_FIGURE})$"
)


class Statement(NamedTuple):
    values: list[str]
    """The texts that should all have one value."""
    offers_a_choice: bool
    """Whether any are joined by "or", or only listed, rather than said to be equal."""


def statement_in(text: str, *, has_units: bool) -> Statement:
    text = _SIDE_BY_SIDE.sub(r"\1 or \2", text)
    if not _MORE_THAN_ARITHMETIC.search(text):
        return Statement([text], offers_a_choice=False)
    text = _ODDS_AGAINST.sub(r"\1 against", _TRAIL.sub("", _REMARK.sub("", text)))
    text = _BEFORE_A_HEDGE.sub(" = ", text)
    text = _MARKED_BRACKET.sub(lambda aside: f" {aside[1] or '='} {aside[2]}", text)
    depths = list(accumulate((mark in "([") - (mark in ")]") for mark in text))
    values, joints, start = [], [], 0
    for joint in _SEPARATOR.finditer(text):
        if not depths[joint.start()]:
            value = _bare(text[start : joint.start()], has_units)
            if not _is_label(value, joint[0]):
                values.append(value)
                joints.append(joint[0])
            start = joint.end()
    offers = any("or" in joint or joint in ",;" for joint in joints)
    return Statement([*values, _bare(text[start:], has_units)], offers)


def _is_label(text: str, joint: str) -> bool:
    """Whether this is a name for the value, such as "P(A|B)", "box 1" or "the chance"."""
    if "against" in text or (text and "or" in joint):
        return False
    return not re.search(r"\d", _SYMBOL.sub("", text)) or bool(_NUMBERED_NAME.fullmatch(text))


def _bare(text: str, has_units: bool) -> str:
    text = re.sub(r"(?<!\.)\.$", "", _LEAD.sub("", text.strip()))
    text = _TRAIL.sub("", text)
    if rate := _NOUNS_IN_A_RATE.match(text):
        part, noun, joint, whole, last_noun = rate.groups()
        changed = re.search(_CHANGES_THE_VALUE, noun + last_noun)
        return text if changed else f"{part} {joint} {whole}"
    nouns = _UNITS_AFTER_A_VALUE.search(text) if has_units else None
    return text[: nouns.start()] if nouns and not re.search(_CHANGES_THE_VALUE, nouns[0]) else text


# Numbers in words

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = """third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_UNITS = {word: value for value, word in enumerate(_SMALL.split())} | {"nought": 0}
_VALUES = _UNITS | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_DENOMINATORS = (
    {word: value for value, word in enumerate(_PARTS.split(), 3)}
    | {"half": 2, "halve": 2, "quarter": 4}
    | {f"{word}th": value for word, value in _SCALES.items()}
)

_DIGIT = "|".join(word for word, value in _UNITS.items() if value < 10)
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[ -](?:{_DIGIT}))?|{'|'.join(_UNITS)})\b"
_BELOW_1000 = rf"(?:(?:(?:a|{_BELOW_100}) )?hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_LARGE = r"(?:thousand|million|billion)\b"
_WHOLE = re.compile(
    rf"\b(?<!\d )(?:(?:(?:a|{_BELOW_1000}) )?{_LARGE}(?: (?:and )?{_BELOW_1000})?"
    rf"|{_BELOW_1000})"
)
_DECIMALS = re.compile(rf"\bpoint((?: (?:{_DIGIT}|oh)\b)+)")
_SCALED = re.compile(r"(?<![\w.,])(\d+(?:\.\d+)?) ?(hundred|thousand|million|billion|k)\b")
_FRACTION = re.compile(rf"\b(\d+|an?)[ -]({'|'.join(_DENOMINATORS)})s?\b")


def _whole(match: re.Match[str]) -> str:
    done = value = 0
    for word in re.split("[ -]", match[0]):
        if word == "hundred":
            value = (value or 1) * 100
        elif word in _SCALES:
            done, value = (value or 1) * _SCALES[word], 0
        else:
            value += _VALUES.get(word, 0)
    return str(done + value)


def _decimals(match: re.Match[str]) -> str:
    return "." + "".join(str(_UNITS.get(word, 0)) for word in match[1].split())


def _scaled(match: re.Match[str]) -> str:
    whole, _, decimals = match[1].partition(".")
    places = len(str(_SCALES.get(match[2], 1000))) - 1
    digits = decimals.ljust(places, "0")
    return f"{int(whole + digits[:places])}.{digits[places:]}".rstrip(".")


def _fraction(match: re.Match[str]) -> str:
    return f"{match[1] if match[1].isdigit() else 1}/{_DENOMINATORS[match[2]]}"


def in_digits(text: str) -> str:
    """Return "3 out of 11" for "three out of eleven". The text is in lower case."""
    text = _WHOLE.sub(_whole, _DECIMALS.sub(_decimals, text))
    text = re.sub(r"(?<=\d) \.(?=\d)", ".", _SCALED.sub(_scaled, text))
    return re.sub(r"\bhalf\b(?! \d)", "1/2", _FRACTION.sub(_fraction, text))
