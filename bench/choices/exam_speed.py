"""An exam through a plain pandas script, through `tutormark items`, and through a real site. Linux only.

.venv/bin/pip install pandas
.venv/bin/python bench/choices/exam_speed.py KEY RESPONSES [--blank TEXT]
"""

import argparse
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from tests.browser import steps
from tests.browser.chromium import find_chromium
from tests.tutormark.hosting.running import RunningSite

REPEATS = 7


def timed(*arguments: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def time_scripts(key: Path, responses: Path, blank: str, folder: Path) -> tuple[float, float]:
    """The medians of pandas and of the command, run by turns, start-up included."""
    script = [Path(__file__).with_name("pandas_items.py"), key, responses, folder / "pandas"]
    command = ["-m", "tutormark", "items", "--key", key, "--responses", responses, "--blank", blank]
    times = [(timed(*script), timed(*command, "--out", folder / "command")) for _ in range(REPEATS)]
    for name in ("pandas", "command"):
        print(name, json.loads((folder / name / "summary.json").read_text()))
    return median(each[0] for each in times), median(each[1] for each in times)


def open_a_course(page: Page, site: RunningSite) -> None:
    page.goto(re.findall(r"http\S+/setup/\S+", site.output)[0])
    steps.create_account(page, "Tess Ward", "tess@example.org")
    steps.follow(page, "New course")
    page.get_by_label("Title").fill("Exams")
    steps.press(page, "Create course")


def time_import(page: Page, key: Path, responses: Path, blank: str) -> float:
    """From sending the files until the page says that every answer is scored."""
    steps.follow(page, "Import")
    steps.follow(page, "Upload choices")
    page.get_by_role("button", name="Key", exact=True).set_input_files(key)
    page.get_by_label("Responses").set_input_files(responses)
    page.get_by_label("Code for no answer").fill(blank)
    started = time.perf_counter()
    steps.press(page, "Preview")
    steps.press(page, "Import and score")
    page.get_by_text("need no review").wait_for(timeout=600_000)
    return time.perf_counter() - started


def print_analysis(page: Page) -> None:
    steps.follow(page, "Item analysis")
    first = page.locator(".panel > .d-flex").filter(has_text=re.compile(r"Question 1\b"))
    parts = page.locator(".stages .panel, h2:has(+ .alert), .alert").or_(first)
    print("site", *(" ".join(text.split()) for text in parts.all_inner_texts()), sep="\n  ")


def peak_megabytes(site: RunningSite) -> dict[str, float]:
    """The most that each process of the site has held in memory, by its command."""
    pid, peaks = site.process.pid, {}
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        command = " ".join(Path(f"/proc/{child}/cmdline").read_text().split("\0")[3:])
        peaks[command] = int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{child}/status").read_text())[0]) / 1024
    return peaks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("key", type=Path)
    parser.add_argument("responses", type=Path)
    parser.add_argument("--blank", default="")
    exam = vars(parser.parse_args())
    with TemporaryDirectory() as folder:
        pandas, command = time_scripts(**exam, folder=Path(folder))
        with RunningSite(Path(folder), "serve") as site, sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
            open_a_course(page, site)
            imported = time_import(page, **exam)
            print_analysis(page)
            peaks = peak_megabytes(site)
    print("\n| | seconds | times pandas |\n|---|--:|--:|")
    for name, seconds in {"pandas": pandas, "command": command, "site": imported}.items():
        print(f"| {name} | {seconds:.2f} | {seconds / pandas:.1f} |")
    print("\n| process | peak MB |\n|---|--:|", *(f"| {name} | {peak:.0f} |" for name, peak in peaks.items()), sep="\n")


if __name__ == "__main__":
    main()
