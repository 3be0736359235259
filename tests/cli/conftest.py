import json

import pytest

from bayesquiz.cli import main


@pytest.fixture
def run(capsys, tmp_path):
    """Run a command, with these lines as its file, and return its status and JSON output."""

    def run(*arguments, lines=None, encoding="utf-8"):
        if lines is not None:
            text = "".join(f"{x if isinstance(x, str) else json.dumps(x)}\n" for x in lines)
            (tmp_path / "input").write_text(text, encoding)
            arguments += (str(tmp_path / "input"),)
        status = main(arguments)
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run
