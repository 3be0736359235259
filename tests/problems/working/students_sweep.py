"""Sends the simulated students through the bank, and counts how their working is marked.

For a longer run, with examples of each miss: python -m tests.problems.working.students_sweep 10
A second number is how many examples to show, and a third argument, such as de, is the language.
"""

import sys
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import chain
from random import Random

from problems import bank
from problems.exercise import PartProblem
from problems.languages import speaking
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.working.marking import MAX_LINES
from problems.working.marking import mark as mark_as_typed
from tests.problems.working import students_parts
from tests.problems.working.students import NUMBER, STYLES, differs, exactly, needed, slips, write
from tests.problems.working.students_abroad import rewritten
from tests.problems.working.students_padding import invented, paddings, wrong_answer
from tests.problems.working.students_routes import as_decimals, routes


class Count:
    """How much of something there was out of how much there could be, by kind, with examples."""

    def __init__(self):
        self.found, self.tried, self.examples = Counter(), Counter(), defaultdict(list)

    def add(self, kind, amount, example):
        self.tried[kind] += 1
        self.found[kind] += amount
        if amount:
            self.examples[kind].append(example)

    @property
    def share(self):
        return Fraction(self.found.total()) / self.tried.total()

    def report(self, examples=2):
        lines = [f"{float(self.share):.2%} of {self.tried.total():,}"]
        for kind, tried in sorted(self.tried.items()):
            lines.append(f"  {kind}: {float(self.found[kind] / tried):.1%} of {tried:,}")
            shown = self.examples[kind]
            lines += Random(0).sample(shown, min(examples, len(shown)))
        return "\n".join(lines)


def mark(question, answer, lines):
    typed = [rewritten(question, line) for line in lines]
    return mark_as_typed(question, rewritten(question, answer), typed)


def numeric_questions(seed):
    for scenario in bank.scenarios().values():
        for question in question_for(generate(scenario, seed)).parts:
            if question.part_kind == "number":
                yield question


def routes_through(question):
    if isinstance(question.problem, PartProblem):
        return {"textbook": needed(students_parts.route(question))}
    return routes(question.problem)


def _shown(question, seed, answer, marking, note=""):
    where = f"{question.problem.scenario} {question.letter}, seed {seed}"
    lines = [f"      {line.text}   [{line.verdict}]" for line in marking.lines]
    result = f"answer {answer} [{marking.grade.verdict}], credit {marking.credit}"
    return "\n".join([f"    {where}: {result} {note}", *lines])


def _kind(*words, style):
    return ", ".join([*words, "notation" if style.in_notation else "plain sums"])


def right_routes(seeds, share=1):
    """Count the right scripts that lose credit, or have a line that is not called correct."""
    marked_down = Count()
    for seed, question, name, route, style, random in _scripts(seeds):
        if random.random() >= share:
            continue
        script = write(route, style)
        assert style.rounds or Fraction(script.answer) == question.value, (question.problem, route)
        marking = mark(question, script.answer, script.lines)
        is_upheld = marking.credit == 1 and {line.verdict for line in marking.lines} == {"correct"}
        example = _shown(question, seed, script.answer, marking)
        marked_down.add(_kind(name, style=style), not is_upheld, example)
    return marked_down


def slipped_routes(seeds, share=1):
    """Count the slips that are not found, and those not followed, in a share of the scripts."""
    missed, not_at_once, not_followed = Count(), Count(), Count()
    for seed, question, _, route, style, random in _scripts(seeds):
        if random.random() >= share:
            continue
        for slip in slips(route, style, random):
            marking = mark(question, slip.script.answer, slip.script.lines)
            kind = _kind(slip.kind, style=style)
            note = f"slip on line {slip.line}, found on {marking.first_error}"
            example = _shown(question, seed, slip.script.answer, marking, note)
            # A sum of the story's own figures, rightly worked out and given no name, claims
            # nothing false. It may turn out to be the wrong sum only where it is used.
            is_false = style.in_notation or slip.kind in ("arithmetic", "wrong figure")
            places = [slip.line] if is_false else [slip.line, *slip.dependants]
            missed.add(kind, marking.first_error not in places, example)
            not_at_once.add(kind, marking.first_error != slip.line, example)
            if marking.first_error == slip.line and slip.dependants:
                later = {line.verdict for line in marking.lines[slip.line + 1 :]}
                not_followed.add(kind, not later <= {"follows", "correct"}, example)
    return missed, not_at_once, not_followed


def _scripts(seeds):
    for seed in seeds:
        for question in numeric_questions(seed):
            random = Random(f"{question.problem.scenario} {question.letter} {seed}")
            for name, route in routes_through(question).items():
                for style in STYLES:
                    yield seed, question, name, route, style, random


def padded_working(seeds, share=1):
    """Add up the credit of working that shows no method, beside a wrong answer."""
    earned = Count()
    for seed in seeds:
        for question in numeric_questions(seed):
            random = Random(f"{question.problem.scenario} {question.letter} {seed}")
            route = next(iter(routes_through(question).values()))
            givens, idle = _givens(question), _idle(question)
            figures = _figures(question)
            for kind, lines in paddings(route, givens, figures, idle, random, MAX_LINES).items():
                if "pairwise" in kind and random.random() >= share:  # They are slow to mark.
                    continue
                answer = wrong_answer(question.value, random)
                marking = mark(question, answer, lines)
                earned.add(kind, marking.credit, _shown(question, seed, answer, marking))
            script = invented(route, random)
            if differs(Fraction(script.answer), question.value):
                marking = mark(question, script.answer, script.lines)
                example = _shown(question, seed, script.answer, marking)
                earned.add("invented values", marking.credit, example)
    return earned


def _givens(question):
    problem = question.problem
    if isinstance(problem, PartProblem):
        return list(question.text.given)
    given, names = problem.given, problem.model.hypotheses
    letter, joiner = ("N", "and") if given.total else ("P", "|")
    stated = {f"{letter}({name})": text for name, text in zip(names, given.priors, strict=True)}
    for name, text in zip(names, given.observations[0], strict=True):
        if len(given.observations) == 1:
            stated[f"{letter}(evidence {joiner} {name})"] = text
    figures = {quantity: as_decimals(text) for quantity, text in stated.items() if text}
    # What takes a sum to find is a step of the route, and no copy.
    copied = [f"{quantity} = {text}" for quantity, text in figures.items() if " " not in text]
    return copied or [f"P({names[0]} or not {names[0]}) = 1"]


def _figures(question):
    """The story's figures and their complements."""
    if isinstance(question.problem, PartProblem):
        texts = question.text.given
    else:
        given = question.problem.given
        texts = filter(None, chain(given.priors, *given.observations, [given.evidence]))
    printed = NUMBER.findall(as_decimals(" ".join(texts).replace("..", " ")))
    values = [Fraction(text) for text in printed if text not in ("0", "1")] or [Fraction(1)]
    return list(map(exactly, dict.fromkeys(values + [1 - value for value in values if value < 1])))


def _idle(question):
    problem = question.problem
    if isinstance(problem, PartProblem) or problem.ask.type.value in ("evidence", "solve-for"):
        return []
    model = problem.model
    unseen = model.priors[problem.ask.of - 1] - model.joints[problem.ask.of - 1]
    name = model.hypotheses[problem.ask.of - 1]
    return [f"P({name} or not {name}) = 1", f"P({name} and not evidence) = {exactly(unseen)}"]


if __name__ == "__main__":
    draws, examples = range(int(sys.argv[1])), int(sys.argv[2]) if sys.argv[2:] else 2
    with speaking(sys.argv[3] if sys.argv[3:] else "en"):
        print("Right routes marked down:", right_routes(draws).report(examples))
        missed, not_at_once, not_followed = slipped_routes(draws)
        print("Slips missed:", missed.report(examples))
        print("Slips not found on their own line:", not_at_once.report(0))
        print("Slips not followed through:", not_followed.report(examples))
        print("Credit for padding:", padded_working(draws).report(examples))
