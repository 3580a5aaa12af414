"""Runs `tutormark grade` on each measuring set, and prints what `score.py` makes of it.

python -m bench.marking.accuracy DATA TOOLS [SET ...]      TOOLS holds score.py
"""

import argparse
import csv
import json
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from bench.marking import classroom
from training.datasets import read_rows

# After the colon: how many marked answers a question the engine may learn from.
RUNS = [
    *("scientsbank-uq", "keypoints-dev-long", "realsumm-dev", "saf-de-ua", "saf-en-ua", "tricky", "safety-it"),
    classroom.NAME,
]
PASS_MARK = 60


def measure(folder: Path, marked: str, tools: Path, scratch: Path) -> dict[str, float]:
    out, scores = scratch / "out.csv", scratch / "scores.csv"
    files = {"rubric": folder / "rubric.csv", "answers": folder / "answers.csv", "out": out, "scores": scores}
    if marked:
        files["marked"] = folder / "marked.csv" if marked == "all" else _sample(folder, int(marked), scratch)
    options = [f"--{name}={path}" for name, path in files.items()]
    subprocess.run([sys.executable, "-m", "tutormark", "grade", *options], check=True)
    figures = json.loads(subprocess.check_output([sys.executable, tools / "score.py", folder, out]))
    return figures | _passes(folder, scores) if folder.name == "safety-it" else figures


def _sample(folder: Path, count: int, scratch: Path) -> Path:
    by_question = defaultdict(list)
    for row in read_rows(folder / "marked.csv"):
        by_question[row["question_id"]].append(row)
    draw = random.Random(0)
    chosen = [row for each in by_question.values() for row in draw.sample(each, min(count, len(each)))]
    with (scratch / "marked.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(chosen[0]))
        writer.writeheader()
        writer.writerows(chosen)
    return scratch / "marked.csv"


def _passes(folder: Path, scores: Path) -> dict[str, float]:
    """For a set whose labels are the experts' pass or fail of the whole answer."""
    experts = {row["answer_id"]: row["present"] == "1" for row in read_rows(folder / "truth.csv")}
    engine = {row["answer_id"]: float(row["score"]) >= PASS_MARK for row in read_rows(scores)}
    return {
        name: round(fmean(engine[answer] == verdict for answer in experts if experts[answer] == verdict), 3)
        for name, verdict in (("passes_kept", True), ("fails_caught", False))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("tools", type=Path)
    parser.add_argument("runs", nargs="*", default=RUNS)
    args = parser.parse_args()
    for run in args.runs:
        name, _, marked = run.partition(":")
        with TemporaryDirectory() as scratch:
            directory = classroom.write_classroom_set(Path(scratch)) if name == classroom.NAME else args.data / name
            print(run, json.dumps(measure(directory, marked, args.tools, Path(scratch))), flush=True)


if __name__ == "__main__":
    main()
