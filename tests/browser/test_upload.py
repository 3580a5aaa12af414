import csv

from playwright.sync_api import expect

from tests.browser import steps


def test_a_bad_file_is_explained_and_a_large_one_is_refused_before_it_is_sent(tutor, tmp_path):
    answers = tmp_path / "class.csv"
    answers.write_text("answer_id,question_id,answer\na1,q1,Leave\na2,q9,Run\n")
    steps.choose_files(tutor, answers=answers)
    expect(tutor.get_by_role("status")).to_contain_text("class.csv, row 3: the question_id “q9” is not in the rubric")

    with answers.open("ab") as file:
        file.truncate(51 * 2**20)
    tutor.get_by_label("Answers").set_input_files(answers)
    assert "larger than 50 MB" in tutor.get_by_label("Answers").evaluate("input => input.validationMessage")


def test_a_large_file_is_previewed_and_imported_with_no_further_clicks(tutor, tmp_path):
    answers = tmp_path / "class.csv"
    answers.write_text("answer_id,question_id,answer\na1,q1,Leave\n" + ",,\n" * 100_000)
    steps.choose_files(tutor, answers=answers)
    tutor.get_by_label("Title").fill("Large drill")
    steps.press(tutor, "Import and pre-mark")
    expect(tutor.get_by_role("heading", name="Large drill")).to_be_visible()


def test_uploaded_answers_reach_the_gradebook_and_a_learner_with_no_account(site, tutor, open_page):
    steps.choose_files(tutor)
    expect(tutor.get_by_text("3 attempts, 2 with an e-mail address")).to_be_visible()
    tutor.get_by_label("Title").fill("Drill")
    steps.press(tutor, "Import and pre-mark")
    steps.wait_for_suggestions(tutor)
    assessment_url = tutor.url
    for question in range(2):
        tutor.get_by_role("link", name="3 answers").nth(question).click()
        steps.follow(tutor, "Ada")
        steps.confirm(tutor, "Saved 100%")
        tutor.goto(assessment_url)
    steps.follow(tutor, "Release 1 result")
    steps.press(tutor, "Release 1 result")

    steps.follow(tutor, "Gradebook")
    with tutor.expect_download() as download:
        tutor.get_by_role("link", name="Export CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["Learner"], row["Drill: total"], row["Drill: result"]) for row in rows] == [
        ("Ada", "100.00", "Pass"),
        ("Ben", "", "Unmarked"),
        ("Chloe", "", "Unmarked"),
    ]

    ada = open_page()
    ada.goto(site.mailed_link("ada@example.org", "Your result"))
    expect(ada.locator(".total")).to_have_text("100% Pass")
    assert not site.letters_to("ben@example.org")
