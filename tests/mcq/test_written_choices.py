import pytest

from mcq.engine.keys import Key, Option, Style
from mcq.written_choices import ticked
from tutormark.courses.refusal import Refused


def key(style, *texts):
    return Key(Style(style), tuple(Option(letter, text, letter == "A") for letter, text in zip("ABCDE", texts)))  # noqa: B905


@pytest.mark.parametrize(
    ("options", "cell", "letters"),
    [
        (key("single", "Co", "CO"), "CO", "B"),
        (key("single", "It is not so", "It is"), "It is NOT\n_so_", "A"),
        (key("single", "2*3", "23"), " 23", "B"),
        (key("single", "Red", "Blue"), "b) Blue", "B"),
        (key("single", "B", "A"), "A", "B"),
        (key("truefalse", "True", "False"), "Falsch", "B"),
        (key("multi", "Salt", "Salt water", "Ice; snow"), "Ice; snow\n; Salt water", "BC"),
        (key("multi", "Red", "Blue", "Green"), "CA", "AC"),
        (key("multi", "Red", "Blue"), " ", ""),
    ],
)
def test_a_choice_is_read_by_its_words_or_its_letters(options, cell, letters):
    assert ticked(options, cell) == letters


@pytest.mark.parametrize(
    ("options", "cell"),
    [
        (key("multi", "a", "b", "a; b"), "a; b"),
        (key("single", "Same", "Same"), "Same"),
        (key("single", "A", "O", "B"), "C"),
        (key("single", "Red", "Blue"), "A) Blue"),
        (key("single", "6", "23"), "2*3"),
        (key("multi", "Red", "Blue"), "Red; Green"),
        (key("multi", "Red", "Blue", "Green", "Grey"), "bad"),
    ],
)
def test_it_is_never_guessed(options, cell):
    with pytest.raises(Refused):
        ticked(options, cell)


@pytest.mark.parametrize(
    ("options", "cell", "letters"),
    [
        (key("multi", "Neon", "CO₂"), "Neon; CO2", "AB"),
        (key("single", "10²", "10³"), "103", "B"),
        (key("single", "10²", "102"), "10²", "A"),
        (key("single", "CO₂", "CO2"), "CO2", "B"),
        (key("single", "Boyle's law", "Ohm's law"), "Ohm’s\u00a0law\u200b", "B"),
    ],
)
def test_ticked_cell_in_another_form_finds_option(options, cell, letters):
    assert ticked(options, cell) == letters


@pytest.mark.parametrize(("options", "cell"), [(key("single", "102", "20"), "10²"), (key("single", "2³", "²3"), "23")])
def test_ticked_flattening_would_guess_is_refused(options, cell):
    with pytest.raises(Refused):
        ticked(options, cell)
