"""Whole processes, from a file to a saved model. Run as a script, this is the Python peer."""

import json
import lzma
import pickle
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from race import Lap, timed

BUILD = Path(__file__).parent.parent / "build"
FOLDER = BUILD / "bench-data"


def _mixed_table(rows: int) -> pl.DataFrame:
    rng = np.random.default_rng(0)
    words = (20_000 ** rng.random((rows, 20))).astype(int)
    groups = rng.integers(0, [5, 12, 40, 300], (rows, 4))
    numbers = rng.standard_normal((rows, 4)).round(3)
    score = rng.standard_normal(20_000)[words].sum(1) / 3 + numbers[:, 0] + groups[:, 0] % 2
    spelt = pl.DataFrame(words).select(
        pl.concat_str(("word" + pl.all().cast(str)), separator=" ").alias("note")
    )
    return pl.DataFrame(
        {
            **{f"number{j}": numbers[:, j] for j in range(4)},
            **{f"group{j}": "kind" + pl.Series(groups[:, j]).cast(str) for j in range(4)},
            "note": spelt["note"],
            "label": (score + 0.3 * rng.standard_normal(rows) > np.median(score)).astype(int),
        }
    )


def prepare(name: str) -> Path:
    import datasets  # The peer's process must not pay for these imports.

    path = FOLDER / name
    if path.exists():
        return path
    FOLDER.mkdir(exist_ok=True)
    if name == "news.svm":
        path.write_bytes(lzma.decompress(datasets.real_file("20news.train.svm.xz").read_bytes()))
    elif name == "mixed.csv":
        _mixed_table(1_000_000).write_csv(path)
    else:
        x, y = datasets.gaussian(1_000_000, 28, 0)
        pl.DataFrame(x).with_columns(label=y).write_csv(path, float_precision=5)
    return path


def _run(*words: Any) -> tuple[float, str]:
    return timed(lambda: subprocess.check_output([str(word) for word in words], text=True))


def ours(path: Path, seed: int) -> Lap:
    command = BUILD / "release" / "rosenblatt"
    seconds, output = _run(command, "train", path, "-o", FOLDER / "ours", "--seed", seed, "--json")
    return Lap(seconds, json.loads(output)["train_accuracy"])


def _python(path: Path, _: int) -> Lap:
    seconds, output = _run(sys.executable, __file__, path)
    accuracy, scoring_seconds = json.loads(output)
    return Lap(seconds - scoring_seconds, accuracy)


def _liblinear(path: Path, _: int) -> Lap:
    import datasets

    if shutil.which("liblinear-train") is None:
        raise datasets.UnavailableError("needs liblinear-tools")
    seconds = _run("liblinear-train", "-q", path, FOLDER / "theirs")[0]
    output = _run("liblinear-predict", path, FOLDER / "theirs", FOLDER / "predictions")[1]
    return Lap(seconds, float(re.findall(r"[\d.]+", output)[0]) / 100)


PEERS: dict[str, Callable[[Path, int], Lap]] = {
    "polars + scikit-learn": _python,
    "LIBLINEAR": _liblinear,
}


def _train_with_scikit_learn(path: str) -> None:
    import scipy.sparse
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import Perceptron

    frame = pl.read_csv(path)
    x = frame.select(pl.col(pl.Float64).cast(pl.Float32)).to_numpy(order="c")
    if "note" in frame.columns:
        groups = frame.select("^group.*$").to_dummies().to_numpy()
        words = CountVectorizer(binary=True, dtype=np.float32).fit_transform(frame["note"])
        x = scipy.sparse.hstack([x, scipy.sparse.csr_array(groups), words], "csr", np.float32)
    model = Perceptron(max_iter=10, tol=None).fit(x, frame["label"])
    (FOLDER / "theirs").write_bytes(pickle.dumps(model))
    seconds, accuracy = timed(lambda: model.score(x, frame["label"]))
    print(json.dumps([accuracy, seconds]))


if __name__ == "__main__":
    _train_with_scikit_learn(sys.argv[1])
