import json
from dataclasses import asdict, replace

import pytest

from grading.engine.training.comparison import compare
from grading.engine.training.examples import NotEnoughDecisions


def test_a_recipe_that_learns_beats_one_that_cannot(make_examples, tiny_bert, quick):
    learns = replace(quick, pooling="max", epochs=3)
    recipes = {"Stuck": replace(learns, learning_rate=1e-7, epochs=1), "Learns": learns}
    reports = []

    result = compare(make_examples(6, 20), recipes, 6, tiny_bert, lambda *report: reports.append(report))

    best, worst = json.loads(json.dumps(asdict(result)))["standings"]
    assert (best["label"], best["mean_rank"], worst["mean_rank"]) == ("Learns", 1, 2)
    assert best["unseen_questions_macro_f1"]["mean"] > 0.9 > worst["unseen_questions_macro_f1"]["mean"]
    assert worst["macro_f1"]["standard_deviation"] > 0
    assert "“Learns” ranked best" in result.reading
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1]


def test_beside_ref_a_concept_model_is_judged_on_whole_answers(make_examples, tiny_bert, quick):
    # The verdict goes against the concept, so only a model that is taught verdicts can get them right.
    examples = [replace(e, answer_passed=not e.present) for e in make_examples(answers=60)]
    recipes = {name: replace(quick, input=name, pooling="max", epochs=3) for name in ("CONC", "REF")}
    result = compare(examples, recipes, 2, tiny_bert, lambda done, total: None)
    assert result.whole_answers
    assert [(s.label, round(s.accuracy.mean)) for s in result.standings] == [("REF", 1), ("CONC", 0)]


def test_a_comparison_is_checked_before_anything_is_trained(make_examples, tiny_bert, quick):
    recipes = {"CONC": quick, "REF": replace(quick, input="REF")}
    with pytest.raises(ValueError, match="at least two seeds"):
        compare(make_examples(), recipes, 1, tiny_bert, pytest.fail)
    with pytest.raises(NotEnoughDecisions, match="0 failed"):
        compare([replace(e, answer_passed=True) for e in make_examples()], recipes, 2, tiny_bert, pytest.fail)


def test_a_comparison_says_when_model_answers_are_what_is_missing(make_examples, tiny_bert, quick):
    examples = [replace(e, pair=replace(e.pair, model_answer="")) for e in make_examples()]
    with pytest.raises(NotEnoughDecisions, match="model answer"):
        compare(examples, {"CONC": quick, "REF": replace(quick, input="REF")}, 2, tiny_bert, pytest.fail)
