"""Polish for English text alone. Other languages get their grammar from their catalogues."""

import re

from problems.languages import is_english

_A_BEFORE_VOWEL_SOUND = re.compile(r"(\ba|^A|(?<=[.?!] )A) (?=8|1[18](?!\d)|eight|eleven)")
_AN_BEFORE_OTHER_FIGURE = re.compile(r"\b([Aa])n (?=\d)(?!8|1[18](?!\d))")
_NEVER_A_NAME = re.compile(
    r"^(?:The|An|It|Its|You|Your|He|She|They|We|This|There|Are|Have|Were|Do)\b(?=[ '’])"
)
_INNER_QUOTES = str.maketrans("“”", "‘’")
WHO = " who {"


def with_pronoun(template: str, pronoun: str) -> str:
    """Messages are written about people, “who {…}”. Of things, English says “that”."""
    return template.replace(WHO, f" {pronoun} {{") if is_english() else template


def with_articles(text: str) -> str:
    """Make “a” or “an” suit the figure that was drawn."""
    if not is_english():
        return text
    return _A_BEFORE_VOWEL_SOUND.sub(r"\1n ", _AN_BEFORE_OTHER_FIGURE.sub(r"\1 ", text))


def uncapitalised(phrase: str) -> str:
    """Take the capital from a first word that cannot be a name."""
    return _NEVER_A_NAME.sub(lambda word: word[0].lower(), phrase) if is_english() else phrase


def as_adjective(label: str) -> str:
    return label.lower() if is_english() else label


def inside_quotes(phrase: str) -> str:
    return phrase.translate(_INNER_QUOTES) if is_english() else phrase
