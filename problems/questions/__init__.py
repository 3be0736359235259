"""One class for each type of question, with its key, grading, steps and solution."""

from problems.problem import Problem, QuestionType
from problems.questions.base import Question
from problems.questions.evidence import Evidence
from problems.questions.joint import Joint
from problems.questions.most_likely import MostLikely
from problems.questions.naming import Naming
from problems.questions.odds import Odds
from problems.questions.posterior import Posterior
from problems.questions.prediction import Prediction
from problems.questions.solve_for import SolveFor
from problems.questions.spotting import Spotting

_CLASSES: tuple[type[Question], ...] = (
    Posterior,
    Evidence,
    Joint,
    Odds,
    Prediction,
    MostLikely,
    SolveFor,
    Naming,
    Spotting,
)
QUESTION_TYPES: dict[QuestionType, type[Question]] = {cls.type: cls for cls in _CLASSES}


def question_for(problem: Problem) -> Question:
    """Raises ImpossibleError if the model leaves the question with no answer."""
    return QUESTION_TYPES[problem.ask.type](problem)
