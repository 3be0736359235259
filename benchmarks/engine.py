"""Generating and grading, in one process and through the commands, on fresh draws."""

import json
import random
import subprocess
import sys
import time
from fractions import Fraction
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import chain, product
from math import isclose
from pathlib import Path
from statistics import fmean, median

from bayesquiz.api import sizes
from benchmarks import plain_grader
from problems import bank, grade
from problems.model.solving import solve_givens
from problems.notation import formatting
from problems.notation.statements import read_statement, read_term
from problems.questions import QUESTION_TYPES, question_for
from problems.questions.part import model_of
from problems.records.operations import graded
from problems.records.questions import problem_record
from problems.scenario.generation import generate

EXERCISES = Path(__file__).parent.parent / "tests/data/exercises.jsonl"


def asks_model_value(scenario):
    return scenario.kind != "parts" and QUESTION_TYPES[scenario.kind].asks_model_value


def best(work, rounds=5, clock=time.process_time):
    """Return the least time, in seconds."""
    times = []
    for _ in range(rounds):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def beside_peers(run, name, figure, taken):
    beside = (
        f", {1000 * taken / ms:.2f} × {peer} ({ms:.3f})" for peer, ms in run.peers(figure).items()
    )
    print(f"{name}: {1000 * taken:.3f} ms{''.join(beside)}")


def generating(run, scenarios, draws):
    """A scenario's first draw also surveys it, so that is timed apart."""

    def drawing(scenario):
        return best(partial(generate, scenario, random.getrandbits(63)), 1)

    run.peers("generate_ms")  # so that they are timed just before us
    firsts = [drawing(scenario) for scenario in scenarios]
    single, parted = [], {scenario.id: [] for scenario in scenarios if scenario.kind == "parts"}
    for scenario in scenarios * draws:
        parted.get(scenario.id, single).append(drawing(scenario))
    beside_peers(run, "Generate a problem with one question", "generate_ms", fmean(single))
    parts = {s.id: len(s.parts) for s in scenarios if s.id in parted}
    each = [1000 * fmean(times) / parts[id] for id, times in parted.items()]
    print(
        f"Generate an exercise: {fmean(each, list(parts.values())):.2f} ms a part; "
        f"{sum(ms > 1 for ms in each)} of {len(each)} scenarios are over 1, up to {max(each):.1f}"
    )
    every = [1000 * taken for taken in chain(single, *parted.values())]
    print(
        f"The slowest of {len(every):,} draws: {max(every):.0f} ms, with "
        f"{sum(ms > 50 for ms in every)} over 50; of first draws: {1000 * max(firsts):.0f} ms"
    )


def grading(run, questions):
    doubled = [f"({q.value.numerator} × 2)/(2 × {q.value.denominator})" for q in questions]

    def grade_all(texts):
        return [question_for(q.problem).grade(t) for q, t in zip(questions, texts, strict=True)]

    for name, figure, texts in [
        ("a right decimal", "grade_ms", [formatting.decimal(q.value) for q in questions]),
        ("a wrong decimal", "grade_wrong_ms", [f"0.{random.randrange(100, 999)}" for _ in doubled]),
        ("a right calculation", "", doubled),
    ]:
        beside_peers(run, f"Grade {name}", figure, best(partial(grade_all, texts)) / len(texts))


def first_and_again(name, jobs):
    """Each job is about a draw that nothing has seen, and is then done again."""
    first, again = zip(*((best(job, 1), best(job, 1)) for job in jobs), strict=True)
    print(f"{name}: {1000 * median(first):.2f} ms, then {1000 * median(again):.2f} on that draw")


def near_misses(scenarios):
    def judged(problem, text):
        return question_for(problem).grade(text)

    exercises = (generate(s, random.getrandbits(63)) for s in scenarios if s.kind == "parts")
    numbers = (p for each in exercises for p in question_for(each).parts if p.kind == "number")
    jobs = [partial(judged, part.problem, f"{float(part.value) * 1.012:.4g}") for part in numbers]
    model_of.cache_clear()
    first_and_again("Grade a near miss in a part, with solving it", jobs)


def five_lines(draws):
    stated, notated = [], []
    for per_mille in random.sample(range(1, 400), draws):
        ill, well = per_mille / 1000, (1000 - per_mille) / 1000
        true, false = f"{ill * 0.9:.4g}", f"{well * 0.09:.4g}"
        total = f"{float(true) + float(false):.4g}"
        answer = f"{float(true) / float(total):.3g}"
        lines = [
            f"P(not ill) = 1 - {ill} = {well}",
            f"P(ill and positive) = {ill} * 0.9 = {true}",
            f"P(not ill and positive) = {well} * 0.09 = {false}",
            f"P(positive) = {true} + {false} = {total}",
            f"P(ill | positive) = {true} / {total} = {answer}",
        ]
        record = {
            "priors": {"ill": ill, "well": well},
            "observations": [{"ill": "0.9", "well": "0.09"}],
            "question": {"kind": "posterior", "of": "ill"},
        }
        given = [f"P(ill) = {ill}", "P(positive | ill) = 0.9", "P(positive | not ill) = 0.09"]
        stated.append(partial(grade, record, answer, lines))
        notated.append(partial(grade, {"given": given, "ask": "P(ill | positive)"}, answer, lines))
    print(f"Mark five lines, first in this process: {1000 * best(stated.pop(), 1):.0f} ms")
    first_and_again("Mark five lines, on priors and likelihoods", stated)
    first_and_again("Mark five lines, in the notation", notated)
    assert all(set(job().lines) == {"correct"} for job in (stated[0], notated[0]))


def full_batch(questions):
    """What the API does with a batch, less the request around it."""
    records = [
        problem_record(question.problem) | {"answer": f"0.{random.randrange(10, 99)} * 0.37"}
        for question in random.sample(questions, min(len(questions), 1000))
    ]
    start = time.process_time()
    taken = len(list(sizes.results_with_room(graded, records, sizes.fitting_a_batch(records))))
    print(f"An API batch of wrong calculations: {taken} in {time.process_time() - start:.2f} s")


def two_hypothesis_lines(count):
    """Yield each line, and its values as the plain script takes them. A third are wrong."""
    for index in range(count):
        b, h, f = (
            Fraction(random.randrange(*ends), 1000) for ends in ((1, 999), (500, 999), (1, 400))
        )
        key = b * h / (b * h + (1 - b) * f)
        meant = (
            key
            if index % 3
            else random.choice([h, b * h, Fraction(random.randrange(1, 999), 1000)])
        )
        answer = formatting.significant(meant, 3)
        _, digits, power = answer.as_tuple()
        record = {
            "priors": {"a": str(b), "b": str(1 - b)},
            "observations": [{"a": str(h), "b": str(f)}],
            "question": {"kind": "posterior", "of": "a"},
            "answer": f"{answer:f}",
        }
        yield json.dumps(record), (b, h, f, Fraction(answer), len(digits), Fraction(10) ** power)


def command(name, path):
    return subprocess.check_output([sys.executable, "-m", "bayesquiz", name, path], text=True)


def batches(path, questions):
    lines, values = zip(*two_hypothesis_lines(40_000), strict=True)
    path.write_text("\n".join(lines))
    ours = [json.loads(line)["verdict"] for line in command("grade", path).splitlines()]
    theirs = [plain_grader.verdict(*row) for row in values]
    differing = [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]]
    # Following rounded working, which the yardstick does not, only ever makes us more lenient.
    assert len(differing) < len(ours) / 200
    assert not [pair for pair in differing if pair[0] == "incorrect" or pair[1] == "correct"]
    plain = best(lambda: [plain_grader.verdict(*row) for row in values], 3)
    taken = best(lambda: command("grade", path), 3, time.perf_counter)
    print(f"grade, 40,000 lines: {taken:.2f} s, {taken / plain:.2f} × plain Python ({plain:.2f} s)")
    for count in (1, 40_000, 400_000):
        with path.open("w") as file:
            for index, question in enumerate(random.choices(questions, k=count)):
                answer = formatting.decimal(question.value) if index % 3 else "0.61"
                print(json.dumps(problem_record(question.problem) | {"answer": answer}), file=file)
        solve, graded = (
            best(lambda n=name: command(n, path), 1 + (count < 10**5), time.perf_counter)
            for name in ("solve", "grade")
        )
        print(f"{count:,} lines from the whole bank: solve {solve:.2f} s, grade {graded:.2f} s")


def large_problems():
    def names(count, joint=", "):
        return joint.join(f"x{n}" for n in range(count))

    rates = [
        (f"x{n} | {first}x{n - 1} and {second}x{n - 2}", f"0.{case + 1}{n}")
        for n in range(2, 12)
        for case, (first, second) in enumerate(product(("", "not "), repeat=2))
    ]
    return {
        "Twenty draws": (
            [f"{names(20)} ~ draw(red: 30, blue: 25, green: 10)"],
            "P(count(red) = 8 | count(green) >= 2)",
        ),
        "Six dice": (
            [f"{names(6)} ~ pick(1..6)"],
            f"P({names(6, ' + ')} = 21 | max({names(6)}) = 6)",
        ),
        "200 trials over 101 hypotheses": (
            ["bias ~ pick(0..100)", "heads ~ binomial(200, bias / 100)"],
            "E(bias / 100 | heads = 140)",
        ),
        "A network of twelve events, drawn": (
            ["x0, x1 ~ chance(0.3)", *(f"{link} ~ chance({rate})" for link, rate in rates)],
            "P(x0 | x11 and not x6)",
        ),
        "A network of twelve events, stated": (
            ["P(x0) = 0.3", "P(x1) = 0.3", "independent(x0, x1)"]
            + [f"P({link}) = {rate}" for link, rate in rates],
            "P(x10 | x11)",
        ),
        "Twelve independent events, stated": (
            [*(f"P(x{n}) = 0.{n}1" for n in range(12)), f"independent({names(12)})"],
            f"P({names(12, ' + ')} = 6)",
        ),
    }


def solved(given, ask):
    """Start from the text, with nothing remembered."""
    read_statement.cache_clear()
    read_term.cache_clear()
    return solve_givens(given).value(read_term(ask))


def notation():
    records = map(json.loads, EXERCISES.read_text().splitlines())
    exercises = {each["id"]: (each["given"], each["ask"]) for each in records if "key" in each}
    times = [1000 * best(partial(solved, *each), 3) for each in exercises.values()]
    print(
        f"Read and solve {len(times)} exercises: "
        f"median {median(times):.2f} ms, most {max(times):.2f} ms"
    )
    for name, problem in large_problems().items():
        print(f"{name}: {1000 * best(partial(solved, *problem), 3):.0f} ms")
    if find_spec("lea"):
        beside_lea(exercises | large_problems())
    else:
        print("Install `lea` to time it on the same exercises.")


def beside_lea(exercises):
    times = {}
    for name, program in import_module("benchmarks.lea_programs").PROGRAMS.items():
        solving = partial(solved, *exercises[name])
        assert isclose(solving(), program(), abs_tol=1e-12), name
        times[name] = 1000 * best(solving, 3), 1000 * best(program, 3)
    dice = times.pop("Six dice")
    for name, pairs in {
        f"The {len(times)} exercises that lea can express": [*times.values()],
        "The same and six dice": [*times.values(), dice],
    }.items():
        ours, theirs = zip(*pairs, strict=True)
        print(
            f"{name}: {sum(ours):.0f} ms in all, {sum(ours) / sum(theirs):.2f} × lea "
            f"({sum(theirs):.0f}); median {median(ours):.2f} ms ({median(theirs):.2f})"
        )


async def measure(run):
    five_lines(40)
    notation()
    scenarios = list(bank.scenarios().values())
    generating(run, scenarios, 40)
    near_misses(scenarios)
    numeric = [s for s in scenarios if asks_model_value(s)]
    questions = [question_for(generate(s, random.getrandbits(63))) for s in numeric * 40]
    grading(run, questions)
    full_batch(questions)
    batches(run.folder / "answers.jsonl", questions)
