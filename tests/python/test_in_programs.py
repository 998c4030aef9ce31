"""The estimators among threads, processes, signals, scikit-learn's tools and the command line."""

import doctest
import importlib
import multiprocessing
import os
import pickle
import pkgutil
import signal
import subprocess
import sysconfig
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rosenblatt
from rosenblatt import AveragedPerceptron, Perceptron
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import dump_svmlight_file, load_digits
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from support import CREDIT, IRIS, learn, predictions, run

X, y = load_digits(return_X_y=True)
KINDS = [getattr(rosenblatt, name) for name in rosenblatt.__all__ if "Perceptron" in name]


def test_scikit_learns_tools():
    pipeline = make_pipeline(StandardScaler(), AveragedPerceptron())
    search = GridSearchCV(pipeline, {"averagedperceptron__margin": [0, 1]}, n_jobs=2).fit(X, y)
    assert search.best_score_ > 0.9
    chances = CalibratedClassifierCV(Perceptron()).fit(X, y).predict_proba(X)
    assert (chances.argmax(axis=1) == y).mean() > 0.9
    assert BaggingClassifier(Perceptron(), random_state=0).fit(X, y).score(X, y) > 0.9


def fit_on_threads():
    return Perceptron(n_jobs=2, max_iter=2, tol=None).fit(np.tile(X, (10, 1)), np.tile(y, 10)).coef_


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_threads_after_its_parent():
    expected = fit_on_threads()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: os._exit(0 if np.array_equal(fit_on_threads(), expected) else 1)
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize("kind", KINDS)
def test_other_threads_run_and_ctrl_c_ends_a_fit(kind):
    # The timer can fire only if the GIL is free, and the fit would otherwise go on for days.
    model = kind(max_iter=10**10, **({"tol": None} if kind is Perceptron else {}))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(np.tile(X, (3, 1)), np.repeat([0, 1, 2], len(y)))
    signal.signal(signal.SIGINT, handler)
    assert not hasattr(model, "n_features_in_")


@pytest.mark.parametrize("kind", KINDS)
def test_the_command_line_uses_a_saved_estimator(kind):
    model = kind(class_weight={3: 2}, max_iter=30).fit(X, y)
    model.save("model")
    assert rosenblatt.load("model").get_params() == model.get_params()
    expected = [str(label) for label in model.predict(X)]
    assert predictions(pd.DataFrame(X).to_csv(header=False, index=False)) == expected
    dump_svmlight_file(X, y, "rows.svm", zero_based=False)
    assert predictions(Path("rows.svm").read_text()) == expected

    iris = pd.read_csv(IRIS)
    model = kind(max_iter=30).fit(iris.drop(columns="species"), iris["species"])
    model.save("model")
    reordered = iris[iris.columns[::-1]].to_csv(index=False)
    assert predictions(reordered) == model.predict(iris.drop(columns="species")).tolist()


@pytest.mark.parametrize("algorithm", [kind._algorithm for kind in KINDS])
def test_a_model_from_the_command_line_takes_the_files_units(algorithm):
    options = ("--algorithm", algorithm, "--epochs", 20, "--scale", "auto")
    learn(IRIS, "--classes", "virginica,setosa,versicolor", *options)
    model = rosenblatt.load(Path("model"))
    frame = pd.read_csv(IRIS).drop(columns="species")
    assert model.predict(frame).tolist() == predictions(IRIS.read_text())

    learn("+1 1:8 3:1\n-1 2:4\n", "--ignore", 1, *options)
    assert rosenblatt.load("model").predict([[0, 4, 0], [8, 0, 1]]).tolist() == [-1, 1]


@pytest.mark.parametrize("algorithm", [kind._algorithm for kind in KINDS])
def test_a_model_from_the_command_line_is_saved_again_whole(algorithm):
    run("train", CREDIT, "-o", "model", "--algorithm", algorithm, "--epochs", 5)
    pickle.loads(pickle.dumps(rosenblatt.load("model"))).save("again")
    assert Path("again").read_bytes() == Path("model").read_bytes()


def test_file_errors_are_pythons_own():
    with pytest.raises(FileNotFoundError, match="absent"):
        rosenblatt.load("absent")
    with pytest.raises(ValueError, match="not a Rosenblatt model"):
        rosenblatt.load(IRIS)


def test_the_installed_command_and_module_carry_their_libraries():
    command = Path(sysconfig.get_path("scripts")) / "rosenblatt"
    assert rosenblatt.__version__ in subprocess.check_output([command, "--version"], text=True)
    for binary in (command, rosenblatt._core.__file__):
        lines = subprocess.check_output(["ldd", binary], text=True).splitlines()
        ours = [line for line in lines if any(name in line for name in ("hwy", "fmt", "lzma"))]
        assert ours
        assert all("rosenblatt" in line for line in ours)


def test_docstring_examples():
    names = [f"rosenblatt.{module.name}" for module in pkgutil.iter_modules(rosenblatt.__path__)]
    results = [doctest.testmod(importlib.import_module(name)) for name in ["rosenblatt", *names]]
    assert sum(result.attempted for result in results) > 10
    assert not any(result.failed for result in results)
