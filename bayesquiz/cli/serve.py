"""The process that starts the others. It stays small by never loading Django itself."""

import os
import socket
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from ipaddress import ip_address
from multiprocessing import get_context
from tempfile import TemporaryDirectory

import segno

from bayesquiz.cli import CommandError
from bayesquiz.cli.cores import end_with_the_parent
from bayesquiz.cli.supervising import supervised_worker
from bayesquiz.config.network import classroom_addresses
from bayesquiz.server.running import serve

_MAX_WORKERS, _MAX_WORKERS_ON_SQLITE = 17, 4  # SQLite has one writer, so more would only queue


def run(arguments: Namespace) -> int:
    wanted = "0.0.0.0" if arguments.share else arguments.host
    # Only tried for now. Until the database is ready, a proxy should be turned away, not kept.
    with _listen(wanted, arguments.port) as trial:
        address = trial.getsockname()[0]
    host = f"[{arguments.host}]" if ":" in arguments.host else arguments.host
    if not os.environ.get("BAYESQUIZ_PUBLIC_URL"):
        # Other machines may know this one by any name.
        names = host if ip_address(address).is_loopback else "*"
        os.environ.setdefault("BAYESQUIZ_ALLOWED_HOSTS", names)
    advice = _share(arguments.port) if arguments.share else ""
    os.environ["DJANGO_SETTINGS_MODULE"] = "bayesquiz.settings"
    os.umask(0o077)
    shown = "localhost" if ip_address(address).is_unspecified else host
    with ProcessPoolExecutor(1, get_context("spawn"), end_with_the_parent) as apart:
        url, words = apart.submit(_open_site, f"http://{shown}:{arguments.port}").result()
    most = _MAX_WORKERS if os.environ.get("DATABASE_URL") else _MAX_WORKERS_ON_SQLITE
    listener = _listen(wanted, arguments.port)
    if arguments.share:
        segno.make_qr(f"{url}/").terminal(compact=True)
    print(f"bayesquiz is at {url}/\n{advice}{words}\nPress Ctrl+C to stop.", flush=True)
    with listener, supervised_worker():
        try:
            serve(listener, workers=min((os.cpu_count() or 1) + 1, most))
        except ChildProcessError as error:
            raise CommandError(str(error)) from None
    return 0


def _open_site(local_url: str) -> tuple[str, str]:
    opened: tuple[str, str] = import_module("bayesquiz.cli.opening").open_site(local_url)
    return opened


def _share(port: int) -> str:
    """Make the address on the network the one in every link. Return advice for the teacher."""
    chosen, advice = os.environ.get("BAYESQUIZ_PUBLIC_URL", ""), ""
    if chosen.strip().lower().startswith("https:"):
        raise CommandError("--share is plain HTTP, but BAYESQUIZ_PUBLIC_URL is https. Use --host.")
    if not chosen:
        urls = [f"http://{address}:{port}" for address in classroom_addresses()]
        if not urls:
            raise CommandError("this computer is on no network. Connect it, then start again.")
        os.environ["BAYESQUIZ_PUBLIC_URL"] = urls[0]
        if others := " or ".join(urls[1:]):
            advice = f"If students cannot reach it, set BAYESQUIZ_PUBLIC_URL to {others}\n"
    return advice + "Anyone on this network can open it, and what they send is not encrypted.\n"


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        both = family == socket.AF_INET6  # so that `--host ::` lets IPv4 in too
        return socket.create_server(address, family=family, dualstack_ipv6=both)
    except OSError as error:
        raise CommandError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from None


def demo(arguments: Namespace) -> int:
    with TemporaryDirectory(prefix="bayesquiz-demo-") as folder:
        # Nothing set for a real site may reach the demo: not its data, address or mail server.
        for name in [
            name for name in os.environ if name.startswith(("BAYESQUIZ_", "DATABASE_URL"))
        ]:
            del os.environ[name]
        os.environ |= {"BAYESQUIZ_DATA_DIR": folder, "BAYESQUIZ_DEMO": "true"}
        return run(arguments)
