"""The `bayesquiz` command line."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

MAX_COUNT = 1_000_000
MAX_EXPORTED = 5000
# Each command's module and function. Only the one asked for is imported, as Django is slow to load.
_COMMANDS = {
    "serve": ("serve", "run"),
    "demo": ("serve", "demo"),
    "worker": ("worker", "run"),
    "scenarios": ("drawing", "list_scenarios"),
    "generate": ("drawing", "print_problems"),
    "check": ("check", "run"),
    "export": ("export", "run"),
    "solve": ("lines", "solve"),
    "grade": ("lines", "grade"),
    "backup": ("site", "backup"),
    "restore": ("site", "restore"),
    "verify": ("site", "verify"),
    "roster": ("roster", "run"),
}


class CommandError(Exception):
    """Ends a command with this message and status 1."""


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not text.isdecimal() or not lowest <= int(text) <= highest:
            raise argparse.ArgumentTypeError(f"give a whole number from {lowest} to {highest}")
        return int(text)

    return convert


def _language(tag: str) -> str:
    records = import_module("problems.records.language")
    try:
        language: str = records.language_named(tag)
    except records.LanguageError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return language


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bayesquiz", description="Practise Bayes' rule.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, json: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        if json:
            added.add_argument("--json", action="store_true", help="print JSON Lines")
        return added

    for name, summary, port in [
        ("serve", "Run the web site.", 8000),
        ("demo", "Run a throwaway site with a simulated class.", 8001),
    ]:
        site = command(name, summary, json=False)
        reach = site.add_mutually_exclusive_group()
        reach.add_argument("--share", action="store_true", help="let in the classroom's network")
        reach.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        site.add_argument("--port", type=_whole(1, 65535), default=port, help=f"default: {port}")
    command("worker", "Run queued jobs. `serve` starts one of these itself.", json=False)
    listing = command("scenarios", "List the bank of scenarios.")
    command("check", "Check a scenario file.").add_argument("file", metavar="FILE")
    scenario = "an id from `bayesquiz scenarios`, or a scenario file"
    generate = command("generate", "Draw problems from a scenario.")
    generate.add_argument("scenario", metavar="SCENARIO", help=scenario)
    generate.add_argument("--count", type=_whole(0, MAX_COUNT), default=1, help="default: 1")
    export = command("export", "Write problems for Moodle, Canvas or paper.", json=False)
    export.add_argument("format", type=str.lower, choices=["moodle", "qti", "pdf"])
    export.add_argument("scenarios", metavar="SCENARIO", nargs="+", help=scenario)
    export.add_argument(
        "--count", type=_whole(1, MAX_EXPORTED), default=1, help="of each scenario; default: 1"
    )
    export.add_argument("--output", metavar="FILE", type=Path, required=True)
    for drawing in (generate, export):
        drawing.add_argument("--seed", type=int, help="the first seed; default: a random one")
    for telling in (listing, generate, export):
        telling.add_argument(
            "--language", type=_language, help="such as de; default: English, or a file's own"
        )
    for name, summary in [
        ("solve", "Give the key of each problem record."),
        ("grade", "Grade the answer in each problem record."),
    ]:
        command(name, summary).add_argument(
            "file", metavar="FILE", nargs="?", default="-", help="default: standard input"
        )
    backup = command("backup", "Write the whole site to one file, while it runs.", json=False)
    restore = command("restore", "Make this site the one in a backup.", json=False)
    for whole in (backup, restore):
        whole.add_argument("file", metavar="FILE", type=Path)
    restore.add_argument("--overwrite", action="store_true", help="replace the data that is here")
    verify = command("verify", "Rebuild scores and mastery from the answers, and compare.")
    verify.add_argument("--repair", action="store_true", help="store the rebuilt values")
    roster = command("roster", "Work with class lists.", json=False)
    summary = "Show how a class list would be read."
    preview = roster.add_subparsers(required=True, metavar="ACTION").add_parser(
        "preview", help=summary, description=summary
    )
    preview.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help="default: standard input"
    )
    preview.add_argument("--json", action="store_true", help="print JSON Lines")
    preview.add_argument(
        "--encoding", metavar="NAME", default="", help="if it is not Unicode; such as windows-1250"
    )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        module, function = _COMMANDS[arguments.command]
        status: int = getattr(import_module(f"bayesquiz.cli.{module}"), function)(arguments)
        sys.stdout.flush()
    except CommandError as error:
        print(f"bayesquiz: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    return status
