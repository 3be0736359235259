"""Which value of one input brings the posterior to a target? Two hypotheses, one observation."""

from dataclasses import replace
from fractions import Fraction

from problems.diagrams.counts import count_table
from problems.grading.fairness import passing
from problems.grading.methods import Method
from problems.grading.verdicts import Grade, judge
from problems.hints import symbols
from problems.hints.choices import asking
from problems.hints.counting import StepBuilder, whole_population
from problems.hints.solution import Section, Solution, counting_sections
from problems.hints.steps import ANSWER, Choice, HintSteps, Stage, Step
from problems.model import ImpossibleError, Model, Row
from problems.model.task import Task
from problems.notation.expressions import ONE, Expression, Name, minus, over, product, total
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat, read_formula
from problems.questions.numeric import Numeric

INPUTS = ("prior", "likelihood", "complement")
"""The complement is one minus the likelihood: a specificity, for instance."""


def _pair(index: int, value: Fraction, other: Fraction) -> Row:
    return (value, other) if index == 0 else (other, value)


def _required(priors: Row, likelihoods: Row, task: Task, odds: Fraction) -> Fraction:
    """Return the input that gives its hypothesis these posterior odds."""
    own, other = task.under, 1 - task.under
    if task.subject == "prior":
        prior_odds = odds * likelihoods[other] / likelihoods[own]
        return prior_odds / (1 + prior_odds)
    likelihood = odds * priors[other] * likelihoods[other] / priors[own]
    return 1 - likelihood if task.subject == "complement" else likelihood


def completed(model: Model, task: Task, target: Fraction) -> Model:
    """Return the model with the task's input replaced by the one that reaches the target."""
    if len(model.priors) != 2 or len(model.observations) != 1:
        raise ImpossibleError("Solving for an input needs two hypotheses and one observation.")
    own = task.under
    priors: Row = model.priors
    likelihoods: Row = model.likelihoods
    share = target if own == model.question.of else 1 - target
    try:
        value = _required(priors, likelihoods, task, share / (1 - share))
    except ZeroDivisionError:
        value = Fraction(-1)
    if not 0 < value < 1:
        raise ImpossibleError("No value of that input between 0 and 1 reaches the target.")
    if task.subject == "prior":
        priors = _pair(own, value, 1 - value)
    else:
        rate = 1 - value if task.subject == "complement" else value
        likelihoods = _pair(own, rate, likelihoods[1 - own])
    return Model(model.hypotheses, priors, (likelihoods,), model.question)


class SolveFor(Numeric):
    @property
    def value(self) -> Fraction:
        model, task = self.model, self.task
        if task.subject == "prior":
            return model.priors[task.under]
        rate = model.likelihoods[task.under]
        return 1 - rate if task.subject == "complement" else rate

    def methods(self) -> list[Method]:
        model, task, value = self.model, self.task, self.value
        share = model.posteriors[task.under]
        found = [("target-for-input", model.key), ("complement", 1 - value)]
        if task.subject == "prior":
            found.append(("prior-left-as-odds", value / (1 - value)))
        else:
            even: Row = (Fraction(1, 2),) * 2
            found.append(
                ("ignored-prior", _required(even, model.likelihoods, task, share / (1 - share)))
            )
        return [Method(slug, result, task.under) for slug, result in found if 0 <= result <= 1]

    def grade(self, text: str) -> Grade:
        return judge(
            text, self.value, self.answer_format, methods=self.methods, wording=lambda: self.words
        )

    def _unfair_methods(self) -> list[str]:
        return [method.slug for method in passing(self.methods(), self.value, self.answer_format)]

    def hint_steps(self) -> HintSteps:
        return _Backwards(self).build()

    def _asked(self) -> str:
        h, e = self.words.hypotheses[self.task.under].clause, self.words.evidence.clause
        unseen = self.words.no_evidence
        return {
            "prior": f"The probability that {h}, before anything is observed.",
            "likelihood": f"The probability that {e}, given that {h}.",
            "complement": f"The probability of the outcome “{unseen}”, given that {h}.",
        }[self.task.subject]

    def solution(self) -> Solution:
        hint_steps, model, of = self.hint_steps(), self.model, self.model.question.of
        joints = [
            product(hint_steps.written(prior), hint_steps.written(rate))
            for prior, rate in zip(model.priors, model.likelihoods, strict=True)
        ]
        check = ending_in(
            model.key, self.answer_format, Name("P(H|E)"), over(joints[of], total(joints))
        )
        table = count_table(hint_steps, hint_steps.steps) if hint_steps.groups else None
        return [
            Section(Stage.ASKED, self._asked(), []),
            *counting_sections(hint_steps, table),
            Section("Check it with the formula", symbols.legend(model, self.words), [("", check)]),
        ]


class _Backwards(StepBuilder):
    def __init__(self, question: SolveFor) -> None:
        self.question, self.task = question, question.task
        super().__init__(question.problem)

    def choose_population(self) -> int | None:
        if self.task.subject == "prior":
            return None
        return whole_population([*self.model.priors, *self.model.joints])

    def build(self) -> HintSteps:
        h, e = self.words.hypotheses[self.of].clause, self.words.evidence.clause
        reverse = f"That is the other way round. The target is for when you know that {e}."
        choices = [
            Choice(f"The probability that {h}, given that {e}"),
            Choice(f"The probability that {e}, given that {h}", reverse, "inverse"),
            Choice(f"The overall probability that {e}", f"The target is about whether {h}."),
        ]
        which = asking(self.problem, choices, "Which probability has to reach the target?")
        self.add(replace(which, stage=Stage.GIVEN, label="What has to reach the target"))
        assert self.given.target
        target = self.rate(
            "target", "What is that target?", "The target", read_formula(self.given.target), []
        )
        if self.task.subject == "prior":
            self._through_odds(target if self.task.under == self.of else minus(ONE, target))
            return HintSteps(self.problem, self.steps, self.values, None, [], [], None)
        return self._through_counts(target)

    def _last(self, prompt: str, expression: Expression) -> None:
        slips = tuple(self.question.methods())
        self.add(
            Step(
                ANSWER,
                Stage.RATIO,
                AnswerFormat.PROBABILITY,
                prompt,
                "The answer",
                expression,
                slips,
            )
        )

    def _through_counts(self, target: Expression) -> HintSteps:
        words, own, known = self.words, self.task.under, 1 - self.task.under
        event, other, seen = words.hypotheses[own], words.hypotheses[known], words.evidence
        priors = self.stated_priors(ONE)
        priors[known] = self.prior(known, priors[known])
        likelihood = self.likelihood(known)
        groups = self.groups(priors) if self.population else priors
        fixed = self.joint(known, product(groups[known], likelihood))
        share = target if known == self.of else minus(ONE, target)
        amount = "how many" if self.population else f"what share of all {words.cases}"
        overall = self._needed(
            "total",
            f"The target fixes what share of the {words.those(seen)} {other.plural}. "
            f"If it is met, {amount} {seen.plural} in all?",
            f"All the {words.those(seen)}, if the target is met",
            over(fixed, share),
        )
        rest = self._needed(
            f"joint-{own}",
            f"Then {amount} {event.plural} and {seen.plural}?",
            f"The {words.those(event, seen)}",
            minus(overall, fixed),
        )
        rate = over(rest, groups[own])
        if self.task.subject == "complement":
            prompt = f"Of the {words.those(event)}, what fraction {seen.plural}?"
            label = f"The probability that {seen.clause}, if {event.clause}"
            found = self.add(
                Step("rate", Stage.RATIO, AnswerFormat.PROBABILITY, prompt, label, rate)
            )
            self._last("The question asks for the opposite of that. What is it?", minus(ONE, found))
        else:
            self._last(f"Of the {words.those(event)}, what fraction {seen.plural}?", rate)
        joints: list[Expression | None] = [rest, fixed] if own == 0 else [fixed, rest]
        return HintSteps(
            self.problem, self.steps, self.values, self.population, groups, joints, overall
        )

    def _needed(self, id: str, prompt: str, label: str, amount: Expression) -> Name:
        return self.add(Step(id, self.stage, self.answer_format, prompt, label, amount))

    def _through_odds(self, share: Expression) -> None:
        def odds(id: str, prompt: str, label: str, expression: Expression) -> Name:
            return self.add(Step(id, Stage.ODDS, AnswerFormat.ODDS, prompt, label, expression))

        own = self.task.under
        h = self.words.hypotheses[own].clause
        likelihoods = self.likelihood(own), self.likelihood(1 - own)
        after = odds(
            "odds-after",
            f"If the target is met, what are the odds that {h}, after the evidence?",
            "The odds after the evidence",
            over(share, minus(ONE, share)),
        )
        ratio = odds(
            "likelihood-ratio",
            f"How many times as likely is the evidence if {h} as otherwise?",
            "The likelihood ratio",
            over(*likelihoods),
        )
        before = odds(
            "odds-before",
            "The evidence multiplies the odds by that ratio. What must the odds be before it?",
            "The odds before the evidence",
            over(after, ratio),
        )
        self._last("What probability goes with those odds?", over(before, total([ONE, before])))
