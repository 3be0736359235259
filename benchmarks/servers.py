"""Real servers on loopback, with simulated classes in them, and what they use of the machine."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.browser import Browser
from tests.postgres import free_port
from tests.sites import Site


def new_site(run, postgres=True):
    return Site(
        mkdtemp(dir=run.folder), run.cluster.new_database() if run.cluster and postgres else ""
    )


def populate(site, *classes, answers=()):
    """Each class is (students, sets). Return what `benchmarks.school` says of them."""
    code = f"from benchmarks.school import populate; populate({classes}, {answers})"
    command = [sys.executable, "-c", f"import django; django.setup(); {code}"]
    done = subprocess.run(command, env=site.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


class Server(NamedTuple):
    port: int
    group: int
    first_page_after: float

    def _processes(self):
        for path in Path("/proc").glob("[0-9]*"):
            try:
                fields = (path / "stat").read_text().rpartition(")")[2].split()
                if int(fields[2]) == self.group:
                    yield path, fields
            except OSError:  # the process has just ended
                continue

    def cpu_seconds(self):
        ticks = sum(int(fields[11]) + int(fields[12]) for _, fields in self._processes())
        return ticks / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        """Memory that processes share is counted once."""
        rollups = ((path / "smaps_rollup").read_text() for path, _ in self._processes())
        return sum(int(text.partition("Pss:")[2].split()[0]) for text in rollups if text) / 1024


@asynccontextmanager
async def serving(site, other=None):
    port, began = free_port(), time.perf_counter()
    ours = [sys.executable, "-m", "bayesquiz", "serve", "--port", str(port)]
    command = [*other, str(port), str(site.folder)] if other else ours
    env = {name: value for name, value in site.env.items() if name != "DJANGO_SETTINGS_MODULE"}
    log = site.folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=env, stdout=output, stderr=output, start_new_session=True
        )
    try:
        while process.poll() is None:
            try:
                await Browser(port).send("/practice/")
                break
            except OSError:
                await asyncio.sleep(0.02)
        yield Server(port, process.pid, time.perf_counter() - began)
    except Exception as error:
        error.add_note(f"The server's log:\n{log.read_text()}")
        raise
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
