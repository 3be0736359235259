"""Which value of one input brings the posterior to a target? Two hypotheses, one observation."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from random import Random

from problems.grading.fairness import passing
from problems.grading.misconceptions import Method, would_pass
from problems.grading.rounding import along_backwards
from problems.grading.verdicts import Grade, judge
from problems.hints import symbols
from problems.hints.choices import (
    asking,
    readings,
)
from problems.hints.counting import StepBuilder
from problems.hints.phrasing import Said
from problems.hints.solution import Section, Solution, working_sections
from problems.hints.steps import ANSWER, Approach, Choice, HintSteps, Stage, Step
from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.model import ImpossibleError
from problems.model.shorthand import Record, RecordError, as_typed, hypothesis_in, one_of
from problems.model.table import Model, Row
from problems.notation import formatting
from problems.notation.expressions import (
    ONE,
    Expression,
    Name,
    UnreadableError,
    evaluate,
    minus,
    over,
    product,
    total,
)
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat, read, read_formula
from problems.problem import Ask, Problem, QuestionType
from problems.questions.base import NO_ANSWERS, Earlier, Numeric, counts_or_tree
from problems.questions.posterior import Posterior

INPUTS = ("prior", "likelihood", "complement")
"""The complement is one minus the likelihood: a specificity, for instance."""


def _pair(index: int, value: Fraction, other: Fraction) -> Row:
    return (value, other) if index == 0 else (other, value)


def _required(priors: Row, likelihoods: Row, ask: Ask, odds: Fraction) -> Fraction:
    """Return the input that gives its hypothesis these posterior odds."""
    own, other = ask.under, 1 - ask.under
    if ask.subject == "prior":
        prior_odds = odds * likelihoods[other] / likelihoods[own]
        return prior_odds / (1 + prior_odds)
    likelihood = odds * priors[other] * likelihoods[other] / priors[own]
    return 1 - likelihood if ask.subject == "complement" else likelihood


_not_two_and_one = define(
    "impossible.not-two-and-one", "Solving for an input needs two hypotheses and one observation."
)
_target_out_of_reach = define(
    "impossible.target-out-of-reach", "No value of that input between 0 and 1 reaches the target."
)


_reversed = define(
    "solve-for.reversed",
    # Translators: {evidence} is a clause.
    "That is the other way round. The target is for when you know that {evidence}.",
)
_not_the_evidence = define(
    "solve-for.evidence",
    # Translators: {hypothesis} is a clause.
    "The target is about whether {hypothesis}.",
)


class SolveFor(Numeric):
    type = QuestionType.SOLVE_FOR
    label = gettext_noop("The input that reaches a target")
    skill = "backwards"
    solves_for_input = True
    needs_two_hypotheses = True
    query_on = staticmethod(Posterior.query_on)

    @classmethod
    def choose(cls, random: Random, unknown: str, under: int, terms: str) -> Ask:
        return Ask(cls.type, subject=unknown, under=under)

    @classmethod
    def completed(cls, model: Model, ask: Ask, target: Fraction) -> Model:
        if len(model.priors) != 2 or len(model.observations) != 1:
            raise ImpossibleError(_not_two_and_one())
        own = ask.under
        priors: Row = model.priors
        likelihoods: Row = model.likelihoods
        share = target if own == ask.of else 1 - target
        try:
            value = _required(priors, likelihoods, ask, share / (1 - share))
        except ZeroDivisionError:
            value = Fraction(-1)
        if not 0 < value < 1:
            raise ImpossibleError(_target_out_of_reach())
        if ask.subject == "prior":
            priors = _pair(own, value, 1 - value)
        else:
            rate = 1 - value if ask.subject == "complement" else value
            likelihoods = _pair(own, rate, likelihoods[1 - own])
        return Model(model.hypotheses, priors, (likelihoods,))

    @classmethod
    def from_record(cls, model: Model, of: int, fields: Record) -> Problem:
        unknown = one_of(fields, "unknown", INPUTS)
        ask = Ask(cls.type, of, unknown, hypothesis_in(fields, "under", model))
        try:
            target = read(as_typed(fields.get("target")) or "").value
        except UnreadableError:
            raise RecordError(_("question.target must be a probability.")) from None
        return Problem.bare(cls.completed(model, ask, target), ask)

    def record_fields(self) -> Record:
        under, target = self.model.hypotheses[self.ask.under], formatting.exact(self.query.value)
        return {"unknown": self.ask.subject, "under": under, "target": target}

    @property
    def value(self) -> Fraction:
        model, ask = self.model, self.ask
        if ask.subject == "prior":
            return model.priors[ask.under]
        rate = model.likelihoods[ask.under]
        return 1 - rate if ask.subject == "complement" else rate

    def methods(self) -> list[Method]:
        model, ask, value = self.model, self.ask, self.value
        share = model.posteriors[ask.under]
        found = [("target-for-input", self.query.value), ("complement", 1 - value)]
        if ask.subject == "prior":
            found.append(("prior-left-as-odds", value / (1 - value)))
        else:
            even: Row = (Fraction(1, 2),) * 2
            found.append(
                ("ignored-prior", _required(even, model.likelihoods, ask, share / (1 - share)))
            )
        return [Method(slug, result, ask.under) for slug, result in found if 0 <= result <= 1]

    def results_carrying(self, digits: int) -> list[Decimal]:
        return along_backwards(self.model, self.ask.under, self.ask.subject, digits)

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        return judge(
            text,
            self.value,
            self.answer_format,
            methods=self.methods,
            wording=self.words,
            carried=self.results_carrying,
        )

    def unfairness(self) -> Message | None:
        methods = passing(self.methods(), self.value, self.answer_format, self.results_carrying)
        return would_pass(methods[0].slug) if methods else None

    def fitting(self) -> tuple[Approach, ...]:
        if self.ask.subject == "prior":
            return (Approach.ODDS,)
        return counts_or_tree(_Backwards(self, Approach.COUNTS).population)

    def all_steps(self) -> HintSteps:
        approach = Approach.ODDS if self.ask.subject == "prior" else self.approach
        return replace(_Backwards(self, approach).build(), grade_answer=self.grade)

    def _asked(self) -> str:
        h, e = self.words.hypotheses[self.ask.under].clause, self.words.evidence.clause
        unseen = self.words.no_evidence
        return {
            "prior": _(
                "The probability that {hypothesis_clause}, before anything is observed."
            ).format(hypothesis_clause=h),
            "likelihood": _(
                "The probability that {evidence_clause}, given that {hypothesis_clause}."
            ).format(evidence_clause=e, hypothesis_clause=h),
            "complement": _(
                "The probability of the outcome “{unseen_label}”, given that {hypothesis_clause}."
            ).format(unseen_label=unseen, hypothesis_clause=h),
        }[self.ask.subject]

    def worked(self) -> Solution:
        hint_steps, model, of = self.full_steps, self.model, self.ask.of
        joints = [
            product(hint_steps.written(prior), hint_steps.written(rate))
            for prior, rate in zip(model.priors, model.likelihoods, strict=True)
        ]
        check = ending_in(
            self.query.value, self.answer_format, Name("P(H|E)"), over(joints[of], total(joints))
        )
        return [
            Section(str(Stage.ASKED), self._asked(), []),
            *working_sections(hint_steps),
            Section(
                _("Check it with the formula"),
                symbols.legend(self.query, self.words),
                [("", check)],
            ),
        ]


class _Backwards(StepBuilder):
    def __init__(self, question: SolveFor, approach: Approach | None) -> None:
        self.question, self.ask = question, question.ask
        super().__init__(question.problem, question.query, approach)

    def shares(self) -> list[Fraction]:
        return [*self.model.priors, *self.model.joints]

    def build(self) -> HintSteps:
        h, e = self.words.hypotheses[self.of].clause, self.words.evidence.clause
        words = readings(self.problem)
        choices = [
            Choice("posterior", words["posterior"]),
            Choice("likelihood", words["likelihood"], _reversed(evidence=e), "inverse"),
            Choice("evidence", words["evidence"], _not_the_evidence(hypothesis=h)),
        ]
        which = asking(self.problem, choices, _("Which probability has to reach the target?"))
        self.add(replace(which, stage=Stage.GIVEN, label=_("What has to reach the target")))
        assert self.given.target
        said = Said(_("What is that target?"), _("The target"))
        target = self.rate("target", said, read_formula(self.given.target), [])
        if self.ask.subject == "prior":
            self._through_odds(target if self.ask.under == self.of else minus(ONE, target))
            return HintSteps(self.problem, self.steps, self.values, None, [], [], None)
        return self._through_counts(target)

    def _through_counts(self, target: Expression) -> HintSteps:
        say, own, known = self.phrasing.say, self.ask.under, 1 - self.ask.under
        self.direct = [known]
        priors = self.stated_priors(ONE)
        priors[known] = self.prior(known, priors[known])
        likelihood = self.likelihood(known)
        groups = self.groups(priors)
        fixed = self.joint(known, product(groups[known], likelihood))
        share = target if known == self.of else minus(ONE, target)
        if self.population:
            in_all = _(
                "If the target is met, those are {share} of all the {cases} who "
                "{evidence_plural}. So how many {evidence_plural} in all?"
            )
            then = _(
                "Take the group that you know away from that total. How many {cases} "
                "{hypothesis_plural} and also {evidence_plural}?"
            )
            finally_ = _("What fraction is that of all the {cases} who {hypothesis_plural}?")
        else:
            in_all = _(
                "If the target is met, that path is {share} of all the paths that end in "
                "“{evidence_label}”. So what do those paths add up to?"
            )
            then = _(
                "Take the path that you know from that total. What is left for the path through "
                "“{hypothesis_label}” and then “{evidence_label}”?"
            )
            finally_ = _(
                "Divide that path by its first branch, “{hypothesis_label}”. What is the "
                "probability that {evidence_clause}, if {hypothesis_clause}?"
            )
        shown = formatting.percent(evaluate(share, self.values))
        said = say(in_all, _("The total for “{evidence_label}”, if the target is met"), share=shown)
        if known != self.of:
            why = _("The figure of {share} is what the target of {target} leaves over.")
            aim = formatting.percent(evaluate(target, self.values))
            said = said.advising(why.format(share=shown, target=aim))
        overall = self.amount("total", said, over(fixed, share), [])
        said = say(then, _("What is left for “{hypothesis_label}”"), own)
        rest = self.amount(f"joint-{own}", said, minus(overall, fixed), [])
        rate = over(rest, groups[own])
        said = say(
            finally_, _("The probability that {evidence_clause}, if {hypothesis_clause}"), own
        )
        if self.ask.subject == "complement":
            found = self.add(Step("rate", Stage.RATIO, AnswerFormat.PROBABILITY, *said, rate))
            prompt = _("The question asks for the opposite of that. What is it?")
            self.answer(Said(prompt, _("The answer")), minus(ONE, found))
        else:
            self.answer(said._replace(label=_("The answer")), rate)
        key = Name(ANSWER)  # The tree must not work this branch out for the student.
        self.likelihoods[own] = minus(ONE, key) if self.ask.subject == "complement" else key
        return self.built(groups, [rest, fixed] if own == 0 else [fixed, rest], overall)

    def _through_odds(self, share: Expression) -> None:
        def odds(id: str, prompt: str, label: str, expression: Expression) -> Name:
            return self.add(Step(id, Stage.ODDS, AnswerFormat.ODDS, prompt, label, expression))

        own = self.ask.under
        h = self.words.hypotheses[own].clause
        likelihoods = self.likelihood(own), self.likelihood(1 - own)
        after = odds(
            "odds-after",
            _(
                "If the target is met, what are the odds that {hypothesis_clause}, after the "
                "evidence?"
            ).format(hypothesis_clause=h),
            _("The odds after the evidence"),
            over(share, minus(ONE, share)),
        )
        ratio = odds(
            "likelihood-ratio",
            _(
                "Find the chance that {evidence_clause} if {hypothesis_clause}. Divide it by the "
                "same chance if {rival_clause}. This is the likelihood ratio. What is it?"
            ).format(
                evidence_clause=self.words.evidence.clause,
                hypothesis_clause=h,
                rival_clause=self.words.hypotheses[1 - own].clause,
            ),
            _("The likelihood ratio"),
            over(*likelihoods),
        )
        before = odds(
            "odds-before",
            _(
                "The evidence multiplied the odds by that ratio. Divide by it to go back. "
                "What were the odds before?"
            ),
            _("The odds before the evidence"),
            over(after, ratio),
        )
        prompt = _("Odds of x to y are a probability of x out of x + y. So what is the answer?")
        self.from_odds(Said(prompt, _("The answer")), before)
