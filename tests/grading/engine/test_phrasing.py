import pytest

from grading.engine.phrasing import twisted


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("The loaf doesn't rise for 2 hours", True),
        ("The loaf rises for 3 hours", True),
        ("the loaf rises for 2 hours!", False),
        ("The dough rises for 2 hours", False),
        ("No oven gets hotter than 300 degrees", False),
    ],
)
def test_a_twist_is_a_near_copy_with_a_negation_or_another_number(other, expected):
    assert twisted("The loaf rises for 2 hours", other) == expected
