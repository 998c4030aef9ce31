"""rosenblatt.dask on Dask's local scheduler. test_dask_cluster.py has the worker processes."""

import pickle
import subprocess
import sys

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import rosenblatt
import rosenblatt.dask
import scipy.sparse
from dask.callbacks import Callback
from numpy.testing import assert_allclose, assert_array_equal
from rosenblatt import AveragedPerceptron, Perceptron
from rosenblatt.dask import fit
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics import log_loss

X, Y = make_classification(
    2000, 12, n_informative=8, n_classes=3, n_clusters_per_class=1, random_state=0
)
WORDS = np.array(["no", "perhaps", "yes"])[Y]
FRAME = pd.DataFrame(X, columns=list("abcdefghijkl")).assign(label=WORDS)
LEARNERS = [Perceptron(max_iter=4, tol=None), AveragedPerceptron(max_iter=4)]


def cut(*arrays, rows=500):
    return [da.from_array(a, chunks=(rows, *a.shape[1:]), asarray=False) for a in arrays]


def quick(*data, **arguments):
    return fit(AveragedPerceptron(max_iter=4), *data, **arguments)


def assert_same(one, other):
    assert_array_equal(one.coef_, other.coef_)
    assert_array_equal(one.intercept_, other.intercept_)


class Tasks(Callback):
    """For each task that runs, its kind and its number of inputs."""

    def __init__(self):
        self.seen = []

    def _pretask(self, key, graph, state):
        self.seen.append((dask.utils.key_split(key), len(state["dependencies"][key])))

    def shuffled(self):
        return any("shuffle" in kind for kind, _ in self.seen)


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"multiclass": "ovr", "class_weight": {0: 3, 2: 0.5}, "eta0": 0.1},
        {"multiclass": "joint", "class_weight": "balanced", "margin": 0.3},
        {"fit_intercept": False, "shuffle": False},
        {"init": "random", "random_state": 7},
        {"init": "ones", "max_iter": 0},
    ],
    ids=str,
)
def test_one_partition_gives_the_model_of_one_machine(learner, settings):
    weights = np.random.default_rng(0).integers(0, 3, len(Y))
    learner = clone(learner).set_params(**settings)
    alone = clone(learner).fit(X, Y, sample_weight=weights)
    mixed = fit(learner, *cut(X, Y, rows=-1), sample_weight=weights)
    assert mixed is learner
    assert_allclose(mixed.coef_, alone.coef_, atol=1e-9)
    assert_allclose(mixed.intercept_, alone.intercept_, atol=1e-9)
    assert mixed.updates_per_epoch_ == alone.updates_per_epoch_
    assert vars(mixed).keys() == vars(alone).keys()


def test_the_model_depends_on_the_seed_and_not_on_the_threads():
    data = cut(X, Y, rows=100)
    with dask.config.set(scheduler="sync"):
        in_turn = quick(*data)
    with dask.config.set(num_workers=5):
        assert_same(quick(*data), in_turn)
    reseeded = fit(AveragedPerceptron(max_iter=4, random_state=1), *data)
    assert (reseeded.coef_ != in_turn.coef_).all()


@pytest.mark.parametrize("order", [slice(None), np.argsort(Y)], ids=["mixed", "sorted"])
def test_every_form_of_the_same_partitions_gives_the_same_model(order):
    x, y = cut(X[order], Y[order])
    frame = dd.from_pandas(FRAME.iloc[order].reset_index(drop=True), npartitions=4)
    features = frame.drop(columns="label")
    [sparse] = cut(scipy.sparse.csr_matrix(X[order]))
    expected = quick(x, y)
    for data in [
        (x, Y[order]),
        (x, y.rechunk(333)),
        (x.rechunk((500, 5)), y),
        (sparse, y),
        (da.from_array(scipy.sparse.csc_array(X[order]), (500, 5), asarray=False), y),
        (features, frame.label),
        (features, frame.label.astype("category")),
        (features, frame.label.repartition(npartitions=3)),
        (features, y.rechunk((600, 400, 501, 499))),
        (features.to_dask_array(), frame.label),
    ]:
        assert_same(quick(*data), expected)


def test_the_columns_of_a_parquet_file_stay_in_step():
    dd.from_pandas(FRAME, npartitions=4).to_parquet("table")
    frame = dd.read_parquet("table")
    assert_same(quick(frame.drop(columns="label"), frame.label), quick(*cut(X, Y)))


@pytest.mark.parametrize(("given", "kept"), [("f4", "f4"), ("f8", "f8"), ("i2", "f8")])
def test_the_weights_have_the_type_that_one_machine_gives_them(given, kept):
    x = X.astype(given)
    assert quick(*cut(x, Y)).coef_.dtype == kept
    assert quick(dd.from_pandas(pd.DataFrame(x), npartitions=2), Y).coef_.dtype == kept


@pytest.mark.parametrize("order", [slice(None), np.argsort(Y)], ids=["mixed", "sorted"])
def test_empty_partitions_and_rows_of_weight_zero_are_as_if_absent(order):
    x, y = X[order], WORDS[order]
    expected = quick(*cut(x, y))
    assert_same(quick(*cut(x, y, rows=(0, 500, 500, 0, 500, 500, 0))), expected)

    rows = (520, 500, 500, 500, 20)
    padded = np.pad(x, ((20, 20), (0, 0)), constant_values=np.nan)
    labels = np.pad(y, 20, constant_values="other")
    model = quick(*cut(padded, labels, rows=rows), sample_weight=labels != "other")
    assert_same(model, expected)
    assert_array_equal(model.classes_, expected.classes_)


def test_a_class_in_one_partition_alone_is_learnt():
    x, y = np.vstack([X, X[:8] + 20]), np.append(Y, [9] * 8)
    model = fit(AveragedPerceptron(), *cut(x, y, rows=502))
    assert_array_equal(model.predict(x[-8:]), 9)


def test_a_partition_whose_classes_weigh_nothing_is_fine():
    x, y = X[:6], np.array([0, 1, 2, 0, 1, 2])
    model = fit(AveragedPerceptron(class_weight={2: 0}), *cut(x, y, rows=(2, 1, 2, 1)))
    assert model.stop_reason_ == "separated"
    assert_array_equal(model.predict(x[y != 2]), y[y != 2])


def test_rows_are_dealt_out_only_if_the_partitions_differ():
    def dealt(x, y):
        with Tasks() as tasks:
            quick(*cut(x, y))
        return tasks.shuffled()

    assert not dealt(X, Y)
    assert dealt(X[np.argsort(Y)], np.sort(Y))
    # The same classes in each partition, but other features.
    assert dealt(X + np.arange(len(X))[:, None] // 500, Y)


def test_many_sorted_partitions_are_dealt_in_stages_and_mixed_in_a_tree():
    order = np.argsort(Y)
    with Tasks() as tasks:
        model = fit(AveragedPerceptron(max_iter=15), *cut(X[order], Y[order], rows=29))
    assert model.t_ == 1 + 15 * len(X)
    assert model.score(X, Y) > AveragedPerceptron().fit(X, Y).score(X, Y) - 0.01
    assert [kind for kind, _ in tasks.seen].count("read") == 69
    assert max(inputs for _, inputs in tasks.seen) < 10


def test_balanced_classes_are_counted_over_all_partitions():
    y = (Y == 0) & (np.arange(len(Y)) % 3 == 0)
    weights = dict(enumerate(len(y) / (2 * np.bincount(y))))
    balanced = fit(AveragedPerceptron(class_weight="balanced"), *cut(X, y))
    assert_same(balanced, fit(AveragedPerceptron(class_weight=weights), *cut(X, y)))
    assert balanced.predict(X).sum() > 2 * quick(*cut(X, y)).predict(X).sum()


def test_the_result_is_an_ordinary_estimator():
    frame = dd.from_pandas(FRAME, npartitions=4)
    model, features = quick(frame.drop(columns="label"), frame.label), FRAME.drop(columns="label")
    assert list(model.feature_names_in_) == list(features)
    assert list(model.classes_) == ["no", "perhaps", "yes"]
    model.save("model")
    for other in (rosenblatt.load("model"), pickle.loads(pickle.dumps(model))):
        assert_array_equal(other.predict(features), model.predict(features))
        assert_array_equal(other.predict_proba(features), model.predict_proba(features))
    # The mean remembers its visits, so one more batch hardly moves it.
    before = model.coef_
    model.partial_fit(features[:10], WORDS[:10])
    assert 0 < np.abs(model.coef_ - before).max() < 0.01 * np.abs(before).max()


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_a_warm_start_goes_on(learner):
    warm = clone(learner).set_params(warm_start=True).fit(X, Y)
    fit(warm, *cut(X, Y, rows=-1))
    assert_allclose(warm.coef_, clone(learner).set_params(max_iter=8).fit(X, Y).coef_, atol=1e-9)


@pytest.mark.parametrize(("rows", "features"), [(4000, 10), (600, 400)], ids=["tall", "wide"])
def test_probabilities_suit_new_rows(rows, features):
    x, y = make_classification(rows + 4000, features, flip_y=0.1, random_state=1)
    model = fit(AveragedPerceptron(), *cut(x[:rows], y[:rows], rows=rows // 4))
    found = model.temperature_

    def loss(factor):
        model.temperature_ = factor * found
        return log_loss(y[rows:], model.predict_proba(x[rows:]))

    assert loss(1) < min(loss(0.4), loss(2.5))


def test_it_tells_why_it_stopped(capsys):
    assert fit(Perceptron(), *cut(X, Y)).stop_reason_ == "plateau"
    with pytest.warns(ConvergenceWarning):
        model = fit(Perceptron(max_iter=2, verbose=1), *cut(X, Y))
    assert (model.stop_reason_, model.n_iter_) == ("max_epochs", 2)
    assert f"Epoch 2\nUpdates: {model.updates_per_epoch_[1]}," in capsys.readouterr().out


def test_prediction_is_lazy_and_matches_the_estimators():
    model = quick(*cut(X, WORDS))
    [x] = cut(X, rows=(700, 0, 1300))
    for method in ("predict", "decision_function", "predict_proba"):
        with Tasks() as tasks:
            lazy = getattr(rosenblatt.dask, method)(model, x)
        assert not tasks.seen
        assert lazy.chunks[0] == x.chunks[0]
        expected = getattr(model, method)(X)
        assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
        (assert_array_equal if method == "predict" else assert_allclose)(lazy.compute(), expected)

    weights = np.arange(len(X))
    assert model.score(x, WORDS, weights) == pytest.approx(model.score(X, WORDS, weights))
    assert isinstance(model.decision_function(x), da.Array)
    expected, lazy = model.predict(X), model.predict(x)
    model.coef_ *= -1
    assert_array_equal(lazy.compute(), expected)


def test_a_frames_predictions_keep_its_index():
    table = FRAME.drop(columns="label").set_axis(np.arange(len(X)) % 700)
    frame = dd.from_pandas(table, npartitions=4, sort=False)
    model = quick(frame, WORDS)
    joined = frame.assign(answer=model.predict(frame)).compute()
    assert_array_equal(joined.answer, model.predict(table))
    chances = rosenblatt.dask.predict_proba(model, frame).compute()
    assert list(chances) == list(model.classes_)
    assert_array_equal(chances.index, table.index)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame.rename(columns={"a": "z"})).compute()


def test_prediction_refuses_what_it_can_see_at_once():
    [x] = cut(X)
    with pytest.raises(NotFittedError):
        Perceptron().predict(x)
    with pytest.raises(ValueError, match="X has 3 features"):
        quick(x, Y).predict(x[:, :3])
    with pytest.raises(TypeError, match="no probabilities"):
        rosenblatt.dask.predict_proba(Perceptron().fit(X, Y), x)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("penalty", "l2"),
        ("early_stopping", True),
        ("max_updates", 5),
        ("trace", True),
        ("order", "restart"),
        ("eta0", -1),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused_before_any_work(name, value):
    with Tasks() as tasks, pytest.raises(ValueError, match=name):
        fit(Perceptron(**{name: value}), *cut(X, Y))
    assert not tasks.seen


def _numbers_if_any(block):
    return block.astype(int) if block.size and block[0].isdigit() else block


@pytest.mark.parametrize("call", [fit, rosenblatt.dask.score])
def test_a_fault_in_a_column_names_its_partition(call):
    model = Perceptron().fit(FRAME.drop(columns="label"), WORDS)
    frame = dd.from_pandas(FRAME.assign(holed=FRAME.label.mask(FRAME.index == 700)), npartitions=4)
    features = frame.drop(columns=["label", "holed"])
    uneven = frame.label.repartition(divisions=[0, 500, 1000, 1400, 1999])
    for y, weight, message in [
        (frame.holed, None, "partition 1: .* missing label, first at row 200"),
        (frame.holed.astype("category").repartition(npartitions=3), None, "1: .* missing label"),
        (uneven, None, "partition [23]: X has 500 rows here, but y has [46]00"),
        (frame.label, np.arange(len(X)) - 1, "partition 0: each weight must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            call(model, features, y, sample_weight=weight)


def test_bad_input_is_refused_and_leaves_the_model_as_it_was():
    x, y = cut(X, Y)
    holed = X.copy()
    holed[1203, 4] = np.nan
    model = Perceptron().fit(X[:, :3], WORDS)
    before = pickle.dumps(model)
    for data, message in [
        ((*cut(holed), y), "partition 2: .*NaN at row 203, column 4"),
        ((x, y[:-1]), "X has 2000 rows, but y has 1999"),
        ((x, x[:, 0]), "Unknown label type"),
        ((x, y * 0), "at least two classes"),
        ((x, None), "y must have a value for each row"),
        ((x[:0], y[:0]), "no rows"),
        ((x[:, 0], y), "two dimensions"),
        ((dd.from_pandas(FRAME, npartitions=2), y), "column 'label'"),
        ((x * 1e300, y), "overflowed"),
        ((x[:, :0], y), "X has no features"),
        ((x, y.sum()), "y must have a value for each row"),
        (
            (x, da.concatenate([y[:500], *cut(WORDS[500:])]).map_blocks(_numbers_if_any)),
            "mixes text",
        ),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(model, *data)
    with pytest.raises(ValueError, match="0 or more"):
        fit(model, x, y, sample_weight=y - 1)
    with pytest.raises(TypeError, match="Dask array or dataframe"):
        fit(model, X, Y)
    with pytest.raises(TypeError, match="KernelPerceptron"):
        fit(rosenblatt.KernelPerceptron(), x, y)
    with pytest.raises(TypeError, match="not its class"):
        fit(Perceptron, x, y)
    with pytest.raises(TypeError, match="client must be"):
        fit(model, x, y, "tcp://127.0.0.1:8786")
    assert pickle.dumps(model) == before


def test_dask_is_needed_only_when_it_is_used():
    program = """
import sys
import rosenblatt
rosenblatt.Perceptron().fit([[0], [1]], [0, 1]).predict([[1]])
assert "dask" not in sys.modules
sys.modules["dask"] = None
rosenblatt.dask
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr.endswith("pip install 'rosenblatt[dask]'\n")
