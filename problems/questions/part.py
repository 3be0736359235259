"""What the parts of an exercise share: their model, their route, and what links them."""

from abc import abstractmethod
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import permutations, product
from typing import Any, ClassVar, Self

from problems.exercise import Exercise, PartKind, PartProblem, letter_of
from problems.grading.rounding import along_route
from problems.grading.verdicts import Grade, Verdict
from problems.hints.derivation import approach_of, other_approaches
from problems.hints.route import Route, Words
from problems.hints.rules import Rule
from problems.hints.solution import Section, Solution
from problems.hints.steps import Approach, HintSteps
from problems.messages import Message, define
from problems.messages import gettext as _
from problems.model.solving import Model, solve_givens
from problems.notation.expressions import Name
from problems.notation.statements import format_of, read_statement, read_term, show, spell
from problems.notation.terms import Draw, Term, Weighted
from problems.questions.base import NO_ANSWERS, PART_TYPES, Earlier, Question, question_for
from problems.questions.quantities import is_degenerate, is_stated, read_off, tells, value_if_any

Values = Mapping[Term, Fraction]

FOLLOWS = define(
    "part.follows",
    "That follows rightly from your earlier answer, so it earns the marks. The earlier answer "
    "itself is not right.",
)()


@lru_cache(maxsize=256)
def model_of(given: tuple[str, ...]) -> Model:
    """Parts with the same givens share a model, and so do the requests about one draw."""
    return solve_givens(given)


def _results_in_words(given: Sequence[str], labels: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield a label for each result of a draw. Letters and numbers read better with a sign."""
    for draw in map(read_statement, given):
        if isinstance(draw, Draw) and isinstance(draw.distribution, Weighted):
            for names in permutations(draw.variables, 2):
                first, second = (show(Name(name), labels) for name in names)
                if min(map(len, names)) > 1:
                    # Translators: names the event that two draws, here by label, come out the same.
                    same = _("{first} matches {second}").format(first=first, second=second)
                    yield " = ".join(names), same
            for name, (outcome, _weight) in product(draw.variables, draw.distribution.weights):
                if isinstance(outcome, str) and len(outcome) > 1 and len(name) > 1:
                    words = {
                        "draw": show(Name(name), labels),
                        "outcome": show(Name(outcome), labels),
                    }
                    # Translators: names an event by two labels: “first is red”. Where a verb would
                    # have to agree with them, use a colon: “first: red”.
                    yield f"{name} = {outcome}", _("{draw} is {outcome}").format(**words)
                    # Translators: as “{draw} is {outcome}”, denied: “first: not red”.
                    yield f"{name} != {outcome}", _("{draw} is not {outcome}").format(**words)


def parts_of(exercise: Exercise) -> Sequence["Part"]:
    return question_for(PartProblem(exercise)).parts


class Part(Question):
    """To add a kind: name it in `PartKind`, and subclass this in a module named after it."""

    kind: ClassVar[PartKind]
    problem: PartProblem

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            PART_TYPES[cls.kind] = cls

    def __init__(self, problem: PartProblem) -> None:
        self.problem, self.position = problem, problem.position
        self.text = problem.exercise.parts[problem.position]
        self.points = self.text.points
        self._parts: list[Part] = []

    @property
    def parts(self) -> Sequence["Part"]:
        if not self._parts:
            exercise = self.problem.exercise
            for position in range(len(exercise.parts)):
                part = (
                    self
                    if position == self.position
                    else question_for(PartProblem(exercise, position))
                )
                part._parts = self._parts
                self._parts.append(part)
        return self._parts

    @property
    def letter(self) -> str:
        return letter_of(self.position, len(self.problem.exercise.parts))

    @property
    def part_kind(self) -> PartKind:
        return self.kind

    @cached_property
    def model(self) -> Model:
        return model_of(self.text.given)

    @property
    def term(self) -> Term | None:
        """What is asked, if it is one thing."""
        return read_term(self.text.ask) if self.text.ask else None

    @cached_property
    def labels(self) -> dict[str, str]:
        events = self.problem.exercise.events
        labels = {name: event.label for name, event in events.items() if event.label}
        labels |= {f"not {name}": e.otherwise for name, e in events.items() if e.otherwise}
        return labels | dict(_results_in_words(self.text.given, labels))

    @property
    def wording(self) -> Words:
        events = self.problem.exercise.events
        return Words(self.labels, {name: e.clause for name, e in events.items() if e.clause})

    def record(self) -> dict[str, Any]:
        """Return this part's own fields in a line of `generate --json`."""
        return {"kind": self.kind}

    def _solvable_record(self, key: str) -> dict[str, Any]:
        given = [spell(read_statement(line)) for line in self.text.given]
        return {"given": given, "ask": spell(read_term(self.text.ask)), "key": key}

    # Setting it.

    def check(self) -> None:
        """Raise ImpossibleError if the draw leaves this part with no answer."""
        _key = self.key

    def right_choices(self) -> list[str]:
        return [choice.id for choice in self.choices if choice.is_right]

    def flaws(self) -> Mapping[str, Message]:
        """Return each way in which an unsound answer would be marked correct, by a slug."""
        return {}

    def unfairness(self) -> Message | None:
        return next(iter(self.flaws().values()), None)

    def accepts(self, value: Fraction) -> bool:
        """Return whether this number, copied from elsewhere, would be marked correct."""
        return False

    def is_guessable(self) -> bool:
        return self.has_one_try

    def exposes(self, mistake: str) -> bool:
        return False

    # Hints.

    @cached_property
    def route(self) -> Route | None:
        if self._wanted and self._wanted in self._by_approach:
            return self._by_approach[Approach(self._wanted)]
        return self.usual_route

    @cached_property
    def usual_route(self) -> Route | None:
        """Marks go by this one, whichever the hints take."""
        return self.find_route()

    @cached_property
    def _by_approach(self) -> dict[Approach, Route]:
        usual = self.usual_route if self.kind == "number" else None
        own = usual and approach_of(usual)
        return {own: usual, **other_approaches(usual, list(self.known))} if usual and own else {}

    @property
    def approaches(self) -> tuple[Approach, ...]:
        return tuple(self._by_approach)

    def _afresh(self) -> Self:
        """The searches already made, and the other parts, are shared."""
        fresh = copy(self)
        for cached in ("route", "_hint_steps"):
            vars(fresh).pop(cached, None)
        return fresh

    def find_route(self) -> Route | None:
        return None

    def results_carrying(self, digits: int, term: Term | None = None) -> list[Decimal]:
        """By default, for what is asked. Every route counts, whichever the hints take."""
        return [
            result
            for route in self._every_route
            for result in along_route(route.facts, term or self.term, digits)
        ]

    @cached_property
    def _every_route(self) -> list[Route]:
        routes = [self.usual_route, *self._by_approach.values()]
        return list({route.facts: route for route in routes if route}.values())

    @property
    def has_route(self) -> bool:
        return bool(self.hint_steps().steps)

    def hint_steps(self) -> HintSteps:
        return self._hint_steps

    @cached_property
    def _hint_steps(self) -> HintSteps:
        if self.route is None:
            return HintSteps(None, {}, {}, None, [], [], None)
        return self.route.hint_steps(
            self.grade, lambda value: self.is_unsolved_key(value, NO_ANSWERS)
        )

    def solution(self) -> Solution:
        reason = self.problem.reasons.given
        opening = [Section(_("How to see it"), reason, [])] if reason else []
        return [*opening, *super().solution()]

    def worked(self) -> Solution:
        return self.route.solution() if self.route and self.route.steps else self.bare_solution()

    def bare_solution(self) -> Solution:
        return [Section(_("The answer"), "", [("", self.shown_key)])]

    def steps_record(self) -> Any:
        return self.route.to_json() if self.route else None

    def with_steps(self, record: Any) -> Self:
        if not record:
            return self
        restored = self._afresh()
        restored.route = Route.from_json(self.model, record, self.wording)
        if not self._wanted:
            restored.usual_route = restored.route
        return restored

    # Carrying a student's own answers forward.

    @property
    def quantities(self) -> Values:
        """What this part has the student work out, with the true values."""
        return {}

    def values_in(self, answer: str) -> Values:
        """Return what an answer to this part claims of its `quantities`."""
        return {}

    @property
    def _sources(self) -> list["Part"]:
        """The earlier parts whose answers still hold here."""
        given = set(self.text.given)
        return [part for part in self.parts[: self.position] if given.issuperset(part.text.given)]

    @cached_property
    def known(self) -> Values:
        return {term: value for part in self._sources for term, value in part.quantities.items()}

    def own_values(self, earlier: Earlier) -> list[Values]:
        """Return the student's inexact earlier answers: all together, then each part's alone."""
        each = [
            {
                term: value
                for term, value in part.values_in(earlier[part.position]).items()
                if value != self.known[term]
                and not is_degenerate(value, self.known[term], format_of(term))
            }
            for part in self._sources
            if part.position in earlier
        ]
        each = [own for own in each if own and not self._is_padding(own)]
        return [dict(ChainMap(*reversed(each))), *each] if len(each) > 1 else [*each]

    def _is_padding(self, own: Values) -> bool:
        """A tree or a table with one figure throughout makes every later part trivial."""
        claimed = (p.leaves(own) for p in self._sources if own.keys() & p.quantities.keys())
        return any(len(leaves) > 2 and len(set(leaves.values())) == 1 for leaves in claimed)

    def carried_to(self, term: Term, own: Values) -> Fraction | None:
        """Return what a quantity comes to from the student's own values, unless it is trivial."""
        value = self._carrying.carried_to(term, own) if self._carrying else None
        value = own.get(term) if value is None else value
        truth = Fraction(self.model.value(term))
        return None if value is None or is_degenerate(value, truth, format_of(term)) else value

    def leaves(self, own: Values) -> Values:
        """Return the chance of each whole path of a tree or inner cell of a table, as claimed."""
        return {}

    def read_off_earlier(self, term: Term, own: Values) -> Iterator[Fraction]:
        """Yield a quantity as each of the student's own trees and tables has it."""
        for part in self._sources:
            if own.keys() & part.quantities.keys():
                value = read_off(self.model, term, part.leaves(own))
                truth = value_if_any(self.model, term)
                if value and truth is not None and not is_degenerate(value, truth, format_of(term)):
                    yield value

    @cached_property
    def _carrying(self) -> Route | None:
        """A given that was put on the wrong branch of a tree is an earlier answer too."""
        if self.usual_route is None:
            return None
        facts = (
            replace(fact, rule=Rule.EARLIER) if fact.rule is Rule.GIVEN else fact
            for fact in self.usual_route.facts
        )
        return replace(self.usual_route, facts=tuple(facts))

    def following(self, earlier: Earlier, grade: Grade) -> Grade:
        """Return the verdict on an answer that is right by the student's earlier answers."""
        answered = [part for part in self._sources if part.quantities and part.position in earlier]
        if all(part.is_solved_by(earlier[part.position]) for part in answered):
            return grade  # They were only rounded.
        return grade._replace(feedback=FOLLOWS, follows=True)

    def is_solved_by(self, answer: str) -> bool:
        """Return whether the answer holds this part's true values."""
        return self.judged(answer).verdict is Verdict.CORRECT

    def judged(self, answer: str) -> Grade:
        """Grade an answer by the key alone."""
        return self.grade(answer)

    # Keeping keys from each other.

    @cached_property
    def secrets(self) -> Values:
        """The quantities of its key that the story does not state."""
        model = model_of(self.text.given) if self.quantities else None
        return {t: v for t, v in self.quantities.items() if model and not is_stated(model, t)}

    def is_given_away(self, revealed: Sequence[bool]) -> bool:
        """`revealed` has an entry for each of its `secrets`."""
        return any(revealed)

    def is_confirmed_by(self, value: Fraction) -> bool:
        return any(value in (secret, 1 - secret) for secret in self.secrets.values())

    @property
    def shown_with_key(self) -> Sequence[Term]:
        return list(self.quantities)

    def figures_in_solution(self) -> set[Fraction]:
        """Return the values that the solution works out, as opposed to those it is given."""
        steps = self.route.steps if self.route else ()
        worked = [s.value for s in steps if not is_stated(self.model, s.quantity)]
        return {*map(Fraction, worked), *self.secrets.values()}

    def gives_away(self, step_id: str | None, earlier: Earlier = NO_ANSWERS) -> frozenset[int]:
        if not self.shown_with_key:
            return frozenset()
        found = [term for part in self._solved(earlier) for term in part.quantities.items()]

        def is_news(other: Part, term: Term, value: Fraction) -> bool:
            return self._reveals(step_id, other, term, value) and not any(
                value_if_any(self.model, own) == figure and tells(self.model, own, term)
                for own, figure in found
            )

        return frozenset(
            other.position
            for other in self.parts
            if other.position != self.position
            and other.is_given_away([is_news(other, *it) for it in other.secrets.items()])
        )

    def _solved(self, earlier: Earlier) -> list["Part"]:
        """Return the parts whose true values the student has found."""
        answered = (part for part in self.parts if part.position in earlier and part.quantities)
        return [part for part in answered if part.is_solved_by(earlier[part.position])]

    def _reveals(self, step_id: str | None, other: "Part", term: Term, value: Fraction) -> bool:
        if value_if_any(self.model, term) != value:  # The other part has other givens.
            return False
        steps = [s for s in (self.route.steps if self.route else ()) if step_id in (None, s.id)]
        # A key can turn up under another name, as P(A | B) is P(A) if they are independent.
        if other.value not in (None, 0, 1) and any(
            step.value in (value, 1 - value) and not is_stated(self.model, step.quantity)
            for step in steps
        ):
            return True
        shown = [step.quantity for step in steps]
        if step_id is None:
            shown += self.shown_with_key
        if self.route and self.route.reveals(step_id, term):
            return True
        return any(tells(self.model, quantity, term) for quantity in shown)

    def is_unsolved_key(self, value: Fraction, earlier: Earlier) -> bool:
        """Return whether naming this value would confirm a key that is still to be found."""
        if any(part.is_confirmed_by(value) for part in self._solved(earlier)):
            return False
        return any(p.is_confirmed_by(value) for p in self.parts if p.position != self.position)


class DecidedPart(Part):
    """A part whose answer is chosen, by comparing figures that the student works out."""

    @property
    @abstractmethod
    def figures(self) -> Values: ...

    @cached_property
    def secrets(self) -> Values:
        return {t: v for t, v in self.figures.items() if not is_stated(self.model, t)}

    def is_given_away(self, revealed: Sequence[bool]) -> bool:
        """One of two figures leaves the question open."""
        return bool(revealed) and all(revealed)

    def is_confirmed_by(self, value: Fraction) -> bool:
        return False

    @property
    def shown_with_key(self) -> Sequence[Term]:
        return list(self.figures)
