"""Name the quantity that a sentence states, or say which way round it conditions."""

from fractions import Fraction
from functools import cached_property
from random import Random
from typing import NamedTuple

from problems import english
from problems.diagrams.counts import count_table
from problems.grading.verdicts import CORRECT
from problems.hints.choices import (
    shuffled,
)
from problems.hints.solution import Line, Section, Solution
from problems.hints.steps import FIRST_STEP, Choice, HintSteps, Stage, Step
from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.model.shorthand import Record, one_of
from problems.model.table import Model, Query
from problems.notation import formatting
from problems.notation.conventions import symbol
from problems.notation.formatting import sentence
from problems.notation.parse import AnswerFormat
from problems.problem import Ask, Phrase, Problem, QuestionType, Wording
from problems.questions.choice import ChoiceQuestion

TERMS = {
    "bayes": {
        "prior": gettext_noop("The prior"),
        "likelihood": gettext_noop("The likelihood"),
        "evidence": gettext_noop("The probability of the evidence"),
        "posterior": gettext_noop("The posterior"),
        "joint": gettext_noop("The joint probability"),
    },
    "test": {
        "prior": gettext_noop("The prevalence"),
        "likelihood": gettext_noop("The sensitivity"),
        "specificity": gettext_noop("The specificity"),
        "false-alarm": gettext_noop("The false-positive rate"),
        "posterior": gettext_noop("The positive predictive value"),
    },
    "symbols": {
        "prior": "P(H)",
        "evidence": "P(E)",
        "likelihood": "P(E|H)",
        "posterior": "P(H|E)",
        "joint": "P(H and E)",
    },
}

_is_unconditional = define(
    "naming.is-unconditional",
    "{term} is the probability that {event_clause}. Is that what it says?",
)
_is_conditional = define(
    "naming.is-conditional",
    "{term} is the probability that {event_clause}, given that {condition_clause}. Is that what "
    "it says?",
)
_WRONG_GROUP = define(
    "naming.wrong-group",
    # Translators: name the words that bring in the group in your “Of the {cases} who …” and
    # “If …” sentences.
    "Look for the words after “of”, “if” or “when”. They name the group.",
)()
_WRONG_COUNTED = define(
    "naming.wrong-counted",
    "Set aside the words that name the group. What is left is what is counted.",
)()


class _Quantity(NamedTuple):
    """The share of some group that has some property."""

    among: Phrase | None
    counted: Phrase
    value: Fraction
    among_id: str
    counted_id: str


def _quantities(query: Query, words: Wording, of: int) -> dict[str, _Quantity]:
    h, other, seen = words.hypotheses[of], words.hypotheses[1 - of], words.evidence
    result = english.as_adjective(words.no_evidence)
    phrases = {
        "H": h,
        "not-H": other,
        "E": seen,
        "not-E": Phrase(
            "",
            # Translators: a clause. Put the label, such as Negative, in quotation marks.
            _("the result is {label}").format(label=result),
            # Translators: a plural phrase. Put the label, such as Negative, in quotation marks.
            _("get a {label} result").format(label=result),
        ),
        "H-and-E": Phrase(
            "",
            _("{first_clause} and {second_clause}").format(
                first_clause=h.clause, second_clause=seen.clause
            ),
            _("{first_plural} and {second_plural}").format(
                first_plural=h.plural, second_plural=seen.plural
            ),
        ),
    }

    def quantity(counted: str, among: str, value: Fraction) -> _Quantity:
        return _Quantity(phrases.get(among), phrases[counted], value, among, counted)

    model = query.model
    return {
        "prior": quantity("H", "all", model.priors[of]),
        "evidence": quantity("E", "all", model.evidence),
        "joint": quantity("H-and-E", "all", model.joints[of]),
        "likelihood": quantity("E", "H", model.likelihoods[of]),
        "posterior": quantity("H", "E", query.value),
        "false-alarm": quantity("E", "not-H", model.likelihoods[1 - of]),
        "specificity": quantity("not-E", "not-H", 1 - model.likelihoods[1 - of]),
    }


def _group(words: Wording, among: Phrase | None) -> str:
    if among:
        return words.say(_("The {cases} who {among_plural}"), among_plural=among.plural)
    return words.say(_("All {cases}"))


def _filled(text: str, quantity: _Quantity, words: Wording) -> str:
    among, counted = quantity.among or Phrase("", "", ""), quantity.counted
    said = words.say(
        text,
        share=formatting.rough_percent(quantity.value),
        among_clause=among.clause,
        among_plural=among.plural,
        counted_clause=counted.clause,
        counted_plural=counted.plural,
    )
    return sentence(said)


def _stated(quantity: _Quantity, words: Wording, random: Random) -> str:
    """State the quantity. The phrasings differ in whether the condition comes first."""
    if quantity.among:
        phrasings = [
            # Translators: this and the next name the group in different places, on purpose. You
            # may write “the share of those who {counted_plural} is {share}”.
            _("Of the {cases} who {among_plural}, {share} {counted_plural}."),
            _("{share} of the {cases} who {among_plural} {counted_plural}."),
            _("If {among_clause}, the probability that {counted_clause} is {share}."),
            _("The probability that {counted_clause} is {share} when {among_clause}."),
        ]
    else:
        phrasings = [
            _("Of all {cases}, {share} {counted_plural}."),
            _("{share} of all {cases} {counted_plural}."),
        ]
    return _filled(random.choice(phrasings), quantity, words)


class Naming(ChoiceQuestion):
    type = QuestionType.NAME_QUANTITY
    label = gettext_noop("The name of a quantity")
    usual_wording = gettext_noop("What is this figure?")
    skill = "terms"
    needs_two_hypotheses = True
    needs_terms = True
    needs_placeholder = "sentence"
    needs_figures_of = "none"

    @classmethod
    def choose(cls, random: Random, unknown: str, under: int, terms: str) -> Ask:
        return Ask(cls.type, subject=random.choice(list(TERMS[terms])), terms=terms)

    @classmethod
    def story_words(cls, query: Query, ask: Ask, words: Wording, random: Random) -> dict[str, str]:
        stated = _stated(_quantities(query, words, ask.of)[ask.subject], words, random)
        return super().story_words(query, ask, words, random) | {"sentence": stated}

    @classmethod
    def from_record(cls, model: Model, of: int, fields: Record) -> Problem:
        terms = one_of(fields, "terms", TERMS)
        quantity = one_of(fields, "quantity", TERMS[terms])
        return Problem.bare(model, Ask(cls.type, of, quantity, terms=terms))

    def record_fields(self) -> Record:
        return {"terms": self.ask.terms, "quantity": self.ask.subject}

    @cached_property
    def _offered(self) -> dict[str, _Quantity]:
        quantities = _quantities(self.query, self.words, self.ask.of)
        return {name: quantities[name] for name in TERMS[self.ask.terms]}

    def _term(self, name: str) -> str:
        term = TERMS[self.ask.terms][name]
        return symbol(term) if self.ask.terms == "symbols" else _(term)

    def _meaning(self, term: str, quantity: _Quantity) -> Message:
        event = quantity.counted.clause
        if quantity.among:
            return _is_conditional(
                term=term, event_clause=event, condition_clause=quantity.among.clause
            )
        return _is_unconditional(term=term, event_clause=event)

    def _with_value(self, quantity: _Quantity) -> str:
        text = (
            _("The probability that {counted_clause}, given that {among_clause}: {share}")
            if quantity.among
            else _("The probability that {counted_clause}: {share}")
        )
        return _filled(text, quantity, self.words)

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        def choice(name: str, term: str) -> Choice:
            if name == self.ask.subject:
                return Choice(name, term)
            reverse = {name, self.ask.subject} == {"likelihood", "posterior"}
            feedback = self._meaning(term, self._offered[name])
            return Choice(name, term, feedback, "inverse" if reverse else "misnamed")

        return tuple(choice(name, self._term(name)) for name in TERMS[self.ask.terms])

    def all_steps(self) -> HintSteps:
        words, right, offered = self.words, self._offered[self.ask.subject], self._offered.values()

        def step(id: str, prompt: str, options: dict[str, str], key: str, wrong: Message) -> Step:
            # Options that a story words alike are one choice.
            ids = {text: option for option, text in options.items()} | {options[key]: key}
            choices = [
                Choice(option, sentence(text), CORRECT if option == key else wrong)
                for text, option in ids.items()
            ]
            ordered = shuffled(self.problem, choices)
            return Step(id, Stage.READ, AnswerFormat.CHOICE, prompt, prompt, choices=ordered)

        steps = [
            step(
                FIRST_STEP,
                _("The figure is a share of which group?"),
                {quantity.among_id: _group(words, quantity.among) for quantity in offered},
                right.among_id,
                _WRONG_GROUP,
            ),
            step(
                "counted",
                _("Within that group, which are being counted?"),
                {q.counted_id: _filled(_("Those who {counted_plural}"), q, words) for q in offered},
                right.counted_id,
                _WRONG_COUNTED,
            ),
        ]
        decided = self._decided_after(steps, _("So which quantity is it?"))
        return HintSteps(self.problem, decided, {}, None, [], [], None)

    def worked(self) -> Solution:
        hint_steps, under = self.hint_steps(), self.posterior_steps
        reading: list[Line] = [
            (step.label, hint_steps.working(step)) for step in hint_steps.steps.values()
        ]
        terms: list[Line] = [
            (
                self._term(name),
                self._with_value(quantity),
            )
            for name, quantity in self._offered.items()
        ]
        return [
            Section(str(Stage.READ), "", reading),
            Section(_("Each term in this story"), "", terms, count_table(under, under.steps)),
        ]
