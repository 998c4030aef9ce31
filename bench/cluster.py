"""Times `rosenblatt.dask.fit` beside dask-ml's Incremental, on a cluster of local processes, and
measures what a row and a round cost. It needs dask-ml. See docs/scaling.md."""

import argparse
import copy
import os
import statistics
import sys
from collections.abc import Callable
from typing import Any

import dask.array as da
import dask.config
import datasets
import numpy as np
import rosenblatt
import rosenblatt.dask
import sklearn.linear_model
from dask_ml.wrappers import Incremental
from distributed import Client, wait
from race import Contender, Lap, race, timed
from run import duration

TARGET = 5
PASSES = 10

WORK: dict[str, Callable[[], datasets.Data]] = {
    "fashion": datasets.fashion,
    "tall": lambda: datasets.gaussian(4_000_000, 28, 0),
    "wide": lambda: datasets.gaussian(1_000_000, 128, 0),
    "sparse": lambda: datasets.zipf(500_000, 50_000, 0),
}


def on_workers(client: Any, values: Any, partitions: int) -> Any:
    """Both sides start with the data spread evenly over the workers, in arrays of the workers' own
    as if they had read it, and not in the unaligned buffers that it came in."""
    workers = sorted(client.nthreads())
    blocks = []
    for number, rows in enumerate(np.array_split(np.arange(values.shape[0]), partitions)):
        block = values[rows[0] : rows[-1] + 1]
        worker = [workers[number % len(workers)]]
        [sent] = client.scatter([block], workers=worker, hash=False)
        own = client.submit(copy.deepcopy, sent, workers=worker)
        blocks.append(da.from_delayed(own, block.shape, meta=block[:0]))
    whole = client.persist(da.concatenate(blocks))
    wait(whole)
    return whole


def compare(client: Any, name: str, partitions: int, repeats: int) -> bool:
    x, y = WORK[name]()
    classes = np.unique(y)
    spread = on_workers(client, x, partitions), on_workers(client, y, partitions)

    def contender(fit: Callable[[Any, Any, int], Any]) -> Contender:
        def lap(seed: int) -> Lap:
            seconds, model = timed(lambda: fit(*spread, seed))
            return Lap(seconds, model.score(x, y))

        return lap

    def ours(rows: Any, labels: Any, seed: int) -> Any:
        model = rosenblatt.Perceptron(max_iter=PASSES, tol=None, random_state=seed)
        assert rosenblatt.dask.fit(model, rows, labels, client).n_iter_ == PASSES
        return model

    def incremental(jobs: int) -> Contender:
        def fit(rows: Any, labels: Any, seed: int) -> Any:
            inner = sklearn.linear_model.Perceptron(random_state=seed, n_jobs=jobs)
            model = Incremental(inner, random_state=seed)
            for _ in range(PASSES):
                model.partial_fit(rows, labels, classes=classes)
            return model.estimator_

        return contender(fit)

    # Threads help the peer only with several classes.
    choices = {1, len(client.nthreads())} if len(classes) > 2 else {1}
    peers = {f"`n_jobs={jobs}`": incremental(jobs) for jobs in choices}
    [result] = race({"ours": contender(ours)}, peers, repeats)
    print(
        f"| {name}, {x.shape[0]:,} × {x.shape[1]:,} | {duration(result.lap.seconds)} "
        f"| {result.peer}, {duration(result.peer_lap.seconds)} "
        f"| {result.ratio:.1f}×{'' if result.ratio >= TARGET else ' (short)'} "
        f"| {result.lap.accuracy:.1%}, {result.peer_lap.accuracy:.1%} |",
        flush=True,
    )
    return result.lap.accuracy >= result.peer_lap.accuracy - 0.01


def round_seconds(client: Any, rows: int, partitions: int, repeats: int) -> tuple[float, float]:
    """What one more round of AveragedPerceptron adds to a fit, and what the rest of it takes."""
    x, y = (on_workers(client, part, partitions) for part in datasets.gaussian(rows, 128, 0))

    def seconds(rounds: int) -> float:
        model = rosenblatt.AveragedPerceptron(max_iter=rounds)
        return timed(lambda: rosenblatt.dask.fit(model, x, y, client))[0]

    short, long = (statistics.median(seconds(n) for _ in range(repeats)) for n in (1, 1 + PASSES))
    each = (long - short) / PASSES
    return each, short - each


def measure_costs(client: Any, repeats: int) -> None:
    print("| rows × 128 | partitions | a round | the rest of the fit |\n|---|---|---|---|")
    cases = [(10_000, 16, False), (10_000, 128, False), (10_000, 128, True), (2_000_000, 16, False)]
    for rows, partitions, apart in cases:
        # Partitions that are larger than a chunk get a task each.
        with dask.config.set({"array.chunk-size": "1 B"} if apart else {}):
            each, rest = round_seconds(client, rows, partitions, repeats)
        layout = f"{partitions}, a task each" if apart else partitions
        print(f"| {rows:,} | {layout} | {duration(each)} | {duration(rest)} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=f"any of {', '.join(WORK)}, costs; by default all")
    parser.add_argument("--partitions", type=int, default=16)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    chosen = given.work or [*WORK, "costs"]
    if unknown := set(chosen) - {*WORK, "costs"}:
        parser.error(f"no such work: {', '.join(sorted(unknown))}")

    comparable = True
    with Client(
        n_workers=given.workers,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
    ) as client:
        # Neither side's imports are timed.
        client.run(exec, "import dask_ml.wrappers, rosenblatt.dask", {})
        if races := [name for name in chosen if name in WORK]:
            print("| work | ours | Incremental | ratio | accuracies |\n|---|---|---|---|---|")
        for name in races:
            try:
                comparable &= compare(client, name, given.partitions, given.repeats)
            except datasets.UnavailableError as reason:
                print(f"{name} skipped: {reason}", file=sys.stderr)
        if "costs" in chosen:
            measure_costs(client, given.repeats)
    return 0 if comparable else 1


if __name__ == "__main__":
    sys.exit(main())
