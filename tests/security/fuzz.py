"""Feed mangled answers, notation, working, scenarios and rosters in, with time and memory capped.

    python -m tests.security.fuzz [--seed 1] [--cases 2000] [READER ...]

A reader must return, or refuse with its own error. Anything else is printed with the seed that
repeats it, and the status is 1. Not for Windows.
"""

import argparse
import io
import json
import logging
import re
import resource
import signal
import sys
import time
import traceback
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

from bayesquiz import rosters, spreadsheets
from problems import bank
from problems.decoding import decoded
from problems.languages import language, languages, speaking
from problems.model import ImpossibleError
from problems.model.solving import solve_givens
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, preview
from problems.notation.statements import read_statement, read_term, show, spell
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.scenario.loading import parse_scenario
from problems.scenario.schema import ScenarioError
from problems.working.marking import MAX_LINE_LENGTH, event_keys, mark
from problems.working.vocabulary import in_plain_notation

MEMORY = 1024**3
ROSTERS = sorted((Path(__file__).parents[1] / "rosters" / "data").glob("[!.e]*"))
NUMBERS = ["0", "1", "-1", "2", "0.5", "100", "1e999", "1e-400", "9" * 40, "9" * 5000, "nan", "inf"]
PIECES = [
    *NUMBERS,
    *"()[]{}+-*/^%:=,.;'\"$#<>\\|\t\n\r \0",
    *["**", " to ", " in ", "½", "²", "٣", "−", "×", "≈", "\u202e", "\ufeff", "𝟗", "9^9^9", "0/0"],
]
WORDS = [
    *[
        "P(",
        "E(",
        "N(",
        "odds(",
        "count(",
        "max(",
        "choose(",
        "independent(",
        "P_",
        "~",
        ":=",
        "..",
    ],
    *[
        "\\frac{",
        "\\bar{",
        "\\text{",
        "\u0305",
        "'",
        "!",
        "∩",
        "∪",
        "¬",
        "€",
        "‰",
        "…",
        "5C2",
        "->",
    ],
    *[" and ", " or ", "not ", " given ", " of ", " out of ", "half ", "thousand ", " percent"],
    *[
        " und ",
        "nicht ",
        " von ",
        " zu ",
        "tausend",
        "drittel",
        " Prozent",
        " mal ",
        "1.000",
        "0,5",
    ],
    *[" et ", "non ", " sur ", " sachant ", "mille ", "quatre-vingt-", " pour cent", "\u202f000"],
    *[" y ", "no ", " de cada ", " entre ", "mil ", "tercios ", " por ciento", "¿", "l’", "1,000"],
]
PIECES += WORDS
EXERCISES = Path(__file__).parents[1] / "data" / "exercises.jsonl"
VALUES = [*NUMBERS, "[]", "{}", '""', "true", '"1/0"', '"$x"', '"9^9^9"', "[[1]]", "2027-01-01"]


class OutOfTime(BaseException):
    pass


def mangled(random, text):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text) + 1)
        end = at + random.choice([0, 1, 3, 40])
        piece = random.choice(["", text[at:end], *random.sample(PIECES, 3)])
        text = text[:at] + (piece * random.choice([1, 1, 1, 2, 60, 3000]))[:100_000] + text[end:]
    return text


def with_another(random, text, pattern, options):
    """Replace one match, which keeps the syntax and so reaches the checks behind it."""
    if not (matches := list(re.finditer(pattern, text))):
        return text
    found = random.choice(matches)
    other = random.choice([random.choice(options), random.choice(matches)[0]])
    return text[: found.start()] + other + text[found.end() :]


def soup(random):
    return "".join(
        random.choices([*PIECES[len(NUMBERS) :], *"0123456789" * 3], k=random.randint(1, 9))
    )


def calculation(random, leaves, depth=3):
    if not depth or random.random() < 0.3:
        return random.choice(leaves)
    left, right = (calculation(random, leaves, depth - 1) for _ in range(2))
    return random.choice(["{} {} {}", "({} {} {})"]).format(left, random.choice("+-*/^"), right)


@cache
def problem(slug, spoken):
    return question_for(generate(bank.scenarios()[slug], 1))


def any_question(random):
    return random.choice(problem(random.choice(sorted(bank.scenarios())), language()).parts)


def answers(random):
    question = any_question(random)
    start = random.choice(
        [question.key, "(0.9*1%)/(0.009+0.099)", "3 to 1", "8,3 %", "1 in 12", ""]
    )
    for text in mangled(random, start), soup(random), calculation(random, NUMBERS):
        preview(text, random.choice(list(AnswerFormat)))
        str(question.grade(text).feedback)


@cache
def exercises():
    records = map(json.loads, EXERCISES.read_text().splitlines())
    return [(*record["given"], record["ask"]) for record in records]


def notation(random):
    lines = list(random.choice(exercises()))
    at, names = random.randrange(len(lines)), re.findall(r"\w+", " ".join(lines))
    lines[at] = random.choice(
        [
            mangled(random, lines[at]),
            with_another(random, lines[at], r"[\d.]*\d", [calculation(random, NUMBERS, 1)]),
            with_another(random, lines[at], r"\w+", [calculation(random, [*names, lines[-1]], 2)]),
            with_another(random, lines[at], r"\w+|\S", [*WORDS, *names]),
        ]
    )
    try:
        *given, ask = map(in_plain_notation, lines)
        for read, line in [(read_term, ask), *((read_statement, line) for line in given)]:
            show(node := read(line))
            spell(node)
        solve_givens(given).value(read_term(ask))
    except (UnreadableError, ImpossibleError) as error:
        str(error)


def working(random):
    question = any_question(random)
    events = [text for _, text in event_keys(question)] or ["a"]
    names = [f"P({random.choice(events)}{sign}{random.choice(events)})" for sign in "|∩∪"]
    figures = [*re.findall(r"\d+(?:[.,]\d+)?%?", question.problem.story), question.key[:20]]
    leaves = [*names, "x", *figures * 2, *random.sample(NUMBERS, 2)]

    def line():
        sides = [random.choice(names), *(calculation(random, leaves, depth) for depth in (3, 0))]
        text = " = ".join(sides[random.randrange(2) :])
        return random.choice([text, text, mangled(random, text), soup(random)])[:MAX_LINE_LENGTH]

    lines = [line() for _ in range(random.randint(1, 5))]
    answer = random.choice([question.key, "", calculation(random, figures)])
    marking = mark(question, answer, lines, is_guarded=random.random() < 0.5)
    assert 0 <= marking.credit <= 1
    assert all(str(each.feedback) for each in (marking.grade, *marking.lines))


def in_any_language(read):
    def translated(random):
        with speaking(random.choice(languages())):
            read(random)

    return translated


def scenarios(random):
    text = bank.source(random.choice(sorted(bank.scenarios())))
    for _ in range(random.randint(1, 2)):
        text = random.choice(
            [
                mangled(random, text),
                with_another(random, text, r"\d+(\.\d+)?", NUMBERS),
                with_another(random, text, r'"[^"\n]*"', VALUES),
                with_another(random, text, r"(?m)^.+$", [""]),
            ]
        )
    with suppress(ScenarioError):
        question = question_for(generate(parse_scenario(decoded(text.encode()).text, id="fuzz"), 1))
        assert question.grade(question.key).verdict == "correct"
        question.solution()


def _read_roster(data):
    with suppress(spreadsheets.SpreadsheetError):
        grid = rosters.read_grid(data)
        rosters.read_roster(grid, rosters.guess_layout(grid))


def lists(random):
    data = random.choice([path for path in ROSTERS if path.suffix != ".xlsx"]).read_bytes()
    text = mangled(random, data.decode("latin-1"))
    _read_roster(text.encode(random.choice(["latin-1", "utf-8", "utf-16"]), "replace"))


def workbooks(random):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(next(path for path in ROSTERS if path.suffix == ".xlsx")) as source,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        victim = random.choice([n for n in source.namelist() if re.search("sheet|Str|book", n)])
        for name in source.namelist():
            text = source.read(name).decode()
            if name == victim:
                huge = with_another(random, text, r'(?<=["A-Z>])\d+', [*NUMBERS, "4000000000"])
                text = random.choice([mangled(random, text), huge])
            target.writestr(name, text)
    data = bytearray(packed.getvalue())
    if random.random() < 0.2:
        data[random.randrange(len(data))] = random.randrange(256)
    _read_roster(bytes(data))


# Each with the processor seconds that one case may take. A workbook's process has its own caps.
READERS = {
    "answers": (in_any_language(answers), 1),
    "notation": (in_any_language(notation), 5),
    "working": (in_any_language(working), 5),
    "scenarios": (scenarios, 5),
    "lists": (lists, 2),
    "workbooks": (workbooks, 2),
}


def out_of_time(*_):
    raise OutOfTime


def fuzz(name, seeds):
    (read, seconds), faults, slowest = READERS[name], 0, 0
    for seed in seeds:
        started = time.monotonic()
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            read(Random(seed))
        except (Exception, OutOfTime):
            faults += 1
            print(f"{name} --seed {seed} --cases 1\n{traceback.format_exc(-3)[-900:]}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        slowest = max(slowest, time.monotonic() - started)
    print(f"{name}: cases {len(seeds)}, faults {faults}, slowest {slowest:.2f} s", flush=True)
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", metavar="READER", help=", ".join(READERS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=2000)
    given = parser.parse_args()
    logging.disable()  # each undecodable file would print a line
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, out_of_time)
    seeds = range(given.seed, given.seed + given.cases)
    return int(sum(fuzz(name, seeds) for name in given.readers or READERS) > 0)


if __name__ == "__main__":
    sys.exit(main())
