"""Whole processes, from a file to a saved model."""

import json
import lzma
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import polars as pl
from race import Lap, timed
from sklearn.datasets import dump_svmlight_file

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
    path = FOLDER / name
    if path.exists():
        return path
    FOLDER.mkdir(exist_ok=True)
    if name == "news.svm":
        path.write_bytes(lzma.decompress(datasets.real_file("20news.train.svm.xz").read_bytes()))
    elif name.startswith("mnist-"):
        dump_svmlight_file(*datasets.mnist(path.stem.removeprefix("mnist-")), str(path))
    elif name == "mixed.csv":
        _mixed_table(1_000_000).write_csv(path)
    else:
        x, y = datasets.gaussian(1_000_000, 28, 0)
        pl.DataFrame(x).with_columns(label=y).write_csv(path, float_precision=5)
    return path


def run(*words: Any) -> tuple[Lap, str]:
    # A child of this process would inherit its peak of memory, so GNU time stands between them.
    report = FOLDER / "memory"
    command = [str(word) for word in ("time", "-f", "%M", "-o", report, *words)]
    seconds, output = timed(lambda: subprocess.check_output(command, text=True))
    return Lap(seconds, memory=1024 * int(report.read_text())), output


def command(*words: Any) -> tuple[Lap, str]:
    return run(BUILD / "release" / "rosenblatt", *words)


def ours(path: Path, seed: int) -> Lap:
    lap, output = command("train", path, "-o", FOLDER / "ours", "--seed", seed, "--json")
    return lap.scoring(json.loads(output)["train_accuracy"], read=path.stat().st_size)


def _python(peer: str, path: Path, _: int) -> Lap:
    script = Path(__file__).with_name("python_peers.py")
    lap, output = run(sys.executable, script, peer, path, FOLDER / "theirs")
    accuracy, scoring_seconds = json.loads(output)
    return replace(lap, seconds=lap.seconds - scoring_seconds, accuracy=accuracy)


def _liblinear(path: Path, _: int) -> Lap:
    lap = run("liblinear-train", "-q", path, FOLDER / "theirs")[0]
    output = run("liblinear-predict", path, FOLDER / "theirs", FOLDER / "predictions")[1]
    return lap.scoring(float(re.findall(r"[\d.]+", output)[0]) / 100)


def _for_vowpal_wabbit(path: Path) -> tuple[Path, list[int]]:
    """A LIBSVM file in that program's own format, and its labels, which count from 1 there."""
    rows = [line.partition(" ") for line in path.read_text().splitlines()]
    labels = (np.unique([int(row[0]) for row in rows], return_inverse=True)[1] + 1).tolist()
    own = path.with_suffix(".vw")
    own.write_text("".join(f"{y} | {row[2]}\n" for y, row in zip(labels, rows, strict=True)))
    return own, labels


def vowpal_wabbit(path: Path, _: int, passes: int = 10, test: Path | None = None) -> Lap:
    program = sys.executable, "-m", "vowpalwabbit", "--quiet"
    model, answers = FOLDER / "theirs", FOLDER / "predictions"
    data, labels = _for_vowpal_wabbit(path)
    settings = f"--oaa {max(labels)} --passes {passes} --holdout_off -c -k -b 22".split()
    lap = run(*program, *settings, "--loss_function", "logistic", "-d", data, "-f", model)[0]
    data, labels = _for_vowpal_wabbit(test or path)
    run(*program, "-t", "-i", model, "-d", data, "-p", answers)
    return lap.scoring((np.loadtxt(answers) == labels).mean())


PEERS: dict[str, Callable[[Path, int], Lap]] = {
    "polars + scikit-learn": partial(_python, "scikit-learn"),
    "polars + mlpack": partial(_python, "mlpack"),
    "LIBLINEAR": _liblinear,
    "Vowpal Wabbit": vowpal_wabbit,
}


def is_installed(peer: str) -> bool:
    found = {
        "polars + mlpack": find_spec("mlpack"),
        "LIBLINEAR": shutil.which("liblinear-train"),
        "Vowpal Wabbit": find_spec("vowpalwabbit"),
    }.get(peer, True)
    if not found:
        print(f"{peer} is not installed, and is left out", file=sys.stderr)
    return bool(found)
