"""Mastery of each skill, worked out from a student's attempts. See docs/learning.md.

These are estimates, so floats will do. A mastery set gives its points when one passes MASTERED,
so changing a parameter here changes those scores.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from fsrs import Card, Rating, Scheduler

from bayesquiz.attempts.history import Past
from bayesquiz.attempts.models import Outcome, Support
from problems.curriculum import SKILLS

# Bayesian knowledge tracing. These are defaults, not fitted to any students.
START, LEARN, SLIP = 0.1, 0.1, 0.1
GUESS, GUESS_IF_GUESSABLE = 0.15, 0.35
MASTERED = 0.95
CEILING = 0.99  # without it, a long run of successes would hide any later failure

_SCHEDULER = Scheduler(
    learning_steps=(), relearning_steps=(), maximum_interval=180, enable_fuzzing=False
)


@dataclass
class Standing:
    skill: str
    known: float = START
    tries: int = 0
    proven: bool = False
    """Whether some success could not have come from luck or an exempt wrong method."""
    unlocked: bool = False
    card: Card | None = None
    """The review schedule, from the time the skill was first mastered."""

    @property
    def mastered(self) -> bool:
        trusted = self.unlocked if SKILLS[self.skill].by_choice else self.proven
        return trusted and self.known >= MASTERED

    def is_due(self, now: datetime) -> bool:
        return self.card is not None and self.card.due <= now

    def trace(self, success: bool, guessable: bool) -> None:
        guess = GUESS_IF_GUESSABLE if guessable else GUESS
        if_known, if_not = (1 - SLIP, guess) if success else (SLIP, 1 - guess)
        posterior = self.known * if_known / (self.known * if_known + (1 - self.known) * if_not)
        self.known = min(posterior + (1 - posterior) * LEARN, CEILING)
        self.tries += 1
        self.proven |= success and not guessable

    def observe(self, success: bool, guessable: bool, at: datetime) -> None:
        """Trace the attempt, and schedule the next review."""
        self.trace(success, guessable)
        if self.is_due(at) or (self.card is None and self.mastered):
            card = self.card or Card(card_id=0, due=at)
            self.card, _ = _SCHEDULER.review_card(
                card, Rating.Good if success else Rating.Again, at
            )


def standings_from(past: Iterable[Past]) -> dict[str, Standing]:
    standings = {name: Standing(name, unlocked=not skill.needs) for name, skill in SKILLS.items()}
    tried = [(p.tried_at, p.id, p) for p in past if p.tried_at and p.skill in standings]
    for at, _, attempt in sorted(tried):
        standing = standings[attempt.skill]
        had_card = standing.card is not None
        # Following help that came unasked is no failure, and a success beside it proves less.
        led = attempt.support in (Support.EXAMPLE, Support.STEPS)
        if led and attempt.outcome == Outcome.HINTED:
            continue
        standing.observe(bool(attempt.first_try), attempt.guessable or led, at)
        if standing.card and not had_card:
            # Once met, a prerequisite stays met: one bad day locks nothing again.
            for name, skill in SKILLS.items():
                standings[name].unlocked = all(standings[need].card for need in skill.needs)
    return standings


def mastered_skills(past: Iterable[Past]) -> set[str]:
    return {name for name, standing in standings_from(past).items() if standing.mastered}
