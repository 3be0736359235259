"""Choose and fill in the closing sentence of a draw. Nothing here uses the random generator."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from problems.model.table import NEXT
from problems.notation import formatting
from problems.notation.parse import AnswerFormat
from problems.problem import Problem, QuestionType
from problems.questions.base import BayesQuestion
from problems.scenario.draws import Values
from problems.scenario.render import fill, reasons_of
from problems.scenario.schema import BayesScenario


def rounded(value: Fraction, answer_format: AnswerFormat = AnswerFormat.PROBABILITY) -> str:
    """Return a figure for a sentence: to three digits, and never rounded up to certainty."""
    if answer_format is AnswerFormat.ODDS:
        return ":".join(map(formatting.whole, value.as_integer_ratio()))
    if answer_format is not AnswerFormat.PROBABILITY and abs(value) >= 100:
        return formatting.plain(Fraction(round(value)))
    short = formatting.significant(value, 3)
    if answer_format is not AnswerFormat.PROBABILITY:
        return formatting.local(f"{short.normalize():f}").replace("-", "−")
    if short == 1:
        return formatting.percent(value)
    return formatting.local(f"{(short * 100).normalize():f}%")


def as_money(value: Fraction) -> str:
    whole, rest = divmod(int(abs(value) * 100 + Fraction(1, 2)), 100)
    return formatting.local(f"{'−' * (value < 0)}{whole:,}" + (f".{rest:02}" if rest else ""))


def explained(
    scenario: BayesScenario, question: BayesQuestion, values: Values, words: Mapping[str, str]
) -> Problem:
    """Give the question's problem its reasons and conclusion, which only a usable draw needs."""
    problem = question.problem
    problem.reasons = reasons_of(scenario, words)
    problem.conclusion = _conclusion(scenario, question, values, words)
    return problem


def _conclusion(
    scenario: BayesScenario, question: BayesQuestion, values: Values, words: Mapping[str, str]
) -> str:
    """Return the first closing sentence whose condition holds, or "" if there is none."""
    if not scenario.conclusion or not question.model.evidence:
        return ""
    model, about = question.model, question.ask.of
    if question.type is QuestionType.MOST_LIKELY:
        about = model.joints.index(max(model.joints))
    ways: dict[str, Callable[[], Fraction | None]] = {
        "answer": lambda: question.value,
        "before": lambda: model.probability(NEXT) if question.predicts else model.priors[about],
        "after": lambda: (
            question.value if question.predicts else model.joints[about] / model.evidence
        ),
    }
    results = {n: value for n in scenario.results_used if (value := ways[n]()) is not None}
    known = {**values, **results}
    for ending in scenario.conclusion:
        if ending.when is None or ending.when.holds(known):
            shown = {
                name: rounded(value, question.answer_format) if name == "answer" else rounded(value)
                for name, value in results.items()
                if name in ending.text
            }
            asked = question.words.hypotheses[about].clause
            return fill(ending.text, {**words, **shown, "asked": asked})
    return ""
