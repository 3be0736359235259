"""Mark printed sheets again, after the scenario that they came from has been corrected."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from hashlib import sha256
from itertools import islice, product
from json import dumps, loads
from random import Random
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet

from bayesquiz.accounts.models import User
from bayesquiz.assignments import log
from bayesquiz.assignments.descriptions import Code, Description
from bayesquiz.assignments.drawing import scenario_of
from bayesquiz.assignments.models import Assignment, Item
from bayesquiz.assignments.windows import Schedule
from bayesquiz.common import locks
from bayesquiz.jobs.deferring import counted
from bayesquiz.paper import entering
from bayesquiz.paper.marking import Marking, Row, current_entries
from bayesquiz.paper.models import Draw
from bayesquiz.paper.pdf import is_marked_by_hand
from problems.exercise import PartProblem
from problems.languages import speaking
from problems.model import ImpossibleError
from problems.notation.expressions import UnreadableError
from problems.problem import Problem
from problems.questions import question_for
from problems.questions.base import BayesQuestion, Question
from problems.questions.part import Part
from problems.questions.statement import Statement
from problems.scenario.draws import Values, shuffled
from problems.scenario.generation import choose_ask, generate, illustrate
from problems.scenario.schema import BayesScenario, Scenario, ScenarioError

_SAMPLED = 3
_STARTS, _MAX_CANDIDATES = 1500, 1000


class NewKey(NamedTuple):
    draw: Draw
    question: Question


@dataclass
class Plan:
    keys: list[NewKey] = field(default_factory=list)
    reworded: list[tuple[Item, int]] = field(default_factory=list)
    """How many sheets have words or figures for an item that its scenario no longer gives."""

    @property
    def has_points_given(self) -> bool:
        return any(is_marked_by_hand(question) for _draw, question in self.keys)

    @property
    def digest(self) -> str:
        """Ties a confirmation to what was previewed."""
        keys = [(draw.pk, draw.question.key, question.key) for draw, question in self.keys]
        return sha256(repr(keys).encode()).hexdigest()


def _printed(assignment: Assignment, item: Item) -> QuerySet[Draw]:
    of_the_item = Q(item=item) | Q(item=None, scenario=item.scenario, letter=item.letter)
    return Draw.objects.filter(of_the_item, version__printing__assignment=assignment)


def _own_items(assignment: Assignment) -> list[Item]:
    return [item for item in assignment.items.all() if item.source]


def own_draws(assignment: Assignment) -> QuerySet[Draw]:
    """Return the printed problems that come from teachers' scenarios, as only those change."""
    slugs = [item.scenario for item in _own_items(assignment)]
    return Draw.objects.filter(version__printing__assignment=assignment, scenario__in=slugs)


def plan(assignment: Assignment) -> Plan:
    found, reworded = Plan(), Counter[Item]()
    printed = [
        (item, draw)
        for item in _own_items(assignment)
        for draw in _printed(assignment, item).select_related("version").order_by("pk")
    ]
    for item, draw in counted(printed, len(printed)):
        if (question := find_printed(scenario_of(item), draw.seed, draw.question)) is None:
            reworded[item] += 1
        elif question.key != draw.question.key:
            found.keys.append(NewKey(draw, question))
    found.reworded = list(reworded.items())
    return found


def outdated_items(assignment: Assignment) -> list[Item]:
    """Return the items whose sheets differ from them, going by the first few and the last few."""
    outdated = []
    for item in _own_items(assignment):
        printed = _printed(assignment, item).values_list("seed", "snapshot")
        ends = [*printed.order_by("pk")[:_SAMPLED], *printed.order_by("-pk")[:_SAMPLED]]
        if not item.void and any(
            _differs(item.scenario, item.source, seed, dumps(snapshot)) for seed, snapshot in ends
        ):
            outdated.append(item)
    return outdated


@lru_cache(maxsize=512)
def _differs(slug: str, source: str, seed: int, snapshot: str) -> bool:
    printed = Draw(snapshot=loads(snapshot)).question
    question = find_printed(scenario_of(Item(scenario=slug, source=source)), seed, printed)
    return question is None or question.key != printed.key


def preview(assignment: Assignment, plan: Plan, by: User, now: datetime) -> list[Row]:
    """Return the rows of the students whose score would change."""
    rows = _carry_out(assignment, plan, by, now, for_good=False)
    return sorted(entering.moved(rows), key=lambda row: row.member.sort_key)


def mark_again(assignment: Assignment, plan: Plan, by: User, now: datetime) -> None:
    rows = _carry_out(assignment, plan, by, now, for_good=True)
    if sheets := len({draw.version_id for draw, _ in plan.keys}):
        description = Description(Code.PAPER_MARKED_AGAIN, {"sheets": sheets})
        log.record(assignment, by, now, description, len(entering.moved(rows)))


def _carry_out(
    assignment: Assignment, plan: Plan, by: User, now: datetime, *, for_good: bool
) -> list[Row]:
    """A sheet's keys and its answers change in one transaction, so they never disagree."""
    by_version, rows = defaultdict(list), []
    for key in plan.keys:
        by_version[key.draw.version_id].append(key)
    marking, schedule = Marking(assignment, []), Schedule(assignment)
    for version_id, keys in locks.giving_way(counted(by_version.items(), len(by_version))):
        with transaction.atomic():
            locks.change_course(assignment.course_id)
            for draw, question in keys:
                # Every part's snapshot holds them all, and they must agree.
                for part in question.parts:
                    Draw.objects.filter(
                        version=version_id, number=draw.number, letter=part.letter
                    ).update(snapshot=part.problem.snapshot())
            holders = current_entries(assignment).filter(draw__version=version_id).values("member")
            members = list(assignment.course.members.filter(pk__in=holders))
            marking.read_answers(members)
            for row in map(marking.as_stored, members):
                entering.enter(marking, schedule, row, by, now)
                rows.append(row)
            transaction.set_rollback(not for_good)
    return rows


def find_printed(scenario: Scenario, seed: int, printed: Question) -> Question | None:
    """Return the problem that reads exactly as the printed one does, if there is one."""
    if scenario.language != printed.problem.language:
        return None  # the answers that were entered would be read by another rule
    with speaking(scenario.language):
        return _find_printed(scenario, seed, question_for(printed.problem))


def _find_printed(scenario: Scenario, seed: int, printed: Question) -> Question | None:
    words = _words(printed)
    for problem in islice(_candidates(scenario, seed, words), _MAX_CANDIDATES):
        if problem.story != printed.problem.story:
            continue
        with suppress(ImpossibleError, UnreadableError):
            question = question_for(_in_printed_order(problem, printed.problem))
            if _words(question) == words and _can_be_answered(question):
                return question.parts[printed.position]
    return None


def _can_be_answered(question: Question) -> bool:
    """A corrected scenario may make the printed figures impossible."""
    if isinstance(question, BayesQuestion):
        return any(question.model.joints)
    for part in question.parts:
        if isinstance(part, Part):
            part.check()
    return True


def _words(question: Question) -> str:
    """Return all that a sheet shows of the problem, with every part."""
    shown = []
    for part in question.parts:
        shown.append(str(Statement.of(part)))
        shown += (f"{c.label} {c.shown}" for c in (part.blanks.cells if part.blanks else ()))
    return "\n".join(shown)


def _in_printed_order(
    problem: Problem | PartProblem, printed: Problem | PartProblem
) -> Problem | PartProblem:
    """Options are shuffled after the numbers are drawn, so other draws give another order."""
    if not (isinstance(problem, PartProblem) and isinstance(printed, PartProblem)):
        return problem
    parts = list(problem.exercise.parts)
    for n, (part, old) in enumerate(zip(parts, printed.exercise.parts, strict=False)):
        order = {option.text: place for place, option in enumerate(old.options)}
        ranks = {option: order.get(option.text, 0) for option in part.options}
        parts[n] = replace(part, options=tuple(sorted(ranks, key=ranks.__getitem__)))
    return PartProblem(replace(problem.exercise, parts=tuple(parts)))


def _candidates(scenario: Scenario, seed: int, words: str) -> Iterator[Problem | PartProblem]:
    with suppress(ScenarioError):
        yield generate(scenario, seed)
    for values in _values_in(scenario, seed, words.casefold()):
        for asking, setting in product(_asks(scenario), scenario.settings):
            with suppress(ImpossibleError, UnreadableError):
                yield illustrate(asking.model_copy(update={"settings": [setting]}), values)


def _asks(scenario: Scenario) -> list[Scenario]:
    """Return the scenario narrowed to each hypothesis that it may ask about."""
    if not (isinstance(scenario, BayesScenario) and scenario.ask.of):
        return [scenario]
    asks = (scenario.ask.model_copy(update={"of": [of]}) for of in scenario.ask.of)
    return [scenario.model_copy(update={"ask": ask}) for ask in asks]


def _values_in(scenario: Scenario, seed: int, words: str) -> Iterator[Values]:
    """Yield the seed's sets of numbers whose stated figures are all among the words.

    With another key, other draws are rejected as unfair or impossible, and the printed one may
    itself be. So every point in the seed's stream is tried as the start of a draw.
    """
    stream, random, seen = Random(f"{scenario.id}:{seed}"), Random(0), []
    if isinstance(scenario, BayesScenario):
        choose_ask(scenario, stream)
    for _ in range(1 if scenario.is_fixed else _STARTS):
        random.setstate(stream.getstate())
        stream.getrandbits(32)
        values: dict[str, Fraction] = {}
        with suppress(ImpossibleError, UnreadableError):
            for name, parameter in scenario.parameters.items():
                values[name] = parameter.draw(random, values)
                figure = parameter.written(name, values[name])[0].rstrip("%").casefold()
                if name in scenario.stated and figure not in words:
                    break
            else:
                if (placed := shuffled(scenario, values, random)) not in seen:
                    seen.append(placed)
                    yield placed
