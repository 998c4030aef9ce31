import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import rosenblatt
import scipy.sparse
from rosenblatt import Perceptron

rng = np.random.default_rng(0)
X = rng.integers(0, 2, (12_000, 11)).astype(float)
y = (X[:, :3] @ [1, 2, 1] + rng.integers(0, 2, len(X))).astype(int) // 2
NAMES = list("abcdefghijk")


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(array.shape)


def mapped(array):
    np.save("X.npy", array)
    return np.load("X.npy", mmap_mode="r")


FORMS = {
    **{kind: lambda a, kind=kind: a.astype(kind) for kind in [*"?bBhHiIlLefgO", ">f8"]},
    "fortran": np.asfortranarray,
    "fortran float32": lambda a: np.asfortranarray(a, np.float32),
    "strided": lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    "reversed": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "mapped": mapped,
    "list": np.ndarray.tolist,
    "csr matrix": scipy.sparse.csr_matrix,
    "csc array": scipy.sparse.csc_array,
    "coo of integers": lambda a: scipy.sparse.coo_array(a.astype(int)),
    "pandas": lambda a: pd.DataFrame(a, columns=NAMES),
    "pandas unnamed": pd.DataFrame,
    "pandas mixed": lambda a: pd.DataFrame(a, columns=NAMES).astype({"a": bool, "b": "Int64"}),
    "polars": lambda a: pl.DataFrame(a, schema=NAMES).cast({"a": pl.Int8}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_model_and_predictions(form):
    expected = Perceptron(max_iter=2, tol=None).fit(X, y)
    given = FORMS[form](X)
    model = Perceptron(max_iter=2, tol=None).fit(given, y)
    assert np.array_equal(model.coef_, expected.coef_)
    assert np.array_equal(model.decision_function(given), expected.decision_function(X))


@pytest.mark.parametrize("form", ["f", "fortran", "csr matrix", "pandas", "polars"])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "infinity")])
def test_nan_and_infinity_are_refused_with_their_place(form, value, word):
    bad = X.copy()
    bad[8001, 4] = value
    model = Perceptron(max_iter=2, tol=None).fit(FORMS[form](X), y)
    before = model.coef_.copy()
    for call in (model.fit, model.partial_fit, model.score):
        with pytest.raises(ValueError, match=f"{word} at row 8001, column 4"):
            call(FORMS[form](bad), y)
        assert np.array_equal(model.coef_, before)


@pytest.mark.parametrize(
    "labels",
    [
        np.array([-1, 1]),
        np.array([2, 4], np.int16),
        np.array([False, True]),
        np.array([-0.0, 3.0], np.float32),
        np.array([0.2, 0.7]),
        np.array(["cat", "狗"]),
        np.array(["2026-01-01", "2027-01-01"], "datetime64[D]"),
        pd.Series(["cat", "dog"]),
        pd.Series(["cat", "dog"], dtype="category"),
        pl.Series(["cat", "dog"]),
    ],
    ids=str,
)
def test_labels_come_back_as_typed(labels):
    model = Perceptron().fit([[2], [1]], labels)
    model.save("model")
    for same in (model, rosenblatt.load("model")):
        assert same.predict([[2], [1]]).tolist() == np.asarray(labels).tolist()
        assert same.score([[2], [1]], labels) == 1


@pytest.mark.parametrize("labels", [["a", None, "b"], [0, np.nan, 1], [0.1, 0.2, 0.3], [1, 1, 1]])
def test_labels_that_are_not_classes_are_refused(labels):
    with pytest.raises(ValueError, match=r"missing|NaN|Unknown label type|1 class"):
        Perceptron().fit([[1], [2], [3]], labels)


def test_a_frames_columns_must_match():
    frame = pd.DataFrame(X, columns=NAMES)
    model = Perceptron().fit(frame, y)
    assert model.feature_names_in_.tolist() == NAMES
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[NAMES[::-1]])


@pytest.mark.parametrize("make", ["X", "csr_array((X.ravel(), indices, offsets))"])
def test_floats_in_c_order_and_csr_are_not_copied(make):
    program = f"""
import numpy as np, resource
from scipy.sparse import csr_array
from rosenblatt import Perceptron
X = np.random.default_rng(0).random((50_000, 1000), np.float32)
indices = np.tile(np.arange(1000, dtype=np.int32), len(X))
offsets = np.arange(0, X.size + 1, 1000, dtype=np.int32)
y, X = X[:, 0] > 0.5, {make}
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
Perceptron(max_iter=1, tol=None).fit(X, y).predict(X)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
"""
    assert int(subprocess.check_output([sys.executable, "-c", program])) < 20_000  # kB, of 200,000


@pytest.mark.parametrize("kind", ["i8", "i4", "i2", "?", "U3", "M8[D]", object])
@pytest.mark.parametrize("columns", [1, 3, 7, 30, 70])
def test_many_rows_get_the_plain_labels_in_any_layout(kind, columns):
    rng = np.random.default_rng(columns)
    rows = rng.integers(0, 3, (3000, columns))
    model = Perceptron(max_iter=0).fit(
        rows[:2], np.array(["0", "1"] if kind is object else [0, 1], kind)
    )
    model.coef_ = rng.integers(-2, 3, (1, columns)) * 0.1
    scores = np.zeros(len(rows))
    for column, weight in zip(rows.T, model.coef_[0], strict=True):
        scores += column * weight
    for X in (rows, rows.astype("u1"), rows.astype("f"), np.asfortranarray(rows, "d"), rows * 1.0):
        predicted = model.predict(X)
        assert predicted.dtype == model.classes_.dtype
        assert np.array_equal(predicted, model.classes_[(scores > 0) * 1])


@pytest.mark.parametrize("kind", ["i1", "u1"])
def test_every_byte_is_scored_as_its_number(kind):
    rows = np.arange(256, dtype="u1").view(kind).reshape(-1, 2)
    model = Perceptron().fit([[0, 0], [1, 1]], [0, 1])
    model.coef_, model.intercept_ = np.array([[1.0, 1000.0]]), np.zeros(1)
    assert model.decision_function(rows).tolist() == [a + 1000 * b for a, b in rows.tolist()]


def test_a_kernel_gives_many_rows_the_labels_that_it_gives_few():
    model = rosenblatt.KernelPerceptron().fit(X[:200], np.array(["a", "bb", "ccc"])[y[:200]])
    in_parts = np.concatenate([model.predict(part) for part in np.split(X[:2000], 4)])
    assert np.array_equal(model.predict(X[:2000]), in_parts)
    assert len(set(in_parts)) == 3


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_a_missing_label_is_named_by_its_row(gap):
    rows, model = [[1], [2], [3]], Perceptron().fit([[1], [2]], ["a", "b"])
    for call in (model.fit, model.partial_fit, model.score, model.plot):
        with pytest.raises(ValueError, match="missing label, first at row 2"):
            call(rows, np.array(["a", "b", gap], object))


def test_measurements_and_text_get_advice():
    with pytest.raises(ValueError, match="y has 50 different numbers"):
        Perceptron().fit(np.ones((50, 1)), np.arange(50) / 7)
    with pytest.raises(ValueError, match="use TableClassifier"):
        Perceptron().fit(pd.DataFrame({"size": ["small", "big"]}), [0, 1])
