import pytest

from grading.engine.training.examples import Example
from grading.engine.training.verdicts import passing_share, verdicts
from grading.engine.types import Pair


@pytest.mark.parametrize("needed", [1, 2, 4])
def test_the_pass_line_is_the_one_that_tutors_used(needed):
    examples = [
        Example(Pair("Why?", f"Concept {concept}", f"Answer {shown}"), concept < shown, shown >= needed)
        for shown in range(5)
        for concept in range(4)
    ]
    share = passing_share(examples)
    assert share == needed / 4
    assert verdicts(examples, [e.present for e in examples], share) == [shown >= needed for shown in range(5)]
