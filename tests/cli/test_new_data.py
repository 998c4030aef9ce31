"""Choosing columns and classes, and scoring other files with the model."""

import pytest

from support import IRIS, ask, error, learn, plane, predictions, run, write

TRAINING = "id,age,job,ok\n1,20,cook,no\n2,25,pilot,no\n3,60,cook,yes\n4,65,pilot,yes\n"


@pytest.mark.parametrize(
    "content",
    [
        "id,age,job,ok\n9,18,cook,yes\n8,70,cook,yes\n",
        "JOB;extra; Age \ncook;x;18\nCook;y;70\n",
        "9,18,cook,no\n8,70,cook,no\n",
        "9,18,cook\n8,70,cook\n",
        "18,cook\n70,cook\n",
        "9,18,\n8,70,\n",
    ],
)
def test_columns_are_matched_by_name_or_position(content):
    learn(TRAINING, "--ignore", "id")
    assert predictions(content) == ["no", "yes"]


def test_a_label_in_the_middle_may_be_absent():
    learn("1,a,5\n2,a,6\n8,b,5\n9,b,6\n", "--label", 2)
    assert predictions("9,5\n") == predictions("9,a,5\n") == ["b"]


def test_a_missing_column_is_named():
    learn(TRAINING)
    assert 'lacks the column "age"' in error("predict", "model", "-", stdin="id,job\n1,cook\n")
    assert "expects 3" in error("predict", "model", "-", stdin="1,20,cook,no,5\n")
    assert 'no label column "ok"' in error("eval", "model", "-", stdin="id,age,job\n1,2,cook\n")


def test_unseen_and_missing_values_are_counted():
    learn(TRAINING)
    notes = run("predict", "model", "-", stdin="id,age,job\n1,?,vet\n2,30,vet\n").stderr
    assert '1 missing value in "age"' in notes
    assert '2 unseen categories in "job"' in notes


@pytest.mark.parametrize(
    "labels",
    [("-1", "+1"), ("2", "4"), ("9", "10"), ("cat", "dog"), ("0.2", "0.70"), ("+", "-")],
)
def test_labels_come_back_as_typed(labels):
    assert learn(f"1,{labels[1]}\n2,{labels[0]}\n")["classes"] == list(labels)
    assert predictions("2\n1\n") == list(labels)


def test_labels_stay_text():
    assert (
        "\x1b" not in run("train", write("data", '1,=1+1\n2,"a,\x1b[2J"\n'), "-o", "model").stdout
    )
    assert "\x1b" not in run("show", "model").stdout
    assert predictions("1\n2\n") == ["'=1+1", '"a,\x1b[2J"']


def test_classes_and_positive_carry_over_to_eval():
    assert learn(IRIS, "--classes", "virginica,setosa")["classes"] == ["virginica", "setosa"]
    assert ask("eval", "model", IRIS)["rows"] == 100
    assert learn(IRIS, "--positive", "setosa")["classes"] == ["not setosa", "setosa"]
    result = ask("eval", "model", IRIS)
    assert (result["rows"], result["accuracy"], result["baseline_accuracy"]) == (150, 1, 2 / 3)


def test_an_unknown_label_counts_as_wrong():
    learn("1,a\n2,b\n")
    assert ask("eval", "model", "-", stdin="1,a\n2,c\n")["accuracy"] == 0.5


def test_scaling_comes_from_the_rows_that_are_kept():
    expected = plane(learn("1,a\n2,b\n4,b\n"))
    assert plane(learn("1,a\n900,c\n2,b\n4,b\n", "--classes", "a,b")) == expected
    assert plane(learn("1,a,1\n900,c,0\n2,b,1\n4,b,1\n", "--weight", 3)) == expected


def test_weights_scale_the_step():
    first = ("--algorithm", "primal", "--max-updates", 1)
    assert plane(learn("2,0.5,a\n1,1,b\n", *first, "--weight", 2)) == [-1, -0.5]
    assert plane(learn("1,a\n2,b\n3,b\n4,b\n", *first, "--class-weight", "balanced")) == [-2, -2]


def test_categorical_turns_numbers_into_categories():
    result = learn("zip,y\n10,a\n9,b\n10.0,a\n10,a\n", "--categorical", "zip")
    assert result["feature_names"] == ["zip=9", "zip=10"]


def test_two_spellings_of_a_label_are_not_two_classes():
    message = error("train", IRIS, "--classes", "virginica,Setosa,setosa", status=2)
    assert '"Setosa" and "setosa" count as the same label' in message


def test_a_number_too_large_for_the_model_is_named():
    learn(TRAINING)
    message = error("predict", "model", "-", stdin="id,age,job\n1,1e300,cook\n")
    assert 'line 2, column "age": 1e+300 is too large' in message
