"""Perceptron against scikit-learn's, wherever that one is right."""

import inspect
import warnings

import numpy as np
import pytest
import rosenblatt
import scipy.sparse
import sklearn.linear_model
from hypothesis import given, settings
from hypothesis import strategies as st
from rosenblatt import Perceptron
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

Original = sklearn.linear_model.Perceptron
ESTIMATORS = [getattr(rosenblatt, name)() for name in rosenblatt.__all__ if "Perceptron" in name]
# Its default spends a second on each of the many problems that it can't separate.
ESTIMATORS[rosenblatt.__all__.index("DualPerceptron")].max_iter = 1000
seeded = settings(max_examples=150, deadline=None, derandomize=True, database=None)


def failures_that_the_original_has(_):
    reason = "a step of twice the size is not two visits"
    return {f"check_sample_weight_equivalence_on_{k}_data": reason for k in ("dense", "sparse")}


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=failures_that_the_original_has)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_has_every_parameter_method_and_attribute():
    assert Original().get_params().items() <= Perceptron().get_params().items()
    ours, theirs = (kind().fit([[1], [2]], [0, 1]) for kind in (Perceptron, Original))
    for name in dir(theirs):
        if name.endswith("_") and not name.startswith("_"):
            assert hasattr(ours, name)
        elif inspect.ismethod(getattr(Original(), name, None)) and not name.startswith("_"):
            parameters = (inspect.signature(getattr(m, name)).parameters for m in (ours, theirs))
            assert list(next(parameters)) == list(next(parameters))


@st.composite
def problems(draw, ties=True):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    classes, columns = draw(st.integers(2, 6)), draw(st.integers(1, 70))
    rows = draw(st.integers(classes, 80))
    X = rng.normal(size=(rows, columns)) * 10.0 ** draw(st.integers(-2, 2))
    if ties and draw(st.booleans()):
        X = X.round(draw(st.integers(0, 1)))
    y = rng.permutation(np.arange(rows) % classes)
    parameters = {
        "shuffle": False,
        "tol": None,
        "max_iter": draw(st.integers(1, 8)),
        "eta0": draw(st.sampled_from([1.0, 0.1, 0.37])),
        "fit_intercept": draw(st.booleans()),
        "class_weight": draw(st.sampled_from([None, "balanced", {0: 0.3}, {1: 2}])),
    }
    arguments = {"sample_weight": rng.uniform(0.1, 2, rows) if draw(st.booleans()) else None}
    if draw(st.booleans()):
        planes = 1 if classes == 2 else classes
        arguments["coef_init"] = rng.normal(size=(planes, columns))
        arguments["intercept_init"] = rng.normal(size=planes)
    return X, y, parameters, arguments


@seeded
@given(problems())
def test_equals_the_original_exactly(problem):
    X, y, parameters, arguments = problem
    ours = Perceptron(**parameters).fit(X, y, **arguments)
    theirs = Original(**parameters).fit(X, y, **arguments)
    assert np.array_equal(ours.coef_, theirs.coef_)
    assert np.array_equal(ours.intercept_, theirs.intercept_)
    scale = np.abs(theirs.decision_function(X)).max()
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-9 * scale)


@seeded
@given(
    problems(ties=False), st.sampled_from(["l1", "l2", "elasticnet"]), st.sampled_from([1e-4, 0.02])
)
def test_penalties_agree_to_rounding_in_either_storage(problem, penalty, alpha):
    X, y, parameters, arguments = problem
    parameters.update(penalty=penalty, alpha=alpha)
    models = [
        Perceptron(**parameters).fit(x, y, **arguments) for x in (X, scipy.sparse.csr_array(X))
    ]
    theirs = Original(**parameters).fit(X, y, **arguments)
    for ours in models:
        assert ours.coef_ == pytest.approx(theirs.coef_, rel=1e-8, abs=1e-9)
        assert ours.intercept_ == pytest.approx(theirs.intercept_)
        assert ours.n_iter_ == theirs.n_iter_


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("parameters", [{}, {"tol": 0.5}, {"n_iter_no_change": 2}])
def test_large_noisy_data_stops_on_the_same_plateau(classes, parameters):
    X, y = make_classification(40_000, n_informative=8, n_classes=classes, random_state=0)
    ours = Perceptron(shuffle=False, **parameters).fit(X, y)
    theirs = Original(shuffle=False, **parameters).fit(X, y)
    assert (ours.stop_reason_, ours.n_iter_, ours.t_) == ("plateau", theirs.n_iter_, theirs.t_)
    assert np.array_equal(ours.coef_, theirs.coef_)


def rows_learnt_from(y, **parameters):
    """With no features and no bias to learn, every row that is visited causes an update."""
    model = Perceptron(
        early_stopping=True, fit_intercept=False, max_iter=1, tol=None, trace=True, **parameters
    )
    return sorted({step["row"] for step in model.fit(np.zeros((len(y), 1)), y).trace_})


def test_early_stopping_holds_out_a_random_share_of_each_class():
    y = np.repeat([0, 1, 2, 3], [100, 15, 2, 1])
    draws = [rows_learnt_from(y, validation_fraction=0.07, random_state=s) for s in range(300)]
    assert all(np.bincount(y[kept]).tolist() == [93, 13, 1, 1] for kept in draws)
    assert np.bincount(np.concatenate(draws))[:100] / 300 == pytest.approx(0.93, abs=0.06)
    with pytest.raises(ValueError, match="no class has two"):
        rows_learnt_from([0, 1])


@pytest.mark.parametrize("classes", [2, 3])
def test_early_stopping_learns_as_the_original_does_from_the_rows_it_keeps(classes):
    X, y = make_classification(2_000, n_informative=8, n_classes=classes, random_state=1)
    parameters = {"shuffle": False, "tol": None, "max_iter": 3}
    kept = rows_learnt_from(y)
    ours = Perceptron(early_stopping=True, **parameters).fit(X, y)
    assert np.array_equal(ours.coef_, Original(**parameters).fit(X[kept], y[kept]).coef_)
    epochs = [
        Perceptron(early_stopping=True, n_iter_no_change=n).fit(X, y).n_iter_ for n in (2, 20)
    ]
    assert 2 < epochs[0] < epochs[1] < 1000


@pytest.mark.parametrize("rows", [30, 300, 3000])
@pytest.mark.parametrize("max_iter", [3, 12, 1000])
def test_warns_only_where_the_original_does(rows, max_iter):
    X, y = make_classification(rows, flip_y=0.2, random_state=rows)

    def warns(kind):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            kind(max_iter=max_iter, shuffle=False).fit(X, y)
        return any(warning.category is ConvergenceWarning for warning in caught)

    assert warns(Perceptron) <= warns(Original)
    assert warns(Perceptron) or max_iter > 3


def test_sparsify_and_planes_set_by_hand():
    X, y = make_classification(200, random_state=0)
    model = Perceptron(penalty="l1", alpha=0.05).fit(X, y)
    expected = model.predict(X)
    assert 0 < model.sparsify().coef_.nnz < X.shape[1]
    assert np.array_equal(model.predict(X), expected)
    assert np.array_equal(model.densify().predict(X), expected)

    by_hand = Perceptron()
    by_hand.coef_, by_hand.intercept_, by_hand.classes_ = [[1, 1]], [-1.5], np.array([0, 1])
    assert by_hand.predict([[1, 1], [0, 1]]).tolist() == [1, 0]


def test_verbose_prints_each_epoch(capsys):
    model = Perceptron(verbose=1).fit([[1], [2]], [0, 1])
    assert capsys.readouterr().out.count("-- Epoch") == model.n_iter_


def test_a_parameter_is_checked_again_when_it_changes():
    model = Perceptron().fit([[1], [2]], [0, 1])
    for bad in ({"eta0": -1.0}, {"max_iter": 1000.0}, {"random_state": -1}, {"n_jobs": "all"}):
        with pytest.raises(ValueError, match=next(iter(bad))):
            Perceptron(**{**model.get_params(), **bad}).fit([[1], [2]], [0, 1])
