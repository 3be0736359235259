"""The rules for each kind of question: its key, grading, steps and solution."""

from problems.model.task import TaskKind
from problems.problem import Problem
from problems.questions.base import Question
from problems.questions.most_likely import MostLikely
from problems.questions.naming import Naming
from problems.questions.numeric import Numeric
from problems.questions.solve_for import SolveFor
from problems.questions.spotting import Spotting

_BY_TASK: dict[TaskKind, type[Question]] = {
    TaskKind.MOST_LIKELY: MostLikely,
    TaskKind.SOLVE_FOR: SolveFor,
    TaskKind.NAME_QUANTITY: Naming,
    TaskKind.SPOT_ERROR: Spotting,
}


def question_for(problem: Problem) -> Question:
    return _BY_TASK[problem.task.kind](problem) if problem.task else Numeric(problem)
