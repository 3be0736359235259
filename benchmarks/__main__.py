import argparse
import asyncio
import json
import os
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import changes, engine, large, load, pages
from tests import postgres

PARTS = {"engine": engine, "pages": pages, "load": load, "large": large, "changes": changes}


class Run:
    """What the parts share: a scratch folder, the kind of database, and the yardsticks."""

    def __init__(self, options, folder, cluster):
        self.folder, self.cluster = Path(folder), cluster
        self.floor = shlex.split(options.floor or "")
        self._peers = dict(peer.split("=", 1) for peer in options.peer)
        self._figures = None

    def peers(self, figure):
        """Return this figure from each peer that gives it. Each is run when first wanted."""
        if self._figures is None:
            self._figures = {
                name: json.loads(subprocess.check_output(shlex.split(command)))
                for name, command in self._peers.items()
            }
        return {name: found[figure] for name, found in self._figures.items() if figure in found}


parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
parser.add_argument("--postgres", action="store_true", help="start and use a PostgreSQL server")
parser.add_argument(
    "--floor", metavar="COMMAND", help="serves a minimal app, given a port and a folder"
)
parser.add_argument(
    "--peer", metavar="NAME=COMMAND", action="append", default=[], help="prints JSON"
)
options = parser.parse_args()
with ExitStack() as stack:
    folder = stack.enter_context(TemporaryDirectory(prefix="bayesquiz-bench-"))
    run = Run(
        options, folder, stack.enter_context(postgres.running()) if options.postgres else None
    )
    for part in options.parts or PARTS:
        print(f"\n== {part}: {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}", flush=True)
        asyncio.run(PARTS[part].measure(run))
