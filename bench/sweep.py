"""Times variants of fit, partial_fit and predict on shapes drawn from a seed, worst ratio first."""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import rosenblatt
import scipy.sparse
from race import SETTLE_SECONDS, timed
from run import duration
from sklearn import linear_model

FIVE_EPOCHS: dict[str, Any] = {"max_iter": 5, "tol": None}
SETTINGS: dict[str, dict[str, Any]] = {
    "five epochs": FIVE_EPOCHS,
    "defaults": {},
    "unshuffled": {**FIVE_EPOCHS, "shuffle": False},
    "balanced": {**FIVE_EPOCHS, "class_weight": "balanced"},
    "early stopping": {"early_stopping": True},
    **{name: {**FIVE_EPOCHS, "penalty": name} for name in ("l1", "l2", "elasticnet")},
}
FORMS: dict[str, Callable[[Any], Any]] = {
    "float32": lambda x: x.astype(np.float32),
    "Fortran": np.asfortranarray,
    "uint8": lambda x: (x * 30 + 128).clip(0, 255).astype(np.uint8),
    "DataFrame": lambda x: pd.DataFrame(x).add_prefix("x"),
}
# Rows, columns, classes, and the values in a row if it is sparse.
SHAPES = [
    (200, 5, 3, 0),
    (2_000, 60, 10, 0),
    (500_000, 2, 2, 0),
    (100_000, 40, 2, 0),
    (20_000, 20, 100, 0),
    (10_000, 500, 10, 0),
    (200, 50_000, 2, 0),
    (50_000, 20_000, 2, 40),
    (10_000, 100_000, 12, 100),
]

Case = tuple[str, Callable[[], Any], list[Callable[[], Any]]]


def draw(rng: np.random.Generator, rows: int, columns: int, classes: int, filled: int) -> Any:
    if filled:
        places = (columns ** rng.random(rows * filled)).astype(np.int32) - 1
        offsets = np.arange(rows + 1, dtype=np.int32) * filled
        x = scipy.sparse.csr_matrix((rng.random(rows * filled), places, offsets), (rows, columns))
        x.sum_duplicates()
    else:
        x = rng.standard_normal((rows, columns))
    scores = x @ rng.standard_normal((columns, classes))
    scores -= scores.mean(axis=0)
    y = (scores + 0.3 * scores.std() * rng.standard_normal(scores.shape)).argmax(axis=1)
    y[: 2 * classes] = np.arange(2 * classes) % classes
    return x, y


def cases(x: Any, y: Any) -> Iterator[Case]:
    def fitting(name: str, ours: Any, theirs: Any, data: Any) -> Case:
        peers: list[Callable[[], Any]] = [partial(theirs(n_jobs=n).fit, data, y) for n in (1, 2)]
        return f"fit, {name}", partial(ours.fit, data, y), peers

    def perceptrons(name: str, settings: dict[str, Any], data: Any) -> Case:
        theirs = partial(linear_model.Perceptron, **settings)
        return fitting(name, rosenblatt.Perceptron(**settings), theirs, data)

    for name, settings in SETTINGS.items():
        yield perceptrons(name, settings, x)
    averaged = partial(linear_model.SGDClassifier, "perceptron", penalty=None, average=True)
    yield fitting(
        "averaged",
        rosenblatt.AveragedPerceptron(max_iter=5),
        partial(averaged, learning_rate="constant", eta0=1, **FIVE_EPOCHS),
        x,
    )
    forms = {name: form(x) for name, form in FORMS.items() if isinstance(x, np.ndarray)}
    for name, data in {"float64": x, **forms}.items():
        if data is not x:
            yield perceptrons(name, FIVE_EPOCHS, data)
        ours, theirs = (
            m.Perceptron(**FIVE_EPOCHS).fit(data, y) for m in (rosenblatt, linear_model)
        )
        yield f"predict, {name}", partial(ours.predict, data), [partial(theirs.predict, data)]
        if data is x:
            batch = x[:100], y[:100]
            calls = [partial(model.partial_fit, *batch) for model in (ours, theirs)]
            yield "partial_fit, 100 rows", calls[0], [calls[1]]


def seconds_for(work: Callable[[], Any]) -> float:
    first = timed(work)[0]
    return first if first > 0.3 else min(timed(work, 1 + int(0.01 / first))[0] for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="run the cases whose names hold this")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(given.seed)

    results = []
    for rows, columns, classes, filled in SHAPES:
        rows, columns = (round(size * rng.uniform(0.8, 1.25)) for size in (rows, columns))
        shape = f"{rows:,} × {columns:,}{' sparse' if filled else ''}, {classes} classes"
        for name, ours, peers in cases(*draw(rng, rows, columns, classes, filled)):
            if given.only not in f"{name}; {shape}":
                continue
            time.sleep(SETTLE_SECONDS / 2)
            own, peer = seconds_for(ours), min(map(seconds_for, peers))
            results.append((peer / own, f"{name} | {shape} | {duration(own)} | {duration(peer)}"))
    print("| ratio | work | data | ours | scikit-learn |\n|---|---|---|---|---|")
    for ratio, line in sorted(results):
        print(f"| {ratio:.1f}× | {line} |")


if __name__ == "__main__":
    main()
