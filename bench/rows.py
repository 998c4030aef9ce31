"""The rows of the benchmark: what each one times, and the ratio that it aims for."""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import datasets
import door
import files
import numpy as np
import rosenblatt
import scipy.optimize
import sklearn.linear_model
import sklearn.svm
from race import SETTLE_SECONDS, Contender, Lap, timed

Contenders = tuple[dict[str, Contender], dict[str, Contender]]


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    target: float
    # Makes the data, and returns our contenders and the peers.
    prepare: Callable[[], Contenders]
    # How far our accuracy may be below the peer's. A perceptron's last weights vary with the order.
    tolerance: float = 0.06
    # For peers that take a minute.
    most_repeats: int = 1000


def _fit_estimator(make: Callable[..., Any], x: Any, y: Any, epochs: int, seed: int) -> Lap:
    seconds, model = timed(lambda: make(max_iter=epochs, tol=None, random_state=seed).fit(x, y))
    assert model.n_iter_ == epochs
    return Lap(seconds, model.score(x, y))


def _fit_cpp(x: Any, y: Any, epochs: int, seed: int) -> Lap:
    seconds, epochs_run, predictions = door.fit(x, y, epochs, seed)
    assert epochs_run == epochs
    return Lap(seconds, (predictions == y).mean())


def fitting(load: Callable[[], datasets.Data], epochs: int = 5) -> Callable[[], Contenders]:
    def prepare() -> Contenders:
        x, y = load()
        peers: dict[str, Contender] = {
            f"scikit-learn, n_jobs={jobs}": partial(
                _fit_estimator, partial(sklearn.linear_model.Perceptron, n_jobs=jobs), x, y, epochs
            )
            for jobs in (1, 2)
        }
        ours: dict[str, Contender] = {
            "C++": partial(_fit_cpp, x, y, epochs),
            "Python": partial(_fit_estimator, rosenblatt.Perceptron, x, y, epochs),
        }
        return ours, peers

    return prepare


def calling(
    load: Callable[[], datasets.Data], call: Callable[[Any, Any, Any], Any], calls: int
) -> Callable[[], Contenders]:
    """Times call(model, x, y) on a model that has had ten epochs."""

    def prepare() -> Contenders:
        x, y = load()

        def lap(make: Callable[..., Any], seed: int) -> Lap:
            model = make(max_iter=10, tol=None, random_state=seed).fit(x, y)
            accuracy = model.score(x, y)
            time.sleep(SETTLE_SECONDS)
            return Lap(timed(lambda: call(model, x, y), calls)[0], accuracy)

        return (
            {"Python": partial(lap, rosenblatt.Perceptron)},
            {"scikit-learn": partial(lap, sklearn.linear_model.Perceptron)},
        )

    return prepare


def kernel(predicts: bool) -> Callable[[], Contenders]:
    def prepare() -> Contenders:
        x, y = (part[:20_000] for part in datasets.fashion())
        test_x, test_y = datasets.fashion("t10k")

        def lap(make: Callable[..., Any], seed: int) -> Lap:
            fit_seconds, model = timed(lambda: make(random_state=seed).fit(x, y))
            seconds, predictions = timed(lambda: model.predict(test_x))
            return Lap(seconds if predicts else fit_seconds, (predictions == test_y).mean())

        peer = partial(sklearn.svm.SVC, cache_size=4000)
        return {"Python": partial(lap, rosenblatt.KernelPerceptron)}, {"SVC": partial(lap, peer)}

    return prepare


def separating(load: Callable[[], datasets.Data]) -> Callable[[], Contenders]:
    """The verdict stands in for accuracy. If HiGHS gives up, its time limit counts as its time."""

    def prepare() -> Contenders:
        x, y = load()
        x = x.astype(np.float64)
        constraints = np.where(y, -1, 1)[:, None] * np.c_[x, np.ones(len(x))]

        proven = bool(rosenblatt.separability(x, y, bound=False))

        def ours(_: int) -> Lap:
            seconds, result = timed(lambda: rosenblatt.separability(x, y, bound=False))
            return Lap(seconds, bool(result))

        def highs(method: str, _: int) -> Lap:
            problem = np.zeros(constraints.shape[1]), constraints, -np.ones(len(x))
            solve = partial(scipy.optimize.linprog, *problem, bounds=(None, None), method=method)
            seconds, result = timed(lambda: solve(options={"time_limit": 60}))
            said = {0: 1, 2: 0}.get(result.status, proven)
            # Our verdict comes with a checked certificate, so a peer that contradicts it is out.
            if said != proven:
                print(f"{method} gave the wrong verdict", file=sys.stderr)
            return Lap(seconds if said == proven else math.inf, said)

        peers: dict[str, Contender] = {
            f"HiGHS {m}": partial(highs, f"highs-{m}") for m in ("ds", "ipm")
        }
        return {"Python": ours}, peers

    return prepare


def verdict(work: str, load: Callable[[], datasets.Data]) -> Row:
    return Row("L", f"verdict, {work}", 50, separating(load), tolerance=0, most_repeats=1)


def on_file(name: str, peers: tuple[str, ...]) -> Callable[[], Contenders]:
    def prepare() -> Contenders:
        path = files.prepare(name)
        ours: dict[str, Contender] = {"command": partial(files.ours, path)}
        return ours, {peer: partial(files.PEERS[peer], path) for peer in peers}

    return prepare


def small(work: str, target: float, call: Callable[[Any, Any, Any], Any]) -> Row:
    # On unscaled iris, ten epochs end anywhere from 35% to 95%, for either side.
    return Row("M", work, target, calling(datasets.iris, call, 500), tolerance=0.25)


def all_rows(seed: int) -> list[Row]:
    return [
        Row("A", "fit 2,000,000 × 28", 8, fitting(lambda: datasets.gaussian(2_000_000, 28, seed))),
        Row("B", "fit 500,000 × 128", 8, fitting(lambda: datasets.gaussian(500_000, 128, seed))),
        Row("C", "fit 50,000 × 2,000", 5, fitting(lambda: datasets.gaussian(50_000, 2_000, seed))),
        Row("D", "fit Fashion-MNIST", 25, fitting(datasets.fashion)),
        Row(
            "E",
            "fit sparse 500,000 × 50,000",
            4,
            fitting(lambda: datasets.zipf(500_000, 50_000, seed)),
        ),
        Row("F", "fit 20 Newsgroups", 8, fitting(datasets.newsgroups, epochs=10)),
        Row(
            "I",
            "CSV of 1,000,000 × 28 to a saved model",
            5,
            on_file("numbers.csv", ("polars + scikit-learn",)),
        ),
        Row(
            "I2",
            "200 MB CSV with categories and text",
            2,
            on_file("mixed.csv", ("polars + scikit-learn",)),
            most_repeats=2,
        ),
        Row("J", "20 Newsgroups file to a saved model", 6, on_file("news.svm", ("LIBLINEAR",))),
        Row(
            "K",
            "RBF fit, 20,000 Fashion-MNIST images",
            25,
            kernel(False),
            tolerance=0.005,
            most_repeats=2,
        ),
        Row("K", "RBF predict, 10,000 images", 50, kernel(True), tolerance=0.005, most_repeats=2),
        verdict("100,000 × 50, separable", lambda: datasets.separable(100_000, 50, seed)),
        verdict("the same, one label flipped", lambda: datasets.separable(100_000, 50, seed, 1)),
        *(
            verdict(f"Fashion-MNIST {a} and {b}", partial(datasets.fashion_pair, a, b))
            for a, b in ((0, 1), (0, 6), (7, 9))
        ),
        small("fit iris", 10, lambda model, x, y: model.fit(x, y)),
        small("predict one row", 10, lambda model, x, _: model.predict(x[:1])),
        small("partial_fit one row", 40, lambda model, x, y: model.partial_fit(x[:1], y[:1])),
        Row(
            "N",
            "predict Fashion-MNIST",
            2,
            calling(datasets.fashion, lambda m, x, _: m.predict(x), 5),
        ),
    ]
