"""Published and recomputed answers."""

import pytest

from support import CREDIT, FASHION, IRIS, ask, error, gate, learn, plane, predictions, real

PRIMAL = ("--algorithm", "primal")
BOOK = "3,3,1\n4,3,1\n1,1,-1\n"
IRIS_PAIR = ("--classes", "setosa,versicolor")
SEPALS = (*IRIS_PAIR, "--features", "sepal_length,sepal_width")


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_li_hang_example_step_by_step(form):
    result = learn(BOOK, "--algorithm", form, "--trace")
    steps = [[3, 3, 1], [2, 2, 0], [1, 1, -1], [0, 0, -2], [3, 3, -1], [2, 2, -2], [1, 1, -3]]
    assert [[*step["weights"], step["bias"]] for step in result["trace"]] == steps
    assert [step["row"] for step in result["trace"]] == [1, 3, 3, 3, 1, 3, 3]
    assert (result["epochs"], result["updates"], result["stop_reason"]) == (6, 7, "separated")


def test_li_hang_dual_form():
    result = learn(BOOK, "--algorithm", "dual", "--trace")
    assert (result["alpha"], plane(result)) == ([2, 0, 5], [1, 1, -3])
    assert result["gram"] == [[18, 21, 6], [21, 25, 7], [6, 7, 2]]
    assert result["trace"][3]["alpha"] == [1, 0, 3]


def test_li_hang_example_in_another_order():
    result = learn(BOOK, *PRIMAL, "--order", "random-mistake", "--trace")
    assert "".join(str(step["row"]) for step in result["trace"]) == "13332333133"
    assert plane(result) == [2, 1, -5]


def test_the_classroom_input():
    assert plane(learn("3\n3 3 1\n4 3 1\n1 1 -1\n", *PRIMAL)) == [1, 1, -3]
    assert predictions("2\r\n5 5\r\n0 0\r\n") == ["1", "-1"]
    assert "says that 4 rows follow" in error("train", "-", stdin="4\n3 3 1\n4 3 1\n1 1 -1\n")


@pytest.mark.parametrize("algorithm", ["primal", "dual", "pocket", "voted", "averaged"])
@pytest.mark.parametrize(
    ("outputs", "weights"),
    [("0001", [0.5, 0.5, -0.7]), ("0111", [0.5, 0.5, -0.2]), ("1110", [-0.5, -0.5, 0.7])],
)
def test_gates_from_fixed_weights(algorithm, outputs, weights):
    start = ("--init", ",".join(map(str, weights)), "--epochs", 0)
    assert plane(learn(gate(outputs), "--algorithm", algorithm, *start)) == pytest.approx(weights)
    assert predictions(gate(outputs)) == list(outputs)


def test_a_trace_is_in_the_files_units():
    result = learn(IRIS, *PRIMAL, *SEPALS, "--scale", "auto", "--init", "ones", "--trace")
    first, last = result["trace"][0], result["trace"][-1]
    assert first["score"] == pytest.approx(5.1 + 3.5)
    assert [*last["weights"], last["bias"]] == plane(result)


def test_xor_by_a_kernel():
    kernel = ("--kernel", "poly", "--degree", 2, "--gamma", 1, "--coef0", 1, "--scale", "none")
    assert learn(gate("0110"), *kernel)["stop_reason"] == "separated"
    assert predictions(gate("0110")) == list("0110")


def test_iris_sepals_from_ones_at_a_tiny_rate():
    result = learn(IRIS, *PRIMAL, *SEPALS, "--init", "ones", "--rate", 0.000001)
    assert plane(result) == pytest.approx([0.0619228, -0.0353894, -0.218481], abs=1e-7)
    assert (result["updates"], result["epochs"]) == (827_547, 35_518)


@pytest.mark.parametrize(
    ("outputs", "expected", "updates"),
    [("0001", [3, 2, -4], 18), ("0111", [2, 2, -1], 9), ("1110", [-3, -2, 4], 18)],
)
def test_gates(outputs, expected, updates):
    result = learn(gate(outputs), *PRIMAL)
    assert (plane(result), result["updates"]) == (expected, updates)


def test_xor_ends():
    assert learn(gate("0110"), *PRIMAL)["stop_reason"] == "max_epochs"


@pytest.mark.parametrize(
    ("rate", "expected", "updates", "epochs"),
    [(1, [79.8, -101.4, -126], 1562, 721), (0.1, [7.9, -10.07, -12.4], 1518, 701)],
)
def test_iris_sepals(rate, expected, updates, epochs):
    result = learn(IRIS, *PRIMAL, *SEPALS, "--rate", rate)
    assert plane(result) == pytest.approx(expected, abs=1e-9)
    assert (result["updates"], result["epochs"]) == (updates, epochs)


def test_iris_petals():
    result = learn(IRIS, *PRIMAL, *IRIS_PAIR, "--features", "3,4", "--rate", 0.1)
    assert plane(result) == pytest.approx([0.05, 0.08, -0.2])
    assert result["updates_per_epoch"] == [2, 2, 0]


def test_lin_homework():
    result = learn(real("hw1_15_train.dat"), *PRIMAL)
    assert plane(result) == pytest.approx([3.0841436, -1.583081, 2.391305, 4.5287635, -3])
    assert result["updates"] == 45
    assert learn(real("hw1_15_train.dat"), *PRIMAL, "--order", "restart")["updates"] == 60


def test_sonar():
    result = learn(real("sonar.all-data"), *PRIMAL, "--positive", "R", "--epochs", 300_000)
    assert (result["epochs"] - 1, result["bias"], result["train_accuracy"]) == (275_226, [219], 1)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("1,0\n2,0\n3,0\n4,1\n", ()),
        (gate("0001"), ()),
        (gate("1110"), ()),
        (BOOK, ()),
        (IRIS, SEPALS),
    ],
)
def test_defaults_classify_small_problems_for_every_seed(data, options):
    for seed in range(50):
        assert learn(data, *options, "--seed", seed)["train_accuracy"] == 1


def test_credit_data_trains_as_it_is():
    assert learn(CREDIT)["train_accuracy"] > 0.77
    result = learn(real("crx.data"))
    assert (result["rows"], result["classes"]) == (690, ["+", "-"])
    assert result["train_accuracy"] > 0.86


@pytest.mark.parametrize(
    ("train", "test", "reference"),
    [
        ("a9a", "a9a.t", 0.850),
        ("adult.data", "adult.test", 0.853),
        ("20news.train.svm.xz", "20news.test.svm.xz", 0.849),
    ],
)
def test_default_accuracy(train, test, reference):
    ask("train", real(train), "-o", "model")
    assert ask("eval", "model", real(test))["accuracy"] >= reference - 0.01


def images(folder, prefix):
    labels = folder / f"{prefix}-labels-idx1-ubyte.gz"
    return folder / f"{prefix}-images-idx3-ubyte.gz", "--labels", labels


@pytest.mark.parametrize(("name", "reference"), [("mnist", 0.930), ("fashion", 0.846)])
def test_default_accuracy_on_images(name, reference):
    folder = real("mnist") if name == "mnist" else FASHION
    if not folder.exists():
        pytest.skip("dataset-fashion-mnist is not installed")

    ask("train", *images(folder, "train"), "-o", "model")
    assert ask("eval", "model", *images(folder, "t10k"))["accuracy"] >= reference - 0.01


@pytest.mark.parametrize(("vote", "errors"), [("voted", 229), ("averaged", 228), ("last", 312)])
def test_freund_and_schapire_on_mnist(vote, errors):
    kernel = ("--kernel", "poly", "--degree", 4, "--gamma", 1, "--coef0", 1, "--vote", vote)
    rule = ("--epochs", 1, "--multiclass", "ovr", "--margin", 0, "--order", "cyclic")
    result = ask("train", *images(real("mnist"), "train"), *kernel, *rule, "-o", "model")
    accuracy = ask("eval", "model", *images(real("mnist"), "t10k"))["accuracy"]
    # Kernel values may round differently on another CPU.
    assert result["support_vectors"] == pytest.approx(6174, abs=30)
    assert 10_000 * (1 - accuracy) == pytest.approx(errors, abs=10)


def test_the_default_kernel_on_mnist():
    ask("train", *images(real("mnist"), "train"), "--algorithm", "kernel", "-o", "model")
    assert ask("eval", "model", *images(real("mnist"), "t10k"))["accuracy"] >= 0.98
