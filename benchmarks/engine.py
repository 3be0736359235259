"""Generating and grading, in one process and through the commands, on fresh draws."""

import json
import random
import subprocess
import sys
import time
from fractions import Fraction
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks import plain_grader
from problems import bank
from problems.model.solving import solve_givens
from problems.notation import formatting
from problems.notation.statements import read_term
from problems.questions import QUESTION_TYPES, question_for
from problems.records.questions import problem_record
from problems.scenario.generation import generate

EXERCISES = Path(__file__).parent.parent / "tests/data/exercises.jsonl"


def asks_model_value(scenario):
    return scenario.kind != "parts" and QUESTION_TYPES[scenario.kind].asks_model_value


def best(work, rounds=5):
    """Return the least time, in seconds."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_process(run, scenarios, questions):
    def grading(texts):
        return best(
            lambda: [
                question_for(q.problem).grade(t) for q, t in zip(questions, texts, strict=True)
            ]
        ) / len(questions)

    seeds = [(scenario, random.getrandbits(63)) for scenario in scenarios * 40]
    doubled = [f"({q.value.numerator} × 2)/(2 × {q.value.denominator})" for q in questions]
    run.peers("generate_ms")  # so that they are timed just before us
    for name, figure, taken in [
        ("Generate", "generate_ms", best(lambda: [generate(*pair) for pair in seeds]) / len(seeds)),
        (
            "Grade a right decimal",
            "grade_ms",
            grading([formatting.decimal(q.value) for q in questions]),
        ),
        (
            "Grade a wrong decimal",
            "grade_wrong_ms",
            grading([f"0.{random.randrange(100, 999)}" for _ in questions]),
        ),
        ("Grade a right calculation", "", grading(doubled)),
    ]:
        beside = (
            f", {1000 * taken / ms:.2f} × {peer} ({ms:.3f})"
            for peer, ms in run.peers(figure).items()
        )
        print(f"{name}: {1000 * taken:.3f} ms{''.join(beside)}")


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
    assert ours == [plain_grader.verdict(*row) for row in values]
    plain = best(lambda: [plain_grader.verdict(*row) for row in values], 3)
    taken = best(lambda: command("grade", path), 3)
    print(f"grade, 40,000 lines: {taken:.2f} s, {taken / plain:.2f} × plain Python ({plain:.2f} s)")
    for count in (1, 40_000, 400_000):
        with path.open("w") as file:
            for index, question in enumerate(random.choices(questions, k=count)):
                answer = formatting.decimal(question.value) if index % 3 else "0.61"
                print(json.dumps(problem_record(question.problem) | {"answer": answer}), file=file)
        solve, graded = (
            best(lambda n=name: command(n, path), 1 + (count < 10**5))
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


def notation():
    """The lines are read once and then remembered, so this times the model alone."""

    def solving(given, ask):
        return 1000 * best(lambda: solve_givens(given).value(read_term(ask)), 3)

    records = map(json.loads, EXERCISES.read_text().splitlines())
    times = [solving(record["given"], record["ask"]) for record in records if "key" in record]
    print(f"Solve {len(times)} exercises: median {median(times):.2f} ms, most {max(times):.2f} ms")
    for name, problem in large_problems().items():
        print(f"{name}: {solving(*problem):.0f} ms")


async def measure(run):
    notation()
    scenarios = list(bank.scenarios().values())
    numeric = [s for s in scenarios if asks_model_value(s)]
    questions = [question_for(generate(s, random.getrandbits(63))) for s in numeric * 40]
    in_process(run, scenarios, questions)
    batches(run.folder / "answers.jsonl", questions)
