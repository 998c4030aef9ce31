"""The dual, pocket, voted and kernel learners against their definitions, written plainly."""

import itertools

import numpy as np
import pytest
import scipy.sparse
from rosenblatt import (
    DualPerceptron,
    KernelPerceptron,
    Perceptron,
    PocketPerceptron,
    VotedPerceptron,
)
from sklearn.datasets import make_classification, make_moons
from sklearn.metrics.pairwise import pairwise_kernels

from support import real

problems = pytest.mark.parametrize(
    ("classes", "multiclass"), [(2, "ovr"), (3, "ovr"), (3, "joint")]
)


def draw(classes):
    X, y = make_classification(
        150, 6, n_informative=4, n_classes=classes, flip_y=0.2, random_state=1
    )
    return X[:90], y[:90], X[90:]


def history(gram, y, multiclass, epochs, margin=0.0):
    """The dual form in row order: the coefficients of each plane after each visit."""
    planes = 1 if y.max() == 1 else y.max() + 1
    signs = np.where(y == np.arange(y.max() + 1)[-planes:, None], 1, -1)
    now, states = np.zeros((planes, len(y))), []
    for i in list(range(len(y))) * epochs:
        scores, needed = now @ (gram[i] + 1), margin * (gram[i, i] + 1)
        if multiclass == "joint":
            rival = np.argmax(np.where(signs[:, i] > 0, -np.inf, scores))
            if scores[y[i]] - scores[rival] <= needed:
                now[[y[i], rival], i] += [1, -1]
        else:
            now[:, i] += signs[:, i] * (signs[:, i] * scores <= needed)
        states.append(now.copy())
    return np.array(states)


def decide(states, kernel_values, multiclass, vote):
    scores = states @ (kernel_values.T + 1)
    if vote == "voted" and multiclass == "joint":
        scores = scores.argmax(axis=1)[:, None] == np.arange(states.shape[1])[:, None]
    elif vote == "voted":
        scores = np.where(scores > 0, 1, -1)
    return (scores[-1] if vote == "last" else scores.mean(axis=0)).T.squeeze()


@problems
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("vote", ["last", "averaged", "voted"])
@pytest.mark.parametrize("storage", [np.array, scipy.sparse.csr_array])
def test_kernel(classes, multiclass, kernel, vote, storage):
    X, y, new = draw(classes)
    X[X > 1] = 0
    shape = {"gamma": 1 / (6 * X.var()), "degree": 3, "coef0": 1}
    gram, values = (pairwise_kernels(a, X, kernel, filter_params=True, **shape) for a in (X, new))
    model = KernelPerceptron(
        kernel=kernel,
        vote=vote,
        multiclass=multiclass,
        max_iter=3,
        shuffle=False,
        fit_intercept=True,
    ).fit(storage(X), y)
    expected = decide(history(gram, y, multiclass, 3, model.margin), values, multiclass, vote)
    for rows in (new, scipy.sparse.csr_array(new)):
        assert model.decision_function(rows) == pytest.approx(expected)
    if vote != "voted":
        by_hand = values[:, model.support_] @ model.dual_coef_.T + model.intercept_
        assert by_hand.squeeze() == pytest.approx(expected)


@problems
def test_voted(classes, multiclass):
    X, y, new = draw(classes)
    model = VotedPerceptron(multiclass=multiclass, max_iter=4, shuffle=False).fit(X, y)
    expected = decide(history(X @ X.T, y, multiclass, 4), new @ X.T, multiclass, "voted")
    assert model.decision_function(new) == pytest.approx(expected)


@problems
def test_dual(classes, multiclass):
    X, y, _ = draw(classes)
    model = DualPerceptron(multiclass=multiclass, max_iter=4).fit(X, y)
    last = history(X @ X.T, y, multiclass, 4)[-1]
    assert np.array_equal(model.alpha_, np.abs(last).squeeze())
    assert model.coef_ == pytest.approx(last @ X)
    assert model.gram_ == pytest.approx(X @ X.T)


@problems
def test_pocket(classes, multiclass):
    X, y, _ = draw(classes)
    weights = np.random.default_rng(0).integers(1, 4, len(y))
    settings = {
        "multiclass": multiclass,
        "max_updates": 150,
        "order": "random-mistake",
        "trace": True,
    }
    model = PocketPerceptron(**settings).fit(X, y, weights)
    rule = Perceptron(**settings).fit(X, y, sample_weight=weights)
    now = np.zeros((len(rule.coef_), 7))
    states = [now.copy()]
    for step in rule.trace_:
        now[step["plane"]] = [*step["weights"], step["bias"]]
        if multiclass == "ovr" or step["step"] < 0:
            states.append(now.copy())
    scores = np.array(states) @ np.c_[X, np.ones(len(X))].T
    for k in range(len(now)):
        wrong = (
            scores.argmax(axis=1) != y
            if multiclass == "joint"
            else (scores[:, k] > 0) != (y == k + (classes == 2))
        )
        assert [*model.coef_[k], model.intercept_[k]] == list(states[(wrong @ weights).argmin()][k])


@pytest.mark.parametrize(
    ("kind", "updates", "published"),
    [(PocketPerceptron, 50, 0.13), (PocketPerceptron, 100, 0.115), (Perceptron, 50, 0.35)],
)
def test_lins_pocket_exercise(kind, updates, published):
    train, test = (np.loadtxt(real(f"hw1_18_{part}.dat")) for part in ("train", "test"))
    models = (
        kind(order="random-mistake", max_updates=updates, random_state=s) for s in range(2000)
    )
    right = [m.fit(train[:, :4], train[:, 4]).score(test[:, :4], test[:, 4]) for m in models]
    assert 1 - np.mean(right) == pytest.approx(published, abs=0.01)


@pytest.mark.parametrize("bits", [2, 3, 4, 5, 6])
def test_the_default_kernel_learns_parity_for_every_seed(bits):
    X = np.array(list(itertools.product([0, 1], repeat=bits)))
    for seed in range(50):
        assert KernelPerceptron(random_state=seed).fit(X, X.sum(1) % 2).score(X, X.sum(1) % 2) == 1


def test_rbf_far_from_the_origin_in_float32():
    X, y = make_moons(500, noise=0.1, random_state=0)
    far = (X + 20_000).astype(np.float32)
    assert KernelPerceptron().fit(far, y).score(far, y) > 0.99


@pytest.mark.parametrize(
    "kind", [DualPerceptron, PocketPerceptron, VotedPerceptron, KernelPerceptron]
)
def test_separated_means_no_errors_and_weight_zero_means_absent(kind):
    X, y = np.array([[0, 0], [9, 9], [0, 3], [4, 0], [1, 0.5]]), np.array([0, 0, 1, 2, 0])
    model = kind().fit(X, y, sample_weight=[1, 0, 1, 1, 1])
    kept = [0, 2, 3, 4]
    assert (model.stop_reason_, model.score(X[kept], y[kept])) == ("separated", 1)
    assert np.array_equal(
        model.decision_function(X), kind().fit(X[kept], y[kept]).decision_function(X)
    )


def test_starts():
    X, y = np.zeros((2, 20_000)), [0, 1]
    ones = Perceptron(init="ones", max_iter=0).fit(X, y)
    assert (set(ones.coef_[0]), ones.intercept_[0]) == ({1}, 0)
    drawn = Perceptron(init="random", max_iter=0).fit(X, y).coef_
    assert (drawn.mean(), drawn.std()) == pytest.approx((0, 0.01), abs=3e-4)
    given = Perceptron(init=[0.5, 0.5, -0.7], max_iter=0).fit([[0, 1], [1, 1]], y)
    assert given.predict([[0, 0], [1, 0], [1, 1]]).tolist() == [0, 0, 1]
    with pytest.raises(ValueError, match="2 weights and the bias"):
        Perceptron(init=[1, 2]).fit([[0, 1], [1, 1]], y)


def test_a_trace_changes_nothing():
    X, y, _ = draw(3)
    traced, plain = (Perceptron(trace=trace).fit(X, y) for trace in (True, False))
    assert np.array_equal(traced.coef_, plain.coef_)
    assert (len(traced.trace_), plain.trace_) == (plain.n_updates_, None)
    first = [-step["score"] * step["step"] for step in traced.trace_ if step["epoch"] == 1]
    assert sum(first) == pytest.approx(plain.loss_per_epoch_[0])
