"""The mathematics of bayesquiz: exact models, grading and hint steps. No Django, no HTML.

The names below are the public library (docs/library.md). The modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from problems.grading.verdicts import Verdict
from problems.model import ImpossibleError
from problems.model.shorthand import RecordError
from problems.records.language import LanguageError
from problems.records.operations import grade, solve
from problems.records.results import Grade, Mark
from problems.working.marking import LineVerdict

__all__ = [
    "Grade",
    "Hint",
    "ImpossibleError",
    "LanguageError",
    "LineVerdict",
    "Listing",
    "Mark",
    "RecordError",
    "ScenarioError",
    "Variant",
    "Verdict",
    "generate",
    "grade",
    "scenarios",
    "solve",
]

if TYPE_CHECKING:
    from problems.catalogue import Hint, Listing, Variant, generate, scenarios
    from problems.scenario.schema import ScenarioError
else:

    def __getattr__(name):
        """Scenarios need pydantic, which takes longer to load than a line takes to grade."""
        if name not in __all__:
            raise AttributeError(f"module 'problems' has no attribute {name!r}")
        return getattr(import_module("problems.catalogue"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
