"""All but the last of these run with no database."""

import csv
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.core.management import CommandError, call_command

from grading import rubrics
from grading.engine.types import ModelsUnavailable
from grading.suggesting import model_loader, suggestions
from tests.quiz import ANSWERS_FILE, RUBRIC_FILE
from tutormark.courses.models import Response

ARGUMENTS = ["grade", "--rubric", "rubric.csv", "--answers", "answers.csv", "--out", "out.csv"]
ANSWERS_HEADER = "answer_id,question_id,answer\n"
MARKED_HEADER = "question_id,answer,concept_id,present\n"


@pytest.fixture
def grade(tmp_path, monkeypatch, predictor):
    monkeypatch.chdir(tmp_path)

    def run(*options, rubric=RUBRIC_FILE, answers=ANSWERS_FILE, marked=MARKED_HEADER):
        for name, text in {"rubric": rubric, "answers": answers, "marked": marked}.items():
            Path(f"{name}.csv").write_bytes(text.encode())
        call_command(*ARGUMENTS, "--marked", "marked.csv", "--scores", "scores.csv", *options)

    return run


def rows(name):
    return list(csv.reader(Path(name).read_text("utf-8").splitlines()))


def outputs():
    return {path.name for path in Path().iterdir()} - {"rubric.csv", "answers.csv", "marked.csv"}


def test_the_two_outputs(grade, capsys):
    grade()
    assert rows("out.csv") == [
        ["answer_id", "concept_id", "probability", "present", "sure", "spans", "contradictions"],
        ["a1", "c1", "0.9000", "1", "1", "3-13", ""],
        ["a1", "c2", "0.2000", "0", "0", "", ""],
        ["a2", "c1", "0.9000", "1", "1", "5-9", ""],
        ["a3", "c1", "0.2000", "0", "0", "", ""],
        ["a3", "c2", "0.9000", "1", "1", "10-18", ""],
    ]
    assert rows("scores.csv") == [
        ["answer_id", "question_id", "score"],
        ["a1", "q1", "66.67"],
        ["a2", "q2", "100"],
        ["a3", "q1", "33.33"],
    ]
    assert capsys.readouterr().out == ""


def test_spans_count_code_points_of_the_cell_as_saved(grade):
    answer = ' 🔥 e\u0301\r\n"Dry" fuel '
    grade(answers=ANSWERS_HEADER + 'a1,q2,"{}"\r\n'.format(answer.replace('"', '""')))
    start, end = map(int, rows("out.csv")[1][5].split("-"))
    assert answer[start:end] == "fuel"


def test_an_empty_answer_scores_zero_without_the_model(grade, predictor):
    grade(answers=ANSWERS_HEADER + "a1,q2, \na2,q2,fuel\na3,q2,\n")
    assert [row[2] for row in rows("scores.csv")[1:]] == ["0", "100", "0"]
    assert [pair.answer for pair in predictor.asked] == ["fuel"]


def test_weights_over_100_are_never_guessed(grade):
    rubric = RUBRIC_FILE.replace("evaporates,2", "evaporates,100").replace("crystals,1", "crystals,100")
    with pytest.raises(CommandError, match=r"rubric.csv, row 2: .* total 200"):
        grade(rubric=rubric)
    for meaning, score in [("100", "100"), ("total", "50")]:
        grade("--full-marks", meaning, rubric=rubric)
        assert rows("scores.csv")[1][2] == score


@pytest.mark.parametrize(
    ("options", "files", "message"),
    [
        ([], {"marked": MARKED_HEADER + "q1,x,c1,maybe"}, "marked.csv, row 2: present must be 1 or 0"),
        (["--answers", "absent.csv"], {}, "absent.csv: can't be read"),
        (["--scores", "nowhere/scores.csv"], {}, "scores.csv: can't be written"),
        (["--out", "answers.csv"], {}, "answers.csv: this file is named twice"),
    ],
)
def test_bad_input_stops_before_the_model_and_leaves_no_output(grade, predictor, options, files, message):
    with pytest.raises(CommandError, match=message):
        grade(*options, **files)
    assert (outputs(), predictor.asked) == (set(), [])


def test_missing_models_leave_no_output(grade, monkeypatch):
    monkeypatch.setattr(
        model_loader, "load_standard_predictor", Mock(side_effect=ModelsUnavailable("Download them first."))
    )
    with pytest.raises(CommandError, match="Download them first"):
        grade()
    assert outputs() == set()


def test_from_a_shell_bad_input_gives_one_line_and_a_failing_status(tmp_path):
    (tmp_path / "rubric.csv").write_text(RUBRIC_FILE)
    (tmp_path / "answers.csv").write_text(ANSWERS_FILE + "a4,q9,Lost\n")
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tutormark.settings"}
    command = [sys.executable, "-m", "tutormark", *ARGUMENTS]
    ended = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    [message] = ended.stderr.splitlines()
    assert "answers.csv, row 5: the question_id “q9” is not in the rubric." in message
    assert (ended.returncode, ended.stdout) == (1, "")


def test_the_site_and_the_command_give_the_same_suggestions(grade, imported, tutor, predictor):
    answers = ANSWERS_FILE + "a4,q1,IT EVAPORATES.,,\na5,q2, ,,\n"
    imported(answers=answers)
    asked_by_the_site = set(predictor.asked)
    tutor.decide(Response.objects.get(code="a1"), [2])
    predictor.asked.clear()
    grade(answers=answers, marked=MARKED_HEADER + "q1,It evaporates.,c1,0\nq1,It evaporates.,c2,1\n")
    on_the_site = [
        (response.code, pytest.approx(prediction.probability, abs=1e-4), prediction.present, prediction.sure)
        for response in Response.objects.exclude(code="a1").order_by("code")
        for prediction in suggestions.suggest(response, rubrics.rubric_of(response.question)).values()
    ]
    in_the_file = [(row[0], float(row[2]), row[3] == "1", row[4] == "1") for row in rows("out.csv")[3:]]
    assert in_the_file == on_the_site
    assert [present for code, _, present, _ in in_the_file if code == "a4"] == [False, True]
    assert set(predictor.asked) == asked_by_the_site
