"""Simulate cases one by one, and follow the frequency that estimates the posterior."""

from dataclasses import dataclass
from fractions import Fraction
from math import log10
from random import Random

from django.utils.translation import gettext as _

from problems.diagrams.charts import Chart, chart, series
from problems.model.table import EVIDENCE, Model, hypothesis
from problems.notation import formatting

CASES = (100, 1_000, 10_000, 100_000)
_POINTS_PER_TENFOLD = 40


@dataclass(frozen=True, slots=True)
class Simulation:
    cases: str
    with_evidence: int
    with_both: int
    frequency: str
    chart: Chart


def simulate(model: Model, of: int, cases: int, seed: str) -> Simulation:
    """With one seed, a longer run carries on from a shorter one."""
    causes, results = Random(f"cause:{seed}"), Random(f"result:{seed}")
    rates, decades = list(map(float, model.likelihoods)), log10(cases)
    marks = {
        round(10 ** (n / _POINTS_PER_TENFOLD))
        for n in range(round(decades * _POINTS_PER_TENFOLD) + 1)
    }
    with_evidence = with_both = 0
    trail = []
    drawn = causes.choices(range(len(rates)), list(map(float, model.priors)), k=cases)
    for number, cause in enumerate(drawn, start=1):
        if results.random() < rates[cause]:
            with_evidence += 1
            with_both += cause == of
        if with_evidence and number in marks:
            trail.append((log10(number) / decades, with_both / with_evidence))
    frequency = (
        formatting.rough_percent(Fraction(with_both, with_evidence)) if with_evidence else ""
    )
    posterior = model.probability(hypothesis(of), given=EVIDENCE)
    ceiling = next(
        Fraction(1, n) for n in (1000, 100, 25, 5, 1) if posterior * 2 * n <= 1 or n == 1
    )
    key = float(posterior / ceiling)
    picture = chart(
        [
            series(_("Exact posterior"), "dashed", [(0, key), (1, key)]),
            series(
                _("Frequency so far"), "solid", [(x, min(y / float(ceiling), 1)) for x, y in trail]
            ),
        ],
        across=_("Cases simulated"),
        up=_("Frequency"),
        across_ticks=[(n / decades, formatting.whole(10**n)) for n in range(round(decades) + 1)],
        up_ticks=[(n / 4, formatting.percent(ceiling * n / 4)) for n in range(5)],
        description=_(
            "The running frequency over {number} cases, beside the exact posterior."
        ).format(number=formatting.whole(cases)),
    )
    return Simulation(formatting.whole(cases), with_evidence, with_both, frequency, picture)
