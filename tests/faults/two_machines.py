"""Two servers behind nginx, set up by the files in deploy/, with one killed during a quiz."""

import re
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager
from subprocess import DEVNULL

from tests.faults import script
from tests.faults.load import PASSWORD, Load
from tests.postgres import free_port
from tests.sites import ROOT, Site, eventually, new_browser

_AROUND = """
daemon off; pid nginx.pid; error_log error.log; events {}
http {
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    log_format served "$upstream_addr";
    include site.conf;
}
"""
_QUEUE_A_JOB = "from bayesquiz.lti.tasks import send_scores; send_scores.enqueue()"


@contextmanager
def nginx(folder, port, machines):
    """Run deploy/nginx.conf with only its addresses and paths changed. Yield its certificate."""
    folder.mkdir()
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    request += " -addext subjectAltName=IP:127.0.0.1"
    made = [*request.split(), "-out", certificate, "-keyout", key]
    subprocess.run(made, check=True, capture_output=True)
    recipe = (ROOT / "deploy/nginx.conf").read_text()
    for old, new in {
        "10.0.0.11:8000": f"127.0.0.1:{machines[0].port}",
        "10.0.0.12:8000": f"127.0.0.1:{machines[1].port}",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "/etc/ssl/bayesquiz/fullchain.pem": str(certificate),
        "/etc/ssl/bayesquiz/privkey.pem": str(key),
        "access_log off;": "access_log served.log served;",
    }.items():
        assert old in recipe, old
        recipe = recipe.replace(old, new)
    (folder / "site.conf").write_text(recipe)
    (folder / "nginx.conf").write_text(_AROUND)
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    command = [program, "-p", folder, "-e", "error.log", "-c", "nginx.conf"]
    with subprocess.Popen(command) as server:
        try:
            eventually((folder / "nginx.pid").exists)
            yield str(certificate)
        finally:
            server.terminate()


def _sign_in(browser, address, name, password):
    page = browser.get(f"{address}/accounts/login/")
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    form = {"login": name, "password": password, "csrfmiddlewaretoken": token}
    return browser.post(page.url, form, headers={"Origin": address}).status_code


def _not_shared(load, machines):
    """nginx takes turns, so a limit that each machine counted alone would let ten more through."""
    with new_browser() as browser:
        browser.verify = load.certificate
        keys = [browser.get(f"{load.address}/lti/jwks/").json()["keys"] for _ in range(4)]
        guesses = []
        for _ in range(11):
            guesses.append(_sign_in(browser, load.address, "teacher", PASSWORD))
            browser.get(f"{load.address}/healthz")  # so that the next post goes to the other
    shared = {
        "secret": len({(site.folder / "secret_key").read_text() for site in machines}) == 1,
        "LTI keys": len(keys[0]) == 1 and keys == [keys[0]] * 4,
        "rate limits": guesses == [200] * 10 + [429],
    }
    return [name for name, holds in shared.items() if not holds]


def run(first, answers, **size):
    second, port = Site(first.folder.parent / "second", first.url), free_port()
    load, proxy = Load(first, sets=("quiz",), **size), first.folder.parent / "nginx"
    load.address, machines = f"https://127.0.0.1:{port}", (first, second)
    for site in machines:
        site.env["BAYESQUIZ_PUBLIC_URL"] = load.address
    with (
        first.start(stdout=DEVNULL),
        second.start(stdout=DEVNULL),
        nginx(proxy, port, machines) as load.certificate,
    ):
        not_shared = _not_shared(load, machines)
        with load:
            load.carry_on(answers)
            load.wait_for(lambda: first.sql("SELECT 1 FROM assignments_itemattempt"))
            served = Counter((proxy / "served.log").read_text().split())
            [(unfinished,)] = first.sql(
                "SELECT (SELECT count(*) FROM assignments_item) * count(*) "
                "- (SELECT count(*) FROM assignments_itemattempt) FROM assignments_participation"
            )
            first.kill()
            load.carry_on(answers)
        first.python(_QUEUE_A_JOB)  # which only the other machine's worker is left to run
        waiting = "SELECT 1 FROM django_tasks_database_dbtaskresult WHERE task_path LIKE '%scores'"
        eventually(lambda: not first.sql(waiting))
    return load.audit() | {
        "requests to each before the kill": [served[f"127.0.0.1:{s.port}"] for s in machines],
        "quiz problems still to come at the kill": unfinished,
        "not shared": not_shared,
    }


if __name__ == "__main__":
    with script.scratch_site("postgresql") as (site, _):
        result = run(site, 400, **script.FULL_SIZE)
    script.finish(result)
