"""Models that earlier releases saved still open. Add to tests/models, and never remake a file."""

import csv
import json

import pytest
from safetensors import safe_open

from support import ROOT, ask, error, run, write

FOLDER = ROOT / "tests" / "models"
MODELS = sorted(FOLDER.glob("*.model"))
DATA = {
    "loans": "loans.csv",
    "sparse": "sparse.svm",
    "pixels": "pixels.idx",
    "parcels": "parcels.csv",
    "wide": "wide.svm",
}


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_a_saved_model_gives_its_saved_predictions(model):
    data = FOLDER / DATA[model.stem.split("-")[0]]
    header, *found = csv.reader(
        run("predict", model, data, "--scores", "--proba").stdout.splitlines()
    )
    saved_header, *saved = csv.reader(model.with_suffix(".predictions").read_text().splitlines())
    assert header == saved_header
    for (label, *numbers), (saved_label, *saved_numbers) in zip(found, saved, strict=True):
        assert label == saved_label
        assert [*map(float, numbers)] == pytest.approx([*map(float, saved_numbers)], 1e-4, 1e-5)
    assert {row[0] for row in saved} <= set(ask("show", model)["classes"])


@pytest.mark.parametrize("name", ["loans", "sparse", "wide"])
def test_a_saved_state_gives_the_saved_mean(name):
    model, data = FOLDER / f"{name}-averaged.model", FOLDER / DATA[name]
    run("train", data, "--resume", model, "--epochs", 0, "-o", "again")
    assert ask("show", "again")["weights"] == ask("show", model)["weights"]


def test_every_learner_has_a_saved_model():
    def algorithm(path):
        with safe_open(path, "np") as file:
            return json.loads(file.metadata()["options"])["algorithm"]

    refusal = error("train", "data", "--algorithm", "other", status=2)
    learners = refusal.split("expected ")[1].split(", found")[0].replace(" or ", ", ").split(", ")
    assert set(map(algorithm, MODELS)) == set(learners)


def test_a_damaged_model_is_refused_by_name():
    whole = MODELS[0].read_bytes()
    for content in (whole[:-1], whole + b"\n", whole[:-1] + bytes([whole[-1] ^ 1])):
        assert "model: the model is damaged or cut short" in error("show", write("model", content))
