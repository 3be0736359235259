"""The words of a single problem's steps, for counting, for a tree and for the formula."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from problems.hints import symbols
from problems.messages import gettext as _
from problems.model.table import Query
from problems.notation.conventions import symbol
from problems.notation.formatting import sentence, whole
from problems.notation.parse import AnswerFormat
from problems.problem import Problem


class Said(NamedTuple):
    prompt: str
    label: str
    """Heads the step's line in the worked solution."""

    def advising(self, advice: str) -> "Said":
        return self._replace(prompt=f"{self.prompt} {advice}")


class Phrasing(ABC):
    """What every way of working says. A subclass words the rest."""

    def __init__(self, problem: Problem, query: Query, population: int | None) -> None:
        self.problem, self.words, self.query = problem, problem.wording, query
        self.population, self.of = population, problem.ask.of

    def say(self, prompt: str, label: str, index: int | None = None, **more: object) -> Said:
        """Fill in the story's words, with those of this hypothesis or of the one asked about."""
        words, index = self.words, self.of if index is None else index
        event, seen, coming = words.hypotheses[index], words.evidence, words.next
        filling = more | {
            "population": self.population and whole(self.population),
            "letter": symbol(symbols.letter(self.query, words, index)),
            "hypothesis_clause": event.clause,
            "hypothesis_label": sentence(event.label),
            "hypothesis_plural": event.plural,
            "evidence_clause": seen.clause,
            "evidence_label": sentence(seen.label),
            "next_clause": coming.clause,
            "next_plural": coming.plural,
        }
        return Said(words.say(prompt, **filling), sentence(words.say(label, **filling)))

    def prior(self, index: int) -> Said:
        return self.say(
            _(
                "At the start, with no evidence yet, what is the probability that "
                "{hypothesis_clause}?"
            ),
            _("The probability at the start that {hypothesis_clause}"),
            index,
        )

    def likelihood(self, index: int) -> Said:
        return self.say(
            _("Suppose that {hypothesis_clause}. What is the probability that {evidence_clause}?"),
            _("The probability that {evidence_clause}, if {hypothesis_clause}"),
            index,
        )

    def result(self, turn: int) -> str:
        labels = self.words.observations
        return "".join(labels[turn : turn + 1]) or _("Result {number}").format(number=turn + 1)

    def one_result(self, index: int, turn: int) -> Said:
        prompt = (
            _(
                "Suppose that {hypothesis_clause}. Now take draw {number}: “{result}”. What is "
                "its probability? Count only what is left after the draws before it."
            )
            if turn and self.problem.model.alone
            else _(
                "Suppose that {hypothesis_clause}. Take just one result: “{result}”. What is its "
                "probability?"
            )
        )
        label = _("The probability of “{result}”, if {hypothesis_clause}")
        return self.say(prompt, label, index, number=turn + 1, result=self.result(turn))

    def two_results(self, index: int) -> Said:
        return self.say(
            _(
                "Suppose that {hypothesis_clause}. Start with just two results: “{first}” and "
                "“{second}”. What is the probability of both? Multiply their chances."
            ),
            _("The probability of “{first}” and “{second}”, if {hypothesis_clause}"),
            index,
            first=self.result(0),
            second=self.result(1),
        )

    def overall_rate(self) -> Said:
        return self.say(
            _("Think of all the {cases} together. What is the probability that {evidence_clause}?"),
            _("The overall probability that {evidence_clause}"),
        )

    @abstractmethod
    def joint(self, index: int, is_first: bool) -> Said: ...

    def remainder(self, index: int) -> Said:
        return self.say(
            _(
                "What is the probability that {hypothesis_clause} and also {evidence_clause}? "
                "Start from the overall probability, and take away the other ways for it to "
                "happen."
            ),
            _("The probability that {hypothesis_clause} and also {evidence_clause}"),
            index,
        )

    @abstractmethod
    def total(self) -> Said: ...

    def onward(self, index: int) -> Said:
        return self.say(
            _(
                "Make the path through “{hypothesis_label}” and “{evidence_label}” one branch "
                "longer, so that {next_clause}. What is the probability of the longer path?"
            ),
            _("The longer path through “{hypothesis_label}”"),
            index,
        )

    def onward_total(self) -> Said:
        return self.say(
            _(
                "What is the probability that {evidence_clause} and also {next_clause}? Multiply "
                "each path to “{evidence_label}” by its chance of that next result, and add."
            ),
            _("The probability that {evidence_clause} and also {next_clause}"),
        )

    @abstractmethod
    def ratio(self) -> Said: ...


class Counts(Phrasing):
    def group(self, index: int, is_first: bool) -> Said:
        prompt = (
            _("Picture {population} {cases}. How many of them {hypothesis_plural}?")
            if is_first
            else _("How many of the {population} {cases} {hypothesis_plural}?")
        )
        return self.say(prompt, _("{cases} who {hypothesis_plural}"), index)

    def joint(self, index: int, is_first: bool) -> Said:
        prompt = _(
            "Look only at the {cases} who {hypothesis_plural}. How many of them {evidence_plural}?"
        )
        said = self.say(prompt, _("{cases} who {hypothesis_plural} and {evidence_plural}"), index)
        if is_first or self.problem.given.total:
            return said
        return said.advising(_("You need the size of this group first."))

    def remainder(self, index: int) -> Said:
        return self.say(
            _(
                "Look only at the {cases} who {evidence_plural}. How many of them "
                "{hypothesis_plural}? Take the others away from the total."
            ),
            _("{cases} who {hypothesis_plural} and {evidence_plural}"),
            index,
        )

    def total(self) -> Said:
        prompt = _("In all, how many of the {population} {cases} {evidence_plural}?")
        return self.say(prompt, _("All the {cases} who {evidence_plural}"))

    def onward(self, index: int) -> Said:
        return self.say(
            _(
                "Look only at the {cases} who {hypothesis_plural} and {evidence_plural}. How many "
                "of them {next_plural}?"
            ),
            _(
                "Of the {cases} who {hypothesis_plural} and {evidence_plural}, those who "
                "{next_plural}"
            ),
            index,
        )

    def onward_total(self) -> Said:
        return self.say(
            _(
                "Look only at the {cases} who {evidence_plural}. In all, how many of them "
                "{next_plural}? Find the number in each group, and add."
            ),
            _("Of all the {cases} who {evidence_plural}, those who {next_plural}"),
        )

    def ratio(self) -> Said:
        if self.problem.model.next:
            prompt = _(
                "Keep only the {cases} who {evidence_plural}. What fraction of them {next_plural}?"
            )
        elif self.query.answer_format is AnswerFormat.ODDS:
            prompt = _(
                "Keep only the {cases} who {evidence_plural}. Write the odds: the number who "
                "{hypothesis_plural}, against the number of the others."
            )
        elif self.query.given.variables:
            prompt = _(
                "Keep only the {cases} who {evidence_plural}. What fraction of them "
                "{hypothesis_plural}?"
            )
        else:
            prompt = _("What fraction of all {population} {cases} is that?")
        return self.say(prompt, _("The answer"))


class Tree(Phrasing):
    def joint(self, index: int, is_first: bool) -> Said:
        prompt = (
            _(
                "Follow the path through “{hypothesis_label}” and then “{evidence_label}”. "
                "Multiply the probabilities along it. What is the probability of this path?"
            )
            if is_first
            else _(
                "Now follow the path through “{hypothesis_label}” and then “{evidence_label}”. "
                "What is the probability of this path?"
            )
        )
        return self.say(prompt, _("The path “{hypothesis_label}”, then “{evidence_label}”"), index)

    def total(self) -> Said:
        return self.say(
            _(
                "Add up the paths that end in “{evidence_label}”. What is the probability that "
                "{evidence_clause}?"
            ),
            _("All the paths that end in “{evidence_label}”"),
        )

    def ratio(self) -> Said:
        if self.problem.model.next:
            prompt = _(
                "You already know that {evidence_clause}, so divide by the probability of that. "
                "What is now the probability that {next_clause}?"
            )
        elif self.query.answer_format is AnswerFormat.ODDS:
            prompt = _(
                "Keep only the paths that end in “{evidence_label}”. Write the odds: the path "
                "through “{hypothesis_label}”, against the rest."
            )
        elif self.problem.given.evidence:
            prompt = _(
                "You know that {evidence_clause}, and the story gives the overall probability of "
                "that. Divide the path through “{hypothesis_label}” by it."
            )
        else:
            prompt = _(
                "You know that {evidence_clause}, so only the paths that end in "
                "“{evidence_label}” count. Divide the one through “{hypothesis_label}” by their "
                "total."
            )
        return self.say(prompt, _("The answer"))


class Formula(Phrasing):
    def joint(self, index: int, is_first: bool) -> Said:
        if self.problem.given.total:
            prompt = _(
                "What is P({letter} ∩ E)? Count the {cases} who {hypothesis_plural} and "
                "{evidence_plural}, and divide by the total number of {cases}."
            )
        elif is_first:
            prompt = _(
                "What is P({letter} ∩ E), the probability that {hypothesis_clause} and also "
                "{evidence_clause}? Multiply P({letter}) by P(E|{letter})."
            )
        else:
            prompt = _(
                "E can happen in another way too. What is P({letter} ∩ E), the probability that "
                "{hypothesis_clause} and also {evidence_clause}?"
            )
        return self.say(prompt, "P({letter} ∩ E)", index)

    def total(self) -> Said:
        prompt = (
            _(
                "What is P(E)? Count all the {cases} who {evidence_plural}, and divide by the "
                "total number of {cases}."
            )
            if self.problem.given.total
            else _(
                "What is P(E), the probability that {evidence_clause}? Add up all the ways for it "
                "to happen."
            )
        )
        return self.say(prompt, "P(E)")

    def updated(self, index: int) -> Said:
        return self.say(
            _(
                "What is P({letter}|E), the probability that {hypothesis_clause}, given that "
                "{evidence_clause}? Divide P({letter} ∩ E) by P(E)."
            ),
            "{updated}",
            index,
            updated=symbol(f"P({symbols.letter(self.query, self.words, index)}|E)"),
        )

    def ratio(self) -> Said:
        prompt = (
            _("Multiply each updated probability by its chance of N, and add. What is P(N|E)?")
            if self.problem.model.next
            else _("Now divide P(H ∩ E) by P(E). What is P(H|E)?")
        )
        return self.say(prompt, _("The answer"))
