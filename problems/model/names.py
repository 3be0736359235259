"""What each name in the givens stands for, and so what each written event means."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

from problems.messages import define
from problems.model import ImpossibleError, TooLargeError, limits
from problems.model.events import Outcome, simplest
from problems.model.letters import solved_letters
from problems.notation.expressions import Name, Number, number
from problems.notation.statements import spell
from problems.notation.terms import (
    Among,
    And,
    Arithmetic,
    Call,
    Comparison,
    Definition,
    Draw,
    Exclusive,
    Expectation,
    HeadCount,
    Independent,
    Not,
    Odds,
    Or,
    Probability,
    Statement,
    Term,
    Weighted,
    walk,
)

YES_OR_NO = (True, False)
_LONGEST_SYMBOL = 2
"""`A` and `a`, or `AA` and `Aa`, are two events. `Rain` and `rain` are one word."""

_unknown = define("model.unknown-name", "No given mentions “{name}”.")
_misspelt = define("model.misspelt-name", "No given mentions “{name}”. Did you mean “{near}”?")
_shared_outcome = define(
    "model.shared-outcome",
    "More than one variable can be “{name}”. Say which, as in “{variable} = {name}”.",
)
_no_such_outcome = define(
    "model.no-such-outcome", "“{variable}” cannot be “{name}”. Its outcomes are: {outcomes}."
)
_two_meanings = define("model.two-meanings", "“{name}” is declared in two different ways.")
_repeated_outcome = define("model.repeated-outcome", "“{line}” lists the same thing twice.")
_circular = define("model.circular-definition", "“{name}” is defined in terms of itself.")
_not_a_variable = define(
    "model.not-a-variable", "Only a name can be given outcomes, and “{term}” is not one."
)


@contextmanager
def blaming(line: int) -> Iterator[None]:
    """Name this line in any error that names none."""
    try:
        yield
    except TooLargeError:
        raise  # The line that was reached last is no more at fault than the others.
    except ImpossibleError as error:
        error.lines = error.lines or (line,)
        raise


def figures_of(draw: Draw) -> list[Term]:
    if isinstance(draw.distribution, Weighted):
        return [weight for _, weight in draw.distribution.weights if weight]
    return list(draw.distribution.arguments)


def outcome_of(term: Name | Number) -> Outcome:
    return term.text if isinstance(term, Name) else simplest(term.value)


def case(variable: str, outcome: Outcome) -> Term:
    """Return the event that the variable has this outcome."""
    if isinstance(outcome, bool):
        return Name(variable) if outcome else Not(Name(variable))
    written = Name(outcome) if isinstance(outcome, str) else number(outcome)
    return Comparison("=", Name(variable), written)


class Names:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.outcomes: dict[str, tuple[Outcome, ...]] = {}
        """Of each variable. A count has none until its draws have been worked through."""
        self.definitions: dict[str, Term] = {}
        self.drawn: dict[str, list[int]] = {}
        """The lines that draw each variable, in the order that they are first drawn."""
        self.counts: set[str] = set()
        self.undeclared: set[str] = set()
        self._spellings: dict[str, list[str]] = {}
        self._owners: dict[str, list[str]] = {}
        self._declared: dict[str, int] = {}
        for line, statement in enumerate(statements):
            with blaming(line):
                self._declare(statement, line)
        for line, statement in enumerate(statements):
            match statement:
                case Among(Name(name), listed) if len(listed) < len(self.outcomes[name]):
                    others = [self._declared[name], *self.drawn.get(name, ())]
                    raise ImpossibleError(_two_meanings(name=name), [*others, line])
        for line, name, term in solved_letters(statements, self._spellings):
            self._declare(Definition(name, term), line)
        self._find_events([list(_names_used(statement)) for statement in statements])
        if len(self.outcomes) > limits.MAX_VARIABLES:
            raise TooLargeError(limits.too_many_variables(limit=limits.MAX_VARIABLES))

    def _declare(self, statement: Statement, line: int) -> None:
        match statement:
            case Definition(name, term):
                if name in self.outcomes or self.definitions.setdefault(name, term) != term:
                    raise ImpossibleError(_two_meanings(name=name), [self._declared[name], line])
                self._declared[name] = line
                self._learn(name)
            case Among(Name(name), listed):
                self._add_variable(name, tuple(map(outcome_of, listed)), statement, line)
            case Among(subject):
                raise ImpossibleError(_not_a_variable(term=spell(subject)))
            case Draw(variables, _, distribution):
                outcomes: tuple[Outcome, ...] = ()
                if isinstance(distribution, Weighted):
                    keys = [key for key, _ in distribution.weights]
                    outcomes = tuple(k if isinstance(k, str) else simplest(k) for k in keys)
                elif distribution.function == "chance":
                    outcomes = YES_OR_NO
                else:
                    self.counts.update(variables)
                if len(set(variables)) < len(variables):
                    raise ImpossibleError(_repeated_outcome(line=spell(statement)))
                for name in variables:
                    self._add_variable(name, outcomes, statement, line)
                    self.drawn.setdefault(name, []).append(line)

    def _add_variable(
        self, name: str, outcomes: tuple[Outcome, ...], statement: Statement, line: int
    ) -> None:
        limits.spend(5 + len(outcomes))
        if isinstance(statement, Among) and len(set(outcomes)) < len(outcomes):
            raise ImpossibleError(_repeated_outcome(line=spell(statement)))
        before = self.outcomes.get(name, outcomes)
        if name in self.definitions or (before is YES_OR_NO) != (outcomes is YES_OR_NO):
            raise ImpossibleError(_two_meanings(name=name), [self._declared[name], line])
        self._declared.setdefault(name, line)
        self.outcomes[name] = (
            outcomes if before is outcomes else tuple(dict.fromkeys(before + outcomes))
        )
        self._learn(name)
        for outcome in outcomes:
            if isinstance(outcome, str) and name not in self._owners.setdefault(outcome, []):
                self._owners[outcome].append(name)
                self._learn(outcome)

    def _learn(self, name: str) -> None:
        if name not in (spellings := self._spellings.setdefault(name.casefold(), [])):
            spellings.append(name)

    def _find_events(self, lines: list[list[str]]) -> None:
        """A name that nothing declares is a yes-or-no event."""
        together = [set(names) for names in lines]
        for name in dict.fromkeys(name for names in lines for name in names):
            twins = self._spellings.get(name.casefold(), [])
            if name in twins:
                continue
            if (
                len(twins) == 1
                and (len(name) > _LONGEST_SYMBOL or twins[0] not in self.undeclared)
                and not any({name, *twins} <= names for names in together)
            ):
                continue
            self.outcomes[name] = YES_OR_NO
            self.undeclared.add(name)
            self._learn(name)

    def spelling(self, name: str) -> str:
        spellings = self._spellings.get(name.casefold(), [])
        if name in spellings:
            return name
        if len(spellings) == 1:
            return spellings[0]
        limits.spend(10 * len(self._spellings))
        if near := get_close_matches(name.casefold(), self._spellings, 1):
            raise ImpossibleError(_misspelt(name=name, near=self._spellings[near[0]][0]))
        raise ImpossibleError(_unknown(name=name))

    def is_named(self, term: Term) -> bool:
        """Return whether the term is a variable with words among its outcomes."""
        outcomes = self.outcomes.get(term.text, ()) if isinstance(term, Name) else ()
        return str in map(type, outcomes)

    def words_of(self, variable: str) -> list[str]:
        return [each for each in self.outcomes.get(variable, ()) if isinstance(each, str)]

    def outcome_named(self, variable: Term, term: Term) -> str | None:
        """Return the variable's outcome that the term names, if it does."""
        if not (isinstance(variable, Name) and isinstance(term, Name)):
            return None
        spellings = self._spellings.get(term.text.casefold(), [])
        found = [name for name in spellings if variable.text in self._owners.get(name, ())]
        if term.text in spellings and (term.text in found or term.text in self.outcomes):
            return term.text if term.text in found else None
        return found[0] if len(found) == 1 else None

    def is_outcome(self, term: Term) -> bool:
        return isinstance(term, Name) and self.spelling(term.text) in self._owners

    def canonical(self, term: Term, earlier: Collection[str] | None = None) -> Term:
        """Return the term with names resolved, definitions expanded and `and`/`or` in order.

        In a draw's own line, `earlier` has the variables that an outcome alone may belong to.
        """
        return self._resolve(term, earlier, (), 0)

    def _resolve(
        self, term: Term, earlier: Collection[str] | None, within: tuple[str, ...], depth: int
    ) -> Term:
        limits.spend(10 + depth)
        if depth > limits.MAX_DEPTH:
            raise TooLargeError(limits.too_deep(limit=limits.MAX_DEPTH))

        def resolved(part: Any) -> Any:
            return part and self._resolve(part, earlier, within, depth + 1)

        match term:
            case Name(text):
                name = self.spelling(text)
                if name in within:
                    raise ImpossibleError(
                        _circular(name=name), map(self._declared.__getitem__, within)
                    )
                if name in self.definitions:
                    with blaming(self._declared[name]):
                        definition = self.definitions[name]
                        return self._resolve(definition, earlier, (*within, name), depth + 1)
                return Name(name) if name in self.outcomes else self._short_form(name, earlier)
            case Number():
                return term
            case Not(event):
                event = resolved(event)
                return event.event if isinstance(event, Not) else Not(event)
            case And(events) | Or(events):
                parts = {
                    part
                    for event in map(resolved, events)
                    for part in (event.events if type(event) is type(term) else [event])
                }
                return type(term)(tuple(sorted(parts, key=repr))) if len(parts) > 1 else parts.pop()
            case Comparison("=" | "!=" as sign, left, right):
                if self._is_only_outcome(left) or isinstance(left, Number):
                    left, right = right, left
                left = resolved(left)
                if outcome := self.outcome_named(left, right):
                    right = Name(outcome)
                elif self.is_named(left) and self._is_stranger(right):
                    raise self._no_outcome(left, right)
                else:
                    right = number(right.value) if isinstance(right, Number) else resolved(right)
                same = Comparison("=", left, right)
                return same if sign == "=" else Not(same)
            case Comparison(sign, left, right):
                return Comparison(sign, resolved(left), resolved(right))
            case Among(subject, outcomes):
                subject = resolved(subject)
                return Among(subject, tuple(self._listed(subject, each) for each in outcomes))
            case Arithmetic(operation, left, right):
                return Arithmetic(operation, resolved(left), resolved(right))
            case Call("count", (Name(text),)) if self.is_outcome(Name(text)):
                return Call("count", (Name(self.spelling(text)),))
            case Call(function, arguments):
                return Call(function, tuple(map(resolved, arguments)))
            case Probability(first, given) | Odds(first, given) | Expectation(first, given):
                return type(term)(resolved(first), resolved(given))
            case HeadCount(event):
                return HeadCount(resolved(event))
            case Independent(terms, given):
                return Independent(tuple(map(resolved, terms)), resolved(given))
            case Exclusive(events):
                return Exclusive(tuple(map(resolved, events)))

    def _is_only_outcome(self, term: Term) -> bool:
        if not isinstance(term, Name):
            return False
        name = self.spelling(term.text)
        return name not in self.outcomes and name not in self.definitions

    def _is_stranger(self, term: Term) -> bool:
        """Return whether the term is a name that a variable of words cannot be compared with."""
        if not isinstance(term, Name):
            return False
        return self._is_only_outcome(term) or self.spelling(term.text) in self.undeclared

    def _listed(self, subject: Term, outcome: Name | Number) -> Name | Number:
        limits.spend(5)
        if isinstance(outcome, Number):
            return outcome
        if name := self.outcome_named(subject, outcome):
            return Name(name)
        raise self._no_outcome(subject, outcome)

    def _no_outcome(self, variable: Term, outcome: Term) -> ImpossibleError:
        outcomes = self.outcomes.get(spell(variable), ())[:20]
        listed = ", ".join(o if isinstance(o, str) else str(Fraction(o)) for o in outcomes)
        if not self.is_named(variable):
            return ImpossibleError(_not_a_variable(term=spell(variable)))
        return ImpossibleError(
            _no_such_outcome(variable=spell(variable), name=spell(outcome), outcomes=listed)
        )

    def _short_form(self, outcome: str, earlier: Collection[str] | None) -> Term:
        owners = self._owners[outcome]
        meant = [name for name in owners if earlier is None or name in earlier] or owners
        if len(meant) > 1:
            raise ImpossibleError(_shared_outcome(name=outcome, variable=meant[0]))
        return case(meant[0], outcome)


def _names_used(statement: Statement) -> Iterator[str]:
    terms: list[Term]
    if isinstance(statement, Draw):
        terms = [*figures_of(statement), *filter(None, [statement.condition])]
    else:
        terms = [statement.term if isinstance(statement, Definition) else statement]
    return (part.text for term in terms for part in walk(term) if isinstance(part, Name))
