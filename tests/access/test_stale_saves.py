"""Every route that can store something has a test of a stale save, or a reason why none can lose anyone's work."""

import inspect
import re
from pathlib import Path

import pytest
from django.urls import URLResolver, get_resolver

from tests import choices
from tests.visitor import Visitor, url
from tutormark.accounts.models import User
from tutormark.lti.models import Platform

# Route -> (the fixture in its URL, one tutor's change, another's change to the same field, and a change to another).
VERSIONED_FORMS = {
    "assessment-edit": ("quiz", "title", "Midterm", "Final", {"pass_mark": "45"}),
    "course-edit": ("course", "title", "Biology", "Physics", None),
    "learner": ("member_arguments", "name", "Lena Rothe", "Lena Rot", {"student_id": "4711"}),
    "lti-platform-edit": ("platform", "name", "Moodle", "Canvas", {"client_id": "other-client"}),
    "privacy": ("course", "months", "12", "24", None),
    "procedure-edit": ("procedure", "step-0-text", "Fill it up", "Add water", {"title": "Green tea"}),
    "question-edit": ("open_question", "concept-0-weight", "5", "7", {"model_answer": "Boil it."}),
    "review-audit": ("open_question", "share", "10", "20", None),
    "values": ("choice_question", "value_A_overall", "0.25", "0.75", {"value_B_overall": "0.5"}),
}
# Route -> (the fixture in its URL, a field).
VERSIONED_ENDPOINTS = {
    "api:assessment": ("quiz", "title"),
    "api:course": ("course", "title"),
    "api:question": ("open_question", "text"),
}
# Test -> routes.
TESTED_ELSEWHERE = {
    "test_submit_with_conflict_is_refused_and_shows_both": "answer",
    "test_autosave_of_answer_changed_elsewhere_keeps_and_shows_both": "draft",
    "test_release_leaves_results_marked_after_preview": "release",
    "test_move_up_from_stale_page_is_refused": "question-up",
    "test_activation_with_changed_effect_shows_new_preview": "calibration-undo calibration-use",
    "test_a_stale_save_is_refused_and_shows_both_versions": "review",
    "test_undo_never_takes_back_a_colleagues_mark": "review-undo api:undo",
    "test_a_colleagues_mark_is_replaced_only_by_someone_who_saw_it": "api:decision",
    "test_bulk_act_contrary_to_colleague_shows_both_and_can_replace": "review-concepts review-groups",
    "test_check_sample_corrected_after_confirmation_stops_batch_and_shows_both": "review-sample review-sure",
    "test_replace_verdicts_marked_again_meanwhile_is_a_new_conflict": "bulk-replace",
    "test_undo_bulk_act_marked_since_reports_skipped_answers": "bulk-undo",
    "test_second_mark_differing_from_own_earlier_one_reports_unsaved": "second-mark",
    "test_a_reply_to_a_mark_that_has_moved_on_needs_sending_again": "regrade",
    "test_a_wrong_or_stale_reply_is_not_stored": "api:regrade-reply",
    "test_two_people_who_contradict_each_other_are_told": "teach",
    "test_a_proposal_that_was_replaced_cannot_be_activated": "teach-activate",
    "test_lab_mark_from_stale_page_is_refused": "lab-review api:lab-decision",
    "test_watch_second_tutor_joins_and_offline_ticks_keep_their_order": "lab-watch bench-act",
    "test_act_made_before_another_tab_finished_counts": "bench-finish",
    "test_the_preview_of_extra_time_covers_every_assessment": "lab-grant-time",
    "test_rescore_page_preview_changes_nothing_until_confirmed": "lab-rescore",
    "test_merge_attempt_added_after_preview_is_previewed_again": "learner-merge learner-split",
    "test_import_namesake_added_after_preview_is_refused": "import-preview",
}
# Reason -> routes.
EXEMPT = {
    "It adds a row, and replaces nothing.": """
        api:assessments api:attempts api:courses api:events api:questions api:sessions api:statements api:webhooks
        assessment-create calibrations course-create exam-preview exam-upload import invitation-link join lab-answer
        lab-ask-time lab-start lab-upload lab-upload-preview linked-regrade-ask lti-platform-create people procedure-add
        procedure-create question-create regrade-ask rubric-survey rubric-try setup start teach-train tokens training
        model-draft-create training-evaluate upload upload-preview webhook-ping webhooks""",
    "It sets the state that its button names, whatever the state was, and carries no other value.": """
        api:collect api:finish api:release api:webhook-retry assessment-close assessment-open calibration-cancel
        course-archive course-restore email-retry job-cancel job-retry lti-retry procedure-practice result-read
        review-hold review-skip training-activate training-cancel webhook-retry webhook-secret""",
    "It deletes one named thing, after checking what that holds at that moment.": """
        api:webhook assessment-delete course-delete email-discard invitation-withdraw lab-cancel learner-erase
        lti-disconnect member-remove procedure-delete question-delete saved-comment-remove token-revoke training-delete
        webhook-remove""",
    "Only its owner can change what it stores.": """
        api:expert-score email-change lab-judge language login logout password_change password_reset
        password_reset_confirm profile second-mark-undo sign-in-link sign-in-link-request""",
    "It is a step of one LTI launch, which works once.": "lti-account lti-assessment lti-course lti-launch lti-login",
    "It stores nothing.": "review-queue rubric-advice rubric-draft second-marking",
}


def list_routes(resolver, prefix=""):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from list_routes(pattern, f"{pattern.namespace}:" if pattern.namespace else prefix)
        elif pattern.name:
            yield prefix + pattern.name, pattern.callback


def reads_post(function, seen):
    """Return whether `function`, or a function of its module that it names, looks at the method or the body."""
    function = inspect.unwrap(function)
    source = inspect.getsource(function)
    seen.add(function)
    helpers = [function.__globals__.get(name) for name in function.__code__.co_names]
    return bool(re.search(r"POST|begin_edit", source)) or any(
        reads_post(helper, seen)
        for helper in helpers
        if inspect.isfunction(helper)
        and helper.__module__ == function.__module__
        and inspect.unwrap(helper) not in seen
    )


def can_store(view):
    if view_class := getattr(view, "view_class", None):
        return any(hasattr(view_class, method) for method in ["post", "put", "patch", "delete"])
    return reads_post(view, set())


def test_every_editing_route_has_stale_save_test_or_reason():
    listed = [*VERSIONED_FORMS, *VERSIONED_ENDPOINTS, *" ".join([*TESTED_ELSEWHERE.values(), *EXEMPT.values()]).split()]
    routes = list(list_routes(get_resolver()))
    assert {name for name, view in routes if can_store(view)} - set(listed) == set()
    assert set(listed) - {name for name, _view in routes} == set()
    assert len(listed) == len(set(listed))
    test_source = "".join(path.read_text() for path in Path(__file__).parents[1].rglob("test_*.py"))
    assert [name for name in TESTED_ELSEWHERE if f"def {name}(" not in test_source] == []


@pytest.fixture
def open_question(quiz):
    return quiz.questions.first()


@pytest.fixture
def choice_question(course, tutor):
    assessment = course.assessments.create(title="Choices")
    choices.write(tutor, assessment, "Which separates salt?", ["Sieve", "Pan", "Still*"])
    return assessment.questions.get()


@pytest.fixture
def member_arguments(course, learner):
    return course, learner.member


@pytest.fixture
def platform(tutor, colleague):
    User.objects.filter(pk__in=[tutor.user.pk, colleague.user.pk]).update(is_superuser=True)
    urls = dict.fromkeys(["origins", "issuer", "keys_url", "token_url", "login_url"], "https://lms.example.org")
    return Platform.objects.create(name="LMS", client_id="client", deployments="1", **urls)


@pytest.fixture
def form_url(request, route):
    arguments = request.getfixturevalue(VERSIONED_FORMS[route][0])
    return url(route, *(arguments if isinstance(arguments, tuple) else [arguments]))


def get_stored_value(visitor: Visitor, path, name):
    return visitor.open(path).fields[name][0]


@pytest.mark.parametrize("route", VERSIONED_FORMS)
def test_stale_form_changing_same_field_is_refused_and_shows_both(route, form_url, tutor, colleague):
    _fixture, name, first_value, second_value, _other = VERSIONED_FORMS[route]
    stale_page = tutor.open(form_url)
    colleague.send(colleague.open(form_url), confirmed="", **{name: first_value})
    conflict_page = tutor.send(stale_page, confirmed="", **{name: second_value})
    conflicts = conflict_page.text.partition("Saved now")[2].partition("The form below")[0]
    assert conflict_page.status == 409
    assert first_value in conflicts
    assert second_value in conflicts
    assert get_stored_value(tutor, form_url, name) == first_value

    tutor.send(conflict_page, confirmed="")
    assert get_stored_value(tutor, form_url, name) == second_value


@pytest.mark.parametrize("route", [route for route, case in VERSIONED_FORMS.items() if case[-1]])
def test_stale_form_changing_other_field_keeps_both_edits(route, form_url, tutor, colleague):
    _fixture, name, value, _second_value, other_change = VERSIONED_FORMS[route]
    stale_page = tutor.open(form_url)
    colleague.send(colleague.open(form_url), confirmed="", **{name: value})
    conflict_page = tutor.send(stale_page, confirmed="", **other_change)
    assert conflict_page.status == 409
    tutor.send(conflict_page, confirmed="")
    expected = {name: value} | other_change
    assert {name: get_stored_value(tutor, form_url, name) for name in expected} == expected


@pytest.mark.parametrize("route", VERSIONED_ENDPOINTS)
def test_patch_with_stale_etag_is_refused_and_returns_current(request, route, program):
    fixture, name = VERSIONED_ENDPOINTS[route]
    path = url(route, request.getfixturevalue(fixture))

    def patch(value, etag):
        return program.client.patch(path, {name: value}, content_type="application/json", headers={"If-Match": etag})

    stale_etag = program.client.get(path)["ETag"]
    current_etag = patch("First", stale_etag)["ETag"]
    refusal = patch("Second", stale_etag)
    assert (refusal.status_code, refusal.json()["current"][name], refusal["ETag"]) == (412, "First", current_etag)
    assert program.client.get(path).json()[name] == "First"
    assert patch("Second", f"W/{current_etag}").json()[name] == "Second"


def test_stale_course_settings_keep_new_area(course, tutor, colleague):
    stale_page = tutor.get("course-edit", course)
    colleague.send(colleague.get("course-edit", course), new_areas="Optics")
    tutor.send(tutor.send(stale_page, title="Physics"))
    course.refresh_from_db()
    assert (course.title, course.areas.last().name) == ("Physics", "Optics")


def test_stale_question_form_keeps_experts_areas(course, choice_question, tutor, expert):
    stale_page = tutor.get("question-edit", choice_question)
    expert.send(expert.get("values", choice_question), **choices.area_fields(course, Energy=3))
    tutor.send(tutor.send(stale_page, text="Which one?"))
    choice_question.refresh_from_db()
    assert (choice_question.text, str(choice_question.relevances.get())) == ("Which one?", "Energy (3)")


def test_stale_values_form_after_options_changed_is_refused(choice_question, tutor, expert):
    stale_page = expert.get("values", choice_question)
    tutor.send(tutor.get("question-edit", choice_question), **choices.option_fields(["Magnet", "Pan", "Still*"]))
    conflict_page = expert.send(stale_page, value_A_overall="0.5")
    assert conflict_page.status == 409
    assert "A. Magnet" in conflict_page.text


def test_repeated_save_of_same_values_is_no_conflict(open_question, tutor):
    page = tutor.get("question-edit", open_question)
    changes = {"text": "Reworded", "concept-2-text": "It is dried in the sun"}
    assert all("is saved" in tutor.send(page, **changes).text for _ in range(2))
    assert open_question.rubrics.last().criteria.count() == 3


def test_move_up_from_stale_page_is_refused(quiz, tutor, colleague):
    tutor.write_question(quiz, "Why does ice float?", {"It is less dense": 1})
    question = quiz.questions.last()
    colleague.post("question-up", question, number=3)
    assert "The order was changed" in tutor.post("question-up", question, number=3).text
    question.refresh_from_db()
    assert question.number == 2


def test_lab_mark_from_stale_page_is_refused(lab_answer, tutor, colleague, program):
    stale_page = tutor.get("lab-review", lab_answer)
    colleague.send(colleague.get("lab-review", lab_answer), score=40, reason="Spilled it")
    assert "Spilled it" in tutor.send(stale_page, score=90, reason="Neat").text
    program.post("lab-decision", lab_answer, status=409, seen_mark=lab_answer.mark_id, score=90, reason="Neat")
    lab_answer.refresh_from_db()
    assert lab_answer.mark.earned == 40
