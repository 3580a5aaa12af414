"""Macro-F1 of the plain entailment pipeline, on a random sample of each set because it is slow.

python -m bench.marking.peer_accuracy DATA TOOLS      TOOLS holds peers.py
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.marking.classroom import write_classroom_set
from grading.engine.training.report import measure
from training.datasets import read_rows

SETS = ("scientsbank-uq", "keypoints-dev-long", "realsumm-dev", "saf-de-ua", "saf-en-ua", "tricky")
SAMPLE = 120


def verdicts(path: Path) -> dict[tuple[str, str], bool]:
    return {(row["answer_id"], row["concept_id"]): row["present"] == "1" for row in read_rows(path)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("tools", type=Path)
    args = parser.parse_args()
    with TemporaryDirectory() as out:
        directories = [*(args.data / name for name in SETS), write_classroom_set(Path(out))]
        options = [*directories, "--out", out, "--limit", str(SAMPLE)]
        subprocess.run([sys.executable, args.tools / "peers.py", "nli", *options], check=True, capture_output=True)
        for directory in directories:
            name = directory.name
            truth, found = verdicts(directory / "truth.csv"), verdicts(Path(out, f"{name}.csv"))
            labelled = [pair for pair in found if pair in truth]
            figures = measure([truth[pair] for pair in labelled], [found[pair] for pair in labelled])
            print(f"{name}: {figures.macro_f1:.2f} on {len(labelled)} pairs")


if __name__ == "__main__":
    main()
