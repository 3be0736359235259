"""Which hypothesis is the most likely now?"""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from problems.diagrams.counts import count_table
from problems.grading.misconceptions import would_pass
from problems.hints.choices import asking
from problems.hints.solution import Line, Section, Solution, asked_section, counting_sections
from problems.hints.steps import Choice, HintSteps, Stage
from problems.model import ImpossibleError
from problems.notation.expressions import over
from problems.notation.formatting import sentence
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat
from problems.questions.base import ChoiceQuestion

_CLEAR_LEAD = Fraction(11, 10)


class MostLikely(ChoiceQuestion):
    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        if tie := self.defect():
            raise ImpossibleError(tie)
        return tuple(
            Choice(sentence(event.clause), *self._objection(index), id=self.model.hypotheses[index])
            for index, event in enumerate(self.words.hypotheses)
        )

    @cached_property
    def _highest(self) -> tuple[Fraction, Fraction, Fraction]:
        return max(self.model.joints), max(self.model.likelihoods), max(self.model.priors)

    def _objection(self, index: int) -> tuple[str, str]:
        model, seen = self.model, self.words.evidence.clause
        joint, likelihood, prior = self._highest
        if model.joints[index] == joint:
            return "", ""
        if model.likelihoods[index] == likelihood:
            return (
                "Did you pick the possibility that fits the evidence best? "
                "It also matters how likely each one was to begin with.",
                "ignored-prior",
            )
        if model.priors[index] == prior:
            return (
                f"Did you pick what was most likely to begin with? You also know that {seen}.",
                "prior-only",
            )
        those = self.words.those(self.words.evidence)
        return f"Another possibility accounts for more of the {those}.", ""

    def defect(self) -> str:
        tied = self.model.joints.count(max(self.model.joints)) > 1
        return "Two hypotheses tie as the most likely." if tied else ""

    def unfairness(self) -> str:
        model = self.model
        second, first = sorted(model.joints)[-2:]
        if first < second * _CLEAR_LEAD:
            return "No hypothesis has a clear lead."
        best = model.joints.index(first)
        if model.priors[best] == max(model.priors) and len(set(model.priors)) > 1:
            return would_pass("prior-only")
        if model.likelihoods[best] == max(model.likelihoods) and len(set(model.priors)) > 1:
            return would_pass("ignored-prior")
        return ""

    def hint_steps(self) -> HintSteps:
        seen, under = self.words.evidence.clause, self.posterior_steps
        asked = asking(
            self.problem,
            [
                Choice(f"The possibility with the highest probability, given that {seen}"),
                Choice(
                    f"The possibility that gives the highest probability that {seen}",
                    f"That is the other way round. You already know that {seen}.",
                    "inverse",
                ),
                Choice(
                    "The possibility with the highest probability before anything is observed",
                    f"That makes no use of what you know: {seen}.",
                    "prior-only",
                ),
            ],
        )
        counting = (Stage.GIVEN, Stage.COUNTS, Stage.PATHS)
        steps = [asked, *(step for step in under.steps.values() if step.stage in counting)]
        those = self.words.those(self.words.evidence)
        prompt = f"Which possibility accounts for the largest share of the {those}?"
        return replace(under, problem=self.problem, steps=self._decided_after(steps, prompt))

    def solution(self) -> Solution:
        hint_steps, model = self.hint_steps(), self.model
        scale = hint_steps.population or 1
        whole = hint_steps.written(scale * model.evidence)
        lines: list[Line] = [
            (
                f"The probability that {event.clause}",
                ending_in(
                    posterior,
                    AnswerFormat.PROBABILITY,
                    over(hint_steps.written(scale * joint), whole),
                ),
            )
            for event, joint, posterior in zip(
                self.words.hypotheses, model.joints, model.posteriors, strict=True
            )
        ]
        reason = "Every posterior has the same bottom, so the largest top wins."
        return [
            asked_section(hint_steps),
            *counting_sections(hint_steps, count_table(hint_steps, hint_steps.steps)),
            Section("Compare", reason, [*lines, ("The most likely", self.shown_key)]),
        ]
