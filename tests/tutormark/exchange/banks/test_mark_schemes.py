from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutormark.courses.bank_questions import BankQuestion, Type
from tutormark.exchange.banks import concepts
from tutormark.exchange.banks.mark_schemes import parse_mark_scheme

ESSAY = BankQuestion(Type.ESSAY, "Why?")


@pytest.mark.parametrize(
    "text",
    [
        "It boils (2 marks). Salt stays (1 mark).",
        "It boils (2 marks) Salt stays (1 mark)",
        "It boils [2 marks]; Salt stays [1 mark]",
        "It boils (2 pts), and Salt stays (1 pt)",
        "It boils (2) Salt stays (1)",
        "It boils [2]\nSalt stays [1]\n[Total: 3]",
        "It boils (2 Punkte). Salt stays (1 Punkt).",
        "It boils (two marks). Salt stays (one mark). Total: 3 marks",
        "It boils – 2 marks; Salt stays – 1 mark",
        "It boils: 2 points. Salt stays: 1 point.",
        "It boils = 2 marks\nSalt stays = 1 mark",
        "It boils for 2 marks, Salt stays for 1 mark",
        "It boils (2 marks). Salt stays",
        "It boils (weight 2). Salt stays (weight 1).",
        "It boils\t2\nSalt stays\t1",
        "2 marks for It boils, 1 mark for Salt stays.",
        "Award 2 marks for It boils and 1 mark for Salt stays",
        "2 marks: It boils. 1 mark: Salt stays.",
        "(2 marks) It boils\n(1 mark) Salt stays",
        "1. It boils (2 marks) 2. Salt stays (1 mark)",
        "Mark scheme: a) It boils (2 marks); b) Salt stays",
        "(i) It boils [2] (ii) Salt stays [1]",
        "Look for:\n- It boils (2 marks)\n- Salt stays (1 mark)\nMaximum 3 marks",
        "2 marks each:\n• It boils\n1 mark for each of the following:\n• Salt stays",
    ],
)
def test_parse_mark_scheme_usual_notation_gives_weighted_concepts(text):
    scheme = parse_mark_scheme(text)
    assert (scheme.concepts, scheme.full_weight) == ((("It boils", 2), ("Salt stays", 1)), None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A (2 marks). B (1 mark).", {"A": 2, "B": 1}),
        ("A (½ mark), B (1,5 marks), C (1½)", {"A": 0.5, "B": 1.5, "C (1½)": 1}),
        ("half a mark for A; 1½ marks for B", {"A": 0.5, "B": 1.5}),
        ("(1) It boils (2) Salt stays", {"It boils": 1, "Salt stays": 1}),
        ("It boils; salt stays;", {"It boils": 1, "salt stays": 1}),
        ("Water leaves (2 marks) by osmosis", {"Water leaves by osmosis": 2}),
        ("It boils. Salt stays, e.g. as crystals.", {"It boils.": 1, "Salt stays, e.g. as crystals.": 1}),
    ],
)
def test_parse_mark_scheme_other_forms_give_expected_concepts(text, expected):
    assert dict(parse_mark_scheme(text).concepts) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Equation (1) gives the force in (2) cases.",
        "Newton published it (1687)",
        "A line is fixed by 2 points in the plane.",
        "Water boils at 100 °C; ice melts at 0 °C.",
        "It holds for 2 points on the circle.",
        "The total is 5 moles, up to 3 of them gas.",
    ],
)
def test_parse_mark_scheme_numbers_in_prose_are_no_weights(text):
    assert parse_mark_scheme(text).concepts == ((text, 1),)


@pytest.mark.parametrize(
    ("text", "full_weight", "is_any_two"),
    [
        ("Any two of: fuel, oxygen or heat.", 2, True),
        ("Any two from (1 mark each):\n- fuel\n- oxygen\n- heat", 2, True),
        ("Any one of the following: fuel; oxygen; heat", 1, False),
        ("fuel (1) oxygen (1) heat (1) (max 2 marks)", 2, False),
        ("fuel (1 mark)\nAny one of: oxygen, heat", None, False),
    ],
)
def test_parse_mark_scheme_instruction_sets_rule(text, full_weight, is_any_two):
    scheme = parse_mark_scheme(text)
    assert dict(scheme.concepts) == {"fuel": 1, "oxygen": 1, "heat": 1}
    assert (scheme.full_weight, scheme.is_any_two) == (full_weight, is_any_two)


FRAGMENTS = [
    "It boils",
    "(2 marks)",
    "[1]",
    "1.",
    "a)",
    "Any two of:",
    "max 2",
    "2 marks for",
    ".",
    ";",
    "½",
    "\n",
    "\t",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5)).map(" ".join))
def test_parse_mark_scheme_any_text_gives_reachable_full_marks(text):
    scheme = parse_mark_scheme(text)
    assert all(concept.strip() for concept, _ in scheme.concepts)
    assert (scheme.full_weight or 0) <= sum(weight for _, weight in scheme.concepts)


@given(
    st.dictionaries(
        st.sampled_from(["It boils. It dries.", "Worth (2 marks)", "Any two of: a, b", "Max 2", "See 1. and 2. below"]),
        st.decimals("0.5", 100, places=2),
        min_size=3,
    ),
    st.booleans(),
)
def test_notes_exported_concepts_read_back_unchanged(weights, is_any_two):
    full_weight = sum(sorted(weights.values())[:2], Decimal(0))
    essay = BankQuestion(
        Type.ESSAY, "Why?", concepts=tuple(weights.items()), full_weight=full_weight, is_any_two=is_any_two
    )
    assert concepts.with_notes(ESSAY, concepts.as_notes(essay)) == essay


def test_notes_unreachable_full_marks_is_a_fault():
    essay = concepts.with_notes(ESSAY, "A\nB\nFull marks for a total weight of 10")
    assert "Nobody could earn full marks" in concepts.fault(essay)
