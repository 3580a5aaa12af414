"""Times Enter until the next answer is on screen, beside a bare page load, in Chromium against a real site.

python -m bench.desk.next_answer [--answers 10000] [--repeats 40]

One question of three concepts has that many answers to review. 200 more are decided, as many as the engine learns
from. The workers are running, and rank the queue again after each decision.
The bare page is the sign-in form, with its style sheets already in the browser's cache.
"""

import argparse
import os
import tomllib
from decimal import Decimal
from importlib.resources import files
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command
from playwright.sync_api import Page, sync_playwright

from grading.engine.online_adapter import RECENT
from tests.browser import steps
from tests.browser.chromium import find_chromium
from tests.tutormark.hosting.running import RunningSite

TUTOR = "tutor@example.org"
WARM_UP = 3
# In milliseconds: a quick tutor's look at an answer.
READING = 1500
# The time just after the next frame is drawn.
AFTER_PAINT = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
WATCH_LOAD = f"window.loaded = new Promise((done) => addEventListener('load', done)).then({AFTER_PAINT})"
WATCH_ENTER = f"""() => {{
  const next = (name) => new Promise((done) => document.addEventListener(name, done, {{ once: true, capture: true }}));
  const shown = next("htmx:afterSwap").then({AFTER_PAINT});
  window.took = Promise.all([next("keydown"), shown]).then(([key, end]) => end - key.timeStamp);
}}"""


def fill(waiting: int, distinct: int) -> int:
    """It gives the question's id. Each text joins three of the demo's answers."""
    from grading import rubrics
    from grading.review import decisions
    from grading.suggesting import model_loader, premarking, suggestions
    from tutormark.accounts.models import User
    from tutormark.courses.collected import Script, store_scripts
    from tutormark.courses.models import Course, Response, Role
    from tutormark.courses.person import Person

    sample = tomllib.loads(files("grading").joinpath("samples.toml").read_text("utf-8"))["assessment"][0]["question"][0]
    user = User.objects.create_user(TUTOR, TUTOR, steps.PASSWORD, is_superuser=True)
    course = Course.objects.create(title="Bench")
    course.members.create(user=user, role=Role.TUTOR, name="Tutor")
    assessment = course.assessments.create(title="Bench")
    question = assessment.questions.create(kind=rubrics.KIND, number=1, text=sample["text"])
    concepts = [(text, Decimal(weight)) for text, weight in sample["concepts"]]
    rubric = rubrics.add_version(question, rubrics.Wording(concepts, sum(weight for _, weight in concepts)), user)

    draw = Random(0)
    texts = [" ".join(each["text"] for each in draw.sample(sample["answers"], 3)) for _ in range(distinct)]
    scripts = [
        Script(Person(f"Learner {number}", ""), False, [Response(question=question, text=texts[number % distinct])])
        for number in range(RECENT + waiting)
    ]
    premarking.queue(assessment, store_scripts(assessment, scripts))
    while premarking.waiting(assessment).exists():
        premarking.premark_batch(assessment, model_loader.load_standard_predictor())
    decided = list(question.responses.order_by("pk")[:RECENT])
    stored = suggestions.stored_suggestions(decided, rubric.weights)
    marks = []
    for response in decided:
        present = frozenset(
            concept for concept in rubric.weights if stored[concept, response.digest].prediction.present
        )
        marks.append(decisions.decided_mark(response, rubric, decisions.Decision(present), user, stored))
    decisions.record(marks)
    return question.pk


def bare_load(page: Page) -> float:
    page.wait_for_timeout(READING)
    page.goto("/accounts/login/")
    return page.evaluate("window.loaded")


def confirm(page: Page) -> float:
    address = page.url
    if not page.locator("[name=present]:checked").count():
        page.keyboard.press("1")
    page.wait_for_timeout(READING)
    page.evaluate(WATCH_ENTER)
    page.keyboard.press("Enter")
    took = page.evaluate("window.took")
    assert page.url != address
    assert page.locator("#notice").filter(has_text="Saved").is_visible()
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--answers", type=int, default=10_000)
    parser.add_argument("--texts", type=int, default=400, help="how many differently worded answers to draw")
    parser.add_argument("--repeats", type=int, default=40)
    options = parser.parse_args()
    with TemporaryDirectory() as data:
        os.environ.update(DJANGO_SETTINGS_MODULE="tutormark.settings", TUTORMARK_DATA=data)
        django.setup()
        call_command("migrate", verbosity=0)
        question = fill(options.answers, options.texts)
        with RunningSite(Path(data), "serve") as site, sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=find_chromium()).new_page(base_url=site.url)
            page.add_init_script(WATCH_LOAD)
            rounds = range(WARM_UP + options.repeats)
            # The marking worker loads its models as it starts, which would slow the bare page.
            page.wait_for_timeout(30_000)
            times = {"A bare page load": [bare_load(page) for _ in rounds][WARM_UP:]}
            page.locator("[name=username]").fill(TUTOR)
            page.locator("[name=password]").fill(steps.PASSWORD)
            steps.press(page, "Sign in")
            for label, order in [("least sure first", "doubt"), ("near the pass mark first", "pass")]:
                page.goto(f"/questions/{question}/review/?order={order}")
                times[f"Enter to the next answer, {label}"] = [confirm(page) for _ in rounds][WARM_UP:]
    print(f"{options.answers:,} answers waiting\n\n| | median ms | 90th percentile | times bare |\n|---|--:|--:|--:|")
    for name, each in times.items():
        ratio = median(each) / median(times["A bare page load"])
        print(f"| {name} | {median(each):.0f} | {quantiles(each, n=10, method='inclusive')[-1]:.0f} | {ratio:.2f} |")


if __name__ == "__main__":
    main()
