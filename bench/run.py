"""Times Rosenblatt beside its peers, and prints a Markdown table. See docs/performance.md."""

import argparse
import sys

from datasets import UnavailableError
from race import race
from rows import all_rows


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="the rows to run, such as A D; by default all")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0, help="for the synthetic data")
    given = parser.parse_args()

    print("| | work | through | ours | fastest peer | its time | ratio | target | accuracies |")
    print("|---|---|---|---|---|---|---|---|---|")
    comparable = True
    for row in all_rows(given.seed):
        if given.rows and row.name not in given.rows:
            continue
        try:
            results = race(*row.prepare(), min(given.repeats, row.most_repeats))
        except UnavailableError as reason:
            print(f"row {row.name} skipped: {reason}", file=sys.stderr)
            continue
        for result in results:
            as_good = result.lap.accuracy >= result.peer_lap.accuracy - row.tolerance
            comparable &= as_good
            cells = [
                row.name,
                row.work,
                result.ours,
                duration(result.lap.seconds),
                result.peer,
                duration(result.peer_lap.seconds),
                f"{result.ratio:.1f}×",
                f"{row.target:g}×" + ("" if result.ratio >= row.target else " (short)"),
                f"{result.lap.accuracy:.1%}, {result.peer_lap.accuracy:.1%}"
                + ("" if as_good else " (WORSE)"),
            ]
            print("|", " | ".join(cells), "|", flush=True)
    return 0 if comparable else 1


if __name__ == "__main__":
    sys.exit(main())
