"""From givens in the textbook notation to the model that they determine. See docs/notation.md."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction

from problems.messages import define
from problems.model import ImpossibleError, TooLargeError, UndeterminedError, limits
from problems.model.cells import PER_HEAD, Cells
from problems.model.claims import Claim, decide
from problems.model.conflicts import conflict, extremes, quoted
from problems.model.draws import Draws
from problems.model.events import Outcome
from problems.model.factored import Factored, NotLinear
from problems.model.limits import counting_work, spend
from problems.model.linear import NEGLIGIBLE, ONE, Inconsistent, System, constant_of
from problems.model.meaning import Meaning
from problems.model.names import Names, blaming, case, figures_of
from problems.model.quantities import NoValue, Quantities, condition_of, measured, variables_of
from problems.model.space import Space
from problems.notation import formatting
from problems.notation.expressions import Name, UnreadableError, number
from problems.notation.statements import read_statement, spell
from problems.notation.terms import (
    And,
    Comparison,
    Definition,
    Draw,
    Exclusive,
    Expectation,
    HeadCount,
    Independent,
    Not,
    Or,
    Probability,
    Quantity,
    Statement,
    Term,
    children,
    walk,
)

_unreadable = define("model.unreadable-given", "The given {lines} cannot be read. {reason}")
_unknown_figure = define(
    "model.unknown-figure",
    "“{name}” is used as a figure, but no given says what it is. Define it, as in “{name} := 0.5”.",
)
_not_linear = define(
    "model.not-linear",
    "The other givens leave too much open for this to be used: {lines}. State one more of the "
    "probabilities in it.",
)
_not_whole = define("model.count-not-whole", "{term} would be {value}, which is not a head count.")
_open = define("model.undetermined", "The givens do not determine {term}.")
_open_between = define(
    "model.undetermined-between",
    "The givens do not determine {term}: it may be anything from {least} to {most}.",
)

_figure_from_draw = define(
    "model.figure-from-draw",
    "“{term}” cannot be a draw's figure, because it rests on a draw that has such a figure.",
)
_figure_irrational = define(
    "model.figure-irrational",
    "“{term}” is not an exact fraction, so it cannot be a draw's figure. Write it as a decimal.",
)

_SAYS_NOTHING = Comparison("=", number(0), number(0))
_TRIAL = 50_000
_LARGEST_RECOGNISED = 10**15
"""A value worked out from irrational ones is rational if it matches a fraction this simple."""


def solve_givens(lines: Sequence[str]) -> "Model":
    """Return the model, or raise ImpossibleError with the lines at fault."""
    if len(lines) > limits.MAX_GIVENS or sum(map(len, lines)) > limits.MAX_CHARACTERS:
        characters = formatting.whole(limits.MAX_CHARACTERS)
        raise TooLargeError(limits.too_many_givens(givens=limits.MAX_GIVENS, characters=characters))
    with counting_work():
        read = [_unchained(_read(lines, n)) for n in range(len(lines))]
        # A chain's further equations go last, so that every line keeps its position.
        placed = [(n, first) for n, (first, *_) in enumerate(read)]
        placed += [(n, each) for n, (_, *others) in enumerate(read) for each in others]
        origins = tuple(n for n, _ in placed)
        with _as_written(origins):
            return Model(tuple(s for _, s in placed), tuple(lines[n] for n in origins), origins)


def _unchained(statement: Statement) -> list[Statement]:
    """Return `a = b = c` as `a = c` and `b = c`."""
    if not isinstance(statement, And):
        return [statement]
    last = children(statement.events[-1])[1]
    return [Comparison("=", children(link)[0], last) for link in statement.events]


@contextmanager
def _as_written(origins: Sequence[int]) -> Iterator[None]:
    """Have an error name the lines that the statements at fault came from."""
    try:
        yield
    except ImpossibleError as error:
        error.lines = tuple(sorted({origins[position] for position in error.lines}))
        raise


def _read(lines: Sequence[str], position: int) -> Statement:
    spend(2 * len(lines[position]))
    try:
        statement = read_statement(lines[position])
    except UnreadableError as error:
        message = _unreadable(lines=quoted(lines, [position]), reason=error.message)
        raise ImpossibleError(message, [position]) from None
    spend(5 * len(list(walk(statement))))  # A short line such as pick(1..1000) is slow to read.
    return statement


def cost_of(lines: Sequence[str], ask: Term) -> int:
    """Return the most steps that solving and asking can take, for a batch's budget.

    An ordinary exercise is simply tried. Whatever outlasts that short trial counts as the largest.
    """
    with counting_work(_TRIAL) as work, suppress(ImpossibleError):
        solve_givens(lines).value(ask)
    return work.done if work.done <= _TRIAL else 2 * limits.MAX_WORK


class Model:
    """A sample space. It holds no question."""

    def __init__(
        self, statements: tuple[Statement, ...], texts: tuple[str, ...], origins: tuple[int, ...]
    ) -> None:
        """Each statement comes with the text and the position of its line."""
        self.statements, self._texts, self._origins = statements, texts, origins
        self._names = names = Names(statements)
        self._values: dict[Term, tuple[Fraction | bool, bool]] = {}
        self._canonical: dict[Term, Term] = {}
        self._unused: dict[int, Term] = {}
        """The givens that never became linear."""
        self._examples: dict[Cells, System] = {}
        """For each table, a case in which those hold too."""
        givens = self._stated_givens()
        self._draws = draws = Draws(statements, names, self._figure)
        faults = draws.survey()
        self._space = Space(draws, givens)
        try:
            self._solved = [self._solve()]
        except Inconsistent:
            self._solved = [self._solve_loosely([fault for _, fault in faults])]
        for values, fault in faults:
            where = And(tuple(case(name, outcome) for name, outcome in values.items()))
            if self._quantities(Probability(where)).value(Probability(where)).number:
                raise fault
        self.variables: dict[str, tuple[Outcome, ...]] = {
            name: tuple(Fraction(each) if type(each) is int else each for each in outcomes)
            for name, outcomes in names.outcomes.items()
        }
        """The outcomes of each: words, fractions, or (True, False)."""
        self.population = self._population()
        """N(all), if the givens fix it."""

    def _stated_givens(self) -> dict[int, Term]:
        """Return the givens that are equations, having checked the names in the others."""
        names, givens = self._names, {}
        events: set[Term | Statement] = set()
        for line, statement in enumerate(self.statements):
            with blaming(line):
                if isinstance(statement, Claim):
                    givens[line] = names.canonical(statement)
                    events.update(p for each in measured(givens[line]) for p in walk(each))
                elif isinstance(statement, Definition):
                    names.canonical(Name(statement.name))
                elif isinstance(statement, Draw) and statement.condition:
                    events.update(walk(statement.condition))
        used = {names.spelling(part.text) for part in events if isinstance(part, Name)}
        for line, statement in enumerate(self.statements):
            for figure in figures_of(statement) if isinstance(statement, Draw) else ():
                for part in walk(figure):
                    if isinstance(part, Name) and part.text in names.undeclared - used:
                        raise ImpossibleError(_unknown_figure(name=part.text), [line])
        return givens

    def _figure(self, quantity: Term) -> Fraction:
        """Return a quantity among a draw's figures, which the rest of the givens must fix."""
        names = self._names
        waiting = {
            name
            for draw in self.statements
            if isinstance(draw, Draw)
            and any(any(measured(names.canonical(figure))) for figure in figures_of(draw))
            for name in draw.variables
        }
        rest = _without(self.statements, waiting, names)
        if any(isinstance(part, Name) and part.text in waiting for part in walk(quantity)):
            raise ImpossibleError(_figure_from_draw(term=spell(quantity)))
        model = Model(rest, self._texts, self._origins)
        if not model.is_exact(quantity):
            raise ImpossibleError(_figure_irrational(term=spell(quantity)))
        return Fraction(model.value(quantity))

    def _solve(self, scopes: Sequence[frozenset[str]] = ()) -> Quantities:
        solved = self._space.solve(list(self._space.givens), *self._space.cells(scopes))
        if solved.unused:
            # What the other givens fix is still the key, provided that these can hold at all.
            self._unused = dict(solved.unused)
            if (example := solved.example()) is None:
                raise self._too_open()
            self._examples[solved.quantities.cells] = example
        return solved.quantities

    def _too_open(self) -> ImpossibleError:
        lines = list(self._unused)
        return UndeterminedError(_not_linear(lines=quoted(self._texts, lines)), lines)

    def _solve_loosely(self, faults: list[ImpossibleError]) -> Quantities:
        """Draws are independent of each other, unless a given about both says that they are not."""
        strict, self._space = self._space, Space(self._draws, self._space.givens, loosely=True)
        if self._space.tabled != strict.tabled:
            with suppress(Inconsistent, TooLargeError):
                return self._solve()
        error = conflict(strict, self._texts)
        raise next((each for each in faults if {*each.lines} <= {*error.lines}), error) from None

    def _population(self) -> int | None:
        counts = {
            line: [part for part in measured(given) if isinstance(part, HeadCount)]
            for line, given in self._space.givens.items()
        }
        lines = [line for line, found in counts.items() if found]
        for line in lines:
            for count in counts[line]:
                with blaming(line):
                    _check_whole(count, self._solved[0].value(count))
        if not (per_head := constant_of(self._solved[0].system.reduced({PER_HEAD: ONE}))):
            return None
        _check_whole(HeadCount(None), Factored(1 / per_head), list(counts))
        return int(1 / per_head)

    def canonical(self, term: Term) -> Term:
        """Return the term with names resolved, definitions expanded, and `and` and `or` sorted.

        An outcome alone becomes `variable = outcome`, and `a != b` becomes `not (a = b)`.
        """
        if (found := self._canonical.get(term)) is None:
            with counting_work():
                found = self._canonical[term] = self._names.canonical(term)
        return found

    def cases_of(self, name: str) -> list[Term]:
        """Return the canonical events that a variable, an event or a defined amount splits into."""
        term = self.canonical(Name(name))
        if self._space.meaning.is_event(term):
            return [term, self.canonical(Not(term))]
        if isinstance(term, Name):
            return [case(term.text, outcome) for outcome in self._names.outcomes[term.text]]
        with counting_work():
            quantities = self._quantities(Independent((term,)))
            values = quantities.defined(quantities.meaning.amount(term))
        return [Comparison("=", term, number(value)) for value in sorted(values)]

    def probability(self, event: Term, given: Term | None = None) -> Fraction:
        return Fraction(self.value(Probability(event, given)))

    def value(self, term: Term) -> Fraction | bool:
        """Return a quantity's value, or yes or no. Raise ImpossibleError if it has no one value."""
        return self._answer(term)[0]

    def is_exact(self, term: Term) -> bool:
        """Return False if the value is irrational, and so only right to some forty digits."""
        return self._answer(term)[1]

    def _answer(self, term: Term) -> tuple[Fraction | bool, bool]:
        if (found := self._values.get(term)) is None:
            with counting_work(), _as_written(self._origins):
                found = self._values[term] = self._work_out(self.canonical(term), term)
        return found

    def _work_out(self, term: Term, written: Term) -> tuple[Fraction | bool, bool]:
        if isinstance(term, Not | And | Or) and any(measured(term)):
            if isinstance(term, Not):
                return not self.value(term.event), True
            return (all if isinstance(term, And) else any)(map(self.value, term.events)), True
        quantities = self._quantities(term)
        exact = quantities.system.is_exact and not (
            self._draws.poisson and self._draws.is_unbounded(self._variables_behind(term))
        )
        has_mean = not exact and any(isinstance(part, Expectation) for part in walk(term))
        quantities.rounds = has_mean or not quantities.system.is_exact
        try:
            if example := self._examples.get(quantities.cells):
                # An unused given may be all that rules out a condition or makes a divisor 0.
                _check_defined(replace(quantities, system=example), term)
            if isinstance(term, Claim):
                givens = self._space.givens.values()
                is_stated = any(_states(given, term) for given in self._unused.values())
                return is_stated or decide(quantities, term, exact, givens), True
            value = quantities.value(term)
            if value.powers:
                raise NotLinear
        except NotLinear:
            raise self._undetermined(quantities, term, written) from None
        for count in measured(term):
            if isinstance(count, HeadCount):
                _check_whole(count, quantities.value(count), list(self._space.givens))
        limits.check_bits(limits.bits(value.number) if exact else 0)
        return (value.number, True) if exact else _recognised(value.number)

    def _variables_behind(self, term: Term) -> frozenset[str]:
        meaning = Meaning(self._names, self._names.outcomes, self.value)
        inner = [
            part for part in walk(term) if isinstance(part, Quantity | Independent | Exclusive)
        ]
        return self._draws.with_ancestors(n for part in inner for n in variables_of(part, meaning))

    def _quantities(self, term: Term) -> Quantities:
        """Return the solved givens, on a table in which each of the term's events lies whole."""
        meaning = Meaning(self._names, self._names.outcomes, self.value)
        solved = self._solved[0]
        if len(solved.cells.blocks) > 1:
            scopes = [self._space.roots(variables_of(part, meaning)) for part in measured(term)]
            for solved in self._solved:
                if all(map(solved.cells.block_with, scopes)):
                    break
            else:
                self._solved.append(solved := self._solve(scopes))
        return Quantities(solved.cells, solved.system, meaning)

    def _undetermined(self, quantities: Quantities, term: Term, written: Term) -> ImpossibleError:
        if self._unused:
            return self._too_open()
        behind = self._variables_behind(term)
        lines = [line for line, names in self._space.mentions.items() if names & behind]
        ends = None
        if not isinstance(term, Claim):
            with suppress(TooLargeError):
                ends = extremes(quantities, term)
        if ends is None:
            return UndeterminedError(_open(term=spell(written)), lines)
        least, most = map(formatting.rough, ends)
        return UndeterminedError(_open_between(term=spell(written), least=least, most=most), lines)


def _states(given: Term, claim: Term) -> bool:
    if isinstance(given, Independent) and isinstance(claim, Independent):
        return given.given == claim.given and Counter(claim.terms) <= Counter(given.terms)
    return given == claim


def _without(
    statements: tuple[Statement, ...], dropped: set[str], names: Names
) -> tuple[Statement, ...]:
    """Blank out the lines that rest on these names, and add what those declare to `dropped`."""
    rest = list(statements)
    for line, statement in enumerate(statements):
        used = {names.spelling(part.text) for part in walk(statement) if isinstance(part, Name)}
        declared = {statement.name} if isinstance(statement, Definition) else set()
        if isinstance(statement, Draw):
            declared = set(statement.variables)
        spend(5 + len(used))
        if not dropped.isdisjoint(used | declared):
            rest[line] = _SAYS_NOTHING
            dropped |= declared | {each for name in declared for each in names.words_of(name)}
    return statements if tuple(rest) == statements else _without(tuple(rest), dropped, names)


def _check_defined(example: Quantities, term: Term) -> None:
    try:
        for part in children(term) if isinstance(term, Comparison) else [term]:
            if not isinstance(part, Independent | Exclusive):
                with suppress(NotLinear):
                    example.value(part)
            elif (condition := condition_of(part)) and example.meaning.is_event(condition):
                example.condition(condition)
    except NoValue:
        raise NotLinear from None


def _check_whole(count: HeadCount, value: Factored, lines: Sequence[int] = ()) -> None:
    if not value.powers and value.number.denominator != 1:
        message = _not_whole(term=spell(count), value=formatting.rough(value.number))
        raise ImpossibleError(message, lines)


def _recognised(value: Fraction) -> tuple[Fraction, bool]:
    """Return an approximation as the simple fraction that it is, or else shortened."""
    value = Fraction(formatting.significant(value, 60))
    simple = value.limit_denominator(_LARGEST_RECOGNISED)
    is_simple = abs(simple.numerator) * simple.denominator <= _LARGEST_RECOGNISED**2
    if is_simple and abs(simple - value) <= abs(value) * NEGLIGIBLE:
        return simple, True
    return value, False
