"""Times Rosenblatt beside its peers, and prints a Markdown table. See docs/performance.md."""

import argparse
import sys
import warnings
from pathlib import Path

import chart
import machine
from datasets import UnavailableError
from race import Result, race
from rows import Row, all_rows


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def is_as_accurate(row: Row, result: Result) -> bool:
    return result.lap.accuracy >= result.peer_lap.accuracy - row.tolerance


def cells_of(row: Row, result: Result) -> dict[str, str]:
    ours, theirs = result.lap, result.peer_lap
    return {
        "": row.name,
        "work": row.work,
        "through": result.ours,
        "ours": duration(ours.seconds),
        "fastest peer": f"{result.peer}: {duration(theirs.seconds)}",
        "ratio": f"{result.ratio:.1f}×",
        "target": f"{row.target:g}×" + ("" if result.ratio >= row.target else " (short)"),
        "share of limit": f"{ours.least_seconds / ours.seconds:.0%}" if ours.least_seconds else "",
        "MB": f"{ours.memory / 1e6:.0f}, {theirs.memory / 1e6:.0f}",
        "accuracy": f"{ours.accuracy:.1%}, {theirs.accuracy:.1%}"
        + ("" if is_as_accurate(row, result) else " (WORSE)"),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="the rows to run, such as A D; by default all")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--quick", action="store_true", help="one repeat, and no slow peers")
    parser.add_argument("--seed", type=int, default=0, help="for the synthetic data")
    parser.add_argument("--avx2", action="store_true", help="keep our side from using AVX-512")
    parser.add_argument("--chart", type=Path, help="an SVG file for each row's lowest ratio")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    if given.avx2:
        machine.limit_to_avx2()
    print(
        f"This machine reads {machine.bytes_per_second() / 1e9:.0f} GB and does "
        f"{machine.multiply_adds_per_second() / 1e9:.0f} billion multiply-adds a second.\n"
    )

    done: list[tuple[Row, Result]] = []
    for row in all_rows(given.seed):
        if row.name not in given.rows if given.rows else given.quick and not row.quick:
            continue
        repeats = 1 if given.quick else min(given.repeats, row.most_repeats)
        try:
            results = race(*row.prepare(), repeats, row.within)
        except UnavailableError as reason:
            print(f"row {row.name} skipped: {reason}", file=sys.stderr)
            continue
        for result in results:
            cells = cells_of(row, result)
            if not done:
                print("|", " | ".join(cells), "|\n" + "|---" * len(cells) + "|")
            print("|", " | ".join(cells.values()), "|", flush=True)
            done.append((row, result))
    if given.chart:
        lowest: dict[str, float] = {}
        for row, result in done:
            name = "separability verdict, the lowest" if row.name == "L" else row.work
            lowest[name] = min(result.ratio, lowest.get(name, result.ratio))
        given.chart.write_text(chart.draw(list(lowest.items())))
    return 0 if all(is_as_accurate(row, result) for row, result in done) else 1


if __name__ == "__main__":
    sys.exit(main())
