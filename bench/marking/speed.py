"""Pairs a second beside both peers, with model loading left out; then how time grows, and the peak memory.

python -m bench.marking.speed DATA TOOLS      TOOLS holds peers.py

To stand in for a processor without bfloat16 or AVX-512, set ONEDNN_MAX_CPU_ISA=AVX2 and ATEN_CPU_CAPABILITY=avx2.
"""

import argparse
import random
import re
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from bench.marking.examples import labelled
from grading.engine.predictor import ConceptPredictor
from grading.engine.types import Pair

SETS = ("scientsbank-uq", "keypoints-dev-long", "safety-it")
# The peers are slow, so they are timed on a random sample.
SAMPLES = {"nli": 60, "paper": 15}


def sample_answers(directory: Path, answer_count: int | None) -> list[Pair]:
    pairs = [example.pair for example in labelled(directory)]
    answers = sorted({pair.answer for pair in pairs})
    sampled = set(random.Random(0).sample(answers, min(len(answers), answer_count or len(answers))))
    return [pair for pair in pairs if pair.answer in sampled]


def seconds(predictor: ConceptPredictor, pairs: Sequence[Pair]) -> float:
    start = time.perf_counter()
    predictor.predict(pairs)
    return time.perf_counter() - start


def peer_speeds(peer: str, data: Path, tools: Path) -> list[float]:
    with TemporaryDirectory() as out:
        options = [*(data / name for name in SETS), "--out", out, "--limit", str(SAMPLES[peer])]
        printed = subprocess.check_output([sys.executable, tools / "peers.py", peer, *options], text=True)
    return [float(figure) for figure in re.findall(r"([\d.]+) pairs/s", printed)]


def growth(predictor: ConceptPredictor, pairs: list[Pair]) -> dict[str, float]:
    count = min(len(pairs), 600) // 10
    pairs = random.Random(0).sample(pairs, 10 * count)
    longer = [replace(pairs[at], answer=" ".join(each.answer for each in pairs[at::count])) for at in range(count)]
    base = seconds(predictor, pairs[:count])
    return {
        "ten times the answers": seconds(predictor, pairs) / base,
        "ten times as long": seconds(predictor, longer) / base,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("tools", type=Path)
    parser.add_argument("--answer-count", type=int, help="time a random sample of each set's answers")
    args = parser.parse_args()
    sets = [sample_answers(args.data / name, args.answer_count) for name in SETS]
    predictor = ConceptPredictor()
    predictor.predict([pairs[0] for pairs in sets])
    ours = [len(pairs) / seconds(predictor, pairs) for pairs in sets]
    print("pairs/s", *SETS, sep="\t")
    print("tutormark", *(f"{each:.1f}" for each in ours), sep="\t", flush=True)
    for peer in SAMPLES:
        theirs = peer_speeds(peer, args.data, args.tools)
        ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
        cells = [f"{other} ({ratio:.1f} times)" for other, ratio in zip(theirs, ratios, strict=True)]
        print(peer, *cells, f"geometric mean {geometric_mean(ratios):.1f}", sep="\t", flush=True)
    for name, ratio in growth(predictor, sets[0]).items():
        print(f"{name}: {ratio:.1f} times the time")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


if __name__ == "__main__":
    main()
