"""Find the error, if there is one, in a generated solution. Two hypotheses."""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from problems.grading.tolerance import within_bands
from problems.hints import symbols
from problems.hints.solution import Line, Section, Solution, worked_solution
from problems.hints.steps import FIRST_STEP, Choice, HintSteps, Stage, Step
from problems.notation import formatting
from problems.notation.expressions import Expression, Name, equation, over, product, total
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat
from problems.questions.base import ChoiceQuestion


class _Error(NamedTuple):
    line: int
    description: str
    absent: str
    """Why it is the wrong choice when it was not planted."""
    explanation: str


ERRORS = {
    "addition": _Error(
        1,
        "Two numbers are added wrongly",
        "Do the sum in line 1 yourself. It comes out as written.",
        "The two terms are right, but their sum is not.",
    ),
    "independence": _Error(
        2,
        "The events are treated as independent",
        "Line 2 multiplies by P(E|H), which allows for the link between H and E.",
        "E is more likely under one hypothesis than the other, so the events are not independent.",
    ),
    "no-denominator": _Error(
        3,
        "Bayes’ rule is used without its denominator",
        "Line 3 does not stop at the product P(H) × P(E|H).",
        "P(H) × P(E|H) is only the top of Bayes’ rule. It must be divided by P(E).",
    ),
    "swapped": _Error(
        3,
        "The likelihood is used in place of the posterior",
        "No line sets P(H|E) equal to P(E|H).",
        "P(H|E) and P(E|H) are shares of different groups, so one cannot stand for the other.",
    ),
    "reversed": _Error(
        4,
        "The right number is reported as the reverse conditional",
        "The last line does describe P(H|E).",
        "The number is right, but it is P(H|E), and the sentence describes P(E|H).",
    ),
    "none": _Error(0, "There is no error", "", "Every line is right."),
}
_CHECKS = [
    ("Work out each term and add them yourself.", "The terms and their sum are as written."),
    ("Which rule gives the probability that two things both happen?", "It is the product rule."),
    ("Compare it with the meaning of “given”.", "It divides the joint probability by P(E)."),
    ("Compare its words with the symbols in line 3.", "It puts P(H|E) into words."),
]
_JOINT, _POSTERIOR = Name("P(H and E)"), Name("P(H|E)")


class Spotting(ChoiceQuestion):
    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        planted = self.task.subject

        def choice(name: str, error: _Error) -> Choice:
            if name == planted:
                return Choice(error.description, id=name)
            objection = error.absent or "There is one. Check each line against the one before."
            if (name, planted) == ("reversed", "swapped"):
                objection = "Is the number itself right? Work it out."
            return Choice(
                error.description, objection, "missed-error" if name == "none" else "", id=name
            )

        return tuple(choice(*pair) for pair in ERRORS.items())

    def _slipped_sum(self) -> Fraction:
        first, second = self.model.joints
        if self.posterior_steps.in_fractions:  # tops added, and bottoms added
            return Fraction(
                first.numerator + second.numerator, first.denominator + second.denominator
            )
        of = self.model.question.of  # a decimal point out of line
        return self.model.joints[of] + self.model.joints[1 - of] / 10

    @cached_property
    def _claimed(self) -> tuple[Fraction, Fraction, Fraction]:
        """The evidence, joint and posterior as the solution has them. Later lines follow on."""
        model, planted, of = self.model, self.task.subject, self.model.question.of
        evidence = self._slipped_sum() if planted == "addition" else model.evidence
        joint = model.priors[of] * evidence if planted == "independence" else model.joints[of]
        shortcuts = {"no-denominator": joint, "swapped": model.likelihoods[of]}
        return evidence, joint, shortcuts.get(planted, joint / evidence)

    def defect(self) -> str:
        result = self._claimed[2]
        if self.task.subject in ("none", "reversed"):
            unnoticed = self.model.likelihoods[self.model.question.of]
        elif result >= 1:
            return "The planted error gives itself away with a probability above 1."
        else:
            unnoticed = result
        harmless = within_bands(unnoticed, self.model.key, AnswerFormat.PROBABILITY, bands=10)
        return "The planted error would make no difference." if harmless else ""

    @property
    def exhibit(self) -> list[Line]:
        model, planted, of = self.model, self.task.subject, self.model.question.of
        written = self.posterior_steps.written
        evidence, joint, result = self._claimed
        prior, likelihood = written(model.priors[of]), written(model.likelihoods[of])
        terms = [
            product(written(model.priors[i]), written(model.likelihoods[i])) for i in (of, 1 - of)
        ]
        parts = [written(model.joints[i]) for i in (of, 1 - of)]
        rule, reason = product(symbols.PRIOR, symbols.LIKELIHOOD), "By the product rule,"
        both = equation(_JOINT, rule, product(prior, likelihood), written(joint))
        if planted == "independence":
            reason = "H and E are independent, so"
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
                "Adding the two ways,",
                equation(symbols.EVIDENCE, total(terms), total(parts), written(evidence)),
            ),
            (reason, both),
            ("By Bayes’ rule,", ending_in(result, AnswerFormat.PROBABILITY, _POSTERIOR, *working)),
            (
                f"So the probability that {first}, given that {second}, is {share}.",
                "",
            ),
        ]

    def hint_steps(self) -> HintSteps:
        error = ERRORS[self.task.subject]

        def check(line: int, advice: str, sound: str) -> Step:
            faulty = line == error.line
            choices = (
                Choice("Yes, it is sound", error.explanation if faulty else ""),
                Choice("No, it has an error", "" if faulty else f"Look again. {sound}"),
            )
            prompt = f"Is line {line} sound in itself? {advice}"
            id = FIRST_STEP if line == 1 else f"line-{line}"
            return Step(
                id, Stage.CHECK, AnswerFormat.CHOICE, prompt, f"Line {line}", choices=choices
            )

        steps = [check(line, *texts) for line, texts in enumerate(_CHECKS, start=1)]
        decided = self._decided_after(steps, "So what, if anything, is wrong?")
        return HintSteps(self.problem, decided, {}, None, [], [], None)

    def solution(self) -> Solution:
        error = ERRORS[self.task.subject]
        title = f"The error is in line {error.line}" if error.line else "There is no error"
        sound = worked_solution(self.posterior_steps, "What the working sets out to find")
        return [Section(title, error.explanation, []), *sound]
