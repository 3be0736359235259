"""How `serve` starts its web workers and its background worker."""

import os
import sys
from collections.abc import Callable
from multiprocessing import get_context
from multiprocessing.process import BaseProcess


def start(work: Callable[..., None], *arguments: object) -> BaseProcess:
    """On Linux, each is a copy of one process that has loaded the site, and shares its memory."""
    if sys.platform == "linux":  # Windows cannot fork, and macOS's libraries do not survive it
        # Or the fork server would look for modules in the current folder, and not where we do.
        os.environ.update(PYTHONSAFEPATH="1", PYTHONPATH=os.pathsep.join(sys.path))
        context = get_context("forkserver")
        context.set_forkserver_preload(["bayesquiz.server.preloaded"])
    else:
        context = get_context("spawn")
    process = context.Process(target=work, args=arguments)
    process.start()
    return process
