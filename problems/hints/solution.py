"""The worked solution: the steps' counts, then the formula with the same numbers."""

from dataclasses import dataclass

from problems.diagrams.counts import CountTable, count_table
from problems.hints import symbols
from problems.hints.steps import FIRST_STEP, HintSteps, Stage
from problems.model import Kind
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    equation,
    minus,
    number,
    over,
    product,
    substitute,
    total,
)
from problems.notation.keys import ending_in

Line = tuple[str, str | Equation]
"""Some words, and the working that goes with them."""


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    text: str
    lines: list[Line]
    table: CountTable | None = None


Solution = list[Section]


def worked_solution(hint_steps: HintSteps, heading: str = Stage.ASKED) -> Solution:
    legend = symbols.legend(hint_steps.problem.model, hint_steps.problem.wording)
    return [
        asked_section(hint_steps, heading),
        *counting_sections(hint_steps, count_table(hint_steps, hint_steps.steps)),
        Section("The same, with the formula", legend, [("", line) for line in formula(hint_steps)]),
    ]


def asked_section(hint_steps: HintSteps, heading: str = Stage.ASKED) -> Section:
    return Section(heading, f"{hint_steps.steps[FIRST_STEP].right_choice}.", [])


def counting_sections(hint_steps: HintSteps, table: CountTable | None) -> list[Section]:
    def lines(*stages: Stage) -> list[Line]:
        steps = (step for step in hint_steps.steps.values() if step.stage in stages)
        return [(step.label, hint_steps.working(step)) for step in steps]

    title: str = Stage.PATHS if hint_steps.groups else Stage.ODDS
    if hint_steps.population:
        title = f"Out of {hint_steps.population:,} {hint_steps.problem.wording.cases}"
    return [
        Section(Stage.GIVEN, "", lines(Stage.GIVEN)),
        Section(title, "", lines(Stage.COUNTS, Stage.PATHS, Stage.ODDS, Stage.RATIO), table),
    ]


def formula(hint_steps: HintSteps) -> list[Equation]:
    model, given, written = hint_steps.problem.model, hint_steps.problem.given, hint_steps.written
    kind, of = model.question.kind, model.question.of
    priors, likelihoods = list(map(written, model.priors)), list(map(written, model.likelihoods))
    evidence, other_prior = written(model.evidence), 1 - model.priors[of]
    if given.total and hint_steps.population:
        # Left unreduced, the fractions show the story's own head counts.
        everyone = number(hint_steps.population)
        groups = [number(hint_steps.population * prior) for prior in model.priors]
        joints = [number(hint_steps.population * joint) for joint in model.joints]
        priors = [over(group, everyone) for group in groups]
        likelihoods = [over(*pair) for pair in zip(joints, groups, strict=True)]
        evidence = over(number(hint_steps.population * model.evidence), everyone)
    terms = [product(*pair) for pair in zip(priors, likelihoods, strict=True)]
    others = [term for index, term in enumerate(terms) if index != of]
    numbers: dict[str, Expression] = {
        symbols.PRIOR.text: priors[of],
        symbols.LIKELIHOOD.text: likelihoods[of],
        symbols.EVIDENCE.text: evidence,
        symbols.OTHER_PRIOR.text: written(other_prior),
    }
    lines = []

    def work_out(symbol: Name, working: Expression, value: Expression) -> None:
        numbers[symbol.text] = value
        lines.append(equation(symbol, working, value))

    if given.evidence is None and kind in (Kind.POSTERIOR, Kind.PREDICTIVE):
        work_out(symbols.EVIDENCE, total(terms), evidence)
    if given.observations[0][of] is None and kind is not Kind.PREDICTIVE and not given.total:
        work_out(symbols.LIKELIHOOD, over(minus(evidence, *others), priors[of]), likelihoods[of])
    if kind is Kind.ODDS:
        value = written((model.evidence - model.joints[of]) / other_prior)
        numbers[symbols.OTHER_LIKELIHOOD.text] = value
        if given.evidence or len(others) > 1:
            rest = (
                minus(evidence, terms[of])
                if given.observations[0][of] and given.evidence
                else total(others)
            )
            work_out(symbols.OTHER_LIKELIHOOD, over(rest, written(other_prior)), value)
    for index, h in enumerate(symbols.numbered(model)):
        numbers |= {f"P({h})": priors[index], f"P(E|{h})": likelihoods[index]}
        if kind is Kind.PREDICTIVE:
            numbers[f"P(N|{h})"] = written(model.question.next[index])
            work_out(
                Name(f"P({h}|E)"), over(terms[index], evidence), written(model.posteriors[index])
            )
    subject, rule = symbols.formula(model)
    return [
        *lines,
        ending_in(
            model.key, model.question.answer_format, subject, rule, substitute(rule, numbers)
        ),
    ]
