"""`.ci/packages` runs this with an installed tutormark's Python, away from the checkout, and a list of its files."""

import csv
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import running

# A new environment compiles every module as it first loads, and may have to download the models.
running.PATIENCE = 900
INSTALLED = Path(sysconfig.get_path("purelib"))
RUBRIC = "question_id,question,concept_id,concept,weight\nq,What does a fire need?,air,A fire needs oxygen,1\n"
ANSWERS = "answer_id,question_id,answer\nright,q,It needs oxygen.\nwrong,q,Bananas are yellow.\n"


def every_file_is_installed(names):
    apps = {name.split("/")[0] for name in names if re.fullmatch(r"(?!tests|bench|training)\w+/__init__\.py", name)}
    wanted = [name for name in names if name.split("/")[0] in apps]
    wanted += [f"tutormark/{name}" for name in names if name.startswith(("templates/", "static/"))]
    missing = [name for name in wanted if not (INSTALLED / name).is_file()]
    assert wanted
    assert not missing, missing


def the_demo_runs(folder):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def fetch(path, form=None, language="en"):
        request = Request(site.url + path, form and urlencode(form).encode(), {"Accept-Language": language})
        with browser.open(request) as reply:
            return reply.read().decode()

    with running.RunningSite(folder, "demo", "--password=tide-pool") as site:
        running.eventually(lambda: site.health()[0] == 200, "a worker")
        assert "Questa traduzione" in fetch("/accounts/login/", language="it")
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', fetch("/accounts/login/"))[1]
        home = fetch("/accounts/login/", {"username": "tutor", "password": "tide-pool", "csrfmiddlewaretoken": token})
        assert "Biology lab skills" in home
        assets = re.findall(r'"(/static/[^"]+\.(?:css|js))"', home + fetch("/api/v1/"))
        assert "/static/site.css" in assets
        assert all(fetch(path) for path in assets)
    assert "Traceback" not in site.output, site.output


def a_file_is_marked(folder):
    (folder / "rubric.csv").write_text(RUBRIC)
    (folder / "answers.csv").write_text(ANSWERS)
    command = [Path(sysconfig.get_path("scripts"), "tutormark"), "grade"]
    files = [f"--{name}={folder / name}.csv" for name in ("rubric", "answers", "out")]
    subprocess.run([*command, *files], env=os.environ | {"TUTORMARK_DATA": str(folder)}, check=True)
    rows = csv.DictReader((folder / "out.csv").read_text().splitlines())
    assert {row["answer_id"]: row["present"] for row in rows} == {"right": "1", "wrong": "0"}


if __name__ == "__main__":
    every_file_is_installed(Path(sys.argv[1]).read_text().splitlines())
    with tempfile.TemporaryDirectory() as scratch:
        the_demo_runs(Path(scratch))
        a_file_is_marked(Path(scratch))
