"""Accessibility of the pages that need an archived course, or lab sessions stored by 0.1.0."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.accessibility import barriers

OLD_COURSE_FILE = Path(__file__).parents[1] / "tutormark/exchange/stored/course-0.1.0.json"


def test_delete_page_archived_course_is_accessible(tutor):
    steps.follow(tutor, "Settings")
    settings_url = tutor.url
    steps.press(tutor, "Archive the course")
    tutor.goto(settings_url)
    steps.follow(tutor, "Delete the course")
    assert not barriers(tutor)

    tutor.get_by_role("textbox").fill("Another title")
    steps.press(tutor, "Delete the course")
    expect(tutor.get_by_text("That is not the course's title")).to_be_visible()
    assert not barriers(tutor)


def test_rescore_page_outdated_session_is_accessible(tutor):
    steps.follow(tutor, "Import")
    tutor.get_by_label("File").set_input_files(OLD_COURSE_FILE)
    steps.press(tutor, "Preview")
    steps.press(tutor, "Import")
    for link in ("Lab", "Making tea", "See what would change"):
        steps.follow(tutor, link)
    expect(tutor.get_by_text("1 session is scored by earlier rules")).to_be_visible()
    assert not barriers(tutor)

    steps.press(tutor, "Preview")
    expect(tutor.get_by_text("would be scored differently")).to_be_visible()
    assert not barriers(tutor)
