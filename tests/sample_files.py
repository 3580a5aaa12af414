"""The model-written input files in tests/samples."""

from pathlib import Path

SAMPLE_DIRECTORY = Path(__file__).parent / "samples"


def read_sample(name):
    return (SAMPLE_DIRECTORY / name).read_bytes()
