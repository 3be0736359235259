import os
from argparse import Namespace
from tempfile import TemporaryDirectory

from bayesquiz.cli import serve


def run(arguments: Namespace) -> int:
    with TemporaryDirectory(prefix="bayesquiz-demo-") as folder:
        # Nothing set for a real site may reach the demo: not its data, address or mail server.
        for name in [
            name for name in os.environ if name.startswith(("BAYESQUIZ_", "DATABASE_URL"))
        ]:
            del os.environ[name]
        os.environ |= {"BAYESQUIZ_DATA_DIR": folder, "BAYESQUIZ_DEMO": "true"}
        return serve.run(arguments)
