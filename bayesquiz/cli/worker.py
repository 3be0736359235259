"""The process that runs queued jobs."""

import os
import secrets
import signal
import sys
import time
from argparse import Namespace
from importlib import import_module
from itertools import count
from multiprocessing.connection import wait
from threading import Event, Thread
from typing import Any

import django
from django.db import DatabaseError, connection

from bayesquiz.cli import CommandError
from bayesquiz.config.logs import describe

_POLL_SECONDS = 0.25
_POLLS_BETWEEN_SIGNS_OF_LIFE = 40
_NICENESS = 10
_KILOBYTES_KEPT = 200_000


def run(arguments: Namespace) -> int:
    work(None)
    return 0


def work(lifeline: Any) -> None:
    """Under `serve`, the lifeline is a pipe from it. The worker stops when that closes."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "bayesquiz.settings"
    os.umask(0o077)
    django.setup()
    if sys.platform != "win32":
        os.nice(_NICENESS)  # students come first
    background = import_module("bayesquiz.jobs.queue")  # needs Django set up
    worker_id, stop = secrets.token_hex(16), Event()

    def watch() -> None:
        """Runs beside the jobs, so that a long one neither looks dead nor holds up a stop."""
        for poll in count(1):
            if stop.wait(_POLL_SECONDS) or (lifeline and wait([lifeline], 0)):
                break
            if poll % _POLLS_BETWEEN_SIGNS_OF_LIFE == 0:
                try:
                    background.show_life(worker_id)
                except DatabaseError:
                    connection.close()  # the next try connects afresh
        try:
            background.hand_back(worker_id)
        finally:
            os._exit(0)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    Thread(target=watch, daemon=True).start()
    try:
        while True:
            if stop.is_set() or not background.run_next(worker_id):
                time.sleep(_POLL_SECONDS)
            elif lifeline and _has_swollen():
                return  # typesetting keeps its memory, and `serve` starts another
    except DatabaseError as error:
        raise CommandError(f"the worker cannot use the database: {describe(error)}") from None


def _has_swollen() -> bool:
    if sys.platform != "linux":
        return False
    usage = import_module("resource")
    return bool(usage.getrusage(usage.RUSAGE_SELF).ru_maxrss > _KILOBYTES_KEPT)
