"""How the simulated students write in German, French and Spanish, with the story's own labels."""

import re
import unicodedata
from random import Random

from problems.exercise import PartProblem

_WORDS = {
    "de": {"and": "und", "or": "oder", "not": "nicht", "|": "gegeben"},
    "fr": {"and": "et", "or": "ou", "not": "non", "|": "sachant que"},
    "es": {"and": "y", "or": "o", "not": "no", "|": "sabiendo que"},
}
_CHOOSE = {"de": r"(\1 über \2)", "fr": r"(\2 parmi \1)", "es": r"C(\1; \2)"}
_SYMBOL = re.compile(r"\b([PN])\(((?:[^()]|\([^()]*\))*)\)")


def _labels(question):
    if isinstance(question.problem, PartProblem):
        return question.labels
    wording = question.problem.wording
    labels = (phrase.label for phrase in wording.hypotheses)
    named = dict(zip(question.problem.model.hypotheses, labels, strict=True))
    return named | {"evidence": wording.evidence.label}


def _unaccented(text):
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def rewritten(question, text):
    """Return a line that was written in English as a student of the problem's language has it."""
    language = question.problem.language
    if language == "en":
        return text
    random, words, labels = Random(text), _WORDS[language], _labels(question)
    spelling = random.choice([str, str.lower, str.upper, _unaccented])

    def word(found):
        if found[0] in words:
            return words[found[0]]
        label = labels.get(found[0], "")
        return spelling(label) if re.fullmatch(r"[\w '’-]+", label) else found[0]

    def symbol(found):
        event, _, condition = re.sub(r"[a-z]\w*", word, found[2]).partition(" | ")
        if not condition:
            return f"{found[1]}({event})"
        if language != "es" and "(" not in condition and random.random() < 0.7:
            return f"P_{condition}({event})"
        return f"P({event} {random.choice(['|', words['|']])} {condition})"

    text = re.sub(r"choose\((\d+), (\d+)\)", _CHOOSE[language], text)
    text = re.sub(r"(?<=\d)\.(?=\d)", ",", text).replace(" * ", " · ").replace("%", " %")
    if language == "de":
        text = text.replace(" / ", " : ")
    return _SYMBOL.sub(symbol, text)
