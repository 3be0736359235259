"""Name the quantity that a sentence states, or say which way round it conditions."""

from fractions import Fraction
from functools import cached_property
from random import Random
from typing import NamedTuple

from problems.diagrams.counts import count_table
from problems.hints.choices import shuffled
from problems.hints.solution import Line, Section, Solution
from problems.hints.steps import FIRST_STEP, Choice, HintSteps, Stage, Step
from problems.model import Model
from problems.model.phrases import Event, Wording
from problems.notation import formatting
from problems.notation.formatting import sentence
from problems.notation.parse import AnswerFormat
from problems.questions.base import ChoiceQuestion

TERMS = {
    "bayes": {
        "prior": "The prior",
        "likelihood": "The likelihood",
        "evidence": "The probability of the evidence",
        "posterior": "The posterior",
        "joint": "The joint probability",
    },
    "test": {
        "prior": "The prevalence",
        "likelihood": "The sensitivity",
        "specificity": "The specificity",
        "false-alarm": "The false-positive rate",
        "posterior": "The positive predictive value",
    },
    "symbols": {
        "prior": "P(H)",
        "evidence": "P(E)",
        "likelihood": "P(E|H)",
        "posterior": "P(H|E)",
        "joint": "P(H and E)",
    },
}


class _Quantity(NamedTuple):
    """The share of some group that has some property."""

    among: Event | None
    counted: Event
    value: Fraction


def _quantities(model: Model, words: Wording) -> dict[str, _Quantity]:
    of, seen = model.question.of, words.evidence
    h = words.hypotheses[of]
    both = Event("", f"{h.clause} and {seen.clause}", f"{h.plural} and {seen.plural}")
    found = {
        "prior": _Quantity(None, h, model.priors[of]),
        "evidence": _Quantity(None, seen, model.evidence),
        "joint": _Quantity(None, both, model.joints[of]),
        "likelihood": _Quantity(h, seen, model.likelihoods[of]),
        "posterior": _Quantity(seen, h, model.key),
    }
    result = words.no_evidence.lower()
    unseen = Event("", f"the result is {result}", f"get a {result} result")
    other, false_alarm = words.hypotheses[1 - of], model.likelihoods[1 - of]
    return found | {
        "false-alarm": _Quantity(other, seen, false_alarm),
        "specificity": _Quantity(other, unseen, 1 - false_alarm),
    }


def sentence_for(model: Model, words: Wording, quantity: str, random: Random) -> str:
    """State the quantity. The phrasings differ in whether the condition comes first."""
    among, counted, value = _quantities(model, words)[quantity]
    share, group = (
        formatting.rough_percent(value),
        f"the {words.those(among)}" if among else f"all {words.cases}",
    )
    phrasings = [f"Of {group}, {share} {counted.plural}.", f"{share} of {group} {counted.plural}."]
    if among:
        phrasings += [
            f"If {among.clause}, the probability that {counted.clause} is {share}.",
            f"The probability that {counted.clause} is {share} when {among.clause}.",
        ]
    return sentence(random.choice(phrasings))


class Naming(ChoiceQuestion):
    @cached_property
    def _offered(self) -> dict[str, _Quantity]:
        quantities = _quantities(self.model, self.words)
        return {name: quantities[name] for name in TERMS[self.task.terms]}

    def _group(self, quantity: _Quantity) -> str:
        among = quantity.among
        return f"the {self.words.those(among)}" if among else f"all {self.words.cases}"

    def _defined(self, quantity: _Quantity) -> str:
        given = f", given that {quantity.among.clause}" if quantity.among else ""
        return f"the probability that {quantity.counted.clause}{given}"

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        def choice(name: str, term: str) -> Choice:
            if name == self.task.subject:
                return Choice(term, id=name)
            reverse = {name, self.task.subject} == {"likelihood", "posterior"}
            objection = f"{term} is {self._defined(self._offered[name])}. Is that what it says?"
            return Choice(term, objection, "inverse" if reverse else "misnamed", id=name)

        return tuple(choice(*pair) for pair in TERMS[self.task.terms].items())

    def hint_steps(self) -> HintSteps:
        right = self._offered[self.task.subject]

        def step(id: str, prompt: str, options: list[str], answer: str, objection: str) -> Step:
            choices = [
                Choice(sentence(option), "" if option == answer else objection)
                for option in dict.fromkeys(options)
            ]
            ordered = shuffled(self.problem, choices)
            return Step(id, Stage.READ, AnswerFormat.CHOICE, prompt, prompt, choices=ordered)

        those = f"those {self.words.pronoun} "
        steps = [
            step(
                FIRST_STEP,
                "The figure is a share of which group?",
                [self._group(quantity) for quantity in self._offered.values()],
                self._group(right),
                "Look for the words after “of”, “if” or “when”. They name the group.",
            ),
            step(
                "counted",
                "Within that group, which are being counted?",
                [those + quantity.counted.plural for quantity in self._offered.values()],
                those + right.counted.plural,
                "Set aside the words that name the group. What is left is what is counted.",
            ),
        ]
        decided = self._decided_after(steps, "So which quantity is it?")
        return HintSteps(self.problem, decided, {}, None, [], [], None)

    def solution(self) -> Solution:
        hint_steps, under = self.hint_steps(), self.posterior_steps
        reading: list[Line] = [
            (step.label, hint_steps.working(step)) for step in hint_steps.steps.values()
        ]
        terms: list[Line] = [
            (
                TERMS[self.task.terms][name],
                sentence(f"{self._defined(quantity)}: {formatting.rough_percent(quantity.value)}"),
            )
            for name, quantity in self._offered.items()
        ]
        return [
            Section(Stage.READ, "", reading),
            Section("Each term in this story", "", terms, count_table(under, under.steps)),
        ]
