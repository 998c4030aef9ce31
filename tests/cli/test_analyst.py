"""Columns of every kind, cross-validation, metrics, probabilities and explanations."""

import csv
import datetime
import io
import lzma
import random

import numpy as np
import pytest
from sklearn import metrics

from support import CREDIT, IRIS, ask, error, learn, plane, predictions, real, run, write

DAYS = [datetime.date(2024, 1, 1) + datetime.timedelta(7 * i) for i in range(60)]


def dated(spelling, days=DAYS):
    return "day,late\n" + "".join(f'"{day:{spelling}}",{i >= 30}\n' for i, day in enumerate(days))


def decisions(*words, **options):
    return list(csv.DictReader(io.StringIO(run("predict", "model", *words, **options).stdout)))


@pytest.mark.parametrize(
    "spelling",
    [
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%Y/%m/%d",
        "%d-%b-%Y",
        "%B %d, %Y",
        "%a, %d %b %Y",
        "%Y年%m月%d日",
        "%Y-%m-%dT00:00:00Z",
        "%Y-%m-%d 02:00+02:00",
        "%m/%d/%Y 12:00 AM",
    ],
)
def test_dates_become_one_number_however_they_are_spelt(spelling):
    clean = learn(dated("%Y-%m-%d"))
    assert (clean["features"], clean["train_accuracy"]) == (1, 1)
    assert predictions(dated(spelling)) == predictions(dated("%Y-%m-%d"))
    assert plane(learn(dated(spelling))) == plane(clean)


def test_an_order_of_dates_that_nothing_shows_is_asked_for():
    early = [day for day in DAYS if day.day <= 12] * 2
    assert "--dates" in error("train", write("data", dated("%d/%m/%Y", early)))
    assert plane(learn(dated("%m/%d/%Y", early), "--dates", "mdy")) == plane(
        learn(dated("%F", early))
    )
    assert 'expected a date, found "soon"' in error(
        "train", write("data", dated("%F") + "soon,True\n")
    )


@pytest.mark.parametrize(
    "header", [",x,y", '"x","y"', "id,x,y", "CUSTOMERID,x,y", "Unnamed: 0,x,y"]
)
def test_identifiers_are_left_out(header):
    rows = "".join(f"{i},{i % 7},{i % 7 > 3}\n" for i in range(1, 30))
    assert learn(f"{header}\n{rows}")["feature_names"] == ["x"]


def test_a_column_that_only_looks_like_an_identifier_stays():
    assert learn("paid,shop_id,y\n1,7,a\n2,7,a\n3,9,b\n")["feature_names"] == ["paid", "shop_id"]
    assert learn("id,x,y\n1,7,a\n2,7,b\n", "--features", "id,x")["feature_names"] == ["id", "x"]


@pytest.mark.parametrize(
    ("good", "bad", "filler", "gap"),
    [
        ("Great", "awful", "the a film was very this story actors", " "),
        ("好看", "难看", "这 部 电 影 真 的 很 故 事", ""),
    ],
)
@pytest.mark.parametrize("rows", [60, 10_000])
def test_free_text_becomes_words(good, bad, filler, gap, rows):
    chance = random.Random(0)
    lines = [
        gap.join([*chance.sample(filler.split(), 6), [bad, good][i % 2]]) + f",{i % 2}\n"
        for i in range(rows)
    ]
    assert learn("review,liked\n" + "".join(lines))["columns"][0]["kind"] == "text"
    assert predictions(f"review\n{good.upper()}!\n{bad}\n") == ["1", "0"]


def test_text_can_be_asked_for():
    assert learn("t,y\nred car,a\nred bus,b\n", "--text", "t")["feature_names"] == [
        "t=bus",
        "t=car",
        "t=red",
    ]


def test_the_real_tables():
    assert learn(real("SMSSpamCollection"), "--label", 1)["rows"] == 5574
    kinds = {
        c["name"]: c["kind"]
        for c in learn(real("titanic-train.csv"), "--label", "Survived")["columns"]
    }
    assert ("PassengerId" in kinds, kinds["Name"], kinds["Ticket"]) == (False, "text", "category")
    assert len(decisions(real("titanic-test.csv"), "--keep", "PassengerId")) == 418


def test_cross_validated_accuracy():
    files = [
        ((real("crx.data"),), 86.1),
        ((CREDIT,), 75.1),
        ((real("bank.csv"),), 90.0),
        ((real("wdbc.data"), "--label", 2, "--ignore", 1), 97.2),
        ((real("sonar.all-data"),), 74.5),
        ((real("iris.data"),), 97.3),
        ((real("SMSSpamCollection"), "--label", 1), 98.3),
    ]
    gaps = [100 * ask("cv", *words)["accuracy"] - reference for words, reference in files]
    assert np.mean(gaps) > -0.5


def test_cv_is_seeded_and_the_same_on_any_threads():
    first = ask("cv", CREDIT, "--threads", 1)
    assert first == ask("cv", "-", "--threads", 3, stdin=CREDIT.read_text())
    assert first["fold_accuracies"] != ask("cv", CREDIT, "--seed", 1)["fold_accuracies"]
    assert np.mean(first["fold_accuracies"]) == pytest.approx(first["accuracy"])
    assert "too few" in error("cv", "-", stdin="1,a\n2,b\n")


def test_cv_is_stratified_and_never_sees_the_held_out_rows():
    # Each row has a feature of its own, so a model that had seen it would be right.
    rows = "".join(f"{i % 2} {i + 1}:1\n" for i in range(100))
    assert ask("cv", "-", stdin=rows)["fold_accuracies"] == [0.5] * 5
    table = "".join(f"k{i},{i % 2}\n" for i in range(100))
    assert ask("cv", "-", "--categorical", 1, stdin=table)["fold_accuracies"] == [0.5] * 5


@pytest.mark.parametrize("path", [CREDIT, IRIS])
def test_metrics_agree_with_scikit_learn(path):
    learn(path)
    result, rows = ask("eval", "model", path), decisions(path, "--scores")
    truth = [line.split(",")[-1] for line in path.read_text().splitlines()[1:]]
    guesses = [row["prediction"] for row in rows]
    assert result["confusion"] == metrics.confusion_matrix(truth, guesses).tolist()
    expected = metrics.precision_recall_fscore_support(truth, guesses)[:3]
    assert [result[key] for key in ("precision", "recall", "f1")] == pytest.approx(
        np.array(expected)
    )
    if path == CREDIT:
        assert result["auc"] == pytest.approx(
            metrics.roc_auc_score(truth, [float(row["score"]) for row in rows])
        )


@pytest.mark.parametrize(
    ("train", "test", "most"),
    [
        ("a9a", "a9a.t", 0.02),
        ("adult.data", "adult.test", 0.02),
        ("20news.train.svm.xz", "20news.test.svm.xz", 0.06),
    ],
)
def test_probabilities_are_calibrated(train, test, most):
    ask("train", real(train), "-o", "model")
    result = ask("predict", "model", real(test), "--proba")
    chances = np.array(result["probabilities"])
    assert [result["classes"][k] for k in chances.argmax(axis=1)] == result["predictions"]
    assert calibration_error(chances.max(axis=1), result["predictions"], real(test)) < most


def calibration_error(confidence, guesses, path):
    lines = (
        lzma.decompress(path.read_bytes()).decode() if path.suffix == ".xz" else path.read_text()
    ).splitlines()
    truth = [
        line.split()[-1].rstrip(".") if "," in line else line.split()[0]
        for line in lines
        if line and line[0] != "|"
    ]
    bins = np.minimum(confidence * 15, 14).astype(int)
    return np.abs(np.bincount(bins, confidence - (np.array(guesses) == truth))).sum() / len(truth)


def test_a_threshold_moves_the_cut_off():
    learn(CREDIT)
    rows = decisions(CREDIT, "--proba", "--threshold", 0.8)
    assert all(
        (row["prediction"] == "good") == (float(row["probability_good"]) > 0.8) for row in rows
    )
    strict = ask("eval", "model", CREDIT, "--threshold", 0.8)
    assert sum(line[1] for line in strict["confusion"]) == sum(
        row["prediction"] == "good" for row in rows
    )
    assert "from 0 to 1" in error("predict", "model", CREDIT, "--threshold", 80, status=2)


@pytest.mark.parametrize("path", [CREDIT, IRIS])
def test_effects_add_up_to_the_score(path):
    learn(path)
    names = path.read_text().splitlines()[0].split(",")
    for row in decisions(path, "--explain"):
        score = float(row.get("score") or row[f"score_{row['prediction']}"])
        parts = [
            float(row[key]) for key in ("effect_1", "effect_2", "effect_3", "other_effects", "base")
        ]
        assert sum(parts) == pytest.approx(score, abs=1e-3)
        assert row["reason_1"] in names
        assert parts[:3] == sorted(parts[:3], reverse=row["prediction"] != "bad")


def test_influence_is_the_spread_of_a_columns_effects():
    ranked = learn(CREDIT)["influence"]
    rows = ask("predict", "model", CREDIT, "--explain")["explanations"]
    for entry in ranked:
        effects = [
            e["effect"] for row in rows for e in row["effects"] if e["column"] == entry["column"]
        ]
        assert (np.mean(effects), np.std(effects)) == pytest.approx((0, entry["size"]), abs=1e-6)


def test_kept_columns_come_through_as_text():
    learn("x,y\n1,a\n2,b\n")
    rows = decisions("-", "--keep", "id,name", stdin='id,name,x\n007,"Li, Na",2\n-8,=A1,1\n')
    assert [list(row.values()) for row in rows] == [["007", "Li, Na", "b"], ["-8", "'=A1", "a"]]
