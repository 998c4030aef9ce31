"""The rows of the benchmark: what each one times, and the ratio that it aims for."""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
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
from race import SETTLE_SECONDS, Contender, Lap, measured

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
    # A peer that is further than this below our accuracy doesn't count, unless all are.
    within: float = 1
    # Whether the quick run, of two minutes or so, has it.
    quick: bool = True


def _fit_estimator(make: Callable[..., Any], x: Any, y: Any, epochs: int, seed: int) -> Lap:
    lap, model = measured(lambda: make(max_iter=epochs, tol=None, random_state=seed).fit(x, y))
    assert model.n_iter_ == epochs
    return lap.scoring(model.score(x, y), read=epochs * datasets.size_of(x))


def _fit_cpp(x: Any, y: Any, epochs: int, shuffle: bool, seed: int) -> Lap:
    lap, (seconds, epochs_run, predictions) = measured(
        lambda: door.fit(x, y, epochs, seed, shuffle)
    )
    assert epochs_run == epochs
    lap = replace(lap, seconds=seconds)
    return lap.scoring((predictions == y).mean(), read=epochs * datasets.size_of(x))


def fitting(
    load: Callable[[], datasets.Data], epochs: int = 5, shuffle: bool = True
) -> Callable[[], Contenders]:
    def prepare() -> Contenders:
        x, y = load()

        def python(make: Callable[..., Any], jobs: int | None) -> Contender:
            return partial(
                _fit_estimator, partial(make, n_jobs=jobs, shuffle=shuffle), x, y, epochs
            )

        # With two classes, scikit-learn makes no use of n_jobs.
        peers = {
            f"scikit-learn, n_jobs={jobs}": python(sklearn.linear_model.Perceptron, jobs)
            for jobs in ((1, 2) if y.max() > 1 else (1,))
        }
        cpp = partial(_fit_cpp, x, y, epochs, shuffle)
        return {"C++": cpp, "Python": python(rosenblatt.Perceptron, None)}, peers

    return prepare


def digits() -> Contenders:
    """The peers' settings run from quick to accurate."""
    (x, y), test = datasets.mnist(), datasets.mnist("t10k")

    def lap(make: Callable[..., Any], seed: int) -> Lap:
        cost, model = measured(lambda: make(random_state=seed).fit(x, y))
        return cost.scoring(model.score(*test), read=np.max(model.n_iter_) * x.nbytes)

    logistic, sgd = sklearn.linear_model.LogisticRegression, sklearn.linear_model.SGDClassifier
    svm = partial(sklearn.svm.LinearSVC, multi_class="crammer_singer")
    settings = {
        **{
            f"LogisticRegression, {n} steps": partial(logistic, max_iter=n)
            for n in (30, 40, 50, 70, 100)
        },
        "LogisticRegression, saga": partial(logistic, solver="saga", max_iter=3),
        "SGDClassifier": partial(sgd, average=True, max_iter=10, tol=None, n_jobs=2),
        **{
            f"LIBLINEAR, C={c}, tol={tol}": partial(svm, C=c, tol=tol)
            for c in (0.01, 0.03)
            for tol in (1, 3)
        },
    }
    peers: dict[str, Contender] = {name: partial(lap, make) for name, make in settings.items()}
    if files.is_installed("Vowpal Wabbit"):
        train, held = (files.prepare(f"mnist-{part}.svm") for part in ("train", "t10k"))
        peers["Vowpal Wabbit"] = partial(files.vowpal_wabbit, train, passes=3, test=held)
    return {"Python": partial(lap, rosenblatt.AveragedPerceptron)}, peers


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
            return measured(lambda: call(model, x, y), calls)[0].scoring(
                accuracy, read=0 if calls > 100 else x.nbytes
            )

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
            fit, model = measured(lambda: make(random_state=seed).fit(x, y))
            cost, predictions = measured(lambda: model.predict(test_x))
            # A fit meets each row with at least the support vectors that come before it.
            pairs = len(model.support_) * (len(test_x) if predicts else len(x) / 2)
            accuracy = (predictions == test_y).mean()
            return (cost if predicts else fit).scoring(accuracy, multiply_adds=pairs * x.shape[1])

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
            lap, result = measured(lambda: rosenblatt.separability(x, y, bound=False))
            return lap.scoring(bool(result), read=x.nbytes)

        def highs(method: str, _: int) -> Lap:
            problem = np.zeros(constraints.shape[1]), constraints, -np.ones(len(x))
            solve = partial(scipy.optimize.linprog, *problem, bounds=(None, None), method=method)
            lap, result = measured(lambda: solve(options={"time_limit": 60}))
            said = {0: 1, 2: 0}.get(result.status, proven)
            # Our verdict comes with a checked certificate, so a peer that contradicts it is out.
            if said != proven:
                print(f"{method} gave the wrong verdict", file=sys.stderr)
            return Lap(lap.seconds if said == proven else math.inf, said, lap.memory)

        peers: dict[str, Contender] = {
            f"HiGHS {m}": partial(highs, f"highs-{m}") for m in ("ds", "ipm")
        }
        return {"Python": ours}, peers

    return prepare


def verdict(work: str, load: Callable[[], datasets.Data]) -> Row:
    return Row(
        "L", f"verdict, {work}", 50, separating(load), tolerance=0, most_repeats=1, quick=False
    )


def on_file(name: str, peers: tuple[str, ...]) -> Callable[[], Contenders]:
    def prepare() -> Contenders:
        path = files.prepare(name)
        ours: dict[str, Contender] = {"command": partial(files.ours, path)}
        found = [peer for peer in peers if files.is_installed(peer)]
        if not found:
            raise datasets.UnavailableError("no peer is installed")
        return ours, {peer: partial(files.PEERS[peer], path) for peer in found}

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
            "G",
            "fit 200,000 × 50, thin gap, 5,000 epochs",
            50,
            fitting(lambda: datasets.thin_gap(200_000, 50, seed), 5_000, shuffle=False),
            most_repeats=2,
            quick=False,
        ),
        Row(
            "H",
            "MNIST to within half a point",
            20,
            digits,
            tolerance=0.005,
            most_repeats=2,
            within=0.005,
            quick=False,
        ),
        Row(
            "I",
            "CSV of 1,000,000 × 28 to a saved model",
            5,
            on_file("numbers.csv", ("polars + scikit-learn", "polars + mlpack")),
        ),
        Row(
            "I2",
            "200 MB CSV with categories and text",
            2,
            on_file("mixed.csv", ("polars + scikit-learn",)),
            most_repeats=2,
            quick=False,
        ),
        Row(
            "J",
            "20 Newsgroups file to a saved model",
            6,
            on_file("news.svm", ("LIBLINEAR", "Vowpal Wabbit")),
        ),
        Row(
            "K",
            "RBF fit, 20,000 Fashion-MNIST images",
            25,
            kernel(False),
            tolerance=0.005,
            most_repeats=2,
            quick=False,
        ),
        Row(
            "K",
            "RBF predict, 10,000 images",
            50,
            kernel(True),
            tolerance=0.005,
            most_repeats=2,
            quick=False,
        ),
        verdict("100,000 × 50, separable", lambda: datasets.separable(100_000, 50, seed)),
        verdict("the same, one label flipped", lambda: datasets.separable(100_000, 50, seed, 1)),
        *(
            verdict(f"Fashion-MNIST {a} and {b}", partial(datasets.fashion_pair, a, b))
            for a, b in ((0, 1), (0, 6), (1, 3), (2, 3), (6, 8), (7, 9))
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
