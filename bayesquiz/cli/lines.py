"""`solve` and `grade`: stream JSON Lines through a function. A bad line gives an error."""

import io
import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from importlib import import_module
from time import monotonic
from typing import Any, TextIO

from bayesquiz.cli import CommandError
from problems.decoding import ENCODINGS, decoded
from problems.model.shorthand import Record, RecordError
from problems.records.json_lines import MAX_TEXT, Work, decode, result_of
from problems.records.operations import graded, solved

SECONDS_BEFORE_A_BAR = 0.1
BYTES_WORTH_SHARING = 500_000
_BATCH_SIZE = 100_000
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")

_Line = tuple[int, str]
_Describe = Callable[[Record], list[str]]
"""Gives a result in words for a terminal: one line, and then any details."""


class _Source(io.FileIO):
    """The input. Each time it is asked for more, the results so far go out and the bar moves."""

    def __init__(self, name: str) -> None:
        try:
            super().__init__(sys.stdin.fileno() if name == "-" else name, closefd=name != "-")
        except OSError as error:
            raise CommandError(f"cannot read {name}: {error.strerror}") from None
        self._watched = sys.stderr.isatty() and not self.isatty()
        self._started, self._done = monotonic(), 0
        self.bar: Any = None

    def readinto(self, buffer: Any) -> int:
        sys.stdout.flush()  # a program may wait for one result before it sends the next record
        count = super().readinto(buffer) or 0
        self._done += count
        if self.bar is not None:
            self.bar.update(count)
        elif count and self._watched and monotonic() - self._started >= SECONDS_BEFORE_A_BAR:
            # Imported late, so that a short run does not pay for it.
            self.bar = import_module("tqdm").tqdm(
                total=os.fstat(self.fileno()).st_size if self.seekable() else None,
                initial=self._done,
                unit="B",
                unit_scale=True,
                leave=False,
            )
        return count

    def close(self) -> None:
        if getattr(self, "bar", None) is not None:
            self.bar.close()
        super().close()


def _run(arguments: Namespace, work: Work, describe: _Describe) -> int:
    on_screen, source, status = sys.stdout.isatty(), _Source(arguments.file), 0
    job = partial(_shown, work, describe if on_screen and not arguments.json else None)
    raw = io.BufferedReader(source)
    # A stream is cut into lines as Unicode. Bytes that are not UTF-8 are kept for `_decoded`.
    unicode = json.detect_encoding(raw.peek(4))
    errors = "surrogateescape" if unicode.startswith("utf-8") else "replace"
    with io.TextIOWrapper(raw, unicode, errors) as text:
        lines = _decoded(enumerate(_lines(text), start=1))
        # A pipe is answered line by line, since its writer may be waiting for each result.
        results = (
            import_module("bayesquiz.cli.cores").on_every_core(job, _batches(lines))
            if source.seekable() and os.fstat(source.fileno()).st_size > BYTES_WORTH_SHARING
            else (job([line]) for line in lines)
        )
        with closing(results):
            for shown, failed in results:
                status |= failed
                if on_screen and source.bar is not None:
                    source.bar.write(shown, end="")
                else:
                    sys.stdout.write(shown)
    return status


def _batches(lines: Iterable[_Line]) -> Iterator[list[_Line]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line[1]) + 100) >= _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    yield batch


def _shown(work: Work, describe: _Describe | None, lines: list[_Line]) -> tuple[str, bool]:
    """Return the output for these lines, and whether any of it is an error."""
    output, failed = [], False
    for number, line in lines:
        if len(line) <= MAX_TEXT and not line.strip():
            continue
        result = _result(line, work)
        if "error" in result:
            failed, result["error"] = True, f"Line {number}: {result['error']}"
        if describe:
            words, *details = (
                [f"error: {result['error']}"] if "error" in result else describe(result)
            )
            output.append(_printable(f"{result.get('id', f'line {number}')}: {words}") + "\n")
            output += [f"  {_printable(detail)}\n" for detail in details]
        else:
            output.append(json.dumps(result) + "\n")
    return "".join(output), failed


def _lines(source: TextIO) -> Iterator[str]:
    """Yield each line without its ending, keeping only the start of one that is over the limit."""
    while line := source.readline(MAX_TEXT + 1):
        rest = line
        while len(rest) > MAX_TEXT and not rest.endswith("\n"):
            rest = source.readline(MAX_TEXT + 1)
        yield line.removesuffix("\n")


def _decoded(lines: Iterable[_Line]) -> Iterator[_Line]:
    reported = {""}
    for number, line in lines:
        if line.isascii() or not _NOT_UTF_8.search(line):
            yield number, line
            continue
        text, assumed = decoded(line.encode(errors="surrogateescape"))
        if assumed not in reported:
            reported.add(assumed)
            print(
                f"Line {number} is not Unicode, so it and others like it are read as "
                f"{ENCODINGS[assumed]}. If that is wrong, save the file as UTF-8.",
                file=sys.stderr,
            )
        yield number, text


def _result(line: str, work: Work) -> Record:
    if len(line) > MAX_TEXT:
        return {"error": f"The line is longer than {MAX_TEXT:,} characters."}
    try:
        return result_of(work, decode(line, "Put each record on one line."))
    except RecordError as error:
        return {"error": str(error)}


def _printable(text: str) -> str:
    """Keep control characters in a record away from the terminal."""
    return "".join(mark if mark.isprintable() else ascii(mark)[1:-1] for mark in text)


def solve(arguments: Namespace) -> int:
    return _run(arguments, solved, _key)


def _key(result: Record) -> list[str]:
    return [f"{result['key']} ({result['decimal']})" if "decimal" in result else result["key"]]


def grade(arguments: Namespace) -> int:
    return _run(arguments, graded, _verdict)


def _verdict(result: Record) -> list[str]:
    words = [f"{result['verdict']}. {result['message']}"]
    marked = zip(result.get("lines", ()), result.get("line_feedback", ()), strict=True)
    for number, (verdict, feedback) in enumerate(marked, start=1):
        words.append(f"working {number}: {verdict}. {feedback}".rstrip())
    if "lines" in result or "marks" in result:
        words.append(f"credit: {result['credit']}")
    return words
