import pytest

from tests.lms import by_canvass_rules, by_moodles_rules
from tests.quiz import PERFECT, WRONG
from tutormark.courses.learner_editing import merge_learners, split_learner
from tutormark.courses.person import Person
from tutormark.lti.models import Grade


def test_platform_grade_follows_split_and_merge(arrive, sit, work):
    ben = arrive("ben")
    sit(ben, WRONG)
    best = sit(ben, PERFECT)
    other = split_learner(ben.member, Person("Other", ""), [best.pk], {})
    work()
    assert Grade.objects.get().accepted == 0
    merge_learners(other, ben.member)
    work()
    assert Grade.objects.get().accepted == 100


@pytest.mark.parametrize("rules", [by_moodles_rules, by_canvass_rules])
def test_platform_grade_is_cleared_when_only_result_is_split_off(lms, quiz, tutor, arrive, sit, work):
    ben = arrive("ben")
    attempt = sit(ben, PERFECT)
    work()
    other = split_learner(ben.member, Person("Other", ""), [attempt.pk], {})
    assert "Ben Adler No result Pending" in tutor.get("lti-grades", quiz).text
    work()
    assert lms.gradebook() == {}
    merge_learners(other, ben.member)
    work()
    assert lms.gradebook() == {"ben": 20}
