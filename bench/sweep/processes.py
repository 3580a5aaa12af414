"""The site's real processes, and a person who visits them."""

import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import SimpleNamespace
from urllib.parse import urlsplit

import requests

from tests.pages import Page
from tests.tutormark.hosting.running import PATIENCE, eventually, free_port
from tests.visitor import Visitor
from tutormark.hosting.addresses import is_listening
from tutormark.jobs.models import Worker

TUTORMARK = [sys.executable, "-m", "tutormark"]
# `getrusage` would also count the memory of the process that started it.
TELLS_ITS_PEAK = """
import atexit, pathlib, runpy, sys
out = pathlib.Path(sys.argv.pop(1))
atexit.register(lambda: out.write_text(pathlib.Path("/proc/self/status").read_text()))
runpy.run_module("tutormark", run_name="__main__")
"""


def megabytes(status: str) -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024


def peak(process: subprocess.Popen) -> float:
    """The most that it has held since this was last asked, in megabytes."""
    folder = Path("/proc", str(process.pid))
    most = megabytes((folder / "status").read_text())
    (folder / "clear_refs").write_text("5")
    return most


def command(*arguments: object, **variables: str) -> tuple[str, float]:
    """Run it, and give its standard error and its peak in megabytes."""
    with NamedTemporaryFile("r") as status:
        line = [sys.executable, "-c", TELLS_ITS_PEAK, status.name, *map(str, arguments)]
        ended = subprocess.run(line, env=os.environ | variables, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr
        return ended.stderr, megabytes(status.read())


@contextmanager
def running(*queues: str) -> Iterator[SimpleNamespace]:
    """The web server, and a worker for each of these queues."""
    port = free_port()
    lines = [["web", f"--port={port}"], *(["worker", f"--queue={queue}"] for queue in queues)]
    web, *workers = processes = [subprocess.Popen([*TUTORMARK, *line], stdout=subprocess.DEVNULL) for line in lines]
    try:
        eventually(lambda: is_listening("127.0.0.1", port) and Worker.objects.count() == len(queues), "the site")
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", web=web, workers=workers)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def seconds_until(is_done: Callable[[], object], since: float) -> float:
    while not is_done():
        assert time.perf_counter() - since < PATIENCE
        time.sleep(0.02)
    return time.perf_counter() - since


class Browser:
    """Signed in as this visitor, with their API token if they have one."""

    def __init__(self, site: SimpleNamespace, visitor: Visitor) -> None:
        self.site, token = site, secrets.token_hex(16)
        session = visitor.client.cookies.get("sessionid")
        self.headers = {
            "Cookie": f"csrftoken={token}; sessionid={session.value if session else ''}",
            "X-CSRFToken": token,
            "Authorization": visitor.client.defaults.get("HTTP_AUTHORIZATION"),
        }

    def ask(self, method: str, path: str, **sent: object) -> requests.Response:
        with requests.Session() as http:
            http.trust_env = False
            reply = http.request(method, self.site.url + path, headers=self.headers, allow_redirects=False, **sent)
        assert reply.status_code < 400 or reply.status_code == 405, f"{path}: {reply.status_code} {reply.text}"
        return reply

    def open(self, path: str) -> Page:
        reply = self.ask("GET", path)
        return Page(SimpleNamespace(status_code=reply.status_code, request={"PATH_INFO": path}, text=reply.text))

    def post(self, path: str, fields: Mapping[str, object] | None = None, **sent: object) -> str:
        """Where it leads. A form that comes back was refused."""
        reply = self.ask("POST", path, data=fields, **sent)
        assert reply.is_redirect, f"{path}: {reply.text[-3000:]}"
        return urlsplit(reply.headers["Location"]).path

    def bring(self, path: str, ending: str = "csv", **files: str | bytes) -> None:
        """Send files, and confirm their preview as it stands."""
        preview = self.post(path, files={name: (f"{name}.{ending}", content) for name, content in files.items()})
        while (page := self.open(preview)).is_reading:
            time.sleep(0.3)
        self.post(preview, page.fields)
