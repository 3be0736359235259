"""Put numbers that are written in English words into digits."""

import re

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
