"""The names that a student may use for a question's events, and how we name them back."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from problems.hints.symbols import SUBSCRIPTS
from problems.languages import is_english
from problems.messages import Message, verbatim
from problems.notation import typed_words
from problems.notation.expressions import Name
from problems.notation.spelling import show
from problems.notation.terms import And, Arithmetic, HeadCount, Not, Probability, Term
from problems.notation.typed_words import any_of, as_typed
from problems.numerals import has_decimal_comma
from problems.problem import Problem, Wording
from problems.working import messages
from problems.working.words import Words
from problems.working.words import words as spoken_words

_SAFE_TO_TYPE = re.compile(r"[^()\[\]{}|;=]+")
_WORD = re.compile(r"[^\W\d]\w*")
_BARRED = re.compile(
    r"(?<![\w\u0300-\u036f])(?:.[\u0300-\u0303\u0306-\u036f]*[\u0304\u0305])+(?!\w)"
)
_DOUBTFUL_COMMA = re.compile(r"([=<>*×·+/-] ?[1-9]\d{0,2}),(?=\d{3}(?![\d,]))")
_NO_BARS = str.maketrans("", "", "\u0304\u0305")
_ENDS_AN_EVENT = re.compile(r"[\w)'ᶜ] $")


def plain_phrase(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


class Vocabulary:
    def __init__(
        self,
        words: Words,
        aliases: Mapping[str, str],
        labels: Mapping[str, str],
        keys: Sequence[tuple[str, str]],
        wording: Wording | None = None,
    ) -> None:
        self.words, self.labels, self.keys, self.wording = words, labels, list(keys), wording
        exact = {plain_phrase(phrase): event for phrase, event in aliases.items() if phrase}
        unaccented = {
            spelling: event
            for phrase, event in exact.items()
            if not phrase.isascii()
            for spelling in as_typed(phrase)
        }
        self.aliases = unaccented | exact
        """Each phrase, and its event in the notation."""

    @property
    def alias(self) -> re.Pattern[str]:
        return _pattern((*self.aliases, *self.words.connectives))

    def in_notation(self, text: str, *, is_loose: bool = False) -> str:
        """Return the text of an event with the model's names, and the notation's connectives."""
        text = " ".join(_without_bars(text).replace("’", "'").split())
        text = in_english(text, self.words, self.aliases, is_loose=is_loose)
        text = re.sub(r"(?<!\()\bnot[-_]\s*|\bnot(?=\()", "not ", text)
        if is_loose:
            spare = self.words.fillers
            if self.wording:
                spare |= {*self.wording.cases.lower().split(), self.wording.pronoun}
            text = re.sub(r"\b\w+'", lambda cut: "" if cut[0].lower() in spare else cut[0], text)
            text = _WORD.sub(lambda word: "" if word[0].lower() in spare else word[0], text)
            text = re.sub(r"^\s*and\b", "", text)
            text = re.sub(r"\)\s*\+?\s*(?=\(|not )", ") and ", text)
        return re.sub(r"(?<!\w)\((\w+)\)", r" \1 ", text)

    def name(self, term: Term) -> Message:
        """Return words that can stand in a sentence for the quantity."""
        match term:
            case Probability(And((Name(first), Name("_e"))), None) if (
                self.wording and first.startswith("_h")
            ):
                case = self.wording.hypotheses[int(first[2:])]
                return messages.those(
                    cases=self.wording.cases,
                    pronoun=self.wording.pronoun,
                    hypothesis_plural=case.plural,
                    evidence_plural=self.wording.evidence.plural,
                )
            case HeadCount(None) | Probability(Not(And((_, Not())))) if not self._is_named(term):
                return messages.everyone()
        return self.symbol(term)

    @staticmethod
    def _is_named(term: Term) -> bool:
        match term:
            case Probability(Not(And((first, Not(second))))):
                return first != second
        return False

    def symbol(self, term: Term) -> Message:
        match term:
            case Arithmetic("/", Probability(event), Probability(other)) if event == other:
                return messages.ratio()
        return verbatim(text=show(term, self.labels))


def in_plain_notation(line: str) -> str:
    """Return a given or a question, typed in the language being spoken, as a file would have it."""
    if is_english():
        return line
    line = typed_words.tidied(line)
    if has_decimal_comma():  # Any other comma is read alike in every language.
        line = _DOUBTFUL_COMMA.sub(r"\1.", typed_words.without_dots_for_thousands(line))
    line = typed_words.english_relations(typed_words.with_english_operators(line))
    words = spoken_words()
    line = re.sub(rf"(?i){any_of(words.odds).pattern}(?=\()", "odds", line)
    return in_english(line, words, {})


def in_english(
    text: str, words: Words, aliases: Mapping[str, str], *, is_loose: bool = False
) -> str:
    """Return the text with the notation's connectives, and each alias as its event in brackets."""
    after_a_connective = -1

    def replaced(match: re.Match[str]) -> str:
        nonlocal after_a_connective
        phrase = plain_phrase(match[0])
        connective = words.connectives.get(phrase)
        if connective and len(phrase) == 1:  # Spanish "y", "e" and "o" may also be events' letters.
            is_between = (
                match.start() != after_a_connective
                and _ENDS_AN_EVENT.search(text, max(match.start() - 2, 0), match.start())
                and re.match(r" [\w(¬]", text[match.end() :])
            )
            connective = connective if is_between else None
        is_filler = is_loose and phrase in words.fillers and match[0].islower()
        if phrase in aliases and not is_filler and not (connective and len(phrase) == 1):
            return f"({aliases[phrase]})"
        after_a_connective = match.end() + 1 if connective else -1
        return connective or match[0]

    return _pattern((*aliases, *words.connectives)).sub(replaced, text)


def _without_bars(text: str) -> str:
    """A bar over every letter of a name, or over a whole event, denies it."""
    if text.isascii():
        return text
    apart = unicodedata.normalize("NFD", text)
    denied = _BARRED.sub(lambda event: f" not ({event[0].translate(_NO_BARS)}) ", apart)
    return unicodedata.normalize("NFC", denied)


@lru_cache(maxsize=256)
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    return any_of(phrases, edge=r"[^\W]")


def table_vocabulary(problem: Problem, words: Words, is_staged: bool) -> Vocabulary:
    """Later names override earlier ones, so the story's own win over the usual letters."""
    wording, ids = problem.wording, problem.model.hypotheses
    aliases = dict.fromkeys(words.hypothesis, f"_h{problem.ask.of}")
    aliases |= dict.fromkeys(words.evidence, "_e")
    for h in range(len(ids)):
        for numbered in (f"h{h + 1}", f"h_{h + 1}", f"h{h + 1}".translate(SUBSCRIPTS)):
            aliases[numbered] = f"_h{h}"
    named: dict[str, str] = {}
    if is_staged:
        stages = range(len(problem.model.observations))
        aliases |= {f"e{n + 1}": f"_o{n}" for n in stages}
        aliases |= {f"e{n + 1}".translate(SUBSCRIPTS): f"_o{n}" for n in stages}
        named |= {f"_o{n}": f"E{n + 1}".translate(SUBSCRIPTS) for n in stages}
        for n, label in enumerate(wording.observations):
            if label:
                is_repeated = wording.observations.count(label) > 1
                named[f"_o{n}"] = f"{label} {n + 1}" if is_repeated else label
                aliases.setdefault(label, f"_o{n}")
                aliases[f"{label}{n + 1}"] = f"_o{n}"
    if problem.model.next:
        aliases |= dict.fromkeys([*words.next, wording.next.clause, wording.next.plural], "_n")
        named["_n"] = wording.next.label
    aliases |= dict.fromkeys([wording.evidence.clause, wording.evidence.plural], "_e")
    for h, (id, phrase) in enumerate(zip(ids, wording.hypotheses, strict=True)):
        aliases |= dict.fromkeys([id, id.replace("_", " "), *phrase], f"_h{h}")
    cases = {f"_h{h}": phrase.label for h, phrase in enumerate(wording.hypotheses)}
    labels = cases | {"_e": wording.evidence.label, "not _e": wording.no_evidence} | named
    for event, label in reversed(labels.items()):
        aliases |= dict.fromkeys([label, label.replace(" ", "_")], event)
    keys = [
        (label, label if _SAFE_TO_TYPE.fullmatch(label) else _letter(event))
        for event, label in labels.items()
        if label and aliases[label] == event
    ]
    has_story = bool(problem.given.priors)
    return Vocabulary(words, aliases, labels, keys, wording if has_story else None)


def _letter(event: str) -> str:
    """Return "H1" for "_h0", and so on."""
    if event[-1].isdigit():
        return f"{'H' if event[1] == 'h' else 'E'}{int(event[2:]) + 1}"
    return {"_e": "E", "not _e": "not E", "_n": "N"}[event]


def part_vocabulary(
    labels: Mapping[str, str], variables: Mapping[str, Sequence[object]], words: Words
) -> Vocabulary:
    outcomes = {
        name: [each for each in listed if isinstance(each, str)]
        for name, listed in variables.items()
    }
    every = [each for listed in outcomes.values() for each in listed]
    names = dict.fromkeys([*variables, *every])
    aliases = {name: name for name in names if "_" in name}
    # "not warming" is the opposite of `warming`, even beside an outcome called `not_warming`.
    aliases |= {name.replace("_", " "): name for name in aliases if not name.startswith("not_")}
    for name, listed in outcomes.items():
        aliases |= {f"{name} {each}": f"{name} = {each}" for each in listed}
    taken = {name.lower() for name in (*names, *labels)}
    aliases |= {label: event for event, label in labels.items() if label.lower() not in taken}
    for name in names:
        opposite = words.opposites.get(name.lower())
        if opposite and opposite not in taken | {*map(str.lower, aliases)}:
            aliases[opposite] = f"not {name}"
    keys = {}
    for event in (*names, *(event for event in labels if "=" not in event)):
        label = labels.get(event) or event.replace("_", " ")
        if results := outcomes.get(event):
            if any(every.count(each) > 1 for each in results):
                is_own = not is_english() and aliases.get(label) == event
                keys[label] = f"{label if is_own else event} = "
            continue
        is_read_back = label.lower() == event.lower() or aliases.get(label) == event
        keys[label] = label if is_read_back and _SAFE_TO_TYPE.fullmatch(label) else event
    return Vocabulary(words, aliases, labels, list(keys.items()))
