import pickle
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import rosenblatt
from rosenblatt import AveragedPerceptron, KernelPerceptron, TableClassifier
from sklearn.datasets import make_classification
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.preprocessing import scale

from support import CREDIT, IRIS, ask, learn, plane, predictions, real

READERS = pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])


def split(frame, label):
    return frame[[name for name in frame.columns if name != label]], frame[label]


@READERS
@pytest.mark.parametrize("name", ["credit", "titanic"])
def test_a_frame_gives_the_command_lines_model(read, name):
    path, label = (CREDIT, "class") if name == "credit" else (real("titanic-train.csv"), "Survived")
    expected = learn(path, "--label", label)
    model = TableClassifier().fit(*split(read(path), label))
    assert model.encoded_names_ == expected["feature_names"]
    assert [*model.coef_[0], *model.intercept_] == plane(expected)

    whole = read(path)
    chances = ask("predict", "model", path, "--proba")["probabilities"]
    for same in (model, rosenblatt.load("model"), pickle.loads(pickle.dumps(model))):
        assert same.predict_proba(whole[list(whole.columns)[::-1]]) == pytest.approx(
            np.array(chances)
        )
    model.save("model")
    assert predictions(path.read_text()) == [str(label) for label in model.predict(whole)]
    assert np.array_equal(rosenblatt.load("model").predict(whole), model.predict(whole))


@READERS
def test_a_model_of_numbers_from_the_command_line_scores_a_frame(read):
    learn(IRIS)
    frame = read(IRIS)
    assert rosenblatt.load("model").predict(
        frame[list(frame.columns)[::-1]]
    ).tolist() == predictions(IRIS.read_text())


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_columns_of_every_type(kind):
    days = np.datetime64("2025-01-01T06:00", "ms") + np.arange(8) * np.timedelta64(1, "D")
    frame = kind(
        {
            "day": days,
            "flag": [True, False] * 4,
            "zip": [10, 20] * 4,
            "note": ["a", None] * 4,
            "pay": ["$1,000", "$2,500.50"] * 4,
            "gap": [1.5, None] * 4,
        }
    )
    y = np.arange(8) > 3
    model = TableClassifier(categorical=["zip"]).fit(frame, y, sample_weight=np.ones(8))
    assert list(model.columns_.values()) == [
        "date",
        "category",
        "category",
        "category",
        "number",
        "number",
    ]
    assert model.score(frame, y) == 1


@pytest.mark.parametrize("gap", [None, np.nan])
def test_a_list_of_rows_may_have_gaps_as_a_frame_may(gap):
    rows, y = [[1, "a"], [gap, "a"], [3, gap], [4, "b"]], [0, 0, 1, 1]
    model = TableClassifier().fit(rows, y)
    assert np.array_equal(model.coef_, TableClassifier().fit(pd.DataFrame(rows), y).coef_)
    assert model.score(rows, y) == 1


def test_unseen_categories_and_missing_columns():
    model = TableClassifier().fit(
        pd.DataFrame({"job": ["cook", "vet"], "age": [1, 2]}), ["NA", "EU"]
    )
    with pytest.warns(UserWarning, match='1 unseen category in "job"'):
        assert model.predict(pd.DataFrame({"job": ["pilot"], "age": [-9]})).tolist() == ["NA"]
    with pytest.raises(ValueError, match='lacks the column "age"'):
        model.predict(pd.DataFrame({"job": ["cook"]}))
    with pytest.raises(ValueError, match=r'row 0 .* column "age": expected a number, found "inf"'):
        model.predict(pd.DataFrame({"job": ["cook"], "age": [np.inf]}))


def test_small_problems_for_every_seed():
    iris = pd.read_csv(IRIS)[:100]
    nand = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}), [1, 1, 1, 0]
    for X, y in (([[1], [2], [3], [4]], [0, 0, 0, 1]), nand, (iris.iloc[:, :2], iris["species"])):
        for seed in range(50):
            assert TableClassifier(AveragedPerceptron(random_state=seed)).fit(X, y).score(X, y) == 1


def test_any_learner_within_scikit_learns_tools():
    X, y = split(pd.read_csv(CREDIT), "class")
    assert cross_val_score(TableClassifier(KernelPerceptron()), X, y, n_jobs=2).mean() > 0.72


def test_probabilities_on_separable_data_are_not_too_sure():
    sonar = pd.read_csv(real("sonar.all-data"), header=None)
    X, y = scale(sonar.values[:, :60].astype(float)), sonar[60].to_numpy()
    order = np.random.default_rng(0).permutation(len(y))
    chances = cross_val_predict(AveragedPerceptron(), X[order], y[order], method="predict_proba")
    assert log_loss(y[order], chances) < 0.6
    assert (
        abs(
            chances.max(axis=1).mean()
            - (np.array(["M", "R"])[chances.argmax(axis=1)] == y[order]).mean()
        )
        < 0.08
    )


def test_probabilities_survive_batches_and_files():
    X, y = make_classification(3000, n_informative=6, n_classes=3, random_state=0)
    model = AveragedPerceptron().partial_fit(X[:2000], y[:2000], [0, 1, 2])
    assert log_loss(y[2000:], model.predict_proba(X[2000:])) < 0.95
    model.save(Path("model"))
    assert np.array_equal(rosenblatt.load("model").predict_proba(X), model.predict_proba(X))


def test_columns_by_place_or_by_mask():
    frame = pd.DataFrame({"2": [1, 2, 3, 4], "1": [5, 1, 2, 2], "z": [0, 1, 0, 1]})
    y = pd.Series([0, 0, 1, 1], name="y")
    for chosen, left in (([0], "1z"), ([-1], "21"), (frame.columns == "1", "2z")):
        assert "".join(TableClassifier(ignore=chosen).fit(frame, y).columns_) == left
    for absent in (3, "y", 0.5):
        with pytest.raises(ValueError, match=f"no column '?{absent}"):
            TableClassifier(ignore=[absent]).fit(frame, y)


def test_a_frames_own_types_are_respected():
    waits = [timedelta(hours=hours) for hours in (6, 12, 48, 30)] + [None]
    y = [0, 0, 1, 1, 0]
    in_days = TableClassifier().fit(pd.DataFrame({"wait": [0.25, 0.5, 2, 1.25, None]}), y)
    for frame in (pd.DataFrame({"wait": waits}), pl.DataFrame({"wait": waits})):
        assert TableClassifier().fit(frame, y).coef_ == in_days.coef_
    codes = [10, 20, 30, 30, 10]
    frame = pd.DataFrame(
        {"zip": pd.Categorical(codes), "size": pd.Categorical(codes, ordered=True)}
    )
    assert TableClassifier().fit(frame, y).columns_ == {"zip": "category", "size": "number"}


def test_slips_get_advice_in_pythons_terms():
    frame = pd.DataFrame({"net pay": ["1", "2", "12k"], "day": "03/04/2025", "y": [0, 1, 1]})
    with pytest.raises(ValueError, match=r'pass categorical=\["net pay"\]\)'):
        TableClassifier().fit(frame[["net pay"]], frame.y)
    with pytest.raises(ValueError, match=r"pass categorical=\[1\]\)"):
        TableClassifier().fit(pd.DataFrame({0: [3, 1, 2], 1: frame["net pay"]}), frame.y)
    with pytest.raises(ValueError, match="day_first=True or day_first=False"):
        TableClassifier().fit(frame[["day"]], frame.y)
    with pytest.raises(ValueError, match="not a name"):
        TableClassifier().fit(frame, "y")
    with pytest.warns(UserWarning, match="also the column 'y'"):
        model = TableClassifier().fit(frame[["y"]], frame.y)
    with pytest.raises(ValueError, match="for one row"):
        model.predict(frame.iloc[0])
