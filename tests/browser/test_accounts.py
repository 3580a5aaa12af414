"""One's own account: a taken address, a lockout, a new address and a new token."""

import re

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.accessibility import barriers
from tests.browser.conftest import PHONE


def test_owner_of_taken_address_joins_and_other_account_corrects_its_own(site, tutor, course_url, open_page):
    steps.follow(tutor, "People")
    steps.press(tutor, "Make a link")
    class_link = tutor.locator("#links input[readonly]").input_value()
    impostor, owner = open_page(**PHONE), open_page(**PHONE)
    impostor.goto(class_link)
    steps.create_account(impostor, "Omar Aziz", "taken@example.org")

    owner.goto(class_link)
    owner.get_by_label("Your name").fill("Nia Okafor")
    owner.get_by_label("E-mail address").fill("taken@example.org")
    owner.get_by_label("Password").fill("salt-marsh-heron")
    steps.press(owner, "Create account")
    expect(owner.get_by_role("status")).to_contain_text("We have e-mailed a link there")
    owner.goto(site.mailed_link("taken@example.org", "Your link to join"))
    owner.get_by_text("Someone else made that account").click()
    assert not barriers(owner)
    steps.create_account(owner, "Nia Okafor")
    expect(owner).to_have_url(course_url)

    impostor.locator(".account-menu summary").click()
    steps.follow(impostor, "Your name and address")
    impostor.get_by_label("E-mail address").fill("omar.aziz@example.org")
    impostor.get_by_label("Password").fill(steps.PASSWORD)
    steps.press(impostor, "Save")
    assert not barriers(impostor)
    impostor.goto(site.mailed_link("omar.aziz@example.org", "Confirm your new address"))
    assert not barriers(impostor)
    steps.press(impostor, "Confirm my address")
    tutor.reload()
    expect(tutor.get_by_role("row", name="Omar Aziz")).to_contain_text("omar.aziz@example.org")
    expect(tutor.get_by_role("row", name="Nia Okafor")).to_contain_text("taken@example.org")


def test_locked_out_learner_signs_in_by_emailed_link(site, invite, open_page, settings):
    _, email = invite("Lena Roth", "learner")
    page = open_page(**PHONE)
    page.goto(site.mailed_link(email, "You are invited"))
    assert not barriers(page)
    steps.follow(page, "Sign in")
    for _ in range(settings.AXES_FAILURE_LIMIT):
        page.get_by_label("E-mail address").fill(email)
        page.get_by_label("Password").fill("guess")
        steps.press(page, "Sign in")
    assert not barriers(page)
    steps.follow(page, "Sign in now by an e-mailed link")
    page.get_by_label("E-mail address").fill(email)
    steps.press(page, "Send the link")
    assert not barriers(page)
    page.goto(site.mailed_link(email, "Sign in to tutormark"))
    assert not barriers(page)
    steps.press(page, "Sign in as Lena Roth")
    expect(page.locator(".account-menu")).to_contain_text("Lena Roth")


def test_tokens_page_reload_hides_token_and_creates_no_other(tutor):
    tutor.goto("/accounts/tokens/")
    tutor.get_by_label("What will use it?").fill("Reloaded")
    steps.press(tutor, "Make a token")
    expect(tutor.locator("#token")).to_have_text(re.compile(r"\w{64}"))
    tutor.reload()
    expect(tutor.locator("#token")).to_have_count(0)
    expect(tutor.get_by_text("Reloaded", exact=True)).to_have_count(1)
