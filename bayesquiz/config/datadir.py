"""The folder that holds a site: its database and its secret."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path

from bayesquiz.common.files import replacing


def data_dir() -> Path:
    folder = Path(os.environ.get("BAYESQUIZ_DATA_DIR") or user_data_path("bayesquiz", False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """Return the site's secret, made on first use and readable by its owner alone."""
    if not (folder / "secret_key").exists():
        keep_secret_key(folder, secrets.token_urlsafe(50))
    return (folder / "secret_key").read_text()


def keep_secret_key(folder: Path, key: str) -> None:
    with replacing(folder / "secret_key", mode=0o600) as file:
        file.write(key.encode())
