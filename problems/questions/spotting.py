"""Find the error, if there is one, in a generated solution. Two hypotheses."""

from fractions import Fraction
from functools import cached_property
from random import Random
from typing import NamedTuple

from problems.grading.verdicts import CORRECT, within_bands
from problems.hints import symbols
from problems.hints.solution import Line, Section, Solution
from problems.hints.steps import FIRST_STEP, Approach, Choice, HintSteps, Stage, Step
from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.model.shorthand import Record, one_of
from problems.model.table import Model
from problems.notation import formatting
from problems.notation.expressions import (
    Expression,
    Name,
    equation,
    over,
    product,
    total,
)
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat
from problems.problem import Ask, Problem, QuestionType
from problems.questions.choice import ChoiceQuestion


class _Error(NamedTuple):
    line: int
    description: str
    absent: Message
    """Why it is the wrong choice when it was not planted."""
    explanation: Message


ERRORS = {
    "addition": _Error(
        1,
        gettext_noop("Two numbers are added wrongly"),
        define(
            "spotting.not-addition", "Do the sum in line 1 yourself. It comes out as written."
        )(),
        define("spotting.addition", "The two terms are right, but their sum is not.")(),
    ),
    "independence": _Error(
        2,
        gettext_noop("The events are treated as independent"),
        define(
            "spotting.not-independence",
            "Line 2 multiplies by P(E|H), which allows for the link between H and E.",
        )(),
        define(
            "spotting.independence",
            "E is more likely under one hypothesis than the other, "
            "so the events are not independent.",
        )(),
    ),
    "no-denominator": _Error(
        3,
        gettext_noop("Bayes’ rule is used without its denominator"),
        define(
            "spotting.not-no-denominator", "Line 3 does not stop at the product P(H) × P(E|H)."
        )(),
        define(
            "spotting.no-denominator",
            "P(H) × P(E|H) is only the top of Bayes’ rule. It must be divided by P(E).",
        )(),
    ),
    "swapped": _Error(
        3,
        gettext_noop("The likelihood is used in place of the posterior"),
        define("spotting.not-swapped", "No line sets P(H|E) equal to P(E|H).")(),
        define(
            "spotting.swapped",
            "P(H|E) and P(E|H) are shares of different groups, so one cannot stand for the other.",
        )(),
    ),
    "reversed": _Error(
        4,
        gettext_noop("The right number is reported as the reverse conditional"),
        define("spotting.not-reversed", "The last line does describe P(H|E).")(),
        define(
            "spotting.reversed",
            "The number is right, but it is P(H|E), and the sentence describes P(E|H).",
        )(),
    ),
    "none": _Error(
        0,
        gettext_noop("There is no error"),
        define("spotting.not-none", "There is one. Check each line against the one before.")(),
        define("spotting.none", "Every line is right.")(),
    ),
}
_CHECKS = [
    (
        gettext_noop("Work out each term and add them yourself."),
        define("spotting.line-1-sound", "Look again. The terms and their sum are as written.")(),
    ),
    (
        gettext_noop("Which rule gives the probability that two things both happen?"),
        define("spotting.line-2-sound", "Look again. It is the product rule.")(),
    ),
    (
        gettext_noop("Compare it with the meaning of “given”."),
        define("spotting.line-3-sound", "Look again. It divides the joint probability by P(E).")(),
    ),
    (
        gettext_noop("Compare its words with the symbols in line 3."),
        define("spotting.line-4-sound", "Look again. It puts P(H|E) into words.")(),
    ),
]
_WRONG_NUMBER = define("spotting.wrong-number", "Is the number itself right? Work it out.")()
_OBVIOUS = define(
    "spotting.obvious", "The planted error gives itself away with a probability above 1."
)()
_HARMLESS = define("spotting.harmless", "The planted error would make no difference.")()
_JOINT, _POSTERIOR = Name("P(H and E)"), Name("P(H|E)")


class Spotting(ChoiceQuestion):
    type = QuestionType.SPOT_ERROR
    label = gettext_noop("The error in a solution")
    usual_wording = gettext_noop("What, if anything, is wrong with this solution?")
    skill = "checking"
    needs_two_hypotheses = True
    needs_placeholder = "legend"

    @classmethod
    def choose(cls, random: Random, unknown: str, under: int, terms: str) -> Ask:
        return Ask(cls.type, subject=random.choice(list(ERRORS)))

    @classmethod
    def from_record(cls, model: Model, of: int, fields: Record) -> Problem:
        return Problem.bare(model, Ask(cls.type, of, one_of(fields, "error", ERRORS)))

    def record_fields(self) -> Record:
        return {"error": self.ask.subject}

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        planted = self.ask.subject

        def choice(name: str, error: _Error) -> Choice:
            if name == planted:
                return Choice(name, _(error.description))
            feedback = _WRONG_NUMBER if (name, planted) == ("reversed", "swapped") else error.absent
            method = "missed-error" if name == "none" else ""
            return Choice(name, _(error.description), feedback, method)

        return tuple(choice(*pair) for pair in ERRORS.items())

    def _wrong_sum(self) -> Fraction:
        first, second = self.model.joints
        if self.posterior_steps.in_fractions:  # numerators added, and denominators added
            return Fraction(
                first.numerator + second.numerator, first.denominator + second.denominator
            )
        of = self.ask.of  # a decimal point out of line
        return self.model.joints[of] + self.model.joints[1 - of] / 10

    @cached_property
    def _claimed(self) -> tuple[Fraction, Fraction, Fraction]:
        """The evidence, joint and posterior as the solution has them. Later lines follow on."""
        model, planted, of = self.model, self.ask.subject, self.ask.of
        evidence = self._wrong_sum() if planted == "addition" else model.evidence
        joint = model.priors[of] * evidence if planted == "independence" else model.joints[of]
        shortcuts = {"no-denominator": joint, "swapped": model.likelihoods[of]}
        return evidence, joint, shortcuts.get(planted, joint / evidence)

    def defect(self) -> Message | None:
        result = self._claimed[2]
        if self.ask.subject in ("none", "reversed"):
            unnoticed = self.model.likelihoods[self.ask.of]
        elif result >= 1:
            return _OBVIOUS
        else:
            unnoticed = result
        harmless = within_bands(unnoticed, self.query.value, AnswerFormat.PROBABILITY, bands=10)
        return _HARMLESS if harmless else None

    @property
    def exhibit(self) -> list[Line]:
        model, planted, of = self.model, self.ask.subject, self.ask.of
        written = self.posterior_steps.written
        evidence, joint, result = self._claimed
        prior, likelihood = written(model.priors[of]), written(model.likelihoods[of])
        terms = [
            product(written(model.priors[i]), written(model.likelihoods[i])) for i in (of, 1 - of)
        ]
        parts = [written(model.joints[i]) for i in (of, 1 - of)]
        rule, reason = product(symbols.PRIOR, symbols.LIKELIHOOD), _("By the product rule,")
        both = equation(_JOINT, rule, product(prior, likelihood), written(joint))
        if planted == "independence":
            unlinked = product(symbols.PRIOR, symbols.EVIDENCE)
            both = equation(_JOINT, unlinked, product(prior, written(evidence)), written(joint))
        shortcuts: dict[str, list[Expression]] = {
            "no-denominator": [rule],
            "swapped": [symbols.LIKELIHOOD],
        }
        working = shortcuts.get(
            planted, [over(_JOINT, symbols.EVIDENCE), over(written(joint), written(evidence))]
        )
        h, e = self.words.hypotheses[of].clause, self.words.evidence.clause
        share = formatting.rough_percent(result)
        first, second = (e, h) if planted == "reversed" else (h, e)
        return [
            (
                _("Adding the two ways,"),
                equation(symbols.EVIDENCE, total(terms), total(parts), written(evidence)),
            ),
            (reason, both),
            (
                _("By Bayes’ rule,"),
                ending_in(result, AnswerFormat.PROBABILITY, _POSTERIOR, *working),
            ),
            (
                _(
                    "So the probability that {event_clause}, given that {condition_clause}, is "
                    "{share}."
                ).format(event_clause=first, condition_clause=second, share=share),
                "",
            ),
        ]

    def all_steps(self) -> HintSteps:
        error = ERRORS[self.ask.subject]

        def check(line: int, advice: str, sound: Message) -> Step:
            faulty = line == error.line
            choices = (
                Choice("sound", _("Yes, it is correct"), error.explanation if faulty else CORRECT),
                Choice("faulty", _("No, it has an error"), CORRECT if faulty else sound),
            )
            prompt = _(
                "Look only at line {line}, and trust any lines above it. Is that step "
                "correct? {advice}"
            ).format(line=line, advice=advice)
            id = FIRST_STEP if line == 1 else f"line-{line}"
            return Step(
                id,
                Stage.CHECK,
                AnswerFormat.CHOICE,
                prompt,
                _("Line {line}").format(line=line),
                choices=choices,
            )

        steps = [
            check(line, _(advice), sound) for line, (advice, sound) in enumerate(_CHECKS, start=1)
        ]
        decided = self._decided_after(steps, _("So what, if anything, is wrong?"))
        return HintSteps(self.problem, decided, {}, None, [], [], None)

    @property
    def population(self) -> int | None:
        return None  # The solution, like the working that it checks, is in probabilities.

    def worked(self) -> Solution:
        error = ERRORS[self.ask.subject]
        title = (
            _("The error is in line {line}").format(line=error.line)
            if error.line
            else _("There is no error")
        )
        sound = self.posterior.taking(Approach.FORMULA).worked(
            _("What the working sets out to find")
        )
        return [Section(title, str(error.explanation), []), *sound]
