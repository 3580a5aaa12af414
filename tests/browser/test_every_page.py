"""Every page of the demo, as each person sees it, against WCAG 2.2 AA. Learners and strangers are on small phones."""

import re
from uuid import UUID

import pytest
from django.contrib.staticfiles import finders
from django.urls import URLResolver, converters, get_resolver, reverse
from playwright.sync_api import expect

from tests.banks import MOODLE_XML
from tests.browser import steps
from tests.browser.accessibility import NARROWEST, barriers
from tests.browser.crawling import crawl, route_of
from tests.receiver import Receiver
from tests.tutormark.hosting.running import RunningSite

NOT_VISITED = {
    "They show no page of their own.": """
        bench-status healthz lab-learners lab-review-queue lti-keys lti-launch lti-link lti-login picture
        model-draft rubric-survey rubric-trial""",
    "The demo has no administrator, so conftest.py checks it.": "setup",
    "The demo has no namesakes, so test_learners.py checks it.": "learner-merge",
    "They need an archived course or an outdated lab session, so test_course_maintenance.py checks them.": """
        course-delete lab-rescore""",
    "They need a lockout or an e-mailed link, so test_accounts.py checks them.": """
        email-change sign-in-link sign-in-link-request""",
    "They need an administrator or an LMS, so test_lti.py checks them.": """
        lti-account lti-assessment lti-course lti-disconnect lti-grades
        lti-platform-create lti-platform-edit lti-platforms""",
}
ARABIC = "يخرج الماء من الخلايا بالتناضح، فتصبح الشريحة لينة."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with RunningSite(
        tmp_path_factory.mktemp("every-page"),
        "demo",
        f"--password={steps.PASSWORD}",
        patience=steps.PATIENCE_FOR_MODELS / 1000,
        TUTORMARK_WEBHOOK_NETWORKS="127.0.0.1",
    ) as site:
        yield site
    assert "Traceback" not in site.output, site.output


class Tour:
    """One person's way round the site. It notes the routes that it meets, and the barriers."""

    def __init__(self, page, who):
        self.page, self.who = page, who
        self.routes, self.faults = set(), []

    def check(self):
        self.routes.add(route_of(self.page.url))
        self.faults += [f"{self.page.url}, to the {self.who}: {fault}" for fault in barriers(self.page)]

    def sign_in(self):
        self.page.goto("/")
        self.page.get_by_label("E-mail address or username").fill(self.who)
        self.page.get_by_label("Password").fill(steps.PASSWORD)
        steps.press(self.page, "Sign in")
        return self

    def go(self, *links):
        """From the course's page."""
        self.page.goto(reverse("course", args=[1]))
        for link in links:
            steps.follow(self.page, link)

    def press(self, button):
        steps.press(self.page, button)
        self.check()

    def follow_every_link(self, *starts):
        found = crawl(self.page.request, starts)
        self.routes |= found.routes
        for address in found.pages:
            self.page.goto(address)
            self.check()


def hold_news(route):
    route.fulfill(status=204) if "hx-request" in route.request.headers else route.continue_()


def preview_files(tutor, folder):
    page = tutor.page
    tutor.go()
    steps.choose_files(page)
    tutor.check()

    tutor.go("Import", "Upload choices")
    page.get_by_label("Key", exact=True).set_input_files(finders.find("examples/key.csv"))
    page.get_by_label("Responses").set_input_files(finders.find("examples/responses.csv"))
    tutor.press("Preview")

    tutor.go("Lab", "Microscoping", "Sessions")
    columns = re.search(r"under each of (.+)\.", page.get_by_text("under each of").inner_text())[1].split(", ")
    (sessions := folder / "sessions.csv").write_text(
        f"session_id,expert,score,{','.join(columns)}\ns1,Ann,100{',1' * len(columns)}\n"
    )
    page.locator("[type=file]").set_input_files(sessions)
    tutor.press("Preview")

    (large := folder / "large.csv").write_text("Name,Why?\n" + "Ada,Because of the clouds\n" * 20_000)
    tutor.go("Import")
    page.get_by_label("File").set_input_files(large)
    # With no news of the worker, the page that waits for it stays.
    page.route(is_news := lambda address: "/imports/" in address, hold_news)
    tutor.press("Preview")
    page.unroute(is_news)

    (bank := folder / "bank.xml").write_text(MOODLE_XML)
    for file in (finders.find("examples/responses.csv"), bank):
        tutor.go("Import")
        page.get_by_label("File").set_input_files(file)
        tutor.press("Preview")
    steps.press(page, "Import")
    expect(page.get_by_text("Imported 4 questions.")).to_be_visible()
    steps.press(page, "Open to learners")


def watch_a_bench(tutor):
    tutor.go("Lab", "Microscoping", "Sessions")
    tutor.page.get_by_label("Learner").select_option(label="Sample learner 1")
    tutor.press("Start watching")


def open_what_the_demo_has_no_link_to(tutor):
    """Their links need a colleague's marks, and a calibration in use."""
    for route in ("second-marking", "calibration-undo"):
        assert tutor.page.goto(reverse(route, args=[1])).ok
        tutor.check()


def answer_everything(learner):
    page = learner.page
    page.on("dialog", lambda dialog: dialog.accept())
    learner.go()
    for title in page.locator("section:has(button) h2").all_inner_texts():
        learner.go()
        with page.expect_navigation():
            page.locator("section", has_text=title).get_by_role("button").click()
        for box in page.get_by_role("textbox").all():
            box.fill(ARABIC)
        learner.check()
        if page.get_by_role("link", name="Go to the bench").count():
            steps.follow(page, "Go to the bench")
            learner.check()
            learner.press("Start")
            learner.press("Finish")
        else:
            steps.press(page, "Submit answers")
    for mode in ("Instruction", "Evaluation"):
        learner.go("Lab practice")
        learner.press(mode)
    learner.press("Finish")


def ask_for_a_regrade(learner):
    learner.go("See your result", "Ask for a regrade")
    learner.page.get_by_role("textbox").fill(ARABIC)
    learner.press("Send request")


def links_for_strangers(site, tutor, stranger):
    tutor.go("People")
    steps.press(tutor.page, "Make a link")
    yield tutor.page.locator("#links input[readonly]").input_value()

    tutor.go("Practical", re.compile(r"Release \d"))
    tutor.check()
    steps.press(tutor.page, re.compile(r"Release \d"))
    yield site.mailed_link("sample1@example.org", "Practical")

    stranger.page.goto(reverse("password_reset"))
    stranger.page.get_by_role("textbox").fill("expert@example.org")
    steps.press(stranger.page, "Send the link")
    yield site.mailed_link("expert@example.org", "Choose a new password")


def addresses(resolver):
    """An address for each route outside the API, with something made up wherever it holds anything."""
    made_up = {converters.IntConverter: 0, converters.UUIDConverter: UUID(int=0)}
    for each in resolver.url_patterns:
        if not isinstance(each, URLResolver):
            holds = {name: made_up.get(type(converter), "x") for name, converter in each.pattern.converters.items()}
            yield each.name, reverse(each.name, kwargs=holds)
        elif not str(each.pattern).startswith("api/"):
            yield from addresses(each)


def test_every_page_is_accessible_in_light_and_dark(site, open_page, tmp_path):
    tutor, expert = (Tour(open_page(), who).sign_in() for who in ("tutor", "expert"))
    learner = Tour(open_page(viewport=NARROWEST), "learner").sign_in()
    stranger = Tour(open_page(viewport=NARROWEST), "stranger")
    home = f"{site.url}/"

    with Receiver() as receiver:
        tutor.go("Settings", "Webhooks")
        tutor.page.get_by_label("Address").fill(receiver.url)
        steps.press(tutor.page, "Add a webhook")
        preview_files(tutor, tmp_path)
        watch_a_bench(tutor)
        open_what_the_demo_has_no_link_to(tutor)
        ask_for_a_regrade(learner)
        answer_everything(learner)
        stranger.follow_every_link(home, *links_for_strangers(site, tutor, stranger))
        for tour in (learner, expert, tutor):
            tour.follow_every_link(home)
    learner.page.goto(reverse("course", args=[0]))
    learner.check()

    tours = (tutor, expert, learner, stranger)
    faults = [fault for tour in tours for fault in tour.faults]
    accounted_for = set().union(*(tour.routes for tour in tours), *map(str.split, NOT_VISITED.values()))
    faults += [
        f"No link led to {route}. Visit it here, or give the reason in NOT_VISITED."
        for route, address in addresses(get_resolver())
        if route not in accounted_for and tutor.page.request.get(address, max_redirects=0).status != 405
    ]
    assert not faults, "\n\n".join(faults)
