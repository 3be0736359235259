"""Every picture of one problem, each worked out when it is first wanted."""

from functools import cached_property
from typing import Any, NamedTuple

from problems.diagrams import charts, counts, icons, shares, trees
from problems.diagrams.sample_space import SampleSpace
from problems.exercise import PartProblem
from problems.messages import gettext
from problems.notation import formatting
from problems.problem import Problem


class BayesRow(NamedTuple):
    label: str
    prior: str
    likelihood: str
    joint: str
    posterior: str


class Gallery:
    """All of these show the key, if only in their proportions."""

    def __init__(
        self, problem: Problem, population: int | None = None, in_turn: Problem | None = None
    ) -> None:
        """`population` is the number of cases in the table that these pictures go with.

        `in_turn` has the observations one by one, where the problem takes them together.
        """
        self.problem, self.words = problem, problem.wording
        self._population, self._in_turn = population, in_turn or problem

    @cached_property
    def trees(self) -> tuple[trees.Tree, trees.Tree]:
        return trees.probability_trees(self.problem)

    @cached_property
    def icons(self) -> list[icons.IconArray]:
        return icons.icon_arrays(self.problem, self._population)

    @cached_property
    def area(self) -> shares.Area:
        return shares.area(self.problem)

    @cached_property
    def beliefs(self) -> list[shares.Bar]:
        return shares.beliefs(self._in_turn)

    @cached_property
    def curve(self) -> charts.Chart | None:
        return charts.posterior_against_prior(self.problem.model, self.problem.ask.of)

    @cached_property
    def rows(self) -> list[BayesRow]:
        """One for each hypothesis, then the totals."""
        model = self.problem.model
        columns = zip(model.priors, model.likelihoods, model.joints, model.posteriors, strict=True)
        return [
            *(
                BayesRow(formatting.sentence(event.label), *map(formatting.brief, figures))
                for event, figures in zip(self.words.hypotheses, columns, strict=True)
            ),
            BayesRow(gettext("All"), "1", "", formatting.brief(model.evidence), "1"),
        ]

    @property
    def rows_are_wide(self) -> bool:
        return counts.is_wide(self.rows)


def pictures_of(question: Any) -> Gallery | SampleSpace | None:
    """Return the pictures of a `Question`, whose package lies above this one."""
    problem = question.problem
    if isinstance(problem, PartProblem):
        if not problem.exercise.parts[problem.position].given:
            return None
        return SampleSpace(question.model, question.term, question.labels) or None
    return Gallery(problem, question.population) if question.has_pictures else None
