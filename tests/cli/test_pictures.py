"""What --plot draws agrees with the data, and with what the other commands say."""

import io
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from drawings import Drawing, outlines, style_of
from scipy.spatial import ConvexHull

from support import CREDIT, IRIS, ROOT, ask, error, gate, learn, run, write

FLOWERS = pd.read_csv(IRIS)
MEASURES = FLOWERS.iloc[:, :4].to_numpy()
SEPALS = ("--classes", "setosa,versicolor", "--features", "1,2")
OVERLAP = ("--classes", "versicolor,virginica")


def draw(*words):
    run(*words, "--plot", "plot.svg")
    return Drawing(Path("plot.svg"))


def predicted(data, *options):
    return pd.read_csv(io.StringIO(run("predict", "model", data, *options).stdout), dtype=str)


def blobs(classes, features, each=15):
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(classes), each)
    rows = 3 * random.normal(size=(classes, features))[labels]
    frame = pd.DataFrame(rows + random.normal(size=rows.shape)).add_prefix("x")
    frame.assign(label=labels).to_csv("blobs.csv", index=False)
    return "blobs.csv", labels


def test_two_features_are_drawn_where_the_file_has_them():
    picture = draw("train", IRIS, *OVERLAP, "--features", "3,4", "-o", "model")
    assert picture.texts("axis-titles") == ["petal_length", "petal_width"]
    assert list(picture.markers) == list(range(51, 151))
    assert np.all(abs(picture.values(picture.places) - MEASURES[50:, 2:]) < picture.pixel / 4)
    styles = [picture.legend[name] for name in FLOWERS.species[50:]]
    assert [style_of(marker) for marker in picture.markers.values()] == styles
    assert set(np.diff(picture.ticks("x")[:, 1])) == {0.5}

    model = ask("show", "model")
    assert picture.distances(picture.line(), model["weights"][0], model["bias"][0]).max() < 0.3
    wrong = (predicted(IRIS).prediction != FLOWERS.species)[50:]
    assert picture.rings == sorted(picture.places[wrong].tolist()) != []
    assert f"{wrong.sum()} of 100 rows misclassified" in picture.texts("title")[0]


@pytest.mark.parametrize("features", ["1,2", "3"])
@pytest.mark.parametrize(
    "options",
    ["", "--algorithm primal --epochs 50", "--algorithm voted", "--kernel rbf", "--kernel poly"],
)
@pytest.mark.parametrize("classes", [(), OVERLAP], ids=["three", "two"])
def test_a_region_has_the_colour_of_its_prediction(features, options, classes):
    picture = draw("train", IRIS, "--features", features, *options.split(), *classes, "-o", "model")
    (box,) = outlines(picture.all("box")[0])
    probes = np.random.default_rng(0).uniform(box.min(0), box.max(0), (2000, 2))
    names = [name for name in picture.texts("axis-titles") if name]
    pd.DataFrame(picture.values(probes)[:, : len(names)], columns=names).to_csv("p", index=False)
    legend = picture.legend
    expected = [legend[name][0] for name in predicted("p").prediction]
    assert np.mean(picture.colours_at(probes) == expected) > 0.995


def test_more_features_show_the_score_against_the_main_remaining_direction():
    picture = draw("train", IRIS, *OVERLAP, "--algorithm", "pocket", "-o", "model")
    model = ask("show", "model")
    rows, weights = MEASURES[50:], np.array(model["weights"][0])
    rest = rows - rows.mean(0)
    rest -= np.outer(rest @ weights, weights) / (weights @ weights)
    component = rest @ np.linalg.svd(rest)[2][0]
    across, up = picture.values(picture.places).T
    assert across == pytest.approx(rows @ weights + model["bias"][0], abs=picture.pixel[0])
    assert up * np.sign(up @ component) == pytest.approx(component, abs=picture.pixel[1])
    assert picture.line()[:, 0] == pytest.approx(0, abs=picture.pixel[0])
    assert "view of 4 features" in picture.notes


@pytest.mark.parametrize("classes", [2, 3, 20])
@pytest.mark.parametrize("options", [(), ("--kernel", "rbf")], ids=["linear", "kernel"])
def test_with_more_features_each_row_is_on_its_true_side(classes, options):
    data, labels = blobs(classes, 3)
    picture = draw("train", data, *options, "--epochs", 1, "-o", "model")
    guesses = predicted(data).prediction
    if classes <= 3:
        assert list(picture.colours_at(picture.places)) == [picture.legend[g][0] for g in guesses]
        return
    leads, wrong = picture.values(picture.places)[:, 0], guesses.astype(int) != labels
    assert leads[wrong].max() < picture.pixel[0] / 4 > -leads[~wrong].min()
    assert len(set(picture.legend.values())) == classes


def test_eval_draws_new_rows_with_its_threshold():
    run("train", CREDIT, "-o", "model")
    write("new.csv", CREDIT.read_text().replace(",good\n", ",unheard of\n", 3))
    picture = draw("eval", "model", "new.csv", "--threshold", 0.8)
    cut_off = ask("show", "model")["temperature"] * np.log(4)
    assert picture.line()[:, 0] == pytest.approx(cut_off, abs=picture.pixel[0])
    accuracy = ask("eval", "model", "new.csv", "--threshold", 0.8)["accuracy"]
    assert len(picture.rings) == round(1000 * (1 - accuracy))
    assert list(picture.legend) == ["bad", "good", "(other labels)"]


def test_the_margin_is_the_books():
    picture = draw("separable", write("book.csv", "3,3,1\n4,3,1\n1,1,-1\n"))
    assert picture.line().sum(1) == pytest.approx(4, abs=0.01)
    assert set(picture.line("dashed").sum(1).round(2)) == {2, 6}
    assert picture.values(picture.rings) == pytest.approx(np.array([[1, 1], [3, 3]]), abs=0.01)


@pytest.mark.parametrize("features", ["3,4", "1,2,3,4"])
def test_the_witness_lies_in_both_hulls(features):
    words = "separable", IRIS, *OVERLAP, "--features", features
    picture, witness = draw(*words), ask(*words)["witness"]
    assert picture.rings == sorted(picture.places[[w["row"] - 51 for w in witness]].tolist())
    one, other = (outlines(cross)[0][0] for cross in picture.all("mixture")[-2:])
    assert one == pytest.approx(other, abs=0.11)
    for element, rows in zip(picture.all("hull"), np.split(picture.places, 2), strict=True):
        hull = ConvexHull(rows)
        assert ConvexHull(outlines(element)[0]).volume == pytest.approx(hull.volume, rel=1e-3)
        assert (hull.equations @ [*one, 1]).max() < 0.2


def test_each_pair_of_classes_has_a_panel():
    titles = draw("separable", IRIS).texts("title")
    assert titles == [
        "Pairs of classes that a plane is shown to separate: 2 of 3",
        '"setosa" and "versicolor": separable',
        '"setosa" and "virginica": separable',
        '"versicolor" and "virginica": not separable',
    ]
    assert draw("separable", IRIS, *OVERLAP, "--work", 1).texts("title") == ["Undecided"]


def test_of_many_pairs_the_hardest_have_the_panels():
    data = blobs(6, 2)[0]
    pairs = sorted(ask("separable", data)["questions"][:15], key=lambda q: q.get("margin") or 0)
    assert not pairs[0]["separable"]
    assert pairs[5]["separable"]
    picture = draw("separable", data)
    shown = {title.split(":")[0] for title in picture.texts("title")[1:]}
    assert shown == {f'"{pair["negative"]}" and "{pair["positive"]}"' for pair in pairs[:6]}
    assert "Showing 6 pairs" in picture.notes


def test_the_two_classes_of_a_panel_differ_in_colour():
    rows = "".join(f"{k % 7 * 10 + i},{i},{k}\n" for k in range(8) for i in range(2))
    picture = draw("separable", write("rows", rows))
    assert '"0" and "7": not separable' in picture.texts("title")
    hulls = np.reshape([hull.get("fill") for hull in picture.all("hull")], (6, 2))
    for (one, other), points in zip(hulls, picture.all("points"), strict=True):
        assert one != other
        assert {point.get("fill") for point in points} == {one, other}


@pytest.mark.parametrize("options", [SEPALS, (), ("--kernel", "rbf")])
def test_no_epochs_draw_the_points_alone(options):
    picture = draw("train", IRIS, *options, "--epochs", 0)
    assert len(picture.markers) >= 100
    assert len(picture.all("under")[0]) == len(picture.all("over")[0]) == 0


def test_a_vertical_line_a_constant_column_and_no_line():
    picture = draw("train", write("and", gate("0001")), "--init", "2,0,-1", "--epochs", 0)
    assert picture.line()[:, 0] == pytest.approx([0.5, 0.5], abs=0.001)
    picture = draw("train", write("flat", "1,7,a\n2,7,a\n5,7,b\n6,7,b\n"), "--algorithm", "primal")
    assert picture.values(picture.places)[:, 1] == pytest.approx(7, abs=0.01)
    picture = draw("train", write("xor", gate("0110")), "--algorithm", "primal", "--epochs", 9)
    assert picture.all("boundary") == []
    assert "weights are all 0" in picture.notes
    assert set(picture.colours_at(picture.places)) == {picture.legend["0"][0]}


@pytest.mark.parametrize(("start", "step"), [(0, 1e-200), (0, 1e150), (1.7e12, 1), (-1e-3, 1e-9)])
def test_ticks_are_true_at_any_scale(start, step):
    values = start + step * np.arange(6)
    picture = draw("separable", write("x", "".join(f"{x},{x > values[2]}\n" for x in values)))
    assert np.all(abs(picture.values(picture.places)[:, 0] - values) < picture.pixel[0])


def test_dates_are_ticked_as_dates():
    rows = "day,size,label\n2021-01-01,1,a\n2022-03-09,2,a\n2026-01-01,3,b\n2024-07-04,5,b\n"
    picture = draw("train", write("dates.csv", rows))
    ticks = {tick.text: float(tick.get("x")) for tick in picture.all("x-ticks")[0]}
    assert [ticks["2021"], ticks["2026"]] == list(picture.places[[0, 2], 0])


def test_names_stay_text():
    names = ["</script>", "a<b&c", '"]]>', "批准", "bell\a", "\uffff"]
    frame = pd.DataFrame({"<!--": range(12), "&amp;": [3, 1] * 6, "label": names * 2})
    frame.to_csv("names.csv", index=False)
    picture = draw("train", "names.csv", "--animate")
    assert picture.texts("axis-titles") == ["<!--", "&amp;"]
    assert set(picture.legend) == {*names[:4], "bell\\x07", "\ufffd"}
    run("train", write(os.fsdecode(b"\xff<i>.csv"), gate("0001")), "--json", "--report", "r.html")
    assert "on \\xff&lt;i&gt;.csv" in Path("r.html").read_text()


@pytest.mark.parametrize("name", ["averaged", "primal", "dual", "pocket", "voted", "kernel"])
def test_pictures_leave_the_model_alone(name):
    options = "--features", "1,2", "--algorithm", name, "--epochs", 30
    plain, model = learn(IRIS, *options), Path("model").read_bytes()
    assert learn(IRIS, *options, "--plot", "p.svg", "--report", "r.html") == plain
    assert Path("model").read_bytes() == model
    assert ask("cv", IRIS, *options, "--report", "r.html") == ask("cv", IRIS, *options)


def test_a_bad_output_is_found_before_the_data_is_read():
    write("data", "not a table")
    write("old", "kept")
    os.symlink("new", "link")
    for words, status, message in [
        ("train data -o old --plot nowhere/p.svg", 1, "nowhere"),
        ("cv data --report .", 1, "directory"),
        ("separable data --plot ./data", 2, "also an input"),
        ("eval old data --plot old", 2, "also an input"),
        ("train data --test old --report old", 2, "also an input"),
        ("train data -o old --report old", 2, "two outputs"),
        ("train data --plot new --report ./new", 2, "two outputs"),
        ("train data -o link --plot new", 2, "two outputs"),
        ("train data --plot -", 2, "name of a file"),
        ("train data --animate", 2, "--plot"),
        ("demo book --report nowhere/r.html", 1, "nowhere"),
    ]:
        assert message in error(*words.split(), status=status)
    assert sorted(os.listdir()) == ["data", "link", "old"]
    assert Path("old").read_text() == "kept"


def test_a_full_disk_for_the_picture_leaves_the_model_saved():
    error("train", IRIS, "-o", "model", "--plot", "/dev/full")
    assert ask("show", "model")["classes"] == ["setosa", "versicolor", "virginica"]


def test_a_million_rows_are_sampled():
    rows = "".join(f"{i % 97},{i % 89},{'ab'[i % 97 + i % 7 > 50]}\n" for i in range(10_000))
    write("many.csv", rows * 99 + rows.replace(",a\n", ",rare\n", 2))
    picture = draw("train", "many.csv", "--report", "r.html")
    assert f"sample of {len(picture.markers):,} of the 1,000,000 rows" in picture.notes
    assert [*map(style_of, picture.markers.values())].count(picture.legend["rare"]) == 2
    assert max(os.path.getsize("plot.svg"), os.path.getsize("r.html")) < 2_000_000


@pytest.mark.parametrize("name", ["book", "gates", "iris", "playground", "credit"])
def test_each_demo_writes_its_report(name):
    assert run("demo", name, "--report", "r.html").stdout.endswith("r.html\n")
    assert os.listdir() == ["r.html"]
    assert ('id="slider"' in Path("r.html").read_text()) == (name != "credit")


def test_the_manuals_animation_is_what_its_command_makes():
    os.symlink(ROOT / "data", "data")
    command = re.search(r"\$ rosenblatt (.* --animate)", (ROOT / "docs/pictures.md").read_text())
    run(*command[1].split())
    assert Path("iris.svg").read_text() == (ROOT / "docs/iris.svg").read_text()
