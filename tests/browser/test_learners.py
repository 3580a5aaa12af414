from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.accessibility import barriers
from tests.browser.test_exchange import import_file
from tests.sample_files import SAMPLE_DIRECTORY


def test_namesakes_imported_linked_merged_split_and_corrected(tutor, course_url, tmp_path):
    import_file(tutor, SAMPLE_DIRECTORY / "names-only.csv")
    steps.press(tutor, "Import")
    expect(tutor.get_by_text("Needs an answer")).to_be_visible()
    tutor.get_by_label("Row 3: Tom Lee").select_option("new")
    steps.press(tutor, "Import")
    expect(tutor.get_by_text("Imported 3 new attempts").first).to_be_visible()

    tutor.goto(course_url)
    (roster := tmp_path / "roster.csv").write_text("Name,Email\nTom Lee,tom@example.org\nMia Wong,mia@example.org\n")
    import_file(tutor, roster)
    tutor.get_by_label("Yes: the same name is the same person").check()
    steps.press(tutor, "Import")
    assert not barriers(tutor)
    tutor.get_by_label("Row 2: Tom Lee").select_option(index=1)
    steps.press(tutor, "Import")
    expect(tutor.get_by_text("0 learners added").first).to_be_visible()
    assert not barriers(tutor)

    tutor.get_by_role("link", name="Tom Lee").first.click()
    steps.follow(tutor, "Merge with another learner")
    assert not barriers(tutor)
    tutor.locator(".panel").get_by_role("link", name="Tom Lee").click()
    expect(tutor.get_by_text("tom@example.org will have access")).to_be_visible()
    assert not barriers(tutor)
    steps.press(tutor, "Merge them")

    steps.follow(tutor, "Split into two learners")
    tutor.get_by_role("checkbox").last.check()
    steps.press(tutor, "Preview")
    assert not barriers(tutor)
    steps.press(tutor, "Split them")

    tutor.get_by_label("Name", exact=True).fill("Tom Lea")
    steps.press(tutor, "Preview")
    assert not barriers(tutor)
    steps.press(tutor, "Save these details")
    expect(tutor.get_by_text("The details of Tom Lea are saved.")).to_be_visible()
