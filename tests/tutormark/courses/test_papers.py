from tests.answer_tab import AnswerTab
from tests.exports import preview_into
from tests.quiz import FIRE, PARTLY, PERFECT, SALT
from tutormark.courses.models import Attempt

ICE, ICE_CONCEPTS = "Why does ice float?", {"It is less dense": 1}


def edit_question(tutor, question, **changes):
    return tutor.send(tutor.get("question-edit", question), confirmed="", **changes)


def get_answers(attempt):
    return dict(attempt.responses.values_list("question__text", "text"))


def test_adding_question_during_attempt_warns_tutor_before_saving(quiz, attempt, tutor, classmate):
    classmate.start(quiz)
    preview = tutor.send(tutor.get("question-create", quiz, "open"), text=ICE, **{"concept-0-text": "Less dense"})
    assert "1 learner is writing now" in preview.text
    assert "1 attempt was submitted without this question" in preview.text
    assert "Delete question" not in preview.text
    assert quiz.questions.count() == 2
    tutor.send(preview, confirmed=preview.confirmation)
    assert quiz.questions.count() == 3


def test_added_question_is_shown_before_submit(quiz, tutor, learner):
    tab = AnswerTab(learner, draft := learner.start(quiz))
    tutor.write_question(quiz, ICE, ICE_CONCEPTS, confirmed="")
    assert tab.save(quiz.questions.first(), PARTLY[0]).json()["is_paper_changed"]

    page = tab.submit()
    assert "Check this, then submit: Question 3." in page.text
    assert ICE in page.text
    AnswerTab(learner, draft).submit(**{f"answer_{quiz.questions.last().pk}": "Less dense"})
    assert get_answers(draft) == {SALT: PARTLY[0], FIRE: "", ICE: "Less dense"}


def test_added_question_seen_in_one_tab_still_blocks_submit_from_another(quiz, tutor, learner):
    old_tab = AnswerTab(learner, draft := learner.start(quiz))
    tutor.write_question(quiz, ICE, ICE_CONCEPTS, confirmed="")
    AnswerTab(learner, draft).save()
    assert "Not submitted yet" in old_tab.submit().text


def test_added_question_never_seen_is_left_out_of_collected_attempt(quiz, tutor, learner, work):
    tab = AnswerTab(learner, draft := learner.start(quiz))
    for question, text in zip(quiz.questions.all(), PERFECT, strict=True):
        tab.save(question, text)
    tutor.write_question(quiz, ICE, ICE_CONCEPTS, confirmed="")
    tutor.post("assessment-close", quiz, drafts="collect")
    work()
    tutor.confirm_all(draft)
    release_page = tutor.get("release", quiz).text
    assert "100% Pass 2 of 3 questions" in release_page
    assert "not asked every question" in release_page


def test_release_page_anonymous_single_answer_has_no_partial_warning(imported, tutor):
    assessment = imported()
    for attempt in assessment.attempts.all():
        tutor.confirm_all(attempt)
    assert assessment.attempts.get(learner__is_anonymous=True).responses.count() == 1
    release_page = tutor.get("release", assessment).text
    assert "Release 2 results" in release_page
    assert "1 of 2 questions" not in release_page
    assert "not asked every question" not in release_page


def test_unconfirmed_api_edit_leaves_attempt_in_progress_unchanged(quiz, program, learner):
    draft, question = learner.start(quiz), quiz.questions.first()
    program.patch("question", question, text="Reworded")
    assert SALT in learner.get("answer", draft).text
    program.patch("question", question, text="Reworded again", query={"confirmed": "true"})
    assert "Reworded again" in learner.get("answer", draft).text


def test_reordering_during_attempt_keeps_its_order(quiz, tutor, learner, classmate):
    draft = learner.start(quiz)
    tutor.post("question-up", quiz.questions.last())
    old_paper, new_paper = learner.get("answer", draft).text, classmate.get("answer", classmate.start(quiz)).text
    assert old_paper.index(SALT) < old_paper.index(FIRE)
    assert new_paper.index(FIRE) < new_paper.index(SALT)


def test_undoing_drop_returns_drafted_answer_to_review(quiz, tutor, learner, work):
    tab, fire = AnswerTab(learner, draft := learner.start(quiz)), quiz.questions.last()
    tab.save(fire, "Both fuel and oxygen.")
    edit_question(tutor, fire, is_dropped="on")
    assert FIRE not in learner.get("answer", draft).text
    AnswerTab(learner, draft).submit()
    work()
    tutor.decide(draft.responses.get(question__number=1))
    assert Attempt.objects.get().state == "ready"

    edit_question(tutor, fire, is_dropped="")
    assert Attempt.objects.get().state == "marking"
    assert "Both fuel and oxygen." in tutor.get("review-queue", fire).text


def test_undoing_drop_gives_no_zero_for_question_left_blank_as_told(quiz, tutor, learner):
    draft, fire = learner.start(quiz), quiz.questions.last()
    edit_question(tutor, fire, is_dropped="on")
    AnswerTab(learner, draft).submit()
    edit_question(tutor, fire, is_dropped="")
    assert get_answers(draft) == {SALT: ""}


def test_result_after_rewording_and_reordering_is_unchanged(quiz, tutor, learner, sit):
    edit_question(tutor, quiz.questions.first(), explanation="The old explanation.")
    tutor.change_settings(quiz, attempts_allowed=1)
    attempt = sit(learner, PARTLY)
    before = learner.get("result", attempt).text
    assert "The old explanation." in before
    edit_question(tutor, quiz.questions.first(), text="What is brine?", explanation="The new explanation.")
    tutor.post("question-up", quiz.questions.last())
    tutor.change_settings(quiz, pass_mark=40)
    assert learner.get("result", attempt).text == before
    assert f"The wording that this learner was given{SALT}" in tutor.get("attempt", attempt).text

    course_page = learner.get("course", quiz.course).text
    assert "54.17% Fail marked against a pass mark of 60%" in course_page
    assert "40%" not in course_page


def test_new_explanation_reaches_learner_with_next_release(quiz, tutor, learner, sit):
    tutor.change_settings(quiz, attempts_allowed=1)
    attempt = sit(learner, PARTLY)
    edit_question(tutor, quiz.questions.first(), text="What is brine?", explanation="Salt stays behind.")
    tutor.post("release", quiz)
    result = learner.get("result", attempt).text
    assert "Salt stays behind." in result
    assert SALT in result


def test_imported_attempt_is_released_with_corrected_wording(imported, tutor):
    assessment = imported()
    attempt = assessment.attempts.first()
    tutor.confirm_all(attempt)
    tutor.post("release", assessment)
    edit_question(tutor, assessment.questions.first(), text="How is salt won?")
    assert "How is salt won?" not in tutor.get("attempt-feedback", attempt).text
    tutor.post("release", assessment)
    assert "How is salt won?" in tutor.get("attempt-feedback", attempt).text


def test_release_after_drop_updates_result_whose_total_is_unchanged(course, quiz, tutor, learner, sit):
    quiz.questions.last().relevances.all().delete()
    attempt = sit(learner, ("No idea.", "Luck."))
    fire = attempt.responses.get(question__number=2)
    learner.post("regrade-ask", attempt, fire, reason="Luck helps.")
    edit_question(tutor, fire.question, is_dropped="on")
    tutor.post("release", quiz)
    tutor.send(tutor.get("regrade", quiz.regrades.get()), text="It no longer counts.")
    result = learner.get("result", attempt).text
    assert "Luck." not in result
    assert "dropped this question" in result
    assert "It no longer counts." in result


def test_result_with_dropped_question_is_numbered_as_paper(quiz, tutor, learner, work):
    edit_question(tutor, quiz.questions.first(), is_dropped="on")
    tab = AnswerTab(learner, attempt := learner.start(quiz))
    assert f"Question 1 of 1 · 3 marks {FIRE}" in tab.page.text
    tab.submit()
    work()
    tutor.confirm_all(attempt)
    tutor.post("release", quiz)
    assert f"Question 1 0% {FIRE}" in learner.get("result", attempt).text


def test_new_model_answer_reaches_learner_with_next_release(quiz, tutor, learner, sit):
    tutor.change_settings(quiz, attempts_allowed=1)
    attempt = sit(learner, PARTLY)
    edit_question(tutor, quiz.questions.last(), model_answer="Any two of the fire triangle.")
    assert "fire triangle" not in learner.get("result", attempt).text
    tutor.post("release", quiz)
    assert "fire triangle" in learner.get("result", attempt).text


def test_added_question_seen_and_left_blank_counts_despite_later_edit(quiz, tutor, learner):
    draft = learner.start(quiz)
    tutor.write_question(quiz, ICE, ICE_CONCEPTS, confirmed="")
    tab = AnswerTab(learner, draft)
    tutor.change_settings(quiz, instructions="Ten minutes left.")
    tab.submit()
    assert get_answers(draft) == {SALT: "", FIRE: "", ICE: ""}


def test_deleting_question_during_attempt_tells_learner(quiz, tutor, learner):
    tab, fire = AnswerTab(learner, draft := learner.start(quiz)), quiz.questions.last()
    tutor.post("question-delete", fire)
    assert tab.save(fire, "Fuel and").json()["is_paper_changed"]
    assert "Your answers are submitted" in AnswerTab(learner, draft).submit().text
    assert get_answers(draft) == {SALT: ""}


def test_result_after_import_adds_answer_is_unchanged(quiz, tutor, work):
    def import_table(table, **choices):
        page = preview_into(tutor, quiz, table)
        tutor.send(page, **choices)
        work()

    import_table(f"Email,{SALT}\nnia@example.org,It evaporates.\n", missing_answers="unasked")
    tutor.confirm_all(attempt := quiz.attempts.get())
    tutor.post("release", quiz)
    expected = tutor.get("attempt-feedback", attempt).text
    import_table(f"Email,{SALT},{FIRE}\nnia@example.org,It evaporates.,Fuel.\n")
    assert attempt.responses.count() == 2
    assert tutor.get("attempt-feedback", attempt).text == expected


def test_undoing_drop_returns_posted_answer_to_review(quiz, tutor, program, work):
    fire = quiz.questions.last()
    edit_question(tutor, fire, is_dropped="on")
    program.hand_in(quiz, "answered", PARTLY[0], "Both fuel and oxygen.")
    program.hand_in(quiz, "unanswered", PARTLY[0], "")
    work()
    edit_question(tutor, fire, is_dropped="")
    assert list(fire.responses.values_list("text", "state")) == [("Both fuel and oxygen.", "review")]
