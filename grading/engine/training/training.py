"""One training run: from decisions to a saved model and its held-out figures."""

from collections.abc import Callable, Sequence
from pathlib import Path

from grading.engine.training.base_model import locate
from grading.engine.training.examples import Example, as_taught, check_enough, usable
from grading.engine.training.meter import Meter
from grading.engine.training.recipe import Recipe
from grading.engine.training.report import HeldOut, Report, measure
from grading.engine.training.splits import Splits, split
from grading.engine.training.storage import save
from grading.engine.training.tuned_model import TunedModel, fit
from grading.engine.training.verdicts import passing_share, verdicts
from grading.engine.types import Predictor
from grading.engine.wording import plain


def train(
    examples: Sequence[Example],
    recipe: Recipe,
    base_model: str,
    folder: Path,
    current: Predictor,
    progress: Callable[[int, int], object],
) -> Report:
    """`progress(done, total)` may raise to cancel, which leaves no model in `folder`."""
    check_enough(examples, recipe)
    locating, asking, fitting, saving = Meter(progress).parts(1, 3, 95, 1)
    base_folder = locate(base_model, locating)
    splits = split(usable(examples, recipe), recipe.seed)
    # Asked first: if the current engine can't run, that should not come out after hours of training.
    found_by_current = ask(current, splits, asking)
    run = fit(splits, recipe, base_folder, fitting)
    unseen_answers, unseen_questions = side_by_side(run.model, splits, found_by_current)
    report = Report(
        unseen_answers=unseen_answers,
        unseen_questions=unseen_questions,
        whole_answers=recipe.judges_whole_answers,
        training_decisions=len(as_taught(splits.training, recipe)),
        validation_decisions=len(as_taught(splits.validation, recipe)),
        best_epoch=run.history.best_epoch,
        validation_macro_f1=run.history.validation_macro_f1,
        added_words=run.added_words,
        shortened_decisions=run.shortened_decisions,
    )
    save(run.model, base_model, report, folder, saving)
    return report


def ask(current: Predictor, splits: Splits, meter: Meter) -> dict[Example, bool]:
    examples = splits.unseen_answers + splits.unseen_questions
    meter.beat()
    predictions = current.predict(
        [e.pair for e in examples], lambda count: meter.advance(count / max(1, len(examples)))
    )
    return {example: prediction.present for example, prediction in zip(examples, predictions, strict=True)}


def side_by_side(model: TunedModel, splits: Splits, found_by_current: dict[Example, bool]) -> list[HeldOut | None]:
    """The figures on unseen answers, then those on unseen questions."""

    def figures(examples: list[Example], tuned: list[bool]) -> HeldOut | None:
        if not examples:
            return None
        current = [found_by_current[example] for example in examples]
        if model.recipe.judges_whole_answers:
            current = verdicts(examples, current, passing_share(splits.training))
        truth = [example.present for example in as_taught(examples, model.recipe)]
        questions = len({plain(example.pair.question) for example in examples})
        return HeldOut(len(truth), truth.count(False), questions, measure(truth, tuned), measure(truth, current))

    return [
        figures(splits.unseen_answers, model.suggestions(splits.unseen_answers, model.record.unseen_answers)),
        figures(splits.unseen_questions, model.suggestions(splits.unseen_questions, model.record.unseen_questions)),
    ]
