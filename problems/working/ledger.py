"""What a student's figures stand for: the story's quantities, and their own earlier results.

A calculation uses a right rule if it gives a true value once each of the student's own figures
has been put right. So any arrangement of a rule is recognised, with no list of them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

from problems.model.limits import spend
from problems.notation.parse import AnswerFormat
from problems.notation.terms import HeadCount, Odds, Probability
from problems.working.calculations import Calculation
from problems.working.plans import Plan, Quantity, apply, inputs, is_same, opposite_key, worked_out
from problems.working.reading import Claim

_MAX_SENSES, _MAX_SOURCES = 24, 3
_ROUNDING = 1 / 20
_SAFE_DIGITS = 3
_LARGEST_POPULATION = 1e12
_LEAST_ROUND_POPULATION = 10
_FIGURES_TRIED = 24


@dataclass(slots=True, eq=False)
class Entry:
    """A result that later lines may use."""

    claim: Claim | None
    """None for an answer to an earlier part."""
    values: list[float]
    """As the student has it, the last form first."""
    quantity: Quantity | None = None
    scale: float = 1.0
    is_wrong: bool = False
    is_rough: bool = False
    unplaced: list["Sense"] = field(default_factory=list)
    """What it comes to if it is only part of a larger calculation, as half of a sum is."""


class Sense(NamedTuple):
    """One reading of a calculation, and what it comes to with true values throughout."""

    value: float
    node: Calculation
    parts: tuple["Sense", ...] = ()
    entry: Entry | None = None
    is_carried: bool = False
    """Whether a wrong value had to be put right."""
    is_rough: bool = False
    """Whether it rests on a value that was rounded to fewer than three digits."""

    def walk(self) -> Iterator["Sense"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Carried(NamedTuple):
    quantity: Quantity
    value: float
    sources: list[Entry]
    has_true_input: bool


class Ledger:
    def __init__(self, plan: Plan, population: float | None, entries: Sequence[Entry]) -> None:
        self.plan, self.population, self.entries = plan, population, list(entries)
        self._senses: dict[Calculation, list[Sense]] = {}

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._senses.clear()

    def scales(self, quantity: Quantity) -> tuple[float, ...]:
        return (1.0, self.population) if self.population and quantity.is_share else (1.0,)

    def meanings(self, value: float, within: float = 1e-9) -> list[tuple[Quantity, float]]:
        """Return each quantity that has this value, with 1 or else the population it counts in."""
        found = [(quantity, 1.0) for quantity in self.plan.worth(value, within)]
        if size := self.population:
            found += ((q, size) for q in self.plan.worth(value / size, within) if q.is_share)
        return found

    def is_true(self, node: Calculation, quantity: Quantity, scale: float) -> bool:
        value = quantity.value * scale
        if scale != 1:
            return is_head_count(node, value)
        if isinstance(quantity.term, HeadCount):
            return is_same(node.value, value)
        is_probability = isinstance(quantity.term, Probability)
        return node.counts_as(
            value, AnswerFormat.PROBABILITY if is_probability else AnswerFormat.AMOUNT
        )

    def source(self, node: Calculation) -> Entry | None:
        return next(iter(self.sources(node)), None)

    def sources(self, node: Calculation) -> list[Entry]:
        """Return the results that the figure may repeat, the latest first."""
        if node.symbol:
            return [*filter(None, [self.entry_for(node.symbol)])]
        if not node.is_figure:
            return []
        spend(len(self.entries))
        latest = self.entries[::-1]
        found = [e for e in latest if any(is_same(node.value, value) for value in e.values)]
        may_be_rounded = node.digits >= 2 or (self.population and node.value > 1)
        if not found and may_be_rounded and not self.plan.is_figure(node.value):
            found = [entry for entry in latest if any(map(node.rounds, entry.values))]
        return found[:_MAX_SOURCES]

    def entry_for(self, quantity: Quantity) -> Entry | None:
        return next((e for e in reversed(self.entries) if e.quantity == quantity), None)

    def senses(self, node: Calculation) -> list[Sense]:
        if (found := self._senses.get(node)) is None:
            distinct: list[Sense] = []
            for sense in islice(self._each_sense(node), 8 * _MAX_SENSES):
                spend(3 + len(distinct) // 4)
                if not any(is_same(sense.value, other.value) for other in distinct):
                    distinct.append(sense)
            found = self._senses[node] = distinct[:_MAX_SENSES]
        return found

    def _each_sense(self, node: Calculation) -> Iterator[Sense]:
        if node.symbol:
            yield Sense(node.value * ((self.population or 1) if node.is_count else 1), node)
            return
        entries = self.sources(node)
        is_short = 0 < node.digits < _SAFE_DIGITS
        for entry in entries:
            if entry.quantity and entry.is_wrong:
                yield Sense(entry.quantity.value * entry.scale, node, entry=entry, is_carried=True)
            elif entry.quantity:
                is_rough = entry.is_rough or (
                    is_short and not is_same(node.value, entry.values[-1])
                )
                yield Sense(entry.quantity.value * entry.scale, node, (), entry, is_rough=is_rough)
            for sense in entry.unplaced:
                yield sense._replace(node=node, parts=(), entry=entry)
        if node.parts:
            choices = [self.senses(part) for part in node.parts]
            # One figure nearly always means one thing, so those readings come first.
            for parts in _uniform_first(node.parts, choices):
                value = apply(node.sign, [part.value for part in parts])
                is_carried = any(part.is_carried for part in parts)
                yield Sense(value, node, parts, None, is_carried, any(p.is_rough for p in parts))
            return
        yield Sense(node.value, node)
        # In 0.667/1.667, the student has added 1 to their odds in their head.
        for entry in self.entries if node.value > 1 and not entries else ():
            is_odds = entry.quantity and isinstance(entry.quantity.term, Odds)
            if entry.quantity and is_odds and is_same(node.value - 1, entry.values[0]):
                yield Sense(1 + entry.quantity.value, node, (), entry, entry.is_wrong)
        if not entries and node.digits >= 2 and not self.plan.is_figure(node.value):
            for quantity, scale in self.meanings(node.value, _ROUNDING):
                if quantity in self.plan.on_route and self.is_true(node, quantity, scale):
                    yield Sense(quantity.value * scale, node, is_rough=is_short)

    def sense_of(self, node: Calculation, value: float) -> Sense | None:
        return next((sense for sense in self.senses(node) if is_same(sense.value, value)), None)

    def own_value(self, node: Calculation) -> float:
        """Return what a formula in symbols comes to with the student's own values."""
        if node.symbol:
            entry = self.entry_for(node.symbol)
            share = entry.values[0] / entry.scale if entry else node.value
            return share * ((self.population or 1) if node.is_count else 1)
        if not node.is_symbolic:
            return node.value
        return apply(node.sign, [self.own_value(part) for part in node.parts])

    def carried(self, wanted: Sequence[Quantity]) -> Iterator[Carried]:
        """Yield what each route makes of the student's wrong or rough values, and which it used."""
        own = {entry.quantity: entry for entry in self.entries if entry.quantity}
        if not any(entry.is_wrong or entry.is_rough for entry in own.values()):
            return
        opposites = {opposite_key(quantity): entry for quantity, entry in own.items()}
        for quantity in wanted:
            if (entry := opposites.get(quantity.key)) and (entry.is_wrong or entry.is_rough):
                yield Carried(quantity, 1 - entry.values[0] / entry.scale, [entry], False)
        for route in self.plan.routes:
            spend(10 * len(route))
            values = {q: entry.values[0] / entry.scale for q, entry in own.items()}
            used = {q: [entry] for q, entry in own.items()}
            for quantity, way in route.items():
                sources = [entry for q in inputs(way.piece) for entry in used.get(q, ())]
                if any(entry.is_wrong or entry.is_rough for entry in sources):
                    value = worked_out(way.piece, values)
                    has_true_input = any(
                        not any(entry.is_wrong for entry in used.get(q, ()))
                        for q in inputs(way.piece)
                    )
                    yield Carried(quantity, value, sources, has_true_input)
                    values.setdefault(quantity, value)
                    used.setdefault(quantity, list(dict.fromkeys(sources)))


def _uniform_first(
    nodes: Sequence[Calculation], choices: list[list[Sense]]
) -> Iterator[tuple[Sense, ...]]:
    yield tuple(each[0] for each in choices)
    yield tuple(
        next((s for s in each if is_same(s.value, node.value)), each[0])
        for node, each in zip(nodes, choices, strict=True)
    )
    yield from product(*choices)


def is_head_count(node: Calculation, value: float) -> bool:
    """Nobody counts 89.1 people, so the nearest whole number will do."""
    is_whole = node.reading is not None and node.value.is_integer() and node.value > 0
    return node.counts_as(value) or (is_whole and abs(node.value - value) <= 0.5)


def population_of(plan: Plan, claims: Sequence[Claim]) -> float | None:
    """Return how many cases the student imagines: the size that explains most of their figures."""
    if plan.population or plan.counts_heads:
        return plan.population
    for claim in claims:
        if claim.labels[:1] == [plan.everyone] and claim.sides and claim.sides[-1].value > 1:
            return claim.sides[-1].value
    # A result such as 8/13 is in its lowest terms, so its bottom is no head count.
    sides = [
        s for c in claims for n, s in enumerate(c.sides) if not (n and s.parts and s.is_figure)
    ]
    nodes = [node for side in sides for node in side.walk()]
    # A likelihood ratio may be large too, but it counts nobody.
    spend(len(nodes) ** 2 // 20)
    ratios = [node.value for node in nodes if node.sign == "/" and not node.is_figure]
    nodes = [node for node in nodes if node.value <= 1 or not any(map(node.rounds, ratios))]
    large = Counter(node.value for node in nodes if node.reading and node.value > 1)
    if not large:
        return None
    factors = {part.value for node in nodes if node.sign in ("×", "/") for part in node.parts}
    values = {node.value for node in nodes if node.value > 0 and not node.is_symbolic}
    shares = {q.value for q in plan.on_route if q.is_share and q.value}
    tried = [value for value, _ in large.most_common(_FIGURES_TRIED)]
    spend(len(tried) * len(shares))
    sizes = {*tried, *(round(value / share, 6) for value in tried for share in shares)}
    sizes |= {10.0**power for power in range(2, 8)}
    labelled = [(c.labels[0], c.sides[-1]) for c in claims if c.labels and c.sides]
    labelled = [(q, side) for q, side in labelled if q.is_share and side.value > 1]

    def support(size: float) -> tuple[float, bool, float]:
        spend(3 * len(values))
        counts = [
            value
            for value in values
            if value != size
            and not plan.is_figure(value)
            and any(q.is_share for q in plan.worth(value / size))
            and not plan.worth(value)
        ]
        is_round = size == float(f"{size:.1e}")
        is_written = size in large and (size in factors or is_round or size == max(large))
        score = len(counts) + 0.75 * is_written * (1 + (size == max(large)))
        score += sum(is_head_count(side, q.value * size) for q, side in labelled)
        score += 0.5 * is_round
        is_likely = len(counts) > 2 or (
            size >= _LEAST_ROUND_POPULATION and (is_written or (is_round and len(counts) > 1))
        )
        return score * (is_likely or bool(labelled)), is_round, -size

    whole = [size for size in sizes if 1 < size <= _LARGEST_POPULATION and size.is_integer()]
    scored = {size: support(size) for size in whole}
    best = max(scored, key=scored.__getitem__)
    return best if scored[best][0] >= 1.5 else None
