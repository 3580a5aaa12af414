import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcq.tables.exams import read_exam
from tests.choices import KEY_FILE, RESPONSES_FILE
from tutormark.files.problems import FileProblem
from tutormark.files.reading import Source


def read(key=KEY_FILE, responses=RESPONSES_FILE, blank=""):
    return read_exam(Source("key.csv", key.encode()), Source("responses.csv", responses.encode()), blank)


@given(st.lists(st.sampled_from("ABCDE"), unique=True), st.sampled_from(["", " ", ",", ", ", ";", "|"]), st.booleans())
def test_ticks_are_read_in_any_order_case_and_spacing(letters, between, is_lower):
    cell = between.join(letters)
    exam = read(responses=f'Q1,Q2,Q3\nA,"{cell.lower() if is_lower else cell}",A')
    assert exam.items[1].answers == ["".join(sorted(letters))]


@given(st.text(max_size=6), st.text(max_size=6))
def test_any_cell_is_read_or_explained(key, response):
    try:
        [item] = read(f"item,key\nQ1,{key}", f"learner,Q1\nNia,{response}").items
    except FileProblem:
        return
    assert item.right.isalnum()


def test_a_sheet_with_a_title_semicolons_and_gaps_reads_the_same():
    saved = "Results, June\n\n" + RESPONSES_FILE.replace(",", ";").replace("Q", "q ").replace("\nSam", "\n;;;\nSam")
    assert read(responses=saved) == read()


def test_numbered_options_and_a_code_for_no_answer():
    [item] = read("item,key\nQ1,3", "Q1\n3.0\n8\n1", blank="8").items
    assert item.answers == ["3", "", "1"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"key": KEY_FILE.replace("Q2,BD", "Q2,")}, "key.csv, row 3: the item “Q2” has no key"),
        ({"key": KEY_FILE.replace("Q3,A", "Q3,C")}, "key.csv, row 4: the key of “Q3” is “C”, and its options are A, B"),
        ({"key": KEY_FILE + "q1,A"}, "key.csv, row 5: the item “q1” is repeated"),
        ({"key": KEY_FILE + "Q4,A"}, "responses.csv, row 1: there is no column named Q4"),
        ({"key": "item,key\nQ1,C\nQ2,BD"}, "responses.csv: the column “Q3” has no key in key.csv"),
        ({"responses": RESPONSES_FILE + "Kim,A,BX,A"}, "responses.csv, row 5: the response to “Q2” is “BX”"),
        ({"responses": RESPONSES_FILE + "nia,A,B,A"}, "responses.csv, row 5: “nia” is also in row 2"),
        ({"responses": "Q1,Q2,Q3"}, "responses.csv: there are no responses"),
        ({"key": "item,key\nQ1,A", "responses": "Q1\nNA"}, "row 2: the response to “Q1” is “NA”, which looks like a"),
        ({"key": "item,key\nQ1,1", "responses": "Q1\n10"}, "row 2: the response to “Q1” is “10”, which could be one"),
    ],
)
def test_a_fault_names_its_place(files, message):
    with pytest.raises(FileProblem, match=message):
        read(**files)


def test_read_exam_key_row_is_not_a_learner():
    exam = read(responses=RESPONSES_FILE + "KEY,C,DB,A\n")
    assert [learner.name for learner in exam.learners] == ["Nia", "Sam", "Joy"]
    assert exam.notes == ["Row 5 repeats the key, and is left out."]


def test_read_exam_key_row_differs_from_key_is_refused():
    with pytest.raises(FileProblem, match=r"row 5: “Answer key” seems to be a key, but differs from key.csv at “Q2”"):
        read(responses=RESPONSES_FILE + "Answer key,C,B,A\n")


def test_read_exam_decomposed_header_and_area_match_composed():
    exam = read("item,key,area\nPerché,A,Unità\nQ2,B,Unita\u0300", "Perche\u0301,Q2\nA,B")
    assert (exam.items[0].answers, exam.areas) == (["A"], ["Unità"])


def test_read_exam_closing_code_fence_is_not_a_learner():
    assert read(responses=f"```csv\n{RESPONSES_FILE}```\n") == read()
