"""Bench moves in Chromium: confirming, working offline, two tabs, two tutors, and losing access."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.accessibility import barriers
from tests.labscore.procedures import build_definition

ACT_URL = "**/act/"


@pytest.fixture
def procedure_url(tutor, course_url):
    definition = json.dumps(build_definition(("Gas", "Off"), ("Enzyme", "In"), ("Dye", "Red"), ("Heat", 60))).encode()
    steps.follow(tutor, "Lab")
    file = {"name": "assay.json", "mimeType": "application/json", "buffer": definition}
    tutor.get_by_label("Import a JSON file").set_input_files(file)
    with tutor.expect_navigation():
        tutor.get_by_role("button", name="Import", exact=True).click()
    return tutor.url


@pytest.fixture
def assessment_url(tutor, course_url, procedure_url):
    tutor.goto(course_url)
    steps.new_assessment(tutor, "Practical")
    steps.follow(tutor, "Add lab question")
    tutor.get_by_label("Question", exact=True).fill("Run the assay.")
    steps.press(tutor, "Save question")
    steps.press(tutor, "Open to learners")
    return tutor.url


@pytest.fixture
def learner(assessment_url, invite):
    """At the bench of the assessment's lab question."""
    page, _ = invite("Lena Roth", "learner")
    steps.press(page, "Start")
    steps.follow(page, "Go to the bench")
    steps.press(page, "Start")
    return page


def choose_option(page, control, option):
    page.get_by_role("group", name=control).get_by_role("radio", name=option, exact=True).click()


def open_answers_tab(learner, course_url):
    tab = learner.context.new_page()
    tab.goto(course_url)
    steps.follow(tab, "Continue")
    return tab


def expect_session_score(tutor, procedure_url, score):
    tutor.goto(procedure_url)
    steps.follow(tutor, "Sessions")
    steps.follow(tutor, "Lena Roth")
    expect(tutor.locator(".gauges strong").first).to_have_text(score)


def test_submit_offline_moves_from_two_tabs_are_sent_first(learner, tutor, course_url, procedure_url):
    second_tab, answers_tab = learner.context.new_page(), open_answers_tab(learner, course_url)
    second_tab.goto(learner.url)
    learner.get_by_role("button", name="Confirm Gas").click()
    expect(learner.locator("#completion")).to_have_text("25%")
    learner.context.route(ACT_URL, lambda route: route.abort())
    choose_option(second_tab, "Enzyme", "In")
    choose_option(learner, "Dye", "Red")
    second_tab.get_by_role("slider", name="Heat").fill("60")
    second_tab.get_by_role("button", name="Confirm Heat").click()
    expect(learner.get_by_role("alert")).to_contain_text("can't be reached")
    for tab in (learner, second_tab):
        tab.close()

    answers_tab.get_by_role("button", name="Submit answers").click()
    expect(answers_tab.get_by_text("Not submitted: some of your bench moves")).to_be_visible()
    assert not barriers(answers_tab)
    answers_tab.context.unroute(ACT_URL)
    steps.press(answers_tab, "Submit answers")
    expect_session_score(tutor, procedure_url, "100%")


def test_submit_unsendable_moves_can_be_left_out(learner, tutor, course_url, procedure_url):
    choose_option(learner, "Gas", "Off")
    expect(learner.locator("#completion")).to_have_text("25%")
    learner.context.route(ACT_URL, lambda route: route.fulfill(status=500))
    choose_option(learner, "Enzyme", "In")
    answers_tab = open_answers_tab(learner, course_url)
    answers_tab.get_by_role("button", name="Submit answers").click()
    steps.press(answers_tab, "Submit without these moves")
    learner.context.unroute(ACT_URL)
    expect(learner.get_by_role("alert")).to_contain_text("already submitted")
    expect(learner.get_by_role("alert")).to_contain_text("Moves that are not saved: Enzyme: In")
    expect_session_score(tutor, procedure_url, "25%")


def test_bench_signed_out_or_removed_learner_is_told(learner, tutor, course_url):
    cookies = learner.context.cookies()
    learner.context.clear_cookies()
    choose_option(learner, "Enzyme", "In")
    expect(learner.get_by_role("alert")).to_contain_text("you are signed out")
    expect(learner.get_by_role("link", name="Sign in")).to_be_visible()
    learner.context.add_cookies(cookies)
    expect(learner.locator("#completion")).to_have_text("25%")
    expect(learner.get_by_role("alert")).to_have_text("")

    tutor.goto(course_url)
    steps.follow(tutor, "People")
    tutor.on("dialog", lambda dialog: dialog.accept())
    with tutor.expect_navigation():
        tutor.get_by_role("row", name="Lena Roth").get_by_role("button", name="Remove").click()
    choose_option(learner, "Dye", "Red")
    expect(learner.get_by_role("alert")).to_contain_text("You have been removed from this course")


def test_watch_two_tutors_see_each_others_ticks_and_a_cancellation(tutor, procedure_url, invite):
    colleague, _ = invite("Colin Diaz", "tutor")
    tutor.goto(procedure_url)
    steps.follow(tutor, "Sessions")
    steps.press(tutor, "Start watching")
    colleague.goto(tutor.url)
    choose_option(tutor, "Set Gas to Off", "Done")
    choose_option(colleague, "Set Enzyme to In", "Done")
    for page in (tutor, colleague):
        expect(page.locator("#completion")).to_have_text("50%")
    tutor.on("dialog", lambda dialog: dialog.accept())
    steps.press(tutor, "Cancel this session")
    expect(colleague.get_by_role("alert")).to_contain_text("This session was cancelled")
