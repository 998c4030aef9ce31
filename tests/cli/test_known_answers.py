"""Published and recomputed answers."""

import pytest

from support import CREDIT, FASHION, IRIS, ask, gate, learn, plane, real

PRIMAL = ("--algorithm", "primal")
BOOK = "3,3,1\n4,3,1\n1,1,-1\n"
IRIS_PAIR = ("--classes", "setosa,versicolor")
SEPALS = (*IRIS_PAIR, "--features", "sepal_length,sepal_width")


def test_li_hang_example_step_by_step():
    steps = [[3, 3, 1], [2, 2, 0], [1, 1, -1], [0, 0, -2], [3, 3, -1], [2, 2, -2], [1, 1, -3]]
    for count, expected in enumerate(steps, 1):
        assert plane(learn(BOOK, *PRIMAL, "--max-updates", count)) == expected
    result = learn(BOOK, *PRIMAL)
    assert (result["epochs"], result["updates"], result["stop_reason"]) == (6, 7, "separated")


def test_li_hang_example_in_another_order():
    rows = BOOK.splitlines(keepends=True)
    visits = "".join(rows[int(number) - 1] for number in "13332333133")
    assert plane(learn(visits, *PRIMAL, "--epochs", 1)) == [2, 1, -5]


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


@pytest.mark.parametrize(("name", "reference"), [("mnist", 0.930), ("fashion", 0.846)])
def test_default_accuracy_on_images(name, reference):
    folder = real("mnist") if name == "mnist" else FASHION
    if not folder.exists():
        pytest.skip("dataset-fashion-mnist is not installed")

    def part(prefix):
        labels = folder / f"{prefix}-labels-idx1-ubyte.gz"
        return folder / f"{prefix}-images-idx3-ubyte.gz", "--labels", labels

    ask("train", *part("train"), "-o", "model")
    assert ask("eval", "model", *part("t10k"))["accuracy"] >= reference - 0.01
