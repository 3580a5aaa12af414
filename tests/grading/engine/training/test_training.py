import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from grading.engine.training import storage
from grading.engine.training.base_model import load_encoder
from grading.engine.training.examples import NotEnoughDecisions
from grading.engine.training.splits import split
from grading.engine.types import ModelsUnavailable

WORDS = "embeddings.word_embeddings.weight"


class Cancelled(Exception):
    pass


def changed_weights(folder, base):
    before, after = load_encoder(Path(base)).state_dict(), load_file(folder / "model.safetensors")
    return {name for name in after if not torch.equal(before[name], after[name])}


def test_it_learns_and_is_reported_beside_the_current_engine(trained):
    *_, report = trained
    for part in (report.unseen_answers, report.unseen_questions):
        assert part.tuned.macro_f1 > 0.95
        assert part.current.accuracy == pytest.approx(part.absent / part.decisions)
    assert (report.unseen_answers.questions, report.unseen_questions.questions) == (5, 1)
    assert len(report.validation_macro_f1) == 3


def test_the_folder_is_flat_json_and_safetensors_with_no_answer_in_it(trained):
    folder, examples, report = trained
    assert {path.suffix for path in folder.iterdir()} == {".json", ".safetensors"}
    assert json.loads((folder / "card.json").read_bytes())["report"] == asdict(report)
    written = "".join(path.read_text() for path in folder.glob("*.json"))
    assert not any(example.pair.answer in written for example in examples)


def test_the_current_engine_is_asked_about_the_held_out_pairs_only(tmp_path, train_tiny, make_examples, make_engine):
    engine, examples = make_engine(), make_examples()
    report = train_tiny(tmp_path, examples, engine)
    assert engine.asked == [example.pair for example in split(examples, seed=0).unseen_answers]
    assert report.unseen_questions is None


@pytest.fixture(scope="module")
def head_after(tmp_path_factory, train_tiny, make_examples):
    def run(**choices):
        folder = tmp_path_factory.mktemp("variant")
        train_tiny(folder, make_examples(answers=30, present_every=3), **choices)
        return load_file(folder / "head.safetensors")["weight"]

    return run


@pytest.fixture(scope="module")
def default_head(head_after):
    return head_after()


def test_the_same_recipe_gives_the_same_model(head_after, default_head):
    assert torch.equal(head_after(), default_head)


@pytest.mark.parametrize(
    "choices",
    [
        {"input": "QCONC"},
        {"input": "REF"},
        {"input": "QREF"},
        {"pooling": "min"},
        {"dropout": 0.4},
        {"balancing": "none"},
        {"epochs": 1},
        {"learning_rate": 0.001},
        {"pretraining": "texts", "pretraining_epochs": 1},
        {"seed": 1},
    ],
    ids=str,
)
def test_each_option_changes_the_model(head_after, default_head, choices):
    assert not torch.equal(head_after(**choices), default_head)


def test_class_weights_reach_the_loss(head_after):
    assert not torch.equal(head_after(balancing="weight"), head_after(balancing="none"))


def test_a_frozen_encoder_stays_as_it_was(tmp_path, train_tiny, tiny_bert):
    train_tiny(tmp_path, frozen_encoder=True)
    assert changed_weights(tmp_path, tiny_bert) == set()


def test_the_words_that_occur_are_trained_and_the_others_are_kept(trained, tiny_bert):
    model = storage.load(trained[0])
    moved = (
        model.classifier.encoder.state_dict()[WORDS].cpu() != load_encoder(Path(tiny_bert)).state_dict()[WORDS]
    ).any(1)
    assert moved[model.reader.tokens("evaporates freezes")].all()
    assert not moved[model.reader.tokens("happens dries")].any()


def test_studied_weights_reach_the_encoder_which_keeps_its_pooler(tmp_path, train_tiny, tiny_bert):
    train_tiny(tmp_path, pretraining="texts", pretraining_epochs=1, frozen_encoder=True)
    changed = changed_weights(tmp_path, tiny_bert)
    assert {WORDS, "encoder.layer.0.output.dense.weight"} <= changed
    assert "pooler.dense.weight" not in changed


def test_a_frozen_encoder_stays_frozen_after_studying(tmp_path, train_tiny):
    for epochs in (1, 2):
        train_tiny(
            tmp_path / str(epochs), epochs=epochs, pretraining="texts", pretraining_epochs=1, frozen_encoder=True
        )
    assert changed_weights(tmp_path / "2", tmp_path / "1") == set()


def test_added_words_are_saved_and_come_from_training_answers_only(tmp_path, train_tiny, make_examples):
    examples = make_examples(questions=5, answers=20)
    held_out = split(examples, seed=0).unseen_questions[0].pair.question
    examples = [
        replace(
            e, pair=replace(e.pair, answer=f"{e.pair.answer} {'kettle' if e.pair.question == held_out else 'brine'}")
        )
        for e in examples
    ]
    report = train_tiny(tmp_path, examples, pretraining="texts-and-words", pretraining_epochs=1, new_word_uses=10)
    model = storage.load(tmp_path)
    assert report.added_words == 1
    assert model.reader.tokens("brine") == [model.classifier.encoder.config.vocab_size - 1]


def test_it_learns_from_the_end_of_answers_longer_than_the_length(tmp_path, train_tiny, make_examples):
    examples = [replace(e, pair=replace(e.pair, answer="then " * 30 + e.pair.answer)) for e in make_examples(4)]
    report = train_tiny(tmp_path, examples, max_length=32, pooling="max", epochs=5)
    assert len(storage.load(tmp_path).reader.read(examples[0].pair).windows) > 1
    assert report.unseen_answers.tuned.accuracy > 0.9


def test_concepts_that_did_not_fit_are_counted(tmp_path, train_tiny, make_examples):
    examples = make_examples()
    examples[:40] = [replace(e, pair=replace(e.pair, concept="water " * 40)) for e in examples[:40]]
    assert train_tiny(tmp_path, examples, max_length=32).shortened_decisions == 40


def test_ref_counts_whole_answers(tmp_path, train_tiny, make_examples):
    examples = make_examples(answers=50)
    examples += [replace(e, pair=replace(e.pair, concept="Salt stays")) for e in examples]
    report = train_tiny(tmp_path, examples, input="REF")
    assert report.whole_answers
    assert (report.training_decisions, report.validation_decisions, report.unseen_answers.decisions) == (80, 10, 10)


def test_progress_climbs_in_small_steps_to_its_total(tmp_path, train_tiny):
    reports = []
    train_tiny(tmp_path, progress=lambda done, total: reports.append(done / total), pretraining="texts")
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == (0, 1)
    assert max(torch.tensor(reports).diff()) < 0.1


@pytest.mark.parametrize("share", [0, 0.03, 0.2, 0.8, 0.995, 1])
def test_cancelling_in_any_phase_leaves_no_model(tmp_path, train_tiny, share):
    def cancel(done, total):
        if done >= share * total:
            raise Cancelled

    with pytest.raises(Cancelled):
        train_tiny(tmp_path, progress=cancel, pretraining="texts", pretraining_epochs=1)
    assert list(tmp_path.iterdir()) == []


def test_a_run_killed_while_it_saves_leaves_a_folder_that_does_not_load(tmp_path, train_tiny):
    seen_half_saved = []

    def try_loading(done, total):
        if (tmp_path / "model.safetensors").exists():
            with pytest.raises(ModelsUnavailable) as refusal:
                storage.load(tmp_path)
            seen_half_saved.append(refusal)

    train_tiny(tmp_path, progress=try_loading)
    assert seen_half_saved


def test_too_few_decisions_stop_it_before_any_work(tmp_path, train_tiny, make_examples):
    with pytest.raises(NotEnoughDecisions):
        train_tiny(tmp_path, make_examples(answers=5), progress=pytest.fail)
