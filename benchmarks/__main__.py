"""Print the measurements as Markdown tables. Run nothing else on the machine meanwhile."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measure import compile_package
from benchmarks.sweep import SIZES, sweep
from benchmarks.targets import SECTIONS


def print_table(heading, rows):
    print(f"| {' | '.join(heading)} |\n|{' --- |' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", action="append", choices=[*SECTIONS, "sweep"])
parser.add_argument("--long-table", type=Path, help="a slow separable table, such as UCI sonar")
options = parser.parse_args()
chosen = options.only or [*SECTIONS, "sweep"]
long_table = options.long_table and options.long_table.resolve()

compile_package()
with tempfile.TemporaryDirectory() as scratch:
    if sections := [SECTIONS[name] for name in chosen if name in SECTIONS]:
        rows = (row for section in sections for row in section(Path(scratch), long_table))
        print_table(["what", "target", "measured"], rows)
    if "sweep" in chosen:
        print_table(["feature", "through", *SIZES], sweep(Path(scratch)))
