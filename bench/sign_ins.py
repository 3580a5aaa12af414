"""A bystander's autosave while a class signs in, or joins by the class link, all at once.

    .venv/bin/python -m bench.sign_ins

It runs the real site on SQLite, without the marking models. The exit status is 1 if a request fails or an autosave
takes 2 seconds or more. The scenarios are:

    upgrade   the first sign-in after upgrading, which checks a PBKDF2 hash and replaces it
    sign-in   any later sign-in
    join      creating an account by the class link
"""

import argparse
import os
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django
import requests
import sqlalchemy
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.urls import reverse

from tests.exam.people import HTMX, Learner, url
from tests.exam.sitting import Exam, Site
from tests.tutormark.hosting.running import eventually

PASSWORD = "tide-pool-lantern"
MAX_AUTOSAVE_SECONDS = 2
AUTOSAVE_INTERVAL_SECONDS = 0.2
# As deploy/nginx.conf allows.
REQUEST_TIMEOUT_SECONDS = 180


def post_draft(learner: Learner, text: str) -> None:
    draft_path = url("draft", int(learner.paper.split("/")[2]))
    learner.ask("draft", draft_path, {f"answer_{learner.exam.questions[0]}": text}, HTMX)


def submit_form(form_url: str, fields: Mapping[str, str], barrier: threading.Barrier) -> bool:
    """Open the form, post it once every client has, and return whether that led to a signed-in page."""
    with requests.Session() as session:
        session.trust_env = False
        session.get(form_url, timeout=REQUEST_TIMEOUT_SECONDS)
        barrier.wait(REQUEST_TIMEOUT_SECONDS)
        data = {**fields, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
        response = session.post(form_url, data, timeout=REQUEST_TIMEOUT_SECONDS)
        return response.ok and reverse("logout") in response.text


def run_scenario(name: str, bystander: Learner, form_url: str, forms: Sequence[Mapping[str, str]]) -> bool:
    """Print one row of results, and return whether they meet the target."""
    barrier, durations, started_at = threading.Barrier(len(forms)), [], time.perf_counter()
    with ThreadPoolExecutor(len(forms)) as pool:
        futures = [pool.submit(submit_form, form_url, fields, barrier) for fields in forms]
        while not durations or not all(future.done() for future in futures):
            posted_at = time.perf_counter()
            post_draft(bystander, f"Draft {len(durations)} during {name}")
            durations.append(time.perf_counter() - posted_at)
            time.sleep(AUTOSAVE_INTERVAL_SECONDS)
    success_count = sum(not future.exception() and future.result() for future in futures)
    print(
        f"{name:9}{success_count:4} of {len(forms):3} succeeded in {time.perf_counter() - started_at:5.1f} s; "
        f"{len(durations)} autosaves: median {median(durations):.2f} s, maximum {max(durations):.2f} s",
        flush=True,
    )
    return success_count == len(forms) and max(durations) < MAX_AUTOSAVE_SECONDS


def run_scenarios(site: Site, sign_in_count: int, join_count: int) -> bool:
    exam = Exam(site, learners=sign_in_count + 1, tutors=1)
    bystander, hasher = exam.learners.pop(), PBKDF2PasswordHasher()
    with site.database.begin() as connection:
        statement = sqlalchemy.text("update accounts_user set password = :encoded where username = :username")
        encoded = hasher.encode(PASSWORD, hasher.salt())
        connection.execute(statement, [{"encoded": encoded, "username": learner.address} for learner in exam.learners])
    exam.tutors[0].ask("page", url("invitation-link", exam.course), {"role": "learner"})
    [(token,)] = site.rows("select token from courses_invitation")
    bystander.start()
    post_draft(bystander, "Warm-up")
    eventually(lambda: site.count("jobs_worker") == 3, "the workers")

    site_url = site.hosts[0].url
    sign_in_forms = [{"username": learner.address, "password": PASSWORD} for learner in exam.learners]
    join_forms = [{"name": "Nia", "email": f"{index}@example.org", "password": PASSWORD} for index in range(join_count)]
    results = [
        run_scenario("upgrade", bystander, site_url + reverse("login"), sign_in_forms),
        run_scenario("sign-in", bystander, site_url + reverse("login"), sign_in_forms),
        run_scenario("join", bystander, site_url + url("join", token), join_forms),
    ]
    return all(results) and not exam.errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sign-ins", type=int, default=150)
    parser.add_argument("--joins", type=int, default=60)
    options = parser.parse_args()
    with TemporaryDirectory() as directory:
        without_models = {"TUTORMARK_MODELS": str(Path(directory, "no-models")), "HF_HUB_OFFLINE": "1"}
        with Site(Path(directory), on_servers=False, **without_models) as site:
            has_passed = run_scenarios(site, options.sign_ins, options.joins)
    sys.exit(0 if has_passed else 1)


if __name__ == "__main__":
    # Only for `reverse`. The measured site has its own settings and data directory.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    main()
