"""What the editor asks about before it calls a scenario ready.

Each of these loads and gives a key, but has a second honest reading that gives another. They are
not faults of the file, so sets that already hold such a scenario go on drawing from it.
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain

from problems.languages import ENGLISH, speaking
from problems.messages import define
from problems.notation import formatting
from problems.notation.expressions import Expression, Number, Operation, names
from problems.notation.parse import AnswerFormat
from problems.notation.statements import format_of, read_statement, read_term
from problems.notation.terms import Arithmetic, Comparison, Draw, Probability, Standard
from problems.scenario.lint import LintReport, lint
from problems.scenario.parts_schema import PartsScenario
from problems.scenario.render import with_any_figures
from problems.scenario.schema import BayesScenario, Scenario, ScenarioError
from problems.scenario.shortcuts import figures_in
from problems.scenario.validate import Faults, given_formulas

_SMALL_PERCENTAGES = {
    r"half (?:an? |of one |of an? )?(?:per ?cent|%)": Fraction(1, 200),
    r"one (?:per ?cent|(?:in|out of) (?:a|one|every) hundred)": Fraction(1, 100),
}
_DENIAL = re.compile(
    r"\b(?:not|no|never|cannot|without|free (?:of|from))\b|n['’]t\b", re.IGNORECASE
)
_WHAT_IS_ASKED = re.compile(
    r"\b(?:probability|chances?|likely|likelihood|odds)\b(.*?)"
    r"(?:[,?]|\b(?:given|if|when|after|now that|knowing|despite)\b|$)",
    re.IGNORECASE,
)
_NAMES_THE_FORMAT = {AnswerFormat.ODDS: r"\bodds\b", AnswerFormat.PROBABILITY: r"\bprobability\b"}

_BARE_PERCENTAGE = define(
    "editor.bare-percentage",
    "{typed} alone means {whole}, but the story has {told}. Write {typed}% or {whole}, "
    "whichever you mean.",
)
_BLANK_PRIORS = define(
    "editor.blank-priors",
    "Left blank, the chances are equal, but nothing uses the story’s {unused}. Fill this in, "
    "with {even} if they are equal.",
)
_ASKS_THE_OPPOSITE = define(
    "editor.asks-the-opposite",
    "The answer is about “{label}”, but the wording seems to ask the opposite. Tick the one "
    "that you mean, or write $asked for it in the wording.",
)
_ODDS_OR_PROBABILITY = define(
    "editor.odds-or-probability",
    "Odds and a probability are different answers, and the wording asks for the other one. "
    "Change this or the wording.",
)


def strict_lint(scenario: Scenario, seed: int = 0) -> LintReport:
    """As `lint`, and also raise ScenarioError for the first thing that is in doubt."""
    with speaking(scenario.language):
        for field, message in _doubts(scenario):
            raise ScenarioError(scenario.id, field, message)
    return lint(scenario, seed)


def _doubts(scenario: Scenario) -> Faults:
    if isinstance(scenario, BayesScenario):
        yield from _bare_percentages(scenario, _chances_of_one_question(scenario))
        yield from _equal_priors(scenario)
    elif isinstance(scenario, PartsScenario):
        yield from _bare_percentages(scenario, _chances_of_parts(scenario))
    if scenario.language == ENGLISH:
        yield from _doubts_about_english(scenario)


def _doubts_about_english(scenario: Scenario) -> Faults:
    """These read the question's own words."""
    if isinstance(scenario, BayesScenario):
        yield from _other_side(scenario)
        question, wanted = _last_sentence(scenario.ask.text), scenario.question_type.answer_format
        if _asks_for_a_posterior(scenario) and _names_another_format(question, wanted):
            yield "ask.kind", _ODDS_OR_PROBABILITY()
    elif isinstance(scenario, PartsScenario):
        for position, part in enumerate(scenario.parts):
            asked = part.ask and format_of(read_term(with_any_figures(part.ask)))
            if asked and _names_another_format(_last_sentence(part.text), asked):
                yield f"parts.{position}.ask", _ODDS_OR_PROBABILITY()


def _stated(scenario: Scenario) -> dict[Fraction, str]:
    """Return the figures that the story gives outright, each as it is written."""
    in_words = {
        value: found[0]
        for pattern, value in _SMALL_PERCENTAGES.items()
        if (found := re.search(rf"\b{pattern}", scenario.statement, re.IGNORECASE))
    }
    return in_words | figures_in(scenario.statement)


def _chances_in(formula: Expression) -> Iterator[Number]:
    """Yield the figures that stand for a chance: not the 1 of “1 - x”, nor the parts of “1/3”."""
    if isinstance(formula, Number):
        yield formula
    elif isinstance(formula, Operation) and formula.sign in "+−×":
        is_whole = formula.sign == "−" and getattr(formula.left, "value", None) == 1
        yield from () if is_whole else _chances_in(formula.left)
        yield from _chances_in(formula.right)


def _bare_percentages(scenario: Scenario, chances: Iterable[tuple[str, Number]]) -> Faults:
    """Find 0.5 typed where the story has 0.5%. Above 1 it is no chance, and is refused anyway."""
    stated = _stated(scenario)
    for field, figure in chances:
        typed, meant = figure.text, figure.value / 100
        is_bare = re.fullmatch(r"[\d.,]+", typed) and 0 < figure.value <= 1
        # The story may give the other side of it: 0.5 for the rest of 99.5%.
        if is_bare and (told := stated.get(meant) or stated.get(1 - meant)):
            whole = formatting.percent(figure.value)
            yield field, _BARE_PERCENTAGE(typed=formatting.local(typed), whole=whole, told=told)


def _chances_of_one_question(scenario: BayesScenario) -> Iterator[tuple[str, Number]]:
    for field, _, formula in given_formulas(scenario):
        if scenario.given.total is None and not field.endswith(".times"):
            yield from ((field, figure) for figure in _chances_in(formula))


def _chances_of_parts(scenario: PartsScenario) -> Iterator[tuple[str, Number]]:
    for position in range(len(scenario.parts)):
        for field, line in scenario.givens_of(position).items():
            match read_statement(with_any_figures(line)):
                case (
                    Comparison(_, Probability(), figure)
                    | Comparison(_, figure, Probability())
                    | Draw(distribution=Standard("chance" | "binomial", (*_, figure)))
                ):
                    # In “1 - 0.5” it is the 0.5 that stands for a chance.
                    while isinstance(figure, Arithmetic) and figure.sign == "−":
                        figure = figure.right
                    if isinstance(figure, Number):
                        yield field, figure


def _equal_priors(scenario: BayesScenario) -> Faults:
    """Find blank chances, which are taken as equal, beside a figure that nothing uses."""
    if (
        scenario.given.priors
        or scenario.ask.unknown
        or scenario.question_type.needs_figures_of == "none"
    ):
        return
    formulas = [formula for _, _, formula in given_formulas(scenario)]
    formulas += [p.formula for p in scenario.parameters.values() if p.formula is not None]
    even = Fraction(1, len(scenario.hypotheses))
    used = {even, *chain.from_iterable(map(_values_in, formulas))}
    used_names = set(chain.from_iterable(map(names, formulas)))
    spare = [
        text
        for value, text in _stated(scenario).items()
        if 0 < value < 1 and not {value, 1 - value} & used
    ]
    spare += [
        f"${name}"
        for name, parameter in scenario.parameters.items()
        if name in scenario.stated - used_names and parameter.formula is None
        if parameter.show not in ("count", "words")
    ]
    if spare:
        field = f"given.priors.{next(iter(scenario.hypotheses))}"
        yield field, _BLANK_PRIORS(unused=spare[0], even=str(even))


def _values_in(formula: Expression) -> Iterator[Fraction]:
    if isinstance(formula, Number):
        yield formula.value
    elif isinstance(formula, Operation):
        sides = [list(_values_in(side)) for side in (formula.left, formula.right)]
        yield from chain(*sides)
        if formula.sign == "/":
            yield from (a / b for a in sides[0][:1] for b in sides[1][:1] if b)


def _last_sentence(text: str) -> str:
    return re.split(r"(?<=[.!]) ", " ".join(text.split()))[-1]


def _asks_for_a_posterior(scenario: BayesScenario) -> bool:
    """Whether the key weighs one hypothesis against all the others."""
    question = scenario.question_type
    return (
        question.asks_model_value
        and question.about_one_hypothesis
        and question.needs_figures_of == "all"
    )


def _other_side(scenario: BayesScenario) -> Faults:
    """Find a question that asks “not ill” of a key about “ill”, or the other way round."""
    ask, asked = scenario.ask, _WHAT_IS_ASKED.search(_last_sentence(scenario.ask.text))
    if not _asks_for_a_posterior(scenario) or len(ask.of) != 1 or not asked:
        return
    event, words = scenario.hypotheses[ask.of[0]], asked[1].casefold()
    # Only a denial of the hypothesis's own words tells: “healthy” may well be “not ill”.
    about = [phrase.casefold() for phrase in (event.label, event.clause)]
    own_words = set(re.findall(r"\w{3,}", _DENIAL.sub("", about[0]))) - {"the", "has", "have"}
    own_words |= set(re.findall(r"\w+", about[1])[-1:])
    if not own_words & set(re.findall(r"\w+", words)):
        return
    if bool(_DENIAL.search(words)) not in {bool(_DENIAL.search(phrase)) for phrase in about}:
        yield "ask.of", _ASKS_THE_OPPOSITE(label=event.label)


def _names_another_format(question: str, wanted: AnswerFormat) -> bool:
    """Whether it asks for odds of a key that is a probability, or the other way round."""
    named = [each for each, word in _NAMES_THE_FORMAT.items() if re.search(word, question.lower())]
    return bool(named) and wanted in _NAMES_THE_FORMAT and wanted not in named
