import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.accessibility import barriers

QUESTION = "What does a fire need?"
UNSENT_TEXT = "Never reached the server"


@pytest.fixture
def learner(tutor, invite):
    """On the page for answering."""
    steps.new_assessment(tutor, "Drill")
    steps.add_question(tutor, QUESTION, ["A fire needs oxygen"], "Causes of fire")
    steps.press(tutor, "Open to learners")
    page, _ = invite("Lena Roth", "learner")
    steps.press(page, "Start")
    return page


def on_another_device(learner, open_page):
    page = open_page(storage_state={"cookies": learner.context.cookies()})
    page.goto(learner.url)
    return page.get_by_label(QUESTION)


def test_a_draft_survives_leaving_and_a_failed_save_is_shown(learner, open_page):
    answer, status = learner.get_by_label(QUESTION), learner.locator("#draft-status")
    answer.fill("Typed just before leaving")
    steps.follow(learner, "Fire safety")
    steps.follow(learner, "Continue")
    expect(answer).to_have_value("Typed just before leaving")

    learner.context.set_offline(True)
    answer.fill("Typed in a tunnel")
    expect(status).to_contain_text("Not saved")
    learner.context.set_offline(False)
    expect(status).to_have_text("Saved.")
    expect(on_another_device(learner, open_page)).to_have_value("Typed in a tunnel")

    learner.route("**/draft/", lambda route: route.abort())
    answer.fill(UNSENT_TEXT)
    expect(status).to_contain_text("Not saved")
    learner.once("dialog", lambda warning: warning.accept())
    learner.reload()
    expect(answer).to_have_value(UNSENT_TEXT)


def test_an_empty_answer_needs_confirming_and_one_too_long_is_refused_and_kept(learner, open_page):
    asked = []
    learner.once("dialog", lambda question: (asked.append(question.message), question.dismiss()))
    learner.get_by_role("button", name="Submit answers").click()
    assert asked == ["You have left one question empty. Submit anyway?"]

    answer = learner.get_by_label(QUESTION)
    answer.fill("Oxygen")
    expect(learner.locator("#draft-status")).to_have_text("Saved.")
    answer.fill("air " * 5001)
    expect(learner.get_by_text("the limit is 20,000")).to_be_visible()
    steps.press(learner, "Submit answers")
    expect(learner.get_by_text("Not submitted yet")).to_be_visible()
    expect(answer).to_have_value("air " * 5001)
    expect(on_another_device(learner, open_page)).to_have_value("Oxygen")


def test_two_devices_changing_one_answer_show_both_and_lose_neither(learner, open_page):
    laptop_answer, phone_answer = learner.get_by_label(QUESTION), on_another_device(learner, open_page)
    phone_answer.fill("Oxygen, says the phone")
    expect(phone_answer.page.locator("#draft-status")).to_have_text("Saved.")

    laptop_answer.fill("Fuel, says the laptop")
    expect(learner.get_by_text("Oxygen, says the phone")).to_be_visible()
    expect(learner.locator("#draft-status")).to_contain_text("two versions")
    expect(laptop_answer).to_have_value("Fuel, says the laptop")
    assert not barriers(learner)
    steps.press(learner, "Keep both")
    expect(laptop_answer).to_have_value("Fuel, says the laptop\n\nOxygen, says the phone")
    expect(learner.get_by_text("Choose what to keep")).to_have_count(0)

    steps.press(phone_answer.page, "Submit answers")
    expect(phone_answer.page.get_by_text("Your answers are submitted")).to_be_visible()


def test_text_typed_offline_is_shown_after_draft_is_collected(learner, tutor, course_url):
    learner.route("**/draft/", lambda route: route.abort())
    learner.get_by_label(QUESTION).fill(UNSENT_TEXT)
    expect(learner.locator("#draft-status")).to_contain_text("Not saved")
    tutor.goto(course_url)
    steps.follow(tutor, "Drill")
    steps.press(tutor, "Close to learners")
    assert not barriers(tutor)
    steps.press(tutor, "Close and collect the drafts")

    learner.unroute("**/draft/")
    expect(learner.locator("#draft-status")).to_contain_text("already submitted")
    learner.once("dialog", lambda warning: warning.accept())
    learner.goto(course_url)
    expect(learner.get_by_text(UNSENT_TEXT)).to_be_visible()


@pytest.mark.parametrize("has_failed_submit", [False, True])
def test_unsent_text_submitted_from_another_device_is_shown_until_deleted(
    learner, open_page, course_url, has_failed_submit
):
    other_answer = on_another_device(learner, open_page)
    learner.route("**/*", lambda route: route.abort())
    learner.get_by_label(QUESTION).fill(UNSENT_TEXT)
    expect(learner.locator("#draft-status")).to_contain_text("Not saved")
    if has_failed_submit:
        with learner.expect_event("requestfailed", lambda request: request.is_navigation_request()):
            learner.get_by_role("button", name="Submit answers").click()
    other_answer.fill("Oxygen")
    steps.press(other_answer.page, "Submit answers")

    page = learner.context.new_page()
    learner.close()
    page.goto(course_url)
    page.reload()
    expect(page.get_by_text(UNSENT_TEXT)).to_be_visible()
    assert not barriers(page)
    page.get_by_role("button", name="Delete it from this browser").click()
    expect(page.get_by_text(UNSENT_TEXT)).to_be_hidden()
    assert not page.evaluate("localStorage.length")


def test_submit_deletes_own_local_copy_and_shows_that_of_another_tab(learner):
    other_tab = learner.context.new_page()
    other_tab.goto(learner.url)
    learner.context.route("**/draft/", lambda route: route.abort())
    other_tab.get_by_label(QUESTION).fill(UNSENT_TEXT)
    learner.get_by_label(QUESTION).fill("Sent with the form")
    steps.press(learner, "Submit answers")
    expect(learner.get_by_text(UNSENT_TEXT)).to_be_visible()
    expect(learner.get_by_text("Sent with the form")).to_have_count(0)
    assert learner.evaluate("localStorage.length") == 1


def test_removed_learner_is_told_why_saving_stopped(learner, tutor, course_url):
    tutor.goto(course_url)
    steps.follow(tutor, "People")
    tutor.once("dialog", lambda question: question.accept())
    with tutor.expect_navigation():
        tutor.get_by_role("row", name="Lena Roth").get_by_role("button", name="Remove").click()
    learner.get_by_label(QUESTION).fill("Oxygen")
    expect(learner.locator("#draft-status")).to_contain_text("no longer in this course")


def test_change_taken_back_after_lost_reply_stays_taken_back(learner, open_page):
    answer, status = learner.get_by_label(QUESTION), learner.locator("#draft-status")
    answer.fill("Oxygen")
    expect(status).to_have_text("Saved.")
    learner.route("**/draft/", lambda route: (route.fetch(), route.abort()))
    answer.fill("Water")
    expect(status).to_contain_text("Not saved")
    answer.fill("Oxygen")
    learner.unroute_all(behavior="wait")
    expect(status).to_have_text("Saved.")
    expect(answer).to_have_value("Oxygen")
    expect(on_another_device(learner, open_page)).to_have_value("Oxygen")
