import statistics
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

from hypothesis import given
from hypothesis import strategies as st

from tests.quiz import PARTLY, PERFECT, WRONG
from tests.visitor import url
from tutormark.courses.models import Release
from tutormark.courses.reports import insights


@given(st.lists(st.decimals(0, 100, places=2), min_size=1))
def test_the_median_and_the_bands_are_those_of_the_totals(totals):
    distribution = insights.Distribution(dict(sorted(Counter(totals).items())), 0)
    assert distribution.median == statistics.median(totals).quantize(Decimal("0.01"), ROUND_HALF_UP)
    for band in distribution.bands:
        assert band.learners == sum(band.low <= each < band.high or each == band.high == 100 for each in totals)


def test_each_learner_counts_once_by_their_best_released_attempt(course, quiz, tutor, learner, classmate, enrol, sit):
    for visitor, texts in [(learner, WRONG), (learner, PERFECT), (classmate, PARTLY), (classmate, PARTLY)]:
        sit(visitor, texts)
    tutor.confirm_all(enrol("Ada").answer(quiz))
    page = tutor.get("insights", course).text
    assert "1 of 2 learners passed, and the median is 77.09%." in page
    assert "0–9.99% 0 " in page
    assert "50–59.99% 1 " in page
    assert "Energy: 77.09%" in page
    assert "Mixtures: 83.34%" in page


def test_a_weakest_area_is_named_only_from_enough_learners(course, tutor, enrol, sit):
    for name in ("Ada", "Bo", "Cy", "Di"):
        sit(enrol(name), PARTLY)
    assert "Too few learners to name a weakest area: it takes 5" in tutor.get("insights", course).text
    last = sit(enrol("Ed"), PARTLY)
    assert "The class is weakest in Energy, with a mean of 54.17%." in tutor.get("insights", course).text

    last.refresh_from_db()
    Release._base_manager.filter(pk=last.release_id).update(areas=[*last.release.areas, ["Optics", "0"]])
    page = tutor.get("insights", course).text
    assert "weakest in Energy, with a mean of 54.17%. That leaves out Optics, where fewer than 5 learners" in page


def test_concepts_show_before_release_and_full_marks_miss_nothing(course, quiz, attempt, tutor, classmate, work):
    assert "No decided answer has missed" in tutor.get("insights", course).text
    perfect = classmate.answer(quiz, *PERFECT)
    work()
    for each in (attempt, perfect):
        tutor.confirm_all(each)
    page = tutor.get("insights", course).text
    assert "50% of answers missed “What is left forms crystals”" in page
    assert "It needs heat Question 2 50% 1 of 2" in page
    assert "The water evaporates" not in page
    assert "once you release results" in page


def test_a_large_class_is_sampled_and_the_page_says_so(course, tutor, learner, classmate, sit, monkeypatch):
    for visitor in (learner, classmate):
        sit(visitor, PARTLY)
    assert "sample" not in tutor.get("insights", course).text
    monkeypatch.setattr(insights, "MOST_RESULTS", 1)
    monkeypatch.setattr(insights, "MOST_ANSWERS", 2)
    page = tutor.get("insights", course).text
    for expected in ("0 of 2 learners passed", "a sample of 1 learners", "From a sample of the decided", "100% 1 of 1"):
        assert expected in page


def test_practice_and_other_courses_stay_out(course, quiz, attempt, tutor, outsider):
    assert outsider.open(f"{url('insights', outsider.member.course)}?assessment={quiz.pk}").status == 404
    assert outsider.get("trends", outsider.member.course, attempt.learner).status == 404
    course.assessments.update(is_practice=True)
    assert "Quiz" not in tutor.get("insights", course).text
    assert tutor.open(f"{url('insights', course)}?assessment={quiz.pk}").status == 404


def test_a_learners_areas_over_time(course, tutor, learner, classmate, sit):
    assert "No results yet" in learner.get("own-trends", course).text
    sit(learner, WRONG)
    sit(learner, PARTLY)
    sit(classmate, PERFECT)
    for page in (learner.get("own-trends", course), tutor.get("trends", course, learner.member)):
        assert "Mixtures has risen most, from 0% to 66.67%. Energy is now the weakest, at 54.17%." in page.text
        assert "54.17% Fail 66.67% 54.17%" in page.text
        assert "100%" not in page.text
