import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import exports
from tests.exports import as_csv, rows_of
from tutormark.exchange import recognising
from tutormark.exchange.responses.columns import Use
from tutormark.exchange.responses.layouts import read_export
from tutormark.files.problems import FileProblem
from tutormark.files.reading import Source
from tutormark.files.writing import write_xlsx

FORMATS = {
    "moodle-responses": exports.MOODLE,
    "canvas-student-analysis": exports.CANVAS,
    "google-forms": exports.GOOGLE,
    "ms-forms": exports.MICROSOFT,
    "table": exports.PLAIN,
}


def read(data):
    return read_export(Source("answers.csv", data.encode() if isinstance(data, str) else data))


def answers(export):
    return [[column.cells.get(row) for column in export.questions] for row in export.rows]


def as_xlsx(rows):
    file = io.BytesIO()
    write_xlsx(file, rows)
    return file.getvalue()


SAVINGS = {
    "semicolons": lambda rows: as_csv(rows, delimiter=";").encode("cp1252"),
    "unicode text": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "workbook": as_xlsx,
    "title": lambda rows: as_csv([["Class test, May"], ["Name:", "Mr Ward"], [], *rows, [""] * 3]).encode("utf-8-sig"),
    "capitals": lambda rows: as_csv([[heading.upper() for heading in rows[0]], *rows[1:]]).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", FORMATS)
def test_each_export_is_known_however_it_was_saved(format, saving):
    data = SAVINGS[saving](rows_of(FORMATS[format]))
    contents = recognising.read(Source("answers", data))
    assert contents.format == format
    assert [problem for problem in contents.problems if "typed dash" not in problem.reason] == []
    assert contents.counts() == {"questions": 3, "types": {}, "rows": 2}
    assert answers(read(data)) == answers(read(FORMATS[format]))


def test_moodle_in_an_unknown_language_with_every_try():
    export = read(
        "Vezetéknév;Keresztnév;E-mail cím;Állapot;Kezdés;Vége;Idő;Pont/10,00;Kérdés 1;Válasz 1;Helyes válasz 1\n"
        "Kis;Anna;anna@example.org;;9:00;9:05;5;;Mi ez?;első;só\n"
        "Kis;Anna;;;9:00;9:05;5;;Mi ez?;második;só\n"
        "Kis;Anna;;Befejezve;9:00;9:05;5;10,00;Mi ez?;-;só\n"
        "Nagy;Béla;bela@example.org;Folyamatban;9:00;-;-;-;Mi ez?;félig;só\n"
    )
    assert answers(export) == [["második"]]
    assert {use: column.cells[4] for use, column in export.about.items()} == {
        Use.LAST_NAME: "Kis",
        Use.FIRST_NAME: "Anna",
        Use.EMAIL: "anna@example.org",
    }
    assert (export.questions[0].wording, export.questions[0].right_answer) == ("Mi ez?", "só")
    assert [(each.place, "not finished" in each.reason) for each in export.problems] == [("row 5", True)]


def test_moodles_shuffled_and_random_questions_are_sorted_by_their_words():
    export = read(
        "Surname,First name,State,Grade/2.00,Question 1,Response 1,Question 2,Response 2\n"
        "A,Ann,Finished,1,Pick: red; blue,red,Why?,Because\n"
        "B,Ben,Finished,1,How?,So,Pick: blue; red,blue\n"
    )
    assert {column.wording: column.cells for column in export.questions} == {
        "Pick: red; blue": {2: "red", 3: "blue"},
        "Why?": {2: "Because"},
        "How?": {3: "So"},
    }


def test_a_canvas_question_that_was_not_dealt_is_not_an_empty_answer():
    export = read("section,submitted,1: One,1.0,2: Two,1.0,n correct,n incorrect,score\nA,today,,0.0,,,0,1,0\n")
    assert answers(export) == [["", None]]


@pytest.mark.parametrize("text", [exports.CANVAS + "Exported on Monday\n", exports.PLAIN + "Average,,1,2,3\n"])
def test_a_line_under_the_table_is_no_learner(text):
    export = read(text)
    assert (export.rows, [problem.place for problem in export.problems]) == ([2, 3], ["row 4"])


def test_a_file_that_breaks_off_says_so():
    export = read(exports.MOODLE[:-60])
    assert export.rows == [2]
    assert "cut off" in export.problems[0].reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,Q1\n", "nothing under the header"),
        ("Nia,nia@example.org\nSam,sam@example.org\n", "Add a first row that names the columns"),
        ('Name,Q1\nNia,"It evapo', "may be cut off"),
        ("question_id,question,concept_id,concept,weight\nq,Why?,c,So,1\n", "this is a rubric"),
        ("item,key,area\nQ1,B,Cells\n", "this is a key"),
        ("Dear class, well done.\nSee you on Monday.\nBring a pen.\n", "no questions or answers"),
        ("Name" + ",Q" * 501 + "\nNia" + ",a" * 501 + "\n", "more than 500 columns"),
    ],
)
def test_a_wrong_file_is_named_for_what_it_is(text, message):
    with pytest.raises(FileProblem, match=message):
        recognising.read(Source("file.csv", text.encode()))


@given(st.sampled_from(list(FORMATS.values())), st.data())
def test_a_damaged_export_is_read_or_refused_and_never_crashes(text, data):
    rows = rows_of(text)
    kept = data.draw(st.lists(st.sampled_from(range(len(rows[0]))), min_size=1, max_size=12))
    damaged = as_csv([[row[place] for place in kept] for row in rows])
    try:
        contents = recognising.read(Source("file.csv", damaged[: data.draw(st.integers(0, 900))].encode()))
    except FileProblem as problem:
        assert str(problem).startswith("file.csv")  # noqa: PT017
    else:
        assert contents.counts()["rows"] <= 2


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), min_size=1, max_size=4))
def test_an_answer_is_kept_exactly_as_saved(texts):
    rows = [["Name", "Q1", "Q2"], *([f"Learner {place}", text, "x"] for place, text in enumerate(texts))]
    assert [first for first, _ in answers(read(as_csv(rows).encode("utf-8-sig")))] == texts
