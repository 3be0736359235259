"""Exact linear equations in unknowns that are never negative: elimination, and the simplex."""

from collections.abc import Iterable
from fractions import Fraction

from problems.model.limits import cost, spend

Linear = dict[int, Fraction]
"""The multiple of each unknown, numbered from 0, and the constant under CONSTANT. None is 0."""

CONSTANT, _SPARE = -1, -2
ZERO, ONE = Fraction(0), Fraction(1)
NEGLIGIBLE = Fraction(1, 10**45)
"""Irrational values are held to more digits than this, and count as equal within it."""

_PATIENCE = 12


class Inconsistent(Exception):
    """The equations have no solution."""


class Negative(Inconsistent):
    """Every solution has a negative unknown."""


def constant_of(form: Linear) -> Fraction | None:
    return None if len(form) > (CONSTANT in form) else form.get(CONSTANT, ZERO)


def add_to(form: Linear, other: Linear, multiple: Fraction) -> None:
    if not other or (multiple is not ONE and not multiple):
        return
    spend(len(other) // 3)
    # A long form repeats a few objects, so each sum is worked out once. They are found by
    # identity, as a Fraction is slow to hash, and kept so that no identity is reused.
    sums: dict[tuple[int, int], tuple[Fraction | None, Fraction]] = {}
    for unknown, value in other.items():
        before = form.get(unknown, ZERO)
        if (found := sums.get(key := (id(value), id(before)))) is None:
            total = value if multiple is ONE else value * multiple
            total = total if before is ZERO else total + before
            spend(1 + cost(total or before))
            found = sums[key] = total or None, before
        if found[0] is None:
            del form[unknown]
        else:
            form[unknown] = found[0]


def combination(terms: Iterable[tuple[Linear, Fraction]]) -> Linear:
    total: Linear = {}
    for form, multiple in terms:
        add_to(total, form, multiple)
    return total


def _solved_for(unknown: int, equation: Linear) -> Linear:
    """Return the unknown in terms of the others, where `equation` equals 0."""
    multiple = -1 / equation.pop(unknown)
    return combination([(equation, multiple)])


def _substitute(forms: Iterable[Linear], unknown: int, value: Linear) -> None:
    for form in forms:
        if unknown in form:
            add_to(form, value, form.pop(unknown))


class System:
    """Equations, kept solved: each unknown is known, or follows from those that are still free."""

    def __init__(self) -> None:
        self.known: dict[int, Linear] = {}
        self.dependent: dict[int, Linear] = {}
        self.is_exact = True

    def copy(self) -> "System":
        other = System()
        other.known, other.is_exact = dict(self.known), self.is_exact
        other.dependent = {unknown: dict(form) for unknown, form in self.dependent.items()}
        spend(len(self.known) // 10 + sum(map(len, self.dependent.values())) // 10)
        return other

    @property
    def rank(self) -> int:
        return len(self.known) + len(self.dependent)

    def reduced(self, form: Linear) -> Linear:
        """Return the form in terms of the free unknowns."""
        spend(2 + len(form) // 4)
        known, dependent = self.known, self.dependent
        result = {n: value for n, value in form.items() if n not in known and n not in dependent}
        for unknown, multiple in form.items():
            if value := known.get(unknown) or dependent.get(unknown):
                add_to(result, value, multiple)
        return result

    def add(self, equation: Linear) -> None:
        """Require the form to equal 0."""
        equation = self.reduced(equation)
        if (left_over := constant_of(equation)) is not None:
            if left_over and (self.is_exact or abs(left_over) > NEGLIGIBLE):
                raise Inconsistent
            return
        unknown = max(equation)
        value = _solved_for(unknown, equation)
        spend(3 + len(self.dependent) // 8)
        changed = {n: form for n, form in self.dependent.items() if unknown in form}
        _substitute(changed.values(), unknown, value)
        self.dependent[unknown] = changed[unknown] = value
        for each, form in changed.items():
            if constant_of(form) is not None:
                self.known[each] = self.dependent.pop(each)

    def tighten(self) -> None:
        """Set to 0 every unknown that can be nothing else, or raise Negative.

        After this the free unknowns can all move a little either way. So whatever still
        depends on them is truly left open, and no further linear programme is needed.
        """
        while True:
            spend(len(self.known) // 2)
            if any(form[CONSTANT].numerator < 0 for form in self.known.values() if form):
                raise Negative
            if not self.dependent:
                return
            rows, margin = self._with_margin()
            if not _maximise(rows, margin, enough=ZERO) or margin.get(CONSTANT, ZERO) > 0:
                return
            if CONSTANT in margin:
                raise Negative
            # The margin is 0 less a positive multiple of each of these, and cannot be below 0.
            for unknown in margin:
                self.add({unknown: ONE})

    def _with_margin(self) -> tuple[dict[int, Linear], Linear]:
        """Write each dependent unknown as a common margin plus a part that is not negative."""
        rows = {unknown: dict(form) for unknown, form in self.dependent.items()}
        lowest = min(rows, key=lambda unknown: rows[unknown].get(CONSTANT, ZERO))
        margin = rows.pop(lowest) | {lowest: -ONE}
        for row in rows.values():
            add_to(row, margin, -ONE)
        return rows, margin

    def _feasible_rows(self) -> dict[int, Linear]:
        """Return the equations solved so that setting the free unknowns to 0 is allowed."""
        if not self.dependent:
            return {}
        rows, margin = self._with_margin()
        rows[_SPARE] = combination([(margin, -ONE)])
        if rows[_SPARE].get(CONSTANT, ZERO) <= 0:
            return {unknown: dict(form) for unknown, form in self.dependent.items()}
        _maximise(rows, margin)
        if _SPARE in rows and (row := rows.pop(_SPARE)):
            entering = max(row)
            value = _solved_for(entering, row)
            _substitute(rows.values(), entering, value)
            rows[entering] = value
        for row in rows.values():
            row.pop(_SPARE, None)
        return rows

    def extremes(self, top: Linear, bottom: Linear) -> tuple[Fraction, Fraction] | None:
        """Return the least and most that top / bottom can be, where bottom is above 0.

        Scaling all the unknowns until bottom is 1 makes that linear (Charnes and Cooper).
        """
        scale = 1 + max([0, *self.dependent, *top, *bottom, *map(max, self.dependent.values())])

        def scaled(form: Linear) -> Linear:
            return {scale if n == CONSTANT else n: value for n, value in form.items()}

        system = System()
        system.dependent = {unknown: scaled(form) for unknown, form in self.dependent.items()}
        system.add(scaled(bottom) | {CONSTANT: -ONE})
        system.tighten()
        rows = system._feasible_rows()
        ends = []
        for sign in (-ONE, ONE):
            goal = combination([(system.reduced(scaled(top)), sign)])
            for unknown in [n for n in goal if n in rows]:
                _substitute([goal], unknown, rows[unknown])
            if not _maximise(rows, goal):
                return None
            ends.append(sign * goal.get(CONSTANT, ZERO))
        return ends[0], ends[1]


def _maximise(rows: dict[int, Linear], goal: Linear, enough: Fraction | None = None) -> bool:
    """Pivot until the goal's constant is its greatest value or over `enough`.

    Return False if it has no bound.
    """
    stalled = 0
    while enough is None or goal.get(CONSTANT, ZERO) <= enough:
        spend(len(goal) + 2 * len(rows))
        rising = [n for n, value in goal.items() if n != CONSTANT and value.numerator > 0]
        if not rising:
            break
        # The steepest edge is usually quickest, but only Bland's rule is sure not to cycle.
        entering = min(rising) if stalled > _PATIENCE else max(rising, key=goal.__getitem__)
        room = [
            (row.get(CONSTANT, ZERO) / -row[entering], unknown)
            for unknown, row in rows.items()
            if row.get(entering, ZERO).numerator < 0
        ]
        if not room:
            return False
        step, leaving = min(room)
        stalled = 0 if step else stalled + 1
        value = _solved_for(entering, rows.pop(leaving) | {leaving: -ONE})
        _substitute([*rows.values(), goal], entering, value)
        rows[entering] = value
    return True
