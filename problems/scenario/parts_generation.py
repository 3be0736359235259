"""Draw an exercise from a scenario with parts. Fairness is judged on all its parts together."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import combinations
from math import comb, prod
from random import Random

from problems.exercise import (
    EventWords,
    Exercise,
    Option,
    PartProblem,
    PartText,
    PrintedBranch,
    letter_of,
)
from problems.messages import Message, define
from problems.messages import gettext as _
from problems.model import ImpossibleError
from problems.notation.expressions import UnreadableError, evaluate
from problems.notation.statements import read_term
from problems.questions.part import Part, model_of, parts_of
from problems.questions.tree_part import TreePart
from problems.scenario.conclusions import as_money, rounded
from problems.scenario.draws import (
    FieldError,
    Values,
    check_requirements,
    draw_values,
    first_usable,
    shuffled,
)
from problems.scenario.look_alikes import clearest
from problems.scenario.parts_schema import PartsScenario, PartTable
from problems.scenario.render import fill_notation, fill_prose
from problems.scenario.schema import ScenarioError

_SURVEY_DRAWS = 150
_LEAST_SIGHTINGS = 3
"""An outcome that is rarer than this in the survey would give half a class the same numbers."""
_DRAWS_TO_EXCUSE = 25

Outcome = tuple[str, ...]
"""The right choice in each part that is answered by choosing."""
Flaw = tuple[int, str]
"""A part, and the wrong method or other part whose answer passes. The same in every language."""

_in_part = define("parts.in-part", "Part ({letter}): {reason}")
_same_answer = define("parts.same-answer", "Parts ({first}) and ({second}) have the same answer.")
_other_outcome = define("parts.other-outcome", "Another answer was wanted, for balance.")
_bad_total = define("parts.bad-total", "“total” is not a whole number above 0.")
_same_options = define("parts.same-options", "Two options read the same.")
_right_options = define(
    "parts.right-options", "The number of right options is {found}, and must be {wanted}."
)


def generate_parts(scenario: PartsScenario, random: Random) -> PartProblem:
    """Return the first part of a draw that is possible and fair."""
    outcomes = list(survey(scenario))

    def best(wanted: Outcome | None) -> PartProblem:
        def draw(random: Random) -> tuple[_Telling, Sequence[Part]]:
            return _usable(scenario, draw_values(scenario, random), random, wanted)

        first = first_usable(scenario, lambda: draw(random))
        telling, parts = clearest(scenario, wanted, first, draw, lambda drawn: drawn[1], random)
        return telling.concluded(parts)[0].problem

    if len(outcomes) > 1:
        # Chosen once, so that rejected draws do not make one answer commoner than another.
        with suppress(ScenarioError):
            return best(random.choice(outcomes))
    return best(None)


def checked_parts(scenario: PartsScenario, values: Values, random: Random) -> Sequence[Part]:
    """Set the parts with these values, or raise ImpossibleError with the reason not to."""
    telling, parts = _usable(scenario, values, random, None)
    return telling.concluded(parts)


def _usable(
    scenario: PartsScenario, values: Values, random: Random, wanted: Outcome | None
) -> tuple["_Telling", Sequence[Part]]:
    telling = _telling(scenario, values, random)
    parts = parts_of(telling.exercise())
    outcome = _outcome(scenario, parts)
    if wanted is not None and outcome != wanted:
        raise ImpossibleError(_other_outcome())
    _check_keys(scenario, parts)
    # Fixed numbers cannot be drawn again, so their author is told of a lenient mark instead.
    if not scenario.is_fixed:
        excused = survey(scenario).get(outcome, frozenset())
        for flaw, reason in flaws(parts):
            if flaw not in excused:
                raise ImpossibleError(reason)
    return telling, parts


def illustrate_parts(scenario: PartsScenario, values: Values) -> PartProblem:
    """Return the first part with these values and the first setting, fair or not."""
    first = scenario.model_copy(update={"settings": scenario.settings[:1]})
    telling = _Telling(first, values, Random(0))
    return telling.concluded(parts_of(telling.exercise()))[0].problem


def flaws(parts: Sequence[Part]) -> Iterator[tuple[Flaw, Message]]:
    """Yield each way in which an unsound answer would be marked correct."""
    for first, second in combinations(parts, 2):
        if first.value is not None and second.accepts(first.value):
            reason = _same_answer(first=first.letter, second=second.letter)
            yield (second.position, first.letter), reason
    for part in parts:
        for slug, reason in part.flaws().items():
            yield (part.position, slug), in_part(part.letter, reason)


def in_part(letter: str, reason: Message) -> Message:
    return _in_part(letter=letter, reason=reason) if letter else reason


def survey(
    scenario: PartsScenario, after_each: Callable[[], None] = lambda: None
) -> Mapping[Outcome, frozenset[Flaw]]:
    """Return the outcomes that draws have, each with the flaws that none of its draws avoids.

    Such a flaw lies in the nature of the exercise, as when it shows that two chances are equal.
    """
    if "survey" not in scenario.findings:
        scenario.findings["survey"] = {} if scenario.is_fixed else _surveyed(scenario, after_each)
    found: Mapping[Outcome, frozenset[Flaw]] = scenario.findings["survey"]
    return found


def _surveyed(
    scenario: PartsScenario, after_each: Callable[[], None]
) -> dict[Outcome, frozenset[Flaw]]:
    random, seen = Random(0), Counter[Outcome]()
    constant: dict[Outcome, frozenset[Flaw]] = {}
    possible = prod(
        comb(len(part.options or ()), part.right_options) if part.deciding else 2
        for part in scenario.parts
        if part.kind == "yes-no" or part.deciding
    )

    def is_settled(outcome: Outcome) -> bool:
        return seen[outcome] >= (_DRAWS_TO_EXCUSE if constant.get(outcome) else _LEAST_SIGHTINGS)

    for _draw in range(_SURVEY_DRAWS):
        with suppress(ImpossibleError, UnreadableError):
            parts = parts_of(_telling(scenario, draw_values(scenario, random), random).exercise())
            if not is_settled(outcome := _outcome(scenario, parts)):
                _check_keys(scenario, parts)
                found = frozenset(flaw for flaw, _reason in flaws(parts))
                constant[outcome] = constant.get(outcome, found) & found
                seen[outcome] += 1
        after_each()
        if sum(map(is_settled, seen)) == possible:
            break
    common = {o: found for o, found in constant.items() if seen[o] >= _LEAST_SIGHTINGS}
    return common or constant


def _outcome(scenario: PartsScenario, parts: Sequence[Part]) -> Outcome:
    chosen = []
    for part in parts:
        with _blaming(scenario, part.position):
            chosen += part.right_choices()
    return tuple(chosen)


def _check_keys(scenario: PartsScenario, parts: Sequence[Part]) -> None:
    for part in parts:
        with _blaming(scenario, part.position):
            part.check()


@contextmanager
def _blaming(scenario: PartsScenario, position: int, key: str = "") -> Iterator[None]:
    """Say which part is impossible, and in which field."""
    try:
        yield
    except FieldError:
        raise
    except (ImpossibleError, UnreadableError) as error:
        part = scenario.parts[position]
        key = key or ("ask" if part.ask else "stages" if part.stages else "")
        message = in_part(letter_of(position, len(scenario.parts)), error.message)
        raise FieldError(message, f"parts.{position}.{key}".rstrip(".")) from None


def _telling(scenario: PartsScenario, values: Values, random: Random) -> "_Telling":
    check_requirements(scenario, values)
    return _Telling(scenario, shuffled(scenario, values, random), random)


class _Telling:
    """Fills a scenario in with one draw's figures and words."""

    def __init__(self, scenario: PartsScenario, values: Values, random: Random) -> None:
        self.scenario, self.values, self.random = scenario, values, random
        parameters = scenario.parameters.items()
        self.words = {name: each.written(name, values[name])[0] for name, each in parameters}
        self.words |= random.choice(scenario.settings)
        self.figures = {name: each.in_notation(values[name]) for name, each in parameters}
        self.notation = cache(partial(fill_notation, figures=self.figures))  # Parts share givens.

    def prose(self, text: str) -> str:
        return fill_prose(text, self.words, self.figures)

    def exercise(self) -> Exercise:
        scenario = self.scenario
        exercise = Exercise(
            parts=tuple(self._part(*each) for each in enumerate(scenario.parts)),
            scenario=scenario.id,
            family=scenario.family,
            level=scenario.level,
            title=scenario.title,
            story=self.prose(scenario.story),
            table=[list(map(self.prose, row)) for row in scenario.table],
            events={
                name: EventWords(*map(self.prose, (event.label, event.otherwise, event.clause)))
                for name, event in scenario.events.items()
            },
            coincides=scenario.coincides,
            language=scenario.language,
        )
        return self._with_tree(exercise, scenario.tree) if scenario.tree else exercise

    def concluded(self, parts: Sequence[Part]) -> Sequence[Part]:
        """Add the closing sentences. They need the keys, so they wait for a usable draw."""
        texts = tuple(replace(part.text, conclusion=self._conclusion(part)) for part in parts)
        if not any(text.conclusion for text in texts):
            return parts
        return parts_of(replace(parts[0].problem.exercise, parts=texts))

    def _conclusion(self, part: Part) -> str:
        for index, ending in enumerate(self.scenario.parts[part.position].conclusion):
            with _blaming(self.scenario, part.position, f"conclusion.{index}.when"):
                if ending.when and not part.model.value(read_term(self.notation(ending.when))):
                    continue
            key, results = part.value, {}
            if key is not None:
                results = {"answer": rounded(key, part.answer_format), "money": as_money(key)}
            return fill_prose(ending.text, results | self.words, self.figures)
        return ""

    def _with_tree(self, exercise: Exercise, stages: Sequence[str]) -> Exercise:
        given = tuple(map(self.notation, self.scenario.given))
        text = PartText("tree", given=given, axes=tuple(map(self.notation, stages)))
        try:
            tree = TreePart(PartProblem(replace(exercise, parts=(text,)))).printed()
        except ImpossibleError as error:
            raise FieldError(error.message, "tree") from None
        headings = [_("Stage {number}").format(number=n + 1) for n in range(len(stages))]
        return replace(exercise, tree=tree, table=[headings, *_paths(tree)])

    def _part(self, position: int, part: PartTable) -> PartText:
        given = self._givens(position)
        return PartText(
            kind=part.kind,
            text=self.prose(part.text),
            points=part.points,
            given=given,
            ask=self.notation(part.ask or ""),
            axes=tuple(map(self.notation, part.axes.values())),
            shown=tuple(map(self.notation, part.shown)),
            total=self._total(position, part),
            options=self._options(position, part, given) if part.options else (),
            deciding=tuple(map(self.notation, part.deciding)),
            guide=self.prose(part.guide),
            reason=self.prose(part.reason),
        )

    def _givens(self, position: int) -> tuple[str, ...]:
        lines = self.scenario.givens_of(position)
        given, fields = tuple(map(self.notation, lines.values())), list(lines)
        try:
            if given:
                model_of(given)
        except (ImpossibleError, UnreadableError) as error:
            at_fault = [fields[line] for line in getattr(error, "lines", ())]
            raise FieldError(error.message, *at_fault or [fields[-1].rpartition(".")[0]]) from None
        return given

    def _total(self, position: int, part: PartTable) -> int | None:
        if part.total is None:
            return None
        with _blaming(self.scenario, position, "total"):
            total = evaluate(part.total, self.values)
            if total.denominator != 1 or total < 1:
                raise ImpossibleError(_bad_total())
        return total.numerator

    def _options(self, position: int, part: PartTable, given: Sequence[str]) -> tuple[Option, ...]:
        ids, options = self.scenario.option_ids(position), []
        for index, option in enumerate(part.options or ()):
            right, when = option.right, ""
            if isinstance(right, str):
                with _blaming(self.scenario, position, f"options.{index}.right"):
                    when = self.notation(right)
                    right = bool(model_of(tuple(given)).value(read_term(when)))
            text, feedback = self.prose(option.text), self.prose(option.feedback)
            options.append(Option(ids[index], text, right, feedback, when))
        with _blaming(self.scenario, position, "options"):
            if len({option.text for option in options}) < len(options):
                raise ImpossibleError(_same_options())
            if (found := sum(option.right for option in options)) != part.right_options:
                raise ImpossibleError(_right_options(found=found, wanted=part.right_options))
        return tuple(options if part.keep_order else self.random.sample(options, len(options)))


def _paths(branches: Sequence[PrintedBranch]) -> Iterator[list[str]]:
    for branch in branches:
        for onward in _paths(branch.branches) if branch.branches else [[]]:
            yield [f"{branch.label}: {branch.figure}", *onward]
