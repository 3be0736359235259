"""The sections of a worked solution, and a formula with the story's numbers put in."""

from dataclasses import dataclass

from problems.diagrams.counts import CountTable, count_table
from problems.hints import symbols
from problems.hints.steps import FIRST_STEP, HintSteps, Stage
from problems.messages import gettext as _
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    equation,
    minus,
    number,
    over,
    product,
    total,
)
from problems.notation.formatting import whole

Line = tuple[str, str | Equation]
"""Some words, and the working that goes with them."""


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    text: str
    lines: list[Line]
    table: CountTable | None = None


Solution = list[Section]
_NOT_WORKING = (Stage.ASKED, Stage.GIVEN, Stage.DECIDE)


def asked_section(hint_steps: HintSteps, heading: str = "") -> Section:
    return Section(heading or str(Stage.ASKED), f"{hint_steps.steps[FIRST_STEP].right_choice}.", [])


def working_sections(hint_steps: HintSteps) -> list[Section]:
    """Return what is given and then the steps, with their table or tree if they have one."""
    steps = [step for step in hint_steps.steps.values() if step.stage not in _NOT_WORKING]
    title = str(steps[0].stage if steps else Stage.PATHS)
    if hint_steps.population:
        title = _("Out of {population} {cases}").format(
            population=whole(hint_steps.population),
            cases=hint_steps.problem.wording.cases,
        )
    table = count_table(hint_steps, hint_steps.steps) if hint_steps.groups else None
    lines: list[Line] = [(step.label, hint_steps.working(step)) for step in steps]
    return [*given_section(hint_steps), Section(title, "", lines, table)]


def given_section(hint_steps: HintSteps) -> list[Section]:
    """Each of the story's reasons comes before the figure that it explains."""
    reasons = hint_steps.problem.reasons
    unsaid = dict.fromkeys(filter(None, [reasons.given, *reasons.likelihoods, reasons.next]))
    lines: list[Line] = []
    for step in hint_steps.steps.values():
        if step.stage is Stage.GIVEN:
            if step.reason in unsaid:
                del unsaid[step.reason]
                lines.append(("", step.reason))
            lines.append((step.label, hint_steps.working(step)))
    lines += [("", reason) for reason in unsaid]
    return [Section(str(Stage.GIVEN), "", lines)] if lines else []


class Substitution:
    """Puts the story's numbers into a formula, first working out any that it does not state."""

    def __init__(self, hint_steps: HintSteps) -> None:
        """Where the story gives head counts, these are the steps that count them."""
        problem, written = hint_steps.problem, hint_steps.written
        model, of = problem.model, problem.ask.of
        self.written, self.given, self.of = written, problem.given, of
        priors = list(map(written, model.priors))
        likelihoods = list(map(written, model.likelihoods))
        self.evidence, self.both = written(model.evidence), written(model.joints[of])
        if self.given.total and (population := hint_steps.population):
            # Left unreduced, the fractions show the story's own head counts.
            everyone = number(population)
            groups = [number(population * prior) for prior in model.priors]
            joints = [number(population * joint) for joint in model.joints]
            priors = [over(group, everyone) for group in groups]
            likelihoods = [over(*pair) for pair in zip(joints, groups, strict=True)]
            self.evidence = over(number(population * model.evidence), everyone)
            self.both = over(joints[of], everyone)
        self.terms = [product(*pair) for pair in zip(priors, likelihoods, strict=True)]
        self.other_terms = [term for index, term in enumerate(self.terms) if index != of]
        self.lines: list[Equation] = []
        self.numbers: dict[str, Expression] = {
            symbols.PRIOR.text: priors[of],
            symbols.LIKELIHOOD.text: likelihoods[of],
            symbols.EVIDENCE.text: self.evidence,
            symbols.OTHER_PRIOR.text: written(1 - model.priors[of]),
        }
        for index, h in enumerate(symbols.numbered(model)):
            self.numbers |= {f"P({h})": priors[index], f"P(E|{h})": likelihoods[index]}

    def work_out(self, symbol: Name, working: Expression, value: Expression) -> None:
        self.numbers[symbol.text] = value
        self.lines.append(equation(symbol, working, value))

    def find_both(self) -> None:
        """Work out P(H ∩ E), which a table of counts gives directly."""
        self.numbers[symbols.BOTH.text] = self.both
        if self.given.total:
            self.lines.append(equation(symbols.BOTH, self.both))
        elif self.given.observations[0][self.of] is None:
            rest = minus(self.evidence, *self.other_terms)
            self.lines.append(equation(symbols.BOTH, rest, self.both))
        else:
            rule = product(symbols.PRIOR, symbols.LIKELIHOOD)
            self.lines.append(equation(symbols.BOTH, rule, self.terms[self.of], self.both))

    def find_evidence(self) -> None:
        if self.given.total:
            self.lines.append(equation(symbols.EVIDENCE, self.evidence))
        elif self.given.evidence is None:
            self.work_out(symbols.EVIDENCE, total(self.terms), self.evidence)

    def find_likelihood(self) -> None:
        if self.given.observations[0][self.of] is None and not self.given.total:
            rest = minus(self.evidence, *self.other_terms)
            prior, value = self.numbers[symbols.PRIOR.text], self.numbers[symbols.LIKELIHOOD.text]
            self.work_out(symbols.LIKELIHOOD, over(rest, prior), value)
