"""Verdicts against SciPy's HiGHS, and each certificate in exact fractions."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
from rosenblatt import Perceptron, separability
from scipy.optimize import linprog
from sklearn.datasets import load_iris

from support import check_certificate


def verdict(X, y, **options):
    """The verdict, once its evidence has been checked."""
    result = separability(X, y, **options)
    rows = X.toarray() if scipy.sparse.issparse(X) else np.asarray(X, float)
    evidence = vars(result) | {"witness": result.witness_rows}
    if result.separable is False:
        evidence["witness"] = list(zip(result.witness_rows, result.witness_weights, strict=True))
    check_certificate(
        [[Fraction(v) for v in row] for row in rows.tolist()], np.asarray(y) > 0, evidence
    )
    return result


def highs(X, y):
    constraints = np.where(y, -1, 1)[:, None] * np.c_[X, np.ones(len(X))]
    status = linprog(
        np.zeros(X.shape[1] + 1), constraints, -np.ones(len(X)), bounds=(None, None)
    ).status
    assert status in (0, 2)
    return status == 0


def draw(rng):
    """Near the number of rows at which random labels stop being separable, and often degenerate."""
    columns = rng.integers(1, 9)
    rows = rng.integers(2, 3 * columns + 6)
    kind = rng.integers(6)
    X = (
        rng.normal(size=(rows, columns))
        if kind == 0
        else rng.integers(-2, 3, (rows, columns)) * 1.0
    )
    if kind == 2:
        X = (X > 0) * 1.0
    if kind == 3:
        X = X[:, : 1 + columns // 2] @ rng.integers(-2, 3, (1 + columns // 2, columns + 2))
    if kind == 4:
        X = np.c_[np.eye(3)[rng.integers(3, size=rows)], X[:, :2], X[:, 0], np.full(rows, 7)]
    if kind == 5:
        X = X[rng.integers(rows, size=rows)]
    by_plane = X @ rng.integers(-3, 4, X.shape[1]) + rng.integers(0, 2, rows) > 0
    return X, by_plane if rng.random() < 0.5 else rng.random(rows) < 0.5


@pytest.mark.parametrize("seed", range(10))
def test_random_problems_in_any_units_agree_with_highs(seed):
    rng = np.random.default_rng(seed)
    for _ in range(300):
        X, y = draw(rng)
        expected = highs(X, y)
        result = verdict(X, y)
        assert result.separable == expected
        assert not expected or result.margin <= result.margin_upper <= result.margin * (1 + 1e-6)
        assert verdict(scipy.sparse.csr_array(X), y, bound=False).separable == expected
        moved = (X + rng.integers(-(10**5), 10**5, X.shape[1])) * 2.0 ** rng.integers(
            -60, 60, X.shape[1]
        )
        assert verdict(moved, y).separable == expected
        assert verdict(X * 10.0 ** rng.integers(-9, 9, X.shape[1]), y).separable == expected


@pytest.mark.parametrize("rows", [240, 420])
@pytest.mark.parametrize("kind", ["plain", "binary", "low rank", "correlated"])
def test_many_columns_hold_random_labels_for_twice_as_many_rows(kind, rows):
    """As Cover (1965) counted. HiGHS gives up on some of these."""
    rng = np.random.default_rng(rows)
    X, y = rng.integers(-9, 10, (rows, 150)), rng.random(rows) < 0.5
    X = {
        "plain": X,
        "binary": X > 5,
        "low rank": X[:, :135] @ rng.integers(-2, 3, (135, 150)),
        "correlated": X.cumsum(axis=1).cumsum(axis=1),
    }[kind] * 1.0
    assert verdict(X, y).separable == (rows == 240)


@pytest.mark.parametrize(("inputs", "count"), [(2, 14), (3, 104)])
def test_threshold_functions(inputs, count):
    X = list(itertools.product([0, 1], repeat=inputs))
    assert sum(verdict(X, y).separable for y in itertools.product([0, 1], repeat=len(X))) == count


@pytest.mark.parametrize("gap", [1e-4, 1e-7, 1e-9])
@pytest.mark.parametrize("columns", [1, 2, 10, 40])
def test_a_thin_gap_and_a_thin_overlap(gap, columns):
    rng = np.random.default_rng(columns)
    X, y = rng.uniform(-1, 1, (600, columns)), np.arange(600) % 2
    X[:, 0] = (2 * y - 1) * np.where(np.arange(600) < 200, gap, np.abs(X[:, 0]) + gap)
    turn = np.linalg.qr(rng.normal(size=(columns, columns)))[0]
    result = verdict(X @ turn, y)
    assert result.margin == pytest.approx(gap, rel=1e-5)
    X[:200, 0] *= -1
    assert verdict(X @ turn, y).separable is False


@pytest.mark.parametrize("far", [1e12, 1e30, 1e300])
def test_a_far_outlier_changes_nothing(far):
    assert verdict([[0], [1], [far]], [0, 1, 1]).separable is True
    assert verdict([[0], [1], [far]], [1, 0, 1]).separable is False
    assert verdict([[-far, 0], [0, 1], [1, 1], [far, 0]], [0, 0, 1, 1]).separable is True


def test_wide_sparse_rows_and_a_repeated_one():
    X = scipy.sparse.random_array((60, 500), density=0.03, format="csr", rng=0)
    y = np.arange(60) % 2
    assert verdict(X, y).separable is True
    result = verdict(scipy.sparse.vstack([X, X[[4]]]).tocsr(), [*y, 1])
    assert result.witness_rows.tolist() == [4, 60]


def test_updates_never_pass_the_bound():
    rng = np.random.default_rng(0)
    for seed in range(300):
        X = rng.normal(size=(rng.integers(2, 30), rng.integers(1, 5))).round(1) + rng.integers(3)
        y = np.argsort(np.argsort(X @ rng.normal(size=X.shape[1]), stable=True)) >= len(X) // 2
        if result := separability(X, y):
            model = Perceptron(tol=None, max_iter=10**8, random_state=seed).fit(X, y)
            assert model.stop_reason_ == "separated"
            assert model.n_updates_ <= result.mistake_bound


def test_several_classes():
    result = separability(*load_iris(return_X_y=True))
    assert result.separable is False
    assert [(q.positive, q.negative, q.separable) for q in result.questions] == [
        (1, 0, True),
        (2, 0, True),
        (2, 1, False),
        (0, None, True),
        (1, None, False),
        (2, None, False),
    ]


def test_undecided_says_what_ran_out():
    rng = np.random.default_rng(0)
    result = separability(rng.normal(size=(400, 100)), np.arange(400) % 2, work=10**6)
    assert result.separable is None
    assert "budget of work ran out; the best plane found misclassifies" in result.reason
    assert "precision" in separability([[1], [np.nextafter(1, 2)]], [0, 1]).reason


def test_work_may_be_written_as_a_float():
    assert separability([[0], [1]], [0, 1], work=1e9)
    with pytest.raises(ValueError, match="work must be"):
        separability([[0], [1]], [0, 1], work=-1)
