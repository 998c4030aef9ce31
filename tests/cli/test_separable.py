import math
from fractions import Fraction
from pathlib import Path

import pytest

from support import IRIS, ask, check_certificate, gate, predictions, real, run, write

BOOK = "3,3,1\n4,3,1\n1,1,-1\n"
SEPALS = ("--classes", "setosa,versicolor", "--features", "1,2")
PRIMAL = ("--algorithm", "primal")


def checked(path, *options, columns=slice(-1), label=-1):
    """The verdict, with its evidence checked against the file's own decimals."""
    result = ask("separable", path, *options)
    lines = [line.replace(",", " ").split() for line in Path(path).read_text().splitlines() if line]
    rows = [[Fraction(cell) for cell in line[columns]] for line in lines]
    witness = [(member["row"] - 1, member["weight"]) for member in result.get("witness", [])]
    check_certificate(
        rows, [line[label] == result["positive"] for line in lines], result | {"witness": witness}
    )
    return result


def test_the_books_points():
    result = checked(write("data", BOOK))
    assert result["margin"] <= math.sqrt(2) / 3 <= result["margin_upper"]
    found = [result[key] for key in ("margin", "radius", "mistake_bound")]
    assert found == pytest.approx([math.sqrt(2) / 3, math.sqrt(26), 117])
    assert "margin" not in checked("data", "--no-bound")


def test_iris():
    result = ask("separable", IRIS, *SEPALS)
    found = [result[key] for key in ("margin", "radius", "mistake_bound")]
    assert found == pytest.approx([0.0521693, 7.76144, 22133.8], rel=2e-6)
    assert ask("separable", IRIS, "--positive", "setosa")["separable"] is True
    assert ask("separable", IRIS, "--classes", "versicolor,virginica")["separable"] is False
    questions = ask("separable", IRIS)["questions"]
    assert [q["separable"] for q in questions] == [True, True, False, True, False, False]
    assert (questions[3]["positive"], questions[3]["negative"]) == ("setosa", "rest")


def test_sonar_and_its_plane_as_a_model():
    assert checked(real("sonar.all-data"), "-o", "model")["margin"] == pytest.approx(
        0.00107931, rel=1e-5
    )
    assert ask("eval", "model", real("sonar.all-data"))["accuracy"] == 1


def test_breast_cancer():
    result = checked(
        real("wdbc.data"), "--label", 2, "--ignore", 1, columns=slice(2, None), label=1
    )
    assert [result["margin"], result["radius"]] == pytest.approx([4.1e-5, 4975], rel=0.02)
    assert result["margin_upper"] <= result["margin"] * (1 + 1e-6)


def test_what_is_not_separable():
    xor = checked(write("data", gate("0110")))
    assert [member["weight"] for member in xor["witness"]] == [0.5] * 4
    touching = checked(write("data", "0,0\n1,0\n1,1\n2,1\n"))
    assert [member["row"] for member in touching["witness"]] == [2, 3]
    assert "same point" in run("separable", "data").stdout
    assert checked(real("hw1_18_train.dat"))["separable"] is False
    assert ask("separable", real("heart_scale"))["separable"] is False


def test_a_pair_of_newsgroups():
    result = ask("separable", real("20news.train.svm.xz"), "--classes", "8,11")
    assert result["margin"] <= result["margin_upper"] <= result["margin"] * (1 + 1e-6)


def test_one_class_is_separable():
    assert (
        ask("separable", "-", stdin=gate("0000"))["bias"]
        < 0
        < ask("separable", "-", stdin=gate("1111"))["bias"]
    )


def test_a_model_is_saved_only_with_a_plane_for_every_class():
    run("separable", "-", "-o", "model", stdin="0,0,a\n0,5,b\n5,0,c\n")
    assert "no model is saved" in run("separable", IRIS, "-o", "model").stderr
    assert predictions("0,0\n0,5\n5,0\n") == ["a", "b", "c"]


def test_train_says_why_it_did_not_converge():
    stuck = run("train", "-", *PRIMAL, "--epochs", 9, stdin=gate("0110")).stdout
    assert "no plane separates these rows: try pocket, averaged or kernel" in stuck
    slow = run("train", IRIS, *SEPALS, "--algorithm", "dual", "--epochs", 9).stdout
    assert "separable, with at most 22,133 updates needed: raise --epochs" in slow
    assert "7 updates made, of at most 117" in run("train", "-", *PRIMAL, stdin=BOOK).stdout
    assert (
        ask("train", "-", *PRIMAL, "--init", "ones", "--epochs", 1, stdin=BOOK)["mistake_bound"]
        is None
    )
