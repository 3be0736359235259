"""The two steps that are answered by choosing: what is asked, and which formula says it."""

from collections.abc import Iterable
from hashlib import sha256

from problems.grading.verdicts import CORRECT
from problems.hints.steps import FIRST_STEP, Choice, Stage, Step
from problems.messages import Message, define
from problems.messages import gettext as _
from problems.notation.expressions import (
    Equation,
    Expression,
    as_plain_text,
)
from problems.notation.parse import AnswerFormat
from problems.problem import Problem


def shuffled(problem: Problem, choices: list[Choice]) -> tuple[Choice, ...]:
    """Order the choices by the numbers drawn: alike in every language, and giving nothing away."""
    draw = f"{problem.scenario}{problem.model.priors}{problem.model.observations}{problem.ask.of}"
    return tuple(sorted(choices, key=lambda each: sha256(f"{draw}{each.id}".encode()).digest()))


def asking(problem: Problem, choices: list[Choice], prompt: str = "") -> Step:
    prompt = prompt or _("What does the question ask for?")
    ordered = shuffled(problem, choices)
    return Step(FIRST_STEP, Stage.ASKED, AnswerFormat.CHOICE, prompt, prompt, choices=ordered)


reversed_condition = define(
    "asked-reversed",
    # Translators: {evidence} is a clause.
    "That is the other way round. You already know that {evidence}, so that belongs after “given”.",
)
evidence_unused = define(
    "asked-unused",
    # Translators: {evidence} is a clause.
    "That makes no use of what you know: {evidence}.",
)
NOTHING_KNOWN = define(
    "asked-nothing-known", "That takes something as known. The question does not."
)()


def readings(problem: Problem) -> dict[str, str]:
    """Return what a student might take the question to ask for, by id."""
    words = problem.wording
    h, e = words.hypotheses[problem.ask.of].clause, words.evidence.clause
    n = words.next.clause
    return {
        "posterior": _(
            "The probability that {hypothesis_clause}, given that {evidence_clause}"
        ).format(hypothesis_clause=h, evidence_clause=e),
        "likelihood": _(
            "The probability that {evidence_clause}, given that {hypothesis_clause}"
        ).format(evidence_clause=e, hypothesis_clause=h),
        "joint": _("The probability that {hypothesis_clause} and also {evidence_clause}").format(
            hypothesis_clause=h, evidence_clause=e
        ),
        "evidence": _("The overall probability that {evidence_clause}").format(evidence_clause=e),
        "prior": _("The probability that {hypothesis_clause}, before anything is observed").format(
            hypothesis_clause=h
        ),
        "posterior-odds": _(
            "The odds that {hypothesis_clause}, given that {evidence_clause}"
        ).format(hypothesis_clause=h, evidence_clause=e),
        "prior-odds": _("The odds that {hypothesis_clause}, before anything is observed").format(
            hypothesis_clause=h
        ),
        "next-given-evidence": _(
            "The probability that {next_clause}, given that {evidence_clause}"
        ).format(next_clause=n, evidence_clause=e),
        "next": _("The probability that {next_clause}, whatever came before").format(next_clause=n),
        "next-given-hypothesis": _(
            "The probability that {next_clause}, given that {hypothesis_clause}"
        ).format(next_clause=n, hypothesis_clause=h),
    }


def asked_step(problem: Problem, options: Iterable[tuple[str, Message, str]]) -> Step:
    """Each option is one of the `readings`, its feedback and its misconception."""
    words = readings(problem)
    return asking(
        problem, [Choice(id, words[id], feedback, method) for id, feedback, method in options]
    )


def formula_step(
    id: str,
    prompt: str,
    problem: Problem,
    right: Equation,
    wrong: Iterable[tuple[Expression, Message, str]],
) -> Step:
    """A formula's plain spelling is the same in every language, so it serves as its id."""
    choices = []
    for rule, feedback, method in [(right.sides[1], CORRECT, ""), *wrong]:
        formula = Equation((right.sides[0], rule))
        plain = " = ".join(map(as_plain_text, formula.sides))
        choices.append(Choice(plain.replace("∩", "and"), formula, feedback, method))
    ordered = shuffled(problem, choices)
    return Step(id, Stage.FORMULA, AnswerFormat.CHOICE, prompt, _("Formula"), choices=ordered)
