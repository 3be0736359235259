"""The bank in each language: the same mathematics, and no word that was not translated."""

import json
import re
from dataclasses import replace
from functools import cache

import pytest

from problems import bank
from problems.exercise import PartProblem
from problems.languages import ENGLISH, catalogue, languages, speaking
from problems.notation import inline
from problems.problem import Problem
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.scenario.loading import parse_scenario
from problems.scenario.schema import BayesScenario

OTHERS = [each for each in languages() if each != ENGLISH]
PLACEHOLDERS_AND_NOTATION = re.compile(r"\$?\{[^{}]*\}|\$\w+|\\\(.*?\\\)|(?m:^\w+ =)")


def drawn(id, language, seed):
    with speaking(language):
        return generate(bank.scenarios()[id], seed)


def mathematics(problem):
    """Return all that a seed must settle, in order: figures, keys, options and steps."""
    if isinstance(problem, PartProblem):
        parts = problem.exercise.parts
        found = [(p.given, p.ask, p.total, [(o.id, o.right) for o in p.options]) for p in parts]
    else:
        found = [problem.model, problem.ask, problem.given]
    with speaking(problem.language):
        for part in question_for(problem).parts:
            steps = part.hint_steps().steps.values()
            found += [part.needs_marking or part.key, [choice.id for choice in part.choices]]
            found += [(step.id, [choice.id for choice in step.choices]) for step in steps]
    return found


def said_of(part):
    problem, hints = part.problem, part.hint_steps()
    yield from (problem.title, problem.story, problem.question, problem.conclusion, part.shown_key)
    yield from (cell for row in problem.table for cell in row)
    yield from (piece for line in part.exhibit for piece in line)
    yield from (cell.label for cell in (part.blanks.cells if part.blanks else ()))
    choices = [*part.choices, *(choice for step in hints.steps.values() for choice in step.choices)]
    yield from (piece for choice in choices for piece in (choice, choice.feedback))
    yield from (part.grade(str(method.value)).feedback for method in part.methods())
    for step in hints.steps.values():
        yield from (step.prompt, step.label, hints.working(step))
    for section in part.solution():
        yield from (section.title, section.text, *(each for line in section.lines for each in line))


def words_in(text):
    return set(re.findall(r"[^\W\d_]{3,}", text.replace("\u0305", "").casefold()))


def words_shown(problem):
    with speaking(problem.language):
        said = [text for part in question_for(problem).parts for text in said_of(part)]
        return words_in(" ".join(inline.plain(str(text)) for text in said))


@cache
def translated_words(domain, language, context=""):
    entries = catalogue(domain, language)._catalog.items()
    texts = [text for key, text in entries if key and str(key).startswith(context)]
    return words_in(PLACEHOLDERS_AND_NOTATION.sub(" ", "\n".join(texts)))


@pytest.mark.parametrize("id", bank.scenarios())
def test_a_seed_gives_the_same_problem_in_every_language_and_all_of_it_translated(id):
    seed = len(id)
    original = drawn(id, ENGLISH, seed)
    english, english_words = mathematics(original), words_shown(original)
    for language in OTHERS:
        problem = drawn(id, language, seed)
        known = translated_words("engine", language) | translated_words("bank", language, id)

        assert problem.language == language
        assert mathematics(problem) == english
        assert (words_shown(problem) & english_words) - known <= {"exp"}, language


@pytest.mark.parametrize("language", OTHERS)
def test_a_translation_has_the_settings_and_states_the_figures_of_its_original(language):
    with speaking(language):
        translations = bank.scenarios()
    for id, english in bank.scenarios().items():
        scenario, figures = translations[id], english.parameters.keys()
        # One number picks the setting, and what the story states decides the hints' working.
        assert len(scenario.settings) == len(english.settings), id
        assert scenario.stated & figures == english.stated & figures, id
        if isinstance(scenario, BayesScenario):
            assert bool(scenario.cases) == bool(english.cases), id


def stored(problem):
    return Problem.from_snapshot(json.loads(json.dumps(problem.snapshot())))


@pytest.mark.parametrize("id", ["screening", "two-shots"])
def test_a_stored_problem_is_retold_in_another_language_and_back(id):
    english = stored(drawn(id, ENGLISH, 7))
    german = stored(bank.retold(english, 7, "de"))

    assert german.language == "de"
    assert german.story == drawn(id, "de", 7).story != english.story
    assert bank.retold(german, 7, ENGLISH).story == english.story


def test_a_part_is_retold_as_the_same_part():
    second = replace(stored(drawn("two-shots", ENGLISH, 7)), position=1)

    assert bank.retold(second, 7, "fr").position == 1


def test_a_draw_that_the_bank_does_not_give_stays_as_it_was_issued():
    edited = replace(drawn("screening", ENGLISH, 7), story="As an earlier release told it.")
    teachers = generate(parse_scenario(bank.source("screening"), id="screening"), 7)

    assert bank.retold(edited, 7, "de") is edited
    assert bank.retold(teachers, 7, "de") is teachers


def test_a_snapshot_with_no_language_is_english():
    snapshot = drawn("screening", ENGLISH, 7).snapshot()
    del snapshot["language"]

    with speaking("de"):
        assert Problem.from_snapshot(snapshot).language == ENGLISH
