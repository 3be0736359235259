"""Try a scenario out: how many variants it has, why draws fail, and what to beware of."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import chain, cycle, islice, product
from math import prod
from random import Random
from string import Template
from time import thread_time
from typing import NamedTuple

from problems.grading.fairness import passing
from problems.grading.misconceptions import would_pass
from problems.languages import ENGLISH, speaking
from problems.messages import Message, define
from problems.model import ImpossibleError
from problems.notation import formatting
from problems.notation.expressions import Expression, Number, UnreadableError, names
from problems.problem import Ask
from problems.questions import question_for
from problems.questions.base import BayesQuestion, Question
from problems.questions.part import Part
from problems.scenario.draws import Values, fields_at_fault
from problems.scenario.generation import checked, choose_ask
from problems.scenario.parts_generation import checked_parts, survey
from problems.scenario.parts_lint import parts_warnings, twin_names
from problems.scenario.parts_schema import PartsScenario
from problems.scenario.schema import BayesScenario, Scenario, ScenarioError
from problems.scenario.shortcuts import figures_in, how_often, printed, shortcuts
from problems.scenario.validate import given_formulas

DRAWS = 400
LEAST_USABLE = Fraction(1, 25)
"""At this share of usable draws, `generate` fails about once in a billion."""

_DRAWS_OF_EACH_VARIANT = 60
_EXERCISES, _FEWEST_EXERCISES = 40, 3
_MAX_SECONDS = 2
_FEW_ANSWERS = 20
_LONGEST_LABEL = 16
_OUT_OF_RANGE = "impossible.out-of-range"
_DIGITS = re.compile(r"-?\b\d[\d.,/]*")
_PLURAL_NOUN = r" (?:(?!of |in |and |or )[a-z]+ )?(?:people|[a-z]{2,}[^\Wisua]s)\b"

_TOO_SLOW = define("lint.too-slow", "Its formulas take too long to work out.")
_LONG_LABEL = define(
    "lint.long-label", "“{label}” may not fit the pictures, which hold {limit} letters."
)
_NAMES_ANOTHER = define(
    "lint.names-another",
    "The answer is about “{label}”, but the question seems to name another hypothesis.",
)
_UNUSED = define("lint.unused", "${name} is not used anywhere. Delete its values.")
_UNSTATED = define(
    "lint.unstated", "The answer uses {text}, which the story does not seem to give."
)
_ONE_VARIANT = define("lint.one-variant", "Everyone gets the same numbers.")
_VARIANTS = define("lint.variants", "There are {count:,} variants.")
_ABOUT_VARIANTS = define("lint.about-variants", "There are about {count:,} variants.")
_FIXED_UNUSABLE = define("lint.fixed-unusable", "These numbers are not usable. {reasons}")
_FEW_USABLE = define("lint.few-usable", "Too few draws are usable. {reasons}")
_NONE_USABLE = define("lint.none-usable", "No draw is usable. {reasons}")
_TWO_REASONS = define("lint.two-reasons", "{first} {second}")
_ONE_ANSWER = define(
    "lint.one-answer",
    "Every draw has the same answer, so neighbours could copy. Wider ranges would give more.",
)
_FEW_DIFFERENT_ANSWERS = define(
    "lint.few-different-answers",
    "Only {count} answers turn up, so neighbours could copy. Wider ranges would give more.",
)
_DOUBTFUL_FORMULA = define(
    "lint.doubtful-formula",
    "On some draws a chance is not between 0 and 1, so its formula may be wrong. A share is a"
    " part over the whole, such as red / (red + blue).",
)
_PLURAL_AFTER_ONE = define(
    "lint.plural-after-one",
    "${name} can be 1, and a plural seems to follow it. Give it a singular and a plural, such"
    " as ball / balls, in place of that word.",
)


class Rejection(NamedTuple):
    reason: Message
    percent: int


@dataclass(frozen=True)
class LintReport:
    variants: int
    """Usable sets of numbers."""
    exact: bool
    """Whether `variants` was counted, not estimated."""
    rejections: list[Rejection]
    warnings: list[Message]
    samples: list[Question]
    """To be shown in the scenario's language."""

    @property
    def summary(self) -> Message:
        if self.variants == 1 and self.exact:
            return _ONE_VARIANT()
        return (_VARIANTS if self.exact else _ABOUT_VARIANTS)(count=self.variants)


def lint(scenario: Scenario, seed: int = 0, samples: int = 3) -> LintReport:
    """Raise ScenarioError if problems cannot be drawn from the scenario reliably."""
    with speaking(scenario.language):
        return _lint(scenario, seed, samples)


def _lint(scenario: Scenario, seed: int, samples: int) -> LintReport:
    random, started = Random(seed), thread_time()
    combinations = prod(parameter.size for parameter in scenario.parameters.values())
    usable: list[tuple[tuple[Fraction, ...], Question]] = []
    rejected: dict[tuple[str, ...], list[ImpossibleError | UnreadableError]] = {}
    tried, failed = Counter[Ask | None](), Counter[Ask | None]()

    def check_time() -> None:
        if thread_time() - started > _MAX_SECONDS:
            raise ScenarioError(scenario.id, "", _TOO_SLOW())

    if isinstance(scenario, PartsScenario):
        survey(scenario, check_time)
    for indices in _candidates(scenario, combinations, random):
        ask = choose_ask(scenario, random) if isinstance(scenario, BayesScenario) else None
        tried[ask] += 1
        values: dict[str, Fraction] = {}
        try:
            for (name, parameter), index in zip(scenario.parameters.items(), indices, strict=True):
                values[name] = parameter.value(index, values)
            usable.append((tuple(values.values()), _checked(scenario, ask, values, random)))
        except (ImpossibleError, UnreadableError) as error:
            failed[ask] += 1
            rejected.setdefault(_apart_from_figures(error.message), []).append(error)
        is_late = thread_time() - started > _MAX_SECONDS
        if ask is None and _has_seen_enough(len(usable), tried.total(), combinations, is_late):
            break
        check_time()
    commonest = sorted(rejected.values(), key=len, reverse=True)
    rejections = [
        Rejection(
            _with_label(alike[0].message, scenario), max(1, round(100 * len(alike) / tried.total()))
        )
        for alike in commonest
    ]
    if any(1 - Fraction(failed[ask], tried[ask]) < LEAST_USABLE for ask in tried):
        message = _FIXED_UNUSABLE if scenario.is_fixed else _FEW_USABLE if usable else _NONE_USABLE
        reasons = [rejection.reason for rejection in rejections[:2]]
        if isinstance(scenario, PartsScenario):
            reasons += islice(twin_names(scenario), 1)
        joined = reduce(lambda first, second: _TWO_REASONS(first=first, second=second), reasons)
        fields = fields_at_fault(commonest[0][0])
        raise ScenarioError.at(scenario.id, fields, message(reasons=joined))
    distinct = dict(usable)
    exact = combinations <= tried.total()
    estimate = formatting.significant(Fraction(combinations * len(usable), tried.total()), 2)
    drawn = list(distinct.values())
    return LintReport(
        variants=len(distinct) if exact else int(estimate),
        exact=exact,
        rejections=rejections,
        warnings=[
            *_out_of_range(rejections),
            *_warnings(scenario, [question for _, question in usable]),
            *_plurals_after_one(scenario, list(distinct)),
        ],
        samples=drawn[:samples],
    )


def _checked(scenario: Scenario, ask: Ask | None, values: Values, random: Random) -> Question:
    if isinstance(scenario, PartsScenario):
        return checked_parts(scenario, values, random)[0]
    assert isinstance(scenario, BayesScenario)
    assert ask is not None
    return question_for(checked(scenario, ask, values, random))


def _has_seen_enough(usable: int, tried: int, combinations: int, is_late: bool) -> bool:
    """Each draw of several parts costs as much as several problems, so fewer are made."""
    return tried >= combinations or usable >= (_FEWEST_EXERCISES if is_late else _EXERCISES)


def _apart_from_figures(reason: Message) -> tuple[str, ...]:
    """Draws that fail in the same way, with other numbers, are counted together."""
    return reason.code, *(_DIGITS.sub("", str(value)) for value in reason.arguments.values())


def _with_label(reason: Message, scenario: Scenario) -> Message:
    """The editor's users never see the ids of their hypotheses."""
    if not isinstance(scenario, BayesScenario):
        return reason
    event = scenario.hypotheses.get(str(reason.arguments.get("hypothesis")))
    return (
        Message(reason.code, {**reason.arguments, "hypothesis": event.label}) if event else reason
    )


def _candidates(scenario: Scenario, combinations: int, random: Random) -> Iterator[Sequence[int]]:
    """Yield an index for each parameter: every combination if they are few, or else a sample."""
    sizes = [parameter.size for parameter in scenario.parameters.values()]
    if combinations > DRAWS:
        return ([random.randrange(size) for size in sizes] for _ in range(DRAWS))
    everything = random.sample(list(product(*map(range, sizes))), combinations)
    rounds = min(DRAWS // combinations, _DRAWS_OF_EACH_VARIANT)
    return islice(cycle(everything), combinations * rounds)


def _warnings(scenario: Scenario, drawn: list[Question]) -> Iterator[Message]:
    if isinstance(scenario, BayesScenario):
        yield from _bayes_warnings(scenario, [q for q in drawn if isinstance(q, BayesQuestion)])
    elif isinstance(scenario, PartsScenario):
        draws = [question.parts for question in drawn if isinstance(question, Part)]
        yield from parts_warnings(scenario, draws)
        if any(part.value is not None for part in draws[0]):
            yield from _few_answers(scenario, [tuple(p.value for p in parts) for parts in draws])
        totals = [part.total for part in scenario.parts if part.total is not None]
        yield from _unused_parameters(scenario, totals, scenario.notation.values())


def _few_answers(scenario: Scenario, keys: Iterable[object]) -> Iterator[Message]:
    answers = len(set(keys))
    if not scenario.is_fixed and answers < _FEW_ANSWERS:
        yield _ONE_ANSWER() if answers == 1 else _FEW_DIFFERENT_ANSWERS(count=answers)


def _bayes_warnings(scenario: BayesScenario, drawn: list[BayesQuestion]) -> Iterator[Message]:
    first = drawn[0]
    some = drawn[:_DRAWS_OF_EACH_VARIANT]
    easy_ways = () if scenario.is_fixed else shortcuts(some)
    yield from dict.fromkeys([*_passing_wrong_methods(some), *easy_ways])
    if first.value is not None:
        yield from _few_answers(scenario, (question.key for question in drawn))
    if first.needs_figures_of != "none":
        yield from _unstated(scenario, first)
    yield from _asks_about_another(scenario)
    yield from _unused_parameters(scenario, [formula for _, _, formula in given_formulas(scenario)])
    words = first.words
    for label in (*(e.label for e in (*words.hypotheses, words.evidence)), words.no_evidence):
        if len(label) > _LONGEST_LABEL:
            yield _LONG_LABEL(label=label, limit=_LONGEST_LABEL)


def _out_of_range(rejections: list[Rejection]) -> Iterator[Message]:
    """A wrong formula, such as red / blue, gives a wrong key on the draws that get through."""
    if any(rejection.reason.code == _OUT_OF_RANGE for rejection in rejections):
        yield _DOUBTFUL_FORMULA()


def _asks_about_another(scenario: BayesScenario) -> Iterator[Message]:
    ask = scenario.ask
    if (
        not scenario.question_type.asks_model_value
        or len(ask.of) != 1
        or "asked" in scenario.stated
    ):
        return
    question = re.split(r"(?<=[.!]) ", ask.text)[-1]
    found = {
        id: [
            match.span()
            for phrase in (event.label, event.clause)
            # “A” is a name, and “a” is not.
            for match in re.finditer(
                rf"(?<!\w){re.escape(phrase)}(?!\w)", question, re.IGNORECASE * (len(phrase) > 1)
            )
        ]
        for id, event in scenario.hypotheses.items()
    }
    own = found.pop(ask.of[0])
    others = list(chain(*found.values()))
    # “Spam” inside “not spam” names the other one.
    if others and all(any(a <= start and end <= b for a, b in others) for start, end in own):
        label = scenario.hypotheses[ask.of[0]].label
        yield _NAMES_ANOTHER(label=label)


def _unused_parameters(
    scenario: Scenario, figures: list[Expression], notation: Iterable[str] = ()
) -> Iterator[Message]:
    """A copy keeps the parameters of the story that it replaces, and they swell the variants."""
    formulas = figures + [p.formula for p in scenario.parameters.values() if p.formula is not None]
    formulas += [side for rule in scenario.require for side in (rule.left, rule.right)]
    used = set(chain(*map(names, formulas)))
    if isinstance(scenario, BayesScenario):
        used.update(name for ending in scenario.conclusion for name in ending.compared)
    used.update(Template(" ".join([*scenario.texts.values(), *notation])).get_identifiers())
    for name in scenario.parameters:
        if name not in used:
            yield _UNUSED(name=name)


def _plurals_after_one(scenario: Scenario, draws: list[tuple[Fraction, ...]]) -> Iterator[Message]:
    if scenario.language != ENGLISH:  # We can tell no other language's plurals.
        return
    for index, (name, parameter) in enumerate(scenario.parameters.items()):
        bare = parameter.show in ("count", "words") and not parameter.unit
        if bare and scenario.follows(name, _PLURAL_NOUN) and any(d[index] == 1 for d in draws):
            yield _PLURAL_AFTER_ONE(name=name)


def _passing_wrong_methods(drawn: list[BayesQuestion]) -> Iterator[Message]:
    """Yield the wrong methods that pass on draws that are issued all the same."""
    found = Counter[Message]()
    for question in drawn:
        reasons = [question.unfairness()]
        if question.value is not None:
            wrong = passing(
                question.methods(),
                question.value,
                question.answer_format,
                question.results_carrying,
            )
            reasons += [would_pass(method.slug) for method in wrong]
        found.update(sorted(set(filter(None, reasons)), key=str))
    for reason, count in found.most_common():
        if 3 * count > len(drawn):
            yield how_often(reason, count, len(drawn))


def _unstated(scenario: BayesScenario, question: Question) -> Iterator[Message]:
    """Yield the figures that were typed as numbers and that the story seems not to give."""
    told = figures_in(printed(question))
    stated = {Fraction(0), Fraction(1), Fraction(1, 2), *told}
    doubtful = {
        formula.text: formula.value
        for field, _, formula in given_formulas(scenario)
        if isinstance(formula, Number) and not field.endswith("times")
        if formula.value not in stated
    }
    for text, value in doubtful.items():
        if 1 - value not in stated:
            yield _UNSTATED(text=formatting.local(text))
