"""Write a file so that it appears whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import IO


@contextmanager
def replacing(output: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """Write beside the output, and take its place only once all is on disk."""
    if output.exists() and not output.is_file():
        raise OSError(errno.EISDIR, "it is not a file", str(output))
    target = output.resolve()
    draft = target.with_name(f".bayesquiz-{token_hex(8)}")
    try:
        draft.touch(mode, exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
