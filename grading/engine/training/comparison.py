"""Several recipes over several seeds. Nothing is saved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev

from grading.engine.training.base_model import locate
from grading.engine.training.doubt import Trial
from grading.engine.training.examples import Example, check_enough, passed_answers, usable
from grading.engine.training.friedman import friedman
from grading.engine.training.meter import Meter
from grading.engine.training.recipe import Recipe
from grading.engine.training.report import Comparison, Figures, Spread, Standing, measure
from grading.engine.training.splits import Splits, split
from grading.engine.training.tuned_model import fit
from grading.engine.training.verdicts import passing_share, verdicts


@dataclass(frozen=True)
class Outcome:
    unseen_answers: Figures
    unseen_questions: Figures | None


def compare(
    examples: Sequence[Example],
    recipes: Mapping[str, Recipe],
    seeds: int,
    base_model: str,
    progress: Callable[[int, int], object],
) -> Comparison:
    """Each seed makes one split, which all the recipes share. Their own seeds are not used."""
    if len(recipes) < 2 or seeds < 2:
        raise ValueError("A comparison needs at least two recipes and at least two seeds.")
    # REF and QREF go first, since they leave out the questions that have no model answer, for all the others too.
    for recipe in sorted(recipes.values(), key=lambda recipe: not recipe.judges_whole_answers):
        check_enough(examples, recipe)
        examples = usable(examples, recipe)
    whole_answers = any(recipe.judges_whole_answers for recipe in recipes.values())

    locating, *rounds = Meter(progress).parts(0, *[1] * seeds)
    base_folder = locate(base_model, locating)
    outcomes: dict[str, list[Outcome]] = {label: [] for label in recipes}
    for seed, this_round in enumerate(rounds):
        splits = split(examples, seed)
        meters = this_round.parts(*(recipe.epochs for recipe in recipes.values()))
        for (label, recipe), meter in zip(recipes.items(), meters, strict=True):
            outcomes[label].append(_try(splits, replace(recipe, seed=seed), whole_answers, base_folder, meter))
    rounds[-1].finish()

    test = friedman({label: [run.unseen_answers.macro_f1 for run in runs] for label, runs in outcomes.items()})
    standings = [_standing(label, test.mean_ranks[label], runs) for label, runs in outcomes.items()]
    standings.sort(key=lambda standing: (standing.mean_rank, -standing.macro_f1.mean))
    return Comparison(standings, seeds, whole_answers, test.statistic, test.p_value, test.reading)


def _try(splits: Splits, recipe: Recipe, whole_answers: bool, base_folder: Path, meter: Meter) -> Outcome:
    model = fit(splits, recipe, base_folder, meter).model

    def figures(examples: list[Example], trials: list[Trial]) -> Figures:
        found = model.suggestions(examples, trials)
        if not whole_answers:
            return measure([example.present for example in examples], found)
        if not recipe.judges_whole_answers:
            found = verdicts(examples, found, passing_share(splits.training))
        return measure(passed_answers(examples), found)

    return Outcome(
        figures(splits.unseen_answers, model.record.unseen_answers),
        figures(splits.unseen_questions, model.record.unseen_questions) if splits.unseen_questions else None,
    )


def _standing(label: str, mean_rank: float, runs: Sequence[Outcome]) -> Standing:
    on_new_questions = [run.unseen_questions.macro_f1 for run in runs if run.unseen_questions]
    return Standing(
        label=label,
        mean_rank=mean_rank,
        accuracy=_spread([run.unseen_answers.accuracy for run in runs]),
        macro_f1=_spread([run.unseen_answers.macro_f1 for run in runs]),
        f1_absent=_spread([run.unseen_answers.f1_absent for run in runs]),
        unseen_questions_macro_f1=_spread(on_new_questions) if len(on_new_questions) > 1 else None,
    )


def _spread(values: list[float]) -> Spread:
    return Spread(fmean(values), stdev(values), values)
