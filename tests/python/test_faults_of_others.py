"""Where scikit-learn's Perceptron is at fault, ours is right."""

import pickle

import numpy as np
import pytest
import rosenblatt
import scipy.sparse
from rosenblatt import AveragedPerceptron, Perceptron
from sklearn.datasets import load_iris, make_classification

X, y = make_classification(120, n_informative=6, n_classes=3, flip_y=0.2, random_state=0)
both = pytest.mark.parametrize("kind", [Perceptron, AveragedPerceptron])


def same(a, b):
    return np.array_equal(a.coef_, b.coef_) and np.array_equal(a.intercept_, b.intercept_)


def fixed_epochs(kind, epochs, **parameters):
    return kind(max_iter=epochs, **({"tol": None} if kind is Perceptron else {}), **parameters)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([[1], [2], [3], [4]], [0, 0, 0, 1]),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 1, 0]),
        (load_iris().data[:100, :2], load_iris().target[:100]),
    ],
)
def test_the_default_separates_small_problems_for_every_seed(rows, labels):
    for seed in range(300):
        model = Perceptron(random_state=seed).fit(rows, labels)
        assert (model.stop_reason_, model.score(rows, labels)) == ("separated", 1)


def test_a_problem_that_no_plane_separates_is_not_given_longer():
    X, y = load_iris(return_X_y=True)
    for seed in range(20):
        model = Perceptron(random_state=seed).fit(X[50:], y[50:])
        assert model.stop_reason_ == "plateau"
        assert model.n_iter_ < 50


def test_the_default_separates_whatever_its_epochs_can():
    rng = np.random.default_rng(0)
    for _ in range(200):
        rows = rng.normal(size=(rng.integers(5, 600), rng.integers(1, 20))) + rng.integers(0, 4)
        scores = rows @ rng.normal(size=rows.shape[1])
        labels = scores > np.median(scores)
        if Perceptron(tol=None).fit(rows, labels).stop_reason_ == "separated":
            assert Perceptron().fit(rows, labels).stop_reason_ == "separated"


@both
@pytest.mark.parametrize("index", [np.int32, np.int64])
def test_sparse_gives_the_dense_model(kind, index):
    for rows, labels in (([[1.0], [2.0]], [0, 1]), (X * (X > 0), y)):
        sparse = scipy.sparse.csr_array(rows)
        sparse.indices, sparse.indptr = sparse.indices.astype(index), sparse.indptr.astype(index)
        assert same(kind().fit(sparse, labels), kind().fit(rows, labels))


@both
def test_chunks_give_the_model_of_one_pass(kind):
    model = kind(shuffle=False)
    for chunk in np.split(np.arange(len(y)), [1, 50, 51]):
        model.partial_fit(X[chunk], y[chunk], classes=[0, 1, 2])
        model = pickle.loads(pickle.dumps(model))
        if len(chunk) == 1:
            model.predict(X)
    assert same(model, fixed_epochs(kind, 1, shuffle=False).fit(X, y))


@both
def test_weight_zero_is_as_if_absent(kind):
    labels = np.where(np.arange(120) < 5, 7, y)
    weights = np.arange(120) >= 20
    parameters = {"class_weight": "balanced"}
    model = kind(**parameters).fit(X, labels, sample_weight=weights)
    assert same(model, kind(**parameters).fit(X[20:], y[20:]))

    with_batch = kind().partial_fit(X, y, [0, 1, 2]).partial_fit(X, labels, sample_weight=0)
    assert same(with_batch.partial_fit(X, y), kind().partial_fit(X, y, [0, 1, 2]).partial_fit(X, y))


def test_weight_zero_is_as_if_absent_for_early_stopping():
    model = Perceptron(early_stopping=True).fit(X, y, sample_weight=np.arange(120) >= 20)
    assert same(model, Perceptron(early_stopping=True).fit(X[20:], y[20:]))


@both
def test_batches_of_either_type_in_turn(kind):
    whole = X.round()
    model = kind(shuffle=False)
    for dtype in (np.float64, np.float32, np.float64):
        assert model.partial_fit(whole.astype(dtype), y, [0, 1, 2]).coef_.dtype == dtype
        del model.coef_, model.intercept_
    assert same(model, fixed_epochs(kind, 3, shuffle=False).fit(whole, y))


def test_the_callers_arrays_are_never_written():
    arrays = [X.copy(), y.copy(), np.ones((3, 20)), np.ones(3), np.ones(120)]
    copies = [array.copy() for array in arrays]
    expected = Perceptron().fit(*arrays)
    assert all(map(np.array_equal, arrays, copies))
    for array in arrays:
        array.flags.writeable = False
    assert same(Perceptron().fit(*arrays), expected)


@both
@pytest.mark.parametrize("rows", [2, 100])
def test_a_new_class_is_named_and_changes_nothing(kind, rows):
    model = kind().partial_fit(X[:2], ["a", "b"], ["a", "b"])
    with pytest.raises(ValueError, match="'zebra'"):
        model.partial_fit(X[:rows], ["a"] * (rows - 1) + ["zebra"])
    assert same(model, kind().partial_fit(X[:2], ["a", "b"], ["a", "b"]))


@both
def test_five_epochs_saved_and_five_more_are_ten(kind):
    first = fixed_epochs(kind, 5, warm_start=True).fit(X, y)
    first.save("model")
    for again in (rosenblatt.load("model"), pickle.loads(pickle.dumps(first)), first):
        assert same(again.fit(X, y), fixed_epochs(kind, 10).fit(X, y))


@both
@pytest.mark.parametrize("begin", [lambda m: m.fit(X, y), lambda m: m.partial_fit(X, y, [0, 1, 2])])
def test_a_warm_start_that_fails_changes_nothing(kind, begin):
    model, spared = (begin(fixed_epochs(kind, 3, warm_start=True, shuffle=False)) for _ in "ab")
    with pytest.raises(ValueError, match="NaN"):
        model.fit(np.vstack([X[:-1], X[-1] * np.nan]), y)
    assert same(model.fit(X, y), spared.fit(X, y))


def test_a_change_to_the_planes_is_honoured():
    model = Perceptron(shuffle=False).partial_fit(X, y, [0, 1, 2])
    model.coef_[:] = 0
    model.intercept_ = np.zeros(3)
    assert same(model.partial_fit(X, y), Perceptron(shuffle=False).partial_fit(X, y, [0, 1, 2]))


def test_values_near_the_largest_give_a_clear_error():
    with pytest.raises(ValueError, match="overflowed"):
        Perceptron().fit([[1e308], [-1e308]], [0, 1])
