"""Feed the answer, scenario and roster readers mangled input, with time and memory capped.

    python -m tests.security.fuzz [--seed 1] [--cases 2000] [READER ...]

A reader must return, or refuse with its own error. Anything else is printed with the seed that
repeats it, and the status is 1. Not for Windows.
"""

import argparse
import io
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
from problems.notation.parse import AnswerFormat, preview
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.scenario.loading import parse_scenario
from problems.scenario.schema import ScenarioError

MEMORY = 1024**3
ROSTERS = sorted((Path(__file__).parents[1] / "rosters" / "data").glob("[!.e]*"))
NUMBERS = ["0", "1", "-1", "2", "0.5", "100", "1e999", "1e-400", "9" * 40, "9" * 5000, "nan", "inf"]
PIECES = [
    *NUMBERS,
    *"()[]{}+-*/^%:=,.;'\"$#<>\\|\t\n\r \0",
    *["**", " to ", " in ", "½", "²", "٣", "−", "×", "≈", "\u202e", "\ufeff", "𝟗", "9^9^9", "0/0"],
]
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


@cache
def problem(slug):
    return question_for(generate(bank.scenarios()[slug], 1))


def answers(random):
    question = problem(random.choice(sorted(bank.scenarios())))
    start = random.choice(
        [question.key, "(0.9*1%)/(0.009+0.099)", "3 to 1", "8,3 %", "1 in 12", ""]
    )
    text = mangled(random, start)
    preview(text, random.choice([AnswerFormat.PROBABILITY, AnswerFormat.ODDS, AnswerFormat.COUNT]))
    question.grade(text)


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
READERS = {"answers": (answers, 1), "scenarios": (scenarios, 5), "lists": (lists, 2)}
READERS["workbooks"] = (workbooks, 2)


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
