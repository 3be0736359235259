"""A student's record, summed up by skill, family, week and mistake."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from django.db.models import Count, Max
from django.utils.translation import gettext as _

from bayesquiz.attempts.history import (
    attempts_of,
    by_problem,
    guesses_and_truths,
    released_mistakes,
)
from bayesquiz.attempts.models import Attempt, Outcome
from bayesquiz.practice.mastery import standings_from
from bayesquiz.practice.skill_map import SkillTile, skill_map
from bayesquiz.practice.tutor import why_chosen
from problems.curriculum import FAMILIES, family_name
from problems.diagrams.charts import Chart, chart, series
from problems.grading.misconceptions import MISCONCEPTIONS

WEEKS_SHOWN = 8
RECENT_PER_FAMILY = 10
MISTAKES_SHOWN = 6
GUESSES_SHOWN = 40


class Segment(NamedTuple):
    """Part of a bar, in hundredths of its full length."""

    outcome: str
    start: int
    length: int


@dataclass
class OutcomeCount:
    label: str
    outcomes: list[str]
    """Oldest first."""
    slug: str = ""
    full_length: int = 0
    """The count that would fill the bar."""

    def __post_init__(self) -> None:
        counts = Counter(self.outcomes)
        self.total = len(self.outcomes)
        self.unaided, self.hinted = counts[Outcome.UNAIDED], counts[Outcome.HINTED]
        self.unsolved = self.total - self.unaided - self.hinted

    @property
    def recent(self) -> list[Outcome]:
        return [Outcome(outcome) for outcome in self.outcomes[-RECENT_PER_FAMILY:]]

    @property
    def segments(self) -> list[Segment]:
        full = max(self.full_length, self.total, 1)
        edges = [
            100 * count // full
            for count in (0, self.unaided, self.unaided + self.hinted, self.total)
        ]
        kinds = (Outcome.UNAIDED, Outcome.HINTED, Outcome.UNSOLVED)
        spans = zip(kinds, edges, edges[1:], strict=False)
        return [Segment(kind, start, end - start) for kind, start, end in spans if end > start]


class RecurringMistake(NamedTuple):
    title: str
    advice: str
    problems: int
    latest_attempt: int
    lesson: str


@dataclass
class Progress:
    overall: OutcomeCount
    families: list[OutcomeCount]
    weeks: list[OutcomeCount]
    mistakes: list[RecurringMistake]
    skills: list[list[SkillTile]]
    latest: Attempt | None
    guesses: Chart | None

    @property
    def why_latest(self) -> str:
        return why_chosen(self.latest) if self.latest else ""

    @property
    def due(self) -> list[str]:
        return [tile.name for row in self.skills for tile in row if tile.state == "due"]


def progress_of(student_id: int, now: datetime) -> Progress:
    past = attempts_of(student_id, now)
    everything: list[str] = []
    by_family: dict[str, list[str]] = defaultdict(list, {family: [] for family in FAMILIES})
    by_week: dict[int, list[str]] = defaultdict(list)
    for attempt in past:
        if attempt.tried_at is None:  # a guess, or text that could not be read, is not a try
            continue
        everything.append(attempt.outcome)
        by_family[attempt.family].append(attempt.outcome)
        # Counted back from now, so that the student's time zone does not matter.
        weeks_ago = (now - attempt.tried_at) // timedelta(weeks=1)
        by_week[max(0, weeks_ago)].append(attempt.outcome)
    weeks = range(min(max(by_week, default=0) + 1, WEEKS_SHOWN))
    busiest = max(len(by_week[week]) for week in weeks)
    problems = by_problem(past)
    practised = [attempt.id for attempt in problems if attempt.assignment_id is None]
    return Progress(
        overall=OutcomeCount(_("All"), everything),
        families=[
            OutcomeCount(family_name(slug), found, slug) for slug, found in by_family.items()
        ],
        weeks=[
            OutcomeCount(_week_name(week), by_week[week], full_length=busiest) for week in weeks
        ],
        mistakes=_recurring_mistakes(student_id, now),
        skills=skill_map(standings_from(problems), now),
        latest=Attempt.objects.get(pk=practised[-1]) if practised else None,
        guesses=_guess_chart(guesses_and_truths(student_id, now, GUESSES_SHOWN)),
    )


def _guess_chart(pairs: list[tuple[Fraction, Fraction]]) -> Chart | None:
    if not pairs:
        return None
    gap = round(100 * sum(abs(guess - truth) for guess, truth in pairs) / len(pairs))
    high = sum(guess > truth for guess, truth in pairs)
    marks = [(float(truth), float(guess)) for guess, truth in pairs]
    return chart(
        [
            series(_("A perfect guess"), "dashed", [(0, 0), (1, 1)]),
            series(_("Yours"), "none", marks=marks),
        ],
        across=_("The truth"),
        up=_("Your guess"),
        description=_(
            "Guesses shown: {shown}. Too high: {high}. "
            "Average distance from the truth, in percentage points: {gap}."
        ).format(shown=len(pairs), high=high, gap=gap),
    )


def _week_name(weeks_ago: int) -> str:
    if not weeks_ago:
        return _("The last 7 days")
    return _("{least} to {most} days ago").format(least=7 * weeks_ago, most=7 * weeks_ago + 6)


def _recurring_mistakes(student_id: int, now: datetime) -> list[RecurringMistake]:
    counted = (
        released_mistakes(student_id, now)
        .filter(mistake__in=MISCONCEPTIONS)
        .values_list("mistake")
        .annotate(problems=Count("attempt", distinct=True), latest=Max("attempt"))
        .order_by("-problems", "-latest")
    )
    return [
        RecurringMistake(
            MISCONCEPTIONS[slug].title,
            MISCONCEPTIONS[slug].advice,
            problems,
            latest,
            MISCONCEPTIONS[slug].lesson,
        )
        for slug, problems, latest in counted[:MISTAKES_SHOWN]
    ]
