from problems.questions.base import Numeric  # noqa: F401  # OLD
