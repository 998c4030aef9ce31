"""LIBSVM and IDX files."""

import gzip
import struct

import pytest

from support import ask, error, learn, plane, predictions, run, write

PRIMAL = ("--algorithm", "primal")


def test_libsvm_gives_the_model_of_the_same_table():
    sparse = "# notes\n+1 qid:3 2:3 0:3 # first\r\n\n1.0 0:4 2:3 \n-1 0:1 1:0.5 2:1\n-1\n"
    result = learn(sparse, *PRIMAL)
    assert result["feature_names"] == ["0", "1", "2"]
    assert plane(result) == plane(learn("3,0,3,1\n4,0,3,1\n1,0.5,1,-1\n0,0,0,-1\n", *PRIMAL))


def test_entries_are_read_alike_however_they_are_spelt():
    values = ["1", "-0.5", "0.00771977", "12345678.9", "+2", "1e-3", "007", "0.30000000000000004"]
    gaps = [" ", "\t", "  ", " qid:4\t", " \t"]
    rows = [[values[(i * j + i // 8) % 8] for j in range(70)] for i in range(60)]
    sparse = "".join(
        f"{i % 2}"
        + "".join(f"{gaps[j * i % 5 * (i % 3 == 0)]}{j + 1}:{x}" for j, x in enumerate(row))
        + "\n"
        for i, row in enumerate(rows)
    )
    table = "".join(f"{','.join(row)},{i % 2}\n" for i, row in enumerate(rows))
    options = *PRIMAL, "--epochs", 3
    assert plane(learn(sparse, *options)) == plane(learn(table, *options))


def test_an_index_means_the_same_feature_in_every_file():
    learn("1 0:1 1:2\n-1 0:2\n", *PRIMAL)
    assert predictions("1 1:2\n1 0:2\n") == ["1", "-1"]
    assert predictions("1:2\n") == ["1"]


def test_unseen_features_are_ignored_and_counted():
    learn("1 1:1 4:2\n-1 1:2\n")
    done = run("predict", "model", "-", stdin="1 2:9 4:2 70:9\n")
    assert done.stdout == "prediction\n1\n"
    assert "ignored 2 values" in done.stderr


def test_a_huge_index_takes_no_room():
    result = learn("1 2147483647:1\n-1 5:1\n")
    assert (result["feature_names"], result["train_accuracy"]) == (["5", "2147483647"], 1)


def test_columns_above_one_are_scaled_down():
    options = (*PRIMAL, "--scale", "auto", "--max-updates", 1)
    assert plane(learn("1 1:4 2:0.5\n-1 1:-8\n", *options)) == [4 / 8 / 8, 0.5, 1]


def test_features_and_classes_can_be_chosen():
    result = learn("a 1:1 2:1 3:1\nb 2:-1\nc 9:1\n", "--classes", "b,a", "--ignore", 3)
    assert (result["classes"], result["feature_names"]) == (["b", "a"], ["1", "2"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 3:1 2:1 3:2", "line 4: index 3 is repeated"),
        ("1 3:x", 'line 4, feature 3: expected a finite number, found "x"'),
        ("1 3:nan", "line 4, feature 3: expected a finite number"),
        ("1 -3:1", 'line 4: expected an index from 0 to 4294967295, found "-3"'),
        ("1 3:1 7", 'line 4: expected index:value, found "7"'),
        ("1,2 3:1", "line 4: expected one label"),
    ],
)
def test_bad_libsvm(line, cause):
    assert cause in error("train", "-", stdin=f"1 1:1\n\n-1 1:2\n{line}\n")


def idx(code, kind, shape, values):
    sizes = struct.pack(f">{len(shape)}I", *shape)
    return bytes([0, 0, code, len(shape)]) + sizes + struct.pack(f">{len(values)}{kind}", *values)


@pytest.mark.parametrize(
    ("code", "kind"), [(8, "B"), (9, "b"), (11, "h"), (12, "i"), (13, "f"), (14, "d")]
)
def test_idx_of_every_type(code, kind):
    images = write("images", gzip.compress(idx(code, kind, (3, 1, 2), [3, 3, 4, 3, 1, 1])))
    labels = write("labels", idx(8, "B", (3,), [7, 7, 2]))
    assert plane(learn(images, "--labels", labels, *PRIMAL)) == [1, 1, -3]
    assert ask("eval", "model", images, "--labels", labels)["accuracy"] == 1
    assert predictions(images.read_bytes()) == predictions("3,3\n4,3\n1,1\n") == ["7", "7", "2"]


def test_bad_idx():
    images = write("images", idx(8, "B", (2, 2), [1, 2, 3, 4]))
    assert "--labels" in error("train", images, status=2)
    assert "3 labels" in error(
        "train", images, "--labels", write("y", idx(8, "B", (3,), [0, 1, 0]))
    )
    assert "promises" in error("train", write("cut", images.read_bytes()[:-1]), "--labels", "y")
    assert "promises" in error(
        "train", write("vast", idx(8, "B", [2**32 - 1] * 4, [])), "--labels", "y"
    )
