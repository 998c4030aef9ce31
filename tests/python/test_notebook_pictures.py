import html
import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
import rosenblatt
import scipy.sparse
from drawings import Drawing
from sklearn.datasets import dump_svmlight_file
from sklearn.exceptions import NotFittedError
from sklearn.inspection import DecisionBoundaryDisplay

from support import CREDIT, IRIS, run

matplotlib.use("agg")

FLOWERS = pd.read_csv(IRIS)
X, Y = FLOWERS.iloc[:, :2], FLOWERS.species
KINDS = [name for name in rosenblatt.__all__ if name.endswith(("Perceptron", "Classifier"))]


def counted_from_one(text):
    return re.sub(r"row (\d+)", lambda found: f"row {int(found[1]) + 1}", text)


def command_lines(*words):
    run(*words, "--plot", "plot.svg")
    return Path("plot.svg").read_text()


@pytest.mark.parametrize("animate", [False, True])
def test_a_models_picture_is_the_command_lines(animate):
    model = rosenblatt.Perceptron(shuffle=False, tol=None, max_iter=20).fit(X, Y)
    words = "train", IRIS, "--features", "1,2", "--algorithm", "primal", "--epochs", 20
    expected = command_lines(*words, *["--animate"] * animate)
    assert counted_from_one(model.plot(X, Y, animate=animate)._repr_svg_()) == expected


def test_a_tables_picture_is_the_command_lines():
    loans = pd.read_csv(CREDIT)
    rows, labels = loans.drop(columns="class"), loans["class"]
    expected = command_lines("train", CREDIT, "-o", "model")
    fitted = rosenblatt.TableClassifier(rosenblatt.AveragedPerceptron(random_state=0))
    for model in fitted.fit(rows, labels), rosenblatt.load("model"):
        assert counted_from_one(model.plot(rows, labels).svg) == expected
        assert "<th>checking_status</th>" in model.report(rows, labels).html


@pytest.mark.parametrize("rows", [slice(100), slice(50), slice(None)], ids=["two", "one", "three"])
def test_a_verdicts_picture_is_the_command_lines(rows):
    FLOWERS[rows].to_csv("some.csv", index=False)
    picture = rosenblatt.separability(X[rows], Y[rows]).plot(X[rows], Y[rows])
    picture.save("saved.svg")
    expected = Drawing(command_lines("separable", "some.csv", "--features", "1,2"))
    found = Drawing(Path("saved.svg"))
    assert found.texts("title") == expected.texts("title")
    for name in ("hull", "boundary", "mixture"):
        assert [e.attrib for e in found.all(name)] == [e.attrib for e in expected.all(name)]


@pytest.mark.parametrize("options", [(), ("--kernel", "rbf")], ids=["linear", "kernel"])
def test_a_loaded_model_that_scales_draws_a_sparse_matrix(options):
    rows, labels = scipy.sparse.csr_matrix(X), Y.factorize()[0]
    dump_svmlight_file(rows, labels, "iris.svm", zero_based=False)
    expected = Drawing(command_lines("train", "iris.svm", *options, "-o", "model"))
    found = Drawing(rosenblatt.load("model").plot(rows, labels).svg)
    assert found.places == pytest.approx(expected.places, abs=0.11)
    assert np.mean(found.colours_at(found.places) == expected.colours_at(found.places)) > 0.99


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rows", [slice(50, None), slice(None)], ids=["two", "three"])
def test_every_estimator_has_a_player_and_suits_scikit_learns_display(kind, rows):
    x, y = X[rows], Y[rows]
    model = getattr(rosenblatt, kind)()
    if kind == "DualPerceptron":
        model.set_params(max_iter=50)
    page = model.fit(x, y).report(x, y)
    assert f"Update 1 of {model.n_updates_:,}:" in page.html
    assert html.unescape(re.search('srcdoc="([^"]*)"', page._repr_html_())[1]) == page.html

    display = DecisionBoundaryDisplay.from_estimator(model, x, response_method="predict")
    grid = pd.DataFrame(np.c_[display.xx0.ravel(), display.xx1.ravel()], columns=x.columns)
    assert list(model.classes_[display.response.ravel()]) == list(model.predict(grid))
    if len(model.classes_) == 2:
        DecisionBoundaryDisplay.from_estimator(model, x, ax=display.ax_)
    matplotlib.pyplot.close()


def test_there_is_no_player_for_a_training_that_the_rows_dont_repeat():
    weights = np.arange(150) % 3
    model = rosenblatt.Perceptron().fit(X, Y, sample_weight=weights)
    assert 'id="slider"' in model.report(X, Y, weights).html
    assert "There is no player" in model.report(X, Y).html
    assert "There is no player" in rosenblatt.Perceptron(penalty="l2").fit(X, Y).report(X, Y).html


def test_rows_that_dont_fit_are_refused():
    model = rosenblatt.Perceptron()
    with pytest.raises(NotFittedError):
        model.plot(X, Y)
    model.fit(X[:100].to_numpy(), Y[:100])
    with pytest.raises(ValueError, match="not among"):
        model.plot(X.to_numpy(), Y)
    with pytest.raises(ValueError, match="NaN"):
        model.plot([[1, np.nan]], ["setosa"])
    with pytest.raises(ValueError, match="not the rows"):
        rosenblatt.separability(X[:100], Y[:100]).plot(X[:100] * [1, 2], Y[:100])
    with pytest.raises(ValueError, match="not the rows"):
        rosenblatt.separability(X[50:], Y[50:]).plot(X[95:105], Y[95:105])


def test_a_picture_is_not_saved_under_the_name_of_another_format():
    with pytest.raises(ValueError, match="SVG"):
        rosenblatt.AveragedPerceptron().fit(X, Y).plot(X, Y).save("picture.png")
    assert not Path("picture.png").exists()
