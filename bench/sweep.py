"""Times each learner and operation on shapes drawn from a seed, worst ratio first."""

import argparse
import itertools
import math
import pickle
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import door
import files
import machine
import numpy as np
import pandas as pd
import polars as pl
import rosenblatt
import scipy.sparse
from race import SETTLE_SECONDS, Lap, timed
from run import duration
from sklearn import datasets, linear_model, model_selection, svm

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
    (100, 5, 3, 0),
    (10_000_000, 4, 2, 0),
    (2_000, 60, 10, 0),
    (500_000, 2, 2, 0),
    (100_000, 40, 2, 0),
    (20_000, 20, 100, 0),
    (10_000, 500, 10, 0),
    (200, 100_000, 2, 0),
    (2_000, 3_000, 2, 20),
    (50_000, 20_000, 2, 40),
    (10_000, 100_000, 12, 100),
]

# Work that returns a Lap has timed itself.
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


def python_cases(x: Any, y: Any) -> Iterator[Case]:
    def fitting(name: str, ours: Any, theirs: Any, data: Any) -> Case:
        peers: list[Callable[[], Any]] = [
            partial(theirs(n_jobs=n).fit, data, y) for n in ((1, 2) if y.max() > 1 else (1,))
        ]
        return f"fit, {name}", partial(ours.fit, data, y), peers

    def perceptrons(name: str, settings: dict[str, Any], data: Any) -> Case:
        theirs = partial(linear_model.Perceptron, **settings)
        return fitting(name, rosenblatt.Perceptron(**settings), theirs, data)

    for name, settings in itertools.islice(SETTINGS.items(), 1 if len(y) > 2_000_000 else None):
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


def other_cases(x: Any, y: Any) -> Iterator[Case]:
    """Weights, folds, model files, the C++ API, and the learners that have no like peer."""
    ours, theirs = (m.Perceptron(**FIVE_EPOCHS) for m in (rosenblatt, linear_model))
    weights = 1.0 + np.arange(len(y)) % 3
    fit, peer_fit = (partial(model.fit, x, y, sample_weight=weights) for model in (ours, theirs))
    yield "fit, weighted", fit, [peer_fit]
    singles, labels = x.astype(np.float32), y.astype(np.int32)
    yield (
        "fit through C++",
        lambda: Lap(door.fit(singles, labels, 5, 0)[0]),
        [partial(theirs.fit, singles, y)],
    )
    if len(y) > 2_000_000:
        return
    folds = partial(model_selection.cross_val_score, X=x, y=y)
    yield "cv", partial(folds, ours), [partial(folds, theirs, n_jobs=n) for n in (1, 2)]

    own, other = files.FOLDER / "ours", files.FOLDER / "theirs"
    saves = partial(fit().save, own), lambda: other.write_bytes(pickle.dumps(theirs))
    peer_fit(), saves[0](), saves[1]()
    yield "save, against pickle", saves[0], [saves[1]]

    def anew(path: Path, save: Callable[[], Any]) -> None:
        path.unlink()
        save()

    yield (
        "save to a new file, against pickle",
        partial(anew, own, saves[0]),
        [partial(anew, other, saves[1])],
    )
    yield (
        "load, against pickle",
        partial(rosenblatt.load, own),
        [lambda: pickle.loads(other.read_bytes())],
    )

    in_order = linear_model.Perceptron(shuffle=False, **FIVE_EPOCHS)
    dual = rosenblatt.DualPerceptron(max_iter=5)
    yield "fit, dual", partial(dual.fit, x, y), [partial(in_order.fit, x, y)]
    yield "fit, pocket", partial(rosenblatt.PocketPerceptron().fit, x, y), []
    yield "fit, voted", partial(rosenblatt.VotedPerceptron().fit, x, y), []
    few = x[:3_000], y[:3_000]
    kernels = rosenblatt.KernelPerceptron(), svm.SVC()
    yield (
        "fit, RBF on at most 3,000 rows",
        partial(kernels[0].fit, *few),
        [partial(kernels[1].fit, *few)],
    )


def command_cases(x: Any, y: Any) -> Iterator[Case]:
    """Whole processes, reading included."""
    sparse = scipy.sparse.issparse(x)
    path = files.FOLDER / ("sweep.svm" if sparse else "sweep.csv")
    if sparse:
        datasets.dump_svmlight_file(x, y, str(path), zero_based=False)
    else:
        pl.DataFrame(x).with_columns(label=y).write_csv(path, float_precision=5)
    peer = partial(files.PEERS["LIBLINEAR" if sparse else "polars + scikit-learn"], path, 0)
    model, answers = files.FOLDER / "ours", files.FOLDER / "predictions"
    yield "command: train", partial(files.ours, path, 0), [peer]
    files.ours(path, 0)
    yield "command: predict", partial(files.command, "predict", model, path, "-o", answers), []
    yield "command: cv", partial(files.command, "cv", path), []


GROUPS = {"python": python_cases, "other": other_cases, "command": command_cases}


def seconds_for(work: Callable[[], Any]) -> float:
    def once(calls: int) -> float:
        seconds, result = timed(work, calls)
        return result.seconds if isinstance(result, Lap) else seconds

    first = once(1)
    return first if first > 0.02 else once(1 + int(0.02 / first))


def race(contenders: list[Callable[[], Any]]) -> list[float]:
    """Each one's median of three turns, or its one turn if they take seconds."""
    turns: list[list[float]] = []
    while len(turns) < 3 and not (turns and sum(turns[0]) > 2):
        time.sleep(SETTLE_SECONDS / 2)
        turns.append([seconds_for(work) for work in contenders])
    return [statistics.median(seconds) for seconds in zip(*turns, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"some of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="run the cases whose names hold this")
    parser.add_argument("--avx2", action="store_true", help="keep our side from using AVX-512")
    parser.add_argument("--shape", default="", help="run the shapes whose names hold this")
    given = parser.parse_args()
    if given.avx2:
        machine.limit_to_avx2()
    groups = [GROUPS[name] for name in given.groups or GROUPS]
    files.FOLDER.mkdir(exist_ok=True)
    warnings.simplefilter("ignore")

    results = []
    for rows, columns, classes, filled in SHAPES:
        rng = np.random.default_rng([given.seed, rows, columns])
        rows, columns = (round(size * rng.uniform(0.8, 1.25)) for size in (rows, columns))
        shape = f"{rows:,} × {columns:,}{' sparse' if filled else ''}, {classes} classes"
        if given.shape not in shape:
            continue
        data = draw(rng, rows, columns, classes, filled)
        for name, ours, peers in (case for cases in groups for case in cases(*data)):
            if given.only not in name:
                continue
            own, *others = race([ours, *peers])
            peer = min(others, default=math.inf)
            ratio, theirs = (f"{peer / own:.1f}×", duration(peer)) if peers else ("", "no peer")
            results.append(
                (peer / own, f"| {ratio} | {name} | {shape} | {duration(own)} | {theirs} |")
            )
    print("| ratio | work | data | ours | fastest peer |\n|---|---|---|---|---|")
    print(*(line for _, line in sorted(results)), sep="\n")


if __name__ == "__main__":
    main()
