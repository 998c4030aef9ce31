"""The rows of the benchmark: what each one times, and the ratio that it aims for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import datasets
import door
import sklearn.linear_model
from race import Contender, Lap, timed

Contenders = tuple[dict[str, Contender], dict[str, Contender]]


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    target: float
    # Makes the data, and returns our contenders and the peers.
    prepare: Callable[[], Contenders]
    # How far our accuracy may be below the peer's. A perceptron's last weights vary with the order.
    tolerance: float = 0.03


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
        return {"C++": partial(_fit_cpp, x, y, epochs)}, peers

    return prepare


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
    ]
