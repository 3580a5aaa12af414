import shutil
from dataclasses import replace

import pytest

from grading.engine.training.file_names import CHECKSUMS, FILES
from grading.engine.training.report import measure
from grading.engine.training.splits import split
from grading.engine.training.tuned import TunedPredictor
from grading.engine.types import BLANK, ModelsUnavailable


@pytest.fixture
def make_predictor(trained, make_engine):
    return lambda **base_finding: TunedPredictor(trained[0], make_engine(**base_finding), "v2")


@pytest.fixture(scope="module")
def unseen(trained):
    return split(trained[1], seed=0).unseen_answers


def test_the_saved_model_gives_the_reported_figures(trained, make_predictor, unseen):
    predictions = make_predictor().predict([example.pair for example in unseen])
    assert measure([e.present for e in unseen], [f.present for f in predictions]) == trained[2].unseen_answers.tuned


def test_the_words_come_from_the_base_engine(make_predictor, unseen):
    words = {"evidence": ((0, 4),), "contradictions": ((5, 9),), "signature": b"abc"}
    [prediction] = make_predictor(**words).predict([next(e.pair for e in unseen if not e.present)])
    assert not prediction.present
    assert {name: getattr(prediction, name) for name in words} == words


def test_tuned_marker_concept_present_drops_base_contradiction(make_predictor, unseen):
    predictor = make_predictor(evidence=((0, 4),), contradictions=((5, 9),))
    [prediction] = predictor.predict([next(example.pair for example in unseen if example.present)])
    assert (prediction.present, prediction.evidence, prediction.contradictions) == (True, ((0, 4),), ())


@pytest.mark.parametrize(("present", "firm", "weak"), [(True, 0.95, 0.7), (False, 0.05, 0.3)])
def test_it_is_sure_only_where_the_base_engine_firmly_agrees(make_predictor, unseen, present, firm, weak):
    pairs = [example.pair for example in unseen if example.present == present]
    assert sum(prediction.sure for prediction in make_predictor(probability=firm).predict(pairs)) > 0.7 * len(pairs)
    assert not any(prediction.sure for prediction in make_predictor(probability=weak).predict(pairs))


def test_it_is_not_sure_on_a_new_question(make_predictor, unseen):
    pairs = [replace(example.pair, question="Why?") for example in unseen]
    assert not any(prediction.sure for prediction in make_predictor(probability=0.05).predict(pairs))


def test_a_model_from_few_decisions_is_never_sure(tmp_path, train_tiny, make_examples, make_engine):
    report = train_tiny(tmp_path, pooling="max", epochs=5)
    predictions = TunedPredictor(tmp_path, make_engine(0.05), "v2").predict(
        [example.pair for example in make_examples()]
    )
    assert report.unseen_answers.tuned.accuracy == 1
    assert not any(prediction.sure for prediction in predictions)


def test_the_very_end_of_a_long_answer_counts(make_predictor, unseen):
    opening = "then slowly salt dish freezes " * 700
    pairs = [replace(unseen[0].pair, answer=opening + ending) for ending in ("", "evaporates " * 27)]
    without, with_evidence = make_predictor(probability=0.05).predict(pairs)
    assert (without.present, with_evidence.present) == (False, True)
    assert not without.sure


def test_the_rest_of_a_batch_does_not_move_a_probability(make_predictor, unseen):
    predictor, pair = make_predictor(), unseen[0].pair
    [alone] = predictor.predict([pair])
    first, *_, last = predictor.predict([pair, replace(pair, answer="salt " * 25), *(e.pair for e in unseen), pair])
    assert first == last
    assert first.probability == pytest.approx(alone.probability, abs=1e-5)


def test_blank_and_odd_answers_are_marked_and_all_are_counted(make_predictor, unseen):
    counts = []
    pairs = [replace(unseen[0].pair, answer=answer) for answer in (" \n", "🙂", "\u200b", "الماء يتبخر", "🙂")]
    blank, *odd = make_predictor().predict(pairs, counts.append)
    assert blank == BLANK
    assert all(0 <= prediction.probability <= 1 for prediction in odd)
    assert sum(counts) == len(pairs)
    assert make_predictor().predict([], counts.append) == []


@pytest.mark.parametrize("name", [*FILES, CHECKSUMS])
@pytest.mark.parametrize(
    "harm", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:-1] + b"?")]
)
def test_a_missing_or_damaged_file_refuses_to_load(tmp_path, trained, make_engine, name, harm):
    folder = shutil.copytree(trained[0], tmp_path / "copy")
    harm(folder / name)
    with pytest.raises(ModelsUnavailable, match=f"{name} is missing or damaged"):
        TunedPredictor(folder, make_engine(), "v2")


def test_a_whole_answer_model_cannot_mark(tmp_path, train_tiny, make_engine):
    train_tiny(tmp_path, input="QREF")
    with pytest.raises(ValueError, match="judges whole answers"):
        TunedPredictor(tmp_path, make_engine(), "v2")
