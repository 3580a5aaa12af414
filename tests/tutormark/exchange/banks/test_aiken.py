import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.banks import read, reasons, shares
from tutormark.exchange.banks import aiken

words = st.text("abcé字 ).:<>=", max_size=12).map(lambda text: f"word {text}".strip())
questions = st.lists(
    st.tuples(words, st.lists(words, min_size=2, max_size=6, unique=True), st.integers(0, 1)), min_size=1, max_size=4
)


@given(
    questions,
    st.sampled_from(["{}) ", "{}.", "  ({})  ", "{} - "]),
    st.sampled_from(["ANSWER: {}", "answer:{} ", " Answer : {}.", "Correct answer: {})", "ANSWER {}"]),
    st.sampled_from(["ABCDEF", "abcdef"]),
    st.sampled_from(["\n", "\r\n", "\n\n", " \r\n\t\r\n", "\r"]),
)
def test_any_way_of_typing_gives_the_same_questions(typed, option, key, letters, newline):
    lines = []
    for stem, options, right in typed:
        lines += [stem, *(option.format(letter) + text for letter, text in zip(letters, options, strict=False))]
        lines.append(key.format(letters[right]))
    bank = read(newline.join(lines))
    assert (bank.format, bank.problems) == ("aiken", [])
    assert [(each.text, shares(each)) for each in bank.questions] == [
        (stem, {text: float(place == right) for place, text in enumerate(options)}) for stem, options, right in typed
    ]


@given(
    st.lists(
        st.sampled_from(["A) a", "a. b", "B) b", "b) c", "Z.", "ANSWER: A", "ANSWER:", "ANSWER: A, B", "Why?", ""])
    )
)
def test_no_text_crashes_it_and_nothing_is_dropped_in_silence(lines):
    entries = aiken.read("\n".join(lines))
    assert all(entry.question or entry.notes for entry in entries)
    assert len(entries) >= sum(line.startswith("ANSWER") for line in lines)


@pytest.mark.parametrize(
    "stem", ["E. coli is what?", "A. thaliana is what?", "Read this.\nWhat is it?", "Take\na) one\nb) two\nWhich?"]
)
def test_a_stem_may_look_like_an_option_or_span_lines(stem):
    bank = read(f"First?\nA) x\nB) y\nANSWER: A\n{stem}\nA) A plant\nthat flowers\nB) A germ\nANSWER: B")
    assert (bank.questions[1].text, shares(bank.questions[1])) == (stem, {"A plant that flowers": 0, "A germ": 1})


def test_a_comma_on_every_line_makes_no_table():
    assert read("So, which?\nA) 1, 2\nB) 1, 3\nC) 2, 3\nD) 3, 4\nANSWER: B").format == "aiken"


def test_mistakes_are_listed_and_spoil_no_neighbour():
    bank = read("One?\nA) x\nB) y\nTwo?\nA) x\nB) y\nANSWER: C\nThree?\nA) x\nB) y\nANSWER: B")
    assert [each.text for each in bank.questions] == ["Three?"]
    assert "line 1: Skipped: “One?” has no line such as “ANSWER: B”" in reasons(bank)
    assert "line 4: Skipped: its answer “C” is not the letter" in reasons(bank)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_is_read_as_notepad_saves_it(encoding):
    text = "Quelle est la température de l'eau glacée ?\nA) Zéro degré\nB) Très élevée\nANSWER: A\n"
    assert shares(read(text.encode(encoding)).questions[0]) == {"Zéro degré": 1, "Très élevée": 0}


@pytest.mark.parametrize(
    "text",
    [
        "Столица?\nА) Москва\nБ) Тверь\nANSWER: А",
        "Столица?\nА. Москва\nБ. Тверь\nОтвет: Б",
        "Capital?\nA) Rome\nB) Milan\nС) Turin\nANSWER: A",
        "Capital?\nА) Rome\nB) Milan\nC) Turin\nANSWER: B",
        "Capital?\nA) Rome\nB) Milan\nANSWER: В",
    ],
)
def test_aiken_cyrillic_option_letter_names_the_cause(text):
    bank = read(text)
    assert bank.questions == []
    assert "is a Cyrillic letter. Letter the options and the answer with the Latin A, B, C." in reasons(bank)
