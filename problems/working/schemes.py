"""Method marks: which steps of a route the working shows, and what each is worth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import e, log

from problems.messages import Message
from problems.model.table import add
from problems.working import messages
from problems.working.calculations import Calculation
from problems.working.following import Judged
from problems.working.ledger import Sense
from problems.working.plans import Formula, Plan, Quantity, Route, Way, inputs, is_same, value_of
from problems.working.results import LineVerdict, Mark, Stage
from problems.working.vocabulary import Vocabulary

_MARKS_FOR_PRODUCTS = 2
_STRAYS_BESIDE_A_CHAIN = 2
_STRAYS_ALLOWED, _MOST_TRIES = 1, 2
SMALL_WHOLE = 12
_ONE = Fraction(1)
_SOUND = (LineVerdict.CORRECT, LineVerdict.FOLLOWS)

_Marks = list[tuple[Message | tuple[Quantity, Way], Fraction, bool]]
"""What each is for, its weight, and whether it is earned. A step is put in words only if shown."""


class Examiner:
    def __init__(
        self, plan: Plan, vocabulary: Vocabulary, judged: Sequence[Judged], population: float | None
    ) -> None:
        self.plan, self.vocabulary, self.population = plan, vocabulary, population
        self.judged, self.answer = judged, judged[-1]
        self._by_claim = {each.claim: each for each in judged}
        self.committed = self._behind([self.answer])
        self.rivals = self._rivals()

    def _behind(self, ends: Sequence[Judged]) -> set[Judged]:
        found, waiting = set(ends), list(ends)
        while waiting:
            for entry in waiting.pop().uses:
                if entry.claim and (source := self._by_claim[entry.claim]) not in found:
                    found.add(source)
                    waiting.append(source)
        return found

    def _rivals(self) -> set[Judged]:
        """Return the claims that give one quantity several values, but for the one that is used."""
        groups = defaultdict(list)
        for each in self.judged:
            if each.quantity and each.entry and not each.claim.continues:
                groups[each.quantity].append(each)
        rivals = set()
        for group in groups.values():
            if self.answer in group and (len(group) > 1 and all(map(_is_calculated, group[:-1]))):
                group.pop()  # The answer may be miscopied from the calculation.
            values = [e.entry.values[0] / e.scale for e in group if e.entry]
            if max(values) - min(values) > abs(max(values)) / 20 or (
                len({each.verdict is LineVerdict.CORRECT for each in group}) > 1
                and max(values) != min(values)
            ):
                # A student may correct one calculation by another, and go on from that.
                used = [each for each in group if each in self.committed and _is_calculated(each)]
                kept = used if len(used) == 1 and len(group) <= _MOST_TRIES else []
                rivals |= {each for each in group if each not in kept and each is not self.answer}
        return rivals

    def _counted(self, needed: set[Quantity]) -> list[Judged]:
        """Return the claims that can earn marks. Among guesses, only what is built on counts."""
        loose = [each for each in self.judged if each not in self.committed and each.calculation]
        strays = [
            each
            for each in loose
            if each in self.rivals or (each.quantity not in needed and not self._is_slight(each))
        ]
        wrong = sum(each.verdict not in _SOUND for each in loose)
        ends = []
        for each in loose:
            if each in self.rivals or each.quantity not in needed:
                continue
            is_product = self.plan.stage_of(each.quantity) is Stage.PRODUCT
            is_shown = each.is_labelled and (_is_calculated(each) or wrong < 2)
            is_tidy = len(strays) <= (_STRAYS_ALLOWED if each.is_labelled else 0)
            is_built = each.has_rule and _is_calculated(each) and bool(each.uses)
            is_chain = is_built and len(strays) <= _STRAYS_BESIDE_A_CHAIN
            if is_chain or (is_shown and not is_product) or (is_tidy and (is_shown or wrong < 2)):
                ends.append(each)
        kept = self.committed | self._behind(ends)
        return [each for each in self.judged if each in kept and each not in self.rivals]

    def _is_slight(self, each: Judged) -> bool:
        """Return whether it only copies a figure or takes one from 1."""
        if each.verdict is not LineVerdict.CORRECT or not each.quantity:
            return False
        return each.quantity == self.plan.everyone or self._is_copied(each.quantity.value)

    def _is_copied(self, value: float) -> bool:
        return self.plan.is_figure(value) or self.plan.is_figure(1 - value)

    # What the claims show

    def _is_grounded(self, sense: Sense) -> bool:
        """Return whether a calculation is made of the story's figures and the student's results."""
        plan = self.plan

        def is_known(part: Sense) -> bool:
            if part.entry:
                return part.entry.quantity != plan.goal
            if part.parts:
                return self._is_copied(part.value) or all(map(is_known, part.parts))
            if self._is_copied(part.value) or part.value == self.population:
                return True
            return _is_small_whole(part.value) or any(
                q != plan.goal for q in self._meanings(part.value)
            )

        if sense.node.is_figure or not sense.parts:
            return False
        figures = [part for part in sense.walk() if part.node.is_figure]
        return (
            all(map(is_known, sense.parts))
            and not all(_is_small_whole(part.value) for part in figures)
            and not any(is_same(part.value, sense.value) for part in figures)
        )

    def _meanings(self, value: float) -> list[Quantity]:
        found = self.plan.worth(value)
        if self.population:
            found += (q for q in self.plan.worth(value / self.population) if q.is_share)
        return found

    def _has_true_start(self, each: Judged) -> bool:
        """A right rule on figures that are all made up shows nothing of this problem."""
        for source in self._behind([each]):
            leaves = (part for sense in source.senses for part in sense.walk() if not part.parts)
            is_half_right = source.finding.wrong and source.finding.is_attempt
            if source.has_true_input or is_half_right:
                return True
            if any(not leaf.is_carried and leaf.value != 1 for leaf in leaves):
                return True
        return False

    @cached_property
    def _shown(self) -> dict[Judged, list[Quantity]]:
        return {each: list(self._shown_by(each)) for each in self.judged}

    def _shown_by(self, each: Judged) -> Iterator[Quantity]:
        plan, side = self.plan, each.calculation
        if side is None or (each.quantity in plan.stated and each.quantity != plan.goal):
            return
        if side.is_figure and any(
            self._by_claim.get(e.claim) in self.rivals for e in each.uses if e.claim
        ):
            return
        yield from () if each.has_rule else each.finding.sound
        inner = [part for sense in each.senses for part in sense.walk() if part is not sense]
        if side.is_figure and each.quantity != plan.goal:
            inner = []
        for part in (*inner, *each.pieces):
            if not part.entry and not part.node.is_symbolic and self._is_worked(part):
                yield from (q for q in self._meanings(part.value) if q != plan.goal)
        if not (each.has_rule and each.quantity and self._has_true_start(each)):
            return
        for sense in each.senses:
            if sense.node.is_symbolic or (sense.entry and not sense.parts):
                continue
            by_rule = bool(sense.node.parts) and not each.finding.wrong and each.finding.right > 0
            if each.quantity == plan.goal and each.scale == 1:
                if by_rule or self._is_grounded(sense) or (sense.is_carried and not sense.parts):
                    yield plan.goal
            elif by_rule or self._is_worked(sense, each.is_labelled):
                if each.quantity != plan.goal:
                    yield each.quantity
                if not each.is_labelled or each.scale != 1:
                    yield from (q for q in self._meanings(sense.value) if q != plan.goal)

    def _is_worked(self, sense: Sense, is_labelled: bool = False) -> bool:
        """Return whether the value could not have been copied, nor well have been guessed."""
        node = sense.node
        if not node.is_figure:
            return self._is_grounded(sense) or (is_labelled and not self._is_copied(sense.value))
        if self._is_copied(node.value):
            return False
        return is_labelled or node.digits >= 3 or is_same(node.value, sense.value)

    # Marks

    def _shown_on(
        self, route: Route, needed: set[Quantity], counted: Sequence[Judged]
    ) -> set[Quantity]:
        """A step also shows those behind it that were not written, unless it took another route."""
        shown: set[Quantity] = set()
        vouching: set[Quantity] = set()
        for each in counted:
            shown.update(found := self._shown[each])
            failed = (q for source in self._behind([each]) for q in _failed(source))
            if all(q in needed or q not in self.plan.on_route for q in failed):
                vouching.update(found)
        tried = {q for each in counted for q in _failed(each)}
        tried.update(each.quantity for each in self.rivals if each.quantity)
        for quantity, way in reversed(route.items()):
            if quantity in vouching:
                vouching.update(source for source in inputs(way.piece) if source not in tried)
        return shown | vouching

    def _marks(self, route: Route) -> _Marks:
        needed = _needed(route)
        counted = self._counted(needed)
        shown = self._shown_on(route, needed, counted)
        steps = {q: way for q, way in route.items() if q == self.plan.goal or _has_mark(way)}
        products = sum(way.stage is Stage.PRODUCT for way in steps.values())
        marks: _Marks = []
        for quantity, way in steps.items():
            weight = _ONE
            if way.stage is Stage.PRODUCT and quantity != self.plan.goal:
                weight = min(weight, Fraction(_MARKS_FOR_PRODUCTS, products))
            if quantity == self.plan.goal and way.stage is Stage.QUOTIENT:
                has_top = quantity in shown or any(
                    each.quantity == quantity and each.finding.has_top and self._has_top(each, way)
                    for each in counted
                )
                marks += (
                    (messages.FOR_NUMERATOR, weight, has_top),
                    (messages.FOR_QUOTIENT, weight, quantity in shown),
                )
            else:
                marks.append(((quantity, way), weight, quantity in shown))
        return marks

    def _has_top(self, each: Judged, way: Way) -> bool:
        """Return whether the top is this route's, and not that of another route's fraction."""
        side, rule = each.calculation, way.piece
        if side is None or side.sign != "/" or not isinstance(rule, Formula):
            return False
        value, top = value_of(rule.parts[0]), side.parts[0]
        values = (value, value * (self.population or 1))
        return bool(top.parts) or any(
            sense.node is top and any(is_same(sense.value, v) for v in values)
            for sense in each.pieces
        )

    def _purpose(self, step: Message | tuple[Quantity, Way]) -> Message:
        if isinstance(step, Message):
            return step
        quantity, way = step
        name = self.vocabulary.name(quantity.term)
        if way.stage is Stage.PRODUCT:
            return messages.for_product(quantity=name)
        return (messages.for_total if way.stage is Stage.TOTAL else messages.for_finding)(
            quantity=name
        )

    def _schemes(self) -> Iterator[_Marks]:
        yield from map(self._marks, self.plan.routes)
        counted = [each for each in self.judged if each not in self.rivals]
        has_method = any(self.plan.goal in self._shown[each] for each in counted)
        if self.plan.target:
            has_equation = any(
                each.verdict is LineVerdict.CORRECT and _is_equation(each.claim.sides, self.plan)
                for each in counted
            )
            yield [
                (messages.FOR_EQUATION, _ONE, has_equation or has_method),
                (messages.FOR_METHOD, _ONE, has_method),
            ]
        elif not self.plan.routes:
            yield [(messages.FOR_METHOD, _ONE, has_method)]

    def has_steps_among(self, figures: Sequence[Calculation]) -> bool:
        """Return whether half of some route's steps have their values among these figures."""
        written = [each for each in figures if not self._is_copied(each.value)]
        for route in self.plan.routes:
            steps = [q for q, way in route.items() if q != self.plan.goal and _has_mark(way)]
            found = sum(
                any(self._stands_for(each, q.value) for each in written)
                for q in steps
                if not is_same(q.value, self.plan.goal.value)
            )
            if found and 2 * found >= len(steps):
                return True
        return False

    def _stands_for(self, figure: Calculation, value: float) -> bool:
        """It may be a share, a percentage, a head count, or the size of a logarithm."""
        forms = [value, value * 100, value * (self.population or 1)]
        if value > 0 and figure.digits >= 2 and not figure.value.is_integer():
            forms += (abs(log(value, base)) for base in (e, 10, 2))
        return any(map(figure.counts_as, forms))

    def inputs_among(self, figures: Sequence[Calculation]) -> set[float]:
        """Return the story's figures, and the values on a route, that stand among these."""
        plan = self.plan
        known = {*plan.figures, *(quantity.value for quantity in plan.on_route)}
        known |= {1 - value for value in plan.figures}
        return {
            each.value
            for each in figures
            if each.value not in (0, 1, 100)
            and not any(each.counts_as(plan.goal.value * scale) for scale in (1, 100))
            and any(each.counts_as(value * scale) for value in known for scale in (1, 100))
        }

    def marks(self, is_correct: bool) -> tuple[tuple[Mark, ...], bool]:
        """Return the marks by the route that earns most, and whether they show a method."""
        schemes = list(self._schemes())
        # Every route has all its marks once the last step is shown, so the written steps decide.
        written = {each.quantity for each in self.judged}
        taken = [len(written & route.keys()) for route in self.plan.routes] + [0]

        def merit(position: int) -> tuple[bool, Fraction | int]:
            earned, possible = _count(schemes[position])
            return (
                (True, taken[position]) if earned == possible else (False, earned / (possible + 1))
            )

        best = schemes[max(range(len(schemes)), key=merit)]
        earned, possible = _count(best)
        marks = [
            Mark(self._purpose(step), weight / (possible + 1), won or is_correct)
            for step, weight, won in best
        ]
        marks.append(Mark(messages.FOR_ANSWER, 1 / (possible + 1), is_correct))
        return tuple(marks), 2 * earned >= possible or not self.plan.needs_working


def _count(marks: _Marks) -> tuple[Fraction, Fraction]:
    """Return how many marks are earned, and how many there are."""
    earned = add(weight for _, weight, is_earned in marks if is_earned)
    return earned, add(weight for _, weight, _ in marks)


def _needed(route: Route) -> set[Quantity]:
    return {*route, *(quantity for way in route.values() for quantity in inputs(way.piece))}


def _failed(each: Judged) -> Iterator[Quantity]:
    """Yield what the claim sets out to find, and finds by a wrong method."""
    if each.verdict is LineVerdict.INCORRECT and not each.has_rule:
        yield from each.finding.unsound
        if each.quantity and each.quantity not in each.finding.sound:
            yield each.quantity


def _is_small_whole(value: float) -> bool:
    return value.is_integer() and abs(value) <= SMALL_WHOLE


def _is_calculated(each: Judged) -> bool:
    return any(side.parts and not side.is_symbolic for side in each.claim.sides)


def _has_mark(way: Way) -> bool:
    """A product with 0 or 1, or a total of one term, takes no working out."""
    rule = way.piece
    if isinstance(rule, Formula) and rule.sign in ("+", "×"):
        neutral = 0 if rule.sign == "+" else 1
        if not rule.value or sum(value_of(part) != neutral for part in rule.parts) < 2:
            return False
    return not way.is_minor and not isinstance(rule, Quantity)


def _is_equation(sides: Sequence[Calculation], plan: Plan) -> bool:
    """Return whether the unknown is set among the story's figures, and not just given a value."""
    nodes = [node for side in sides for node in side.walk()]
    figures = {node.value for node in nodes if node.reading and node.value != 1}
    has_unknown = any(node.symbol == plan.goal for node in nodes)
    known = [v for v in figures if plan.is_figure(v) or plan.is_figure(1 - v) or plan.worth(v)]
    return has_unknown and len(known) >= 2
