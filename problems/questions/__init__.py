"""One class for each type of question, with its key, grading, steps and solution."""

# Importing a type's module enters its class in QUESTION_TYPES.
from problems.questions import (  # noqa: F401
    evidence,
    joint,
    most_likely,
    naming,
    odds,
    posterior,
    prediction,
    solve_for,
    spotting,
)
from problems.questions.base import QUESTION_TYPES, question_for

__all__ = ["QUESTION_TYPES", "question_for"]
