import pytest

from labscore import charts
from labscore.engine.calibration.comparison import SCHEMES
from labscore.engine.calibration.methods import METHODS
from tests import lab
from tests.visitor import url


def test_too_few_sessions_are_refused(tea, tutor):
    assert "needs at least 5 sessions" in tutor.send(tutor.get("calibrations", tea)).text
    assert not tea.calibrations.exists()


def test_a_waiting_calibration_shows_progress_and_can_be_cancelled(tea, tutor, work):
    tutor.send(lab.upload(tutor, tea, lab.sessions_file()))
    for _ in range(2):
        assert "Fitting and testing every method" in tutor.send(tutor.get("calibrations", tea)).text
    assert "Cancelled" in tutor.post("calibration-cancel", tea.calibrations.get()).text
    work()
    assert tea.calibrations.get().report is None


def test_the_comparison_shows_every_method_by_every_test(calibration, tutor):
    text = tutor.get("calibration", calibration).text
    assert not [name for name in [*METHODS.values(), *SCHEMES, "90% interval", "Ann"] if name not in text]
    assert "Fill the kettle20.0%50.0%" in text
    for method in METHODS:
        page = tutor.open(f"{url('calibration', calibration)}?method={method}")
        assert "Predicted against the expert's score" in page.text
        assert ("Error during training" in page.text) == (method not in ("monotone", "prior"))


def test_every_drop_is_marked():
    plot = charts.step_by_step("", [("Start", 0), ("a", 30), ("b", 29), ("c", 29), ("d", 100)], "")
    assert [dot.label for dot in plot.series[0].dots if dot.is_drop] == ["b"]


def test_a_person_activates_and_released_marks_change_only_on_request(
    course, tea, question, calibration, tutor, learner, classmate
):
    released = lab.sit(learner, question, *lab.BOILED_ONLY)
    tutor.post("release", question.assessment)
    unreleased = lab.sit(classmate, question, *lab.BOILED_ONLY)

    def marks():
        return pytest.approx([lab.earned(released), lab.earned(unreleased)], abs=0.5)

    preview = tutor.get("calibration-use", calibration, "monotone")
    assert "Lena RothPractical Released50%" in preview.text
    assert marks() == [50, 50]
    tutor.send(preview)
    tutor.post("lab-grant-time", course, learner=learner.member.pk, grant="25", confirmed="")
    tutor.send(tutor.get("lab-review", released), comment="Remember the leaves.")
    assert marks() == [50, 80]
    tutor.send(tutor.get("calibration-use", calibration, "monotone"), released_too="on")
    assert marks() == [80, 80]
    assert "Session score 50%" in learner.get("result", released.attempt).text
    tutor.post("calibration-undo", tea)
    assert marks() == [80, 50]
    assert [each.method for each in tea.activations.order_by("pk")] == ["monotone", "prior"]


def test_activation_with_changed_effect_shows_new_preview(tea, question, calibration, tutor, learner):
    preview = tutor.get("calibration-use", calibration, "monotone")
    lab.sit(learner, question, *lab.BOILED_ONLY)
    assert "1 mark would change" in tutor.send(preview).text
    assert not tea.activations.exists()
