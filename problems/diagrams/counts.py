"""The two-way table, holding only what the student has reached."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property

from problems.hints.steps import HintSteps
from problems.messages import gettext
from problems.notation.expressions import ONE, Expression, as_text, evaluate, minus, names, number
from problems.notation.formatting import sentence

UNKNOWN, NOT_NEEDED = "?", "–"
_CHARACTERS_ACROSS_A_PHONE = 30


def is_wide(rows: Iterable[Sequence[str]]) -> bool:
    """Return whether a table's rows, their words wrapped, are too long for a narrow screen."""
    columns = zip(*rows, strict=True)
    widths = (max(map(len, " ".join(column).split()), default=0) for column in columns)
    return sum(widths) > _CHARACTERS_ACROSS_A_PHONE


@dataclass(frozen=True, slots=True)
class TableRow:
    label: str
    with_evidence: str
    without_evidence: str
    total: str


@dataclass(frozen=True)
class CountTable:
    caption: str
    cases: str
    evidence: str
    no_evidence: str
    rows: list[TableRow]
    totals: TableRow
    branches: Sequence[tuple[str, str]] = ()
    """For a probability tree: each row's chance of the evidence, and of none."""

    @cached_property
    def is_wide(self) -> bool:
        return is_wide(self.cells()[1:])

    def cells(self) -> list[tuple[str, ...]]:
        """Return every row as plain text, headings first."""
        headings = ("", self.evidence, self.no_evidence, gettext("All"))
        return [headings, *map(astuple, (*self.rows, self.totals))]


def count_table(hint_steps: HintSteps, settled: Collection[str]) -> CountTable:
    """Return the table, with a figure only where every step behind it is settled."""

    def cell(amount: Expression | None) -> str:
        if amount is None:
            return NOT_NEEDED
        if not all(name in settled for name in names(amount)):
            return UNKNOWN
        return as_text(hint_steps.written(evaluate(amount, hint_steps.values)))

    def row(label: str, part: Expression | None, whole: Expression) -> TableRow:
        return TableRow(label, cell(part), cell(part and minus(whole, part)), cell(whole))

    words, population = hint_steps.problem.wording, hint_steps.population
    groups = zip(words.hypotheses, hint_steps.joints, hint_steps.groups, strict=True)
    return CountTable(
        caption=gettext("Out of {number:,} {cases}").format(number=population, cases=words.cases)
        if population
        else gettext("Probabilities"),
        cases=sentence(words.cases),
        evidence=sentence(words.evidence.label),
        no_evidence=sentence(words.no_evidence),
        rows=[row(sentence(event.label), joint, group) for event, joint, group in groups],
        totals=row(gettext("All"), hint_steps.total, number(population or 1)),
        branches=[(cell(rate), cell(rate and minus(ONE, rate))) for rate in hint_steps.likelihoods],
    )
