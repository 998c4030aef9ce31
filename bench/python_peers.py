"""Peers as whole processes: reads a CSV file with polars, trains for ten epochs, and saves.

Prints the accuracy, and the seconds that finding it took, which are not held against the peer.
"""

import json
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

Trained = tuple[Any, Callable[[], Any]]


def scikit_learn(frame: pl.DataFrame, x: Any, y: Any) -> Trained:
    from sklearn.linear_model import Perceptron

    if "note" in frame.columns:
        import scipy.sparse
        from sklearn.feature_extraction.text import CountVectorizer

        groups = frame.select("^group.*$").to_dummies().to_numpy()
        words = CountVectorizer(binary=True, dtype=np.float32).fit_transform(frame["note"])
        x = scipy.sparse.hstack([x, scipy.sparse.csr_array(groups), words], "csr", np.float32)
    model = Perceptron(max_iter=10, tol=None).fit(x, y)
    return model, lambda: model.predict(x)


def mlpack(_: pl.DataFrame, x: Any, y: Any) -> Trained:
    from mlpack import perceptron

    model = perceptron(training=x, labels=y.copy(), max_iterations=10)["output_model"]
    return model, lambda: perceptron(input_model=model, test=x)["predictions"]


def main(peer: str, data: str, output: str) -> None:
    frame = pl.read_csv(data)
    train, kind = (mlpack, pl.Float64) if peer == "mlpack" else (scikit_learn, pl.Float32)
    y = frame["label"].to_numpy()
    model, predict = train(
        frame, frame.select(pl.col(pl.Float64).cast(kind)).to_numpy(order="c"), y
    )
    Path(output).write_bytes(pickle.dumps(model))
    start = time.perf_counter()
    print(json.dumps([(predict() == y).mean(), time.perf_counter() - start]))


if __name__ == "__main__":
    main(*sys.argv[1:])
