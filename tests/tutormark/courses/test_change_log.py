from tests.visitor import url


def test_history_is_shown_in_readers_language(quiz, tutor, colleague):
    tutor.client.post(url("language"), {"language": "it"})
    tutor.change_settings(quiz, pass_mark=50, allows_regrades="")
    assert "Pass mark6050" in colleague.get("assessment-changes", quiz).text
    assert "Regrade requestsyesno" in colleague.get("assessment-changes", quiz).text
    assert "Soglia di sufficienza6050" in tutor.get("assessment-changes", quiz).text


def test_history_lists_reordering(quiz, tutor):
    tutor.post("question-up", quiz.questions.last())
    assert "Question 2: position21Tess Ward" in tutor.get("assessment-changes", quiz).text
