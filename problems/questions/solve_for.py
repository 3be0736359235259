"""Which value of one input brings the posterior to a target? Two hypotheses, one observation."""

from dataclasses import replace
from fractions import Fraction
from random import Random

from problems.diagrams.counts import count_table
from problems.grading.fairness import passing
from problems.grading.misconceptions import Method, would_pass
from problems.grading.verdicts import Grade, judge
from problems.hints import symbols
from problems.hints.choices import (
    asking,
    readings,
)
from problems.hints.counting import StepBuilder, whole_population
from problems.hints.solution import Section, Solution, counting_sections
from problems.hints.steps import ANSWER, Choice, HintSteps, Stage, Step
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
    minus,
    over,
    product,
    total,
)
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat, read, read_formula
from problems.problem import Ask, Problem, QuestionType
from problems.questions.base import NO_ANSWERS, Earlier, Numeric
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
    "That is the other way round. The target is for when you know that {evidence}.",
)
_not_the_evidence = define("solve-for.evidence", "The target is about whether {hypothesis}.")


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

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        return judge(text, self.value, self.answer_format, methods=self.methods, wording=self.words)

    def unfairness(self) -> Message | None:
        methods = passing(self.methods(), self.value, self.answer_format)
        return would_pass(methods[0].slug) if methods else None

    def hint_steps(self) -> HintSteps:
        return _Backwards(self).build()

    def _asked(self) -> str:
        h, e = self.words.hypotheses[self.ask.under].clause, self.words.evidence.clause
        unseen = self.words.no_evidence
        return {
            "prior": _("The probability that {hypothesis}, before anything is observed.").format(
                hypothesis=h
            ),
            "likelihood": _("The probability that {evidence}, given that {hypothesis}.").format(
                evidence=e, hypothesis=h
            ),
            "complement": _(
                "The probability of the outcome “{unseen}”, given that {hypothesis}."
            ).format(unseen=unseen, hypothesis=h),
        }[self.ask.subject]

    def solution(self) -> Solution:
        hint_steps, model, of = self.hint_steps(), self.model, self.ask.of
        joints = [
            product(hint_steps.written(prior), hint_steps.written(rate))
            for prior, rate in zip(model.priors, model.likelihoods, strict=True)
        ]
        check = ending_in(
            self.query.value, self.answer_format, Name("P(H|E)"), over(joints[of], total(joints))
        )
        table = count_table(hint_steps, hint_steps.steps) if hint_steps.groups else None
        return [
            Section(str(Stage.ASKED), self._asked(), []),
            *counting_sections(hint_steps, table),
            Section(
                _("Check it with the formula"),
                symbols.legend(self.query, self.words),
                [("", check)],
            ),
        ]


class _Backwards(StepBuilder):
    def __init__(self, question: SolveFor) -> None:
        self.question, self.ask = question, question.ask
        super().__init__(question.problem, question.query)

    def choose_population(self) -> int | None:
        if self.ask.subject == "prior":
            return None
        return whole_population([*self.model.priors, *self.model.joints])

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
        target = self.rate(
            "target",
            _("What is that target?"),
            _("The target"),
            read_formula(self.given.target),
            [],
        )
        if self.ask.subject == "prior":
            self._through_odds(target if self.ask.under == self.of else minus(ONE, target))
            return HintSteps(self.problem, self.steps, self.values, None, [], [], None)
        return self._through_counts(target)

    def _last(self, prompt: str, expression: Expression) -> None:
        methods = tuple(self.question.methods())
        self.add(
            Step(
                ANSWER,
                Stage.RATIO,
                AnswerFormat.PROBABILITY,
                prompt,
                _("The answer"),
                expression,
                methods,
            )
        )

    def _through_counts(self, target: Expression) -> HintSteps:
        words, own, known = self.words, self.ask.under, 1 - self.ask.under
        event, other, seen = words.hypotheses[own], words.hypotheses[known], words.evidence
        priors = self.stated_priors(ONE)
        priors[known] = self.prior(known, priors[known])
        likelihood = self.likelihood(known)
        groups = self.groups(priors) if self.population else priors
        fixed = self.joint(known, product(groups[known], likelihood))
        share = target if known == self.of else minus(ONE, target)
        among, cases = words.those(seen), words.cases
        if self.population:
            in_all = _(
                "The target fixes what share of the {among} {other_plural}. If it is met, how "
                "many {seen_plural} in all?"
            ).format(among=among, other_plural=other.plural, seen_plural=seen.plural)
            then = _("Then how many {event_plural} and {seen_plural}?").format(
                event_plural=event.plural, seen_plural=seen.plural
            )
        else:
            in_all = _(
                "The target fixes what share of the {among} {other_plural}. If it is met, what "
                "share of all {cases} {seen_plural} in all?"
            ).format(among=among, other_plural=other.plural, cases=cases, seen_plural=seen.plural)
            then = _("Then what share of all {cases} {event_plural} and {seen_plural}?").format(
                cases=cases, event_plural=event.plural, seen_plural=seen.plural
            )
        overall = self._needed(
            "total",
            in_all,
            _("All the {those_seen}, if the target is met").format(those_seen=words.those(seen)),
            over(fixed, share),
        )
        rest = self._needed(
            f"joint-{own}",
            then,
            _("The {those_event}").format(those_event=words.those(event, seen)),
            minus(overall, fixed),
        )
        rate = over(rest, groups[own])
        if self.ask.subject == "complement":
            prompt = _("Of the {those_event}, what fraction {seen_plural}?").format(
                those_event=words.those(event), seen_plural=seen.plural
            )
            label = _("The probability that {seen_clause}, if {event_clause}").format(
                seen_clause=seen.clause, event_clause=event.clause
            )
            found = self.add(
                Step("rate", Stage.RATIO, AnswerFormat.PROBABILITY, prompt, label, rate)
            )
            self._last(
                _("The question asks for the opposite of that. What is it?"), minus(ONE, found)
            )
        else:
            self._last(
                _("Of the {those_event}, what fraction {seen_plural}?").format(
                    those_event=words.those(event), seen_plural=seen.plural
                ),
                rate,
            )
        joints: list[Expression | None] = [rest, fixed] if own == 0 else [fixed, rest]
        return HintSteps(
            self.problem, self.steps, self.values, self.population, groups, joints, overall
        )

    def _needed(self, id: str, prompt: str, label: str, amount: Expression) -> Name:
        return self.add(Step(id, self.stage, self.answer_format, prompt, label, amount))

    def _through_odds(self, share: Expression) -> None:
        def odds(id: str, prompt: str, label: str, expression: Expression) -> Name:
            return self.add(Step(id, Stage.ODDS, AnswerFormat.ODDS, prompt, label, expression))

        own = self.ask.under
        h = self.words.hypotheses[own].clause
        likelihoods = self.likelihood(own), self.likelihood(1 - own)
        after = odds(
            "odds-after",
            _(
                "If the target is met, what are the odds that {hypothesis}, after the evidence?"
            ).format(hypothesis=h),
            _("The odds after the evidence"),
            over(share, minus(ONE, share)),
        )
        ratio = odds(
            "likelihood-ratio",
            _("How many times as likely is the evidence if {hypothesis} as otherwise?").format(
                hypothesis=h
            ),
            _("The likelihood ratio"),
            over(*likelihoods),
        )
        before = odds(
            "odds-before",
            _("The evidence multiplies the odds by that ratio. What must the odds be before it?"),
            _("The odds before the evidence"),
            over(after, ratio),
        )
        self._last(_("What probability goes with those odds?"), over(before, total([ONE, before])))
