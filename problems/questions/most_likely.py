"""Which hypothesis is the most likely now?"""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from problems.grading.misconceptions import would_pass
from problems.grading.verdicts import CORRECT
from problems.hints.choices import (
    asking,
    evidence_unused,
)
from problems.hints.solution import (
    Line,
    Section,
    Solution,
    asked_section,
    working_sections,
)
from problems.hints.steps import ANSWER, Approach, Choice, HintSteps, Need, Stage
from problems.messages import Message, define, gettext_noop, pgettext
from problems.messages import gettext as _
from problems.model import ImpossibleError
from problems.notation.expressions import (
    Name,
    over,
)
from problems.notation.formatting import sentence
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat
from problems.problem import QuestionType
from problems.questions.choice import ChoiceQuestion

_CLEAR_LEAD = Fraction(11, 10)

_TIE = define("most-likely.tie", "Two hypotheses tie as the most likely.")()
_NO_LEAD = define("most-likely.no-lead", "No hypothesis has a clear lead.")()
_BEST_FIT = define(
    "most-likely.best-fit",
    "Did you pick the possibility that fits the evidence best? "
    "It also matters how likely each one was to begin with.",
)()
_best_before = define(
    "most-likely.best-before",
    # Translators: {evidence} is a clause.
    "Did you pick what was most likely to begin with? You also know that {evidence}.",
)
_outweighed = define(
    "most-likely.outweighed",
    "Another possibility accounts for more of the {cases} who {evidence_plural}.",
)
_reversed = define(
    "most-likely.reversed",
    # Translators: {evidence} is a clause.
    "That is the other way round. You already know that {evidence}.",
)


class MostLikely(ChoiceQuestion):
    type = QuestionType.MOST_LIKELY
    label = gettext_noop("Which hypothesis is most likely")
    usual_wording = gettext_noop("Given that {seen_clause}, which is the most likely?")
    skill = "many"
    about_one_hypothesis = False

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        if tie := self.defect():
            raise ImpossibleError(tie)
        # Translators: an answer to “Which is the most likely?”. If a clause cannot stand alone in
        # your language, add what it needs, such as “That …”. Its first letter becomes a capital.
        option = pgettext("most likely", "{hypothesis_clause}")
        return tuple(
            Choice(
                self.model.hypotheses[index],
                sentence(option.format(hypothesis_clause=event.clause)),
                *self._feedback(index),
            )
            for index, event in enumerate(self.words.hypotheses)
        )

    @cached_property
    def _highest(self) -> tuple[Fraction, Fraction, Fraction]:
        return max(self.model.joints), max(self.model.likelihoods), max(self.model.priors)

    def _feedback(self, index: int) -> tuple[Message, str]:
        model, seen = self.model, self.words.evidence
        joint, likelihood, prior = self._highest
        if model.joints[index] == joint:
            return CORRECT, ""
        if model.likelihoods[index] == likelihood:
            return _BEST_FIT, "ignored-prior"
        if model.priors[index] == prior:
            return _best_before(evidence=seen.clause), "prior-only"
        return _outweighed(
            cases=self.words.cases, pronoun=self.words.pronoun, evidence_plural=seen.plural
        ), ""

    def defect(self) -> Message | None:
        return _TIE if self.model.joints.count(max(self.model.joints)) > 1 else None

    def unfairness(self) -> Message | None:
        model = self.model
        second, first = sorted(model.joints)[-2:]
        if first < second * _CLEAR_LEAD:
            return _NO_LEAD
        best = model.joints.index(first)
        if model.priors[best] == max(model.priors) and len(set(model.priors)) > 1:
            return would_pass("prior-only")
        if model.likelihoods[best] == max(model.likelihoods) and len(set(model.priors)) > 1:
            return would_pass("ignored-prior")
        return None

    def fitting(self) -> tuple[Approach, ...]:
        return tuple(a for a in self.posterior.approaches if a in (Approach.COUNTS, Approach.TREE))

    def all_steps(self) -> HintSteps:
        seen, under = self.words.evidence.clause, self.posterior_steps
        asked = asking(
            self.problem,
            [
                Choice(
                    "posterior",
                    _(
                        "The possibility with the highest probability, given that {seen_clause}"
                    ).format(seen_clause=seen),
                ),
                Choice(
                    "likelihood",
                    _(
                        "The possibility that gives the highest probability that {seen_clause}"
                    ).format(seen_clause=seen),
                    _reversed(evidence=seen),
                    "inverse",
                ),
                Choice(
                    "prior",
                    _("The possibility with the highest probability before anything is observed"),
                    evidence_unused(evidence=seen),
                    "prior-only",
                ),
            ],
        )
        counting = (Stage.GIVEN, Stage.COUNTS, Stage.PATHS)
        steps = [asked]
        for step in (step for step in under.steps.values() if step.stage in counting):
            if Name(step.id) == under.total:  # The tops can be compared without it.
                step = replace(step, need=Need.COPIED)
            elif Name(step.id) in under.joints:
                step = replace(step, need=Need.ESSENTIAL)
            steps.append(step)
        prompt = self.words.say(
            _("Keep only the {cases} who {evidence_plural}. Which group among them is the largest?")
        )
        if not under.population:
            prompt = _("Compare the paths. Which one has the highest probability?")
        values = {id: value for id, value in under.values.items() if id != ANSWER}
        decided = self._decided_after(steps, prompt)
        return replace(under, counted=self.problem, steps=decided, values=values)

    def worked(self) -> Solution:
        hint_steps, model = self.full_steps, self.model
        scale = hint_steps.population or 1
        whole = hint_steps.written(scale * model.evidence)
        lines: list[Line] = [
            (
                _("The probability that {event_clause}").format(event_clause=event.clause),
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
        reason = _("Every fraction has the same bottom, so the largest top wins.")
        return [
            asked_section(hint_steps),
            *working_sections(hint_steps),
            Section(_("Compare"), reason, [*lines, (_("The most likely"), self.shown_key)]),
        ]
