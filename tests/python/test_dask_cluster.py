"""rosenblatt.dask on a cluster of worker processes."""

import gzip
import os
import pickle
import signal
from pathlib import Path

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, WorkerPlugin, get_task_stream
from numpy.testing import assert_array_equal
from rosenblatt import AveragedPerceptron, Perceptron
from rosenblatt.dask import fit
from sklearn.datasets import load_svmlight_files, make_classification

from support import FASHION, real

PARTITIONS = 16


@pytest.fixture(scope="module")
def client():
    with Client(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        set_as_default=False,
    ) as client:
        yield client


def from_files(values):
    """Workers read their partitions from files, and can read them again."""
    blocks = []
    for rows in np.array_split(np.arange(values.shape[0]), PARTITIONS):
        path = Path(f"block-{len(os.listdir())}").absolute()
        path.write_bytes(pickle.dumps(block := values[rows]))
        blocks.append(da.from_delayed(dask.delayed(pd.read_pickle)(path), block.shape, meta=block))
    return da.concatenate(blocks)


def images(folder):
    def read(name, header):
        if not (path := folder / f"{name}-ubyte.gz").exists():
            pytest.skip(f"needs {path}")
        return np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)

    for part in ("train", "t10k"):
        yield read(f"{part}-images-idx3", 16).reshape(-1, 784)
        yield read(f"{part}-labels-idx1", 8)


@pytest.mark.parametrize("name", ["mnist", "fashion", "a9a"])
def test_it_is_as_accurate_as_one_machine_also_when_sorted_by_label(client, name):
    if name == "a9a":
        x, y, test_x, test_y = load_svmlight_files([real("a9a"), real("a9a.t")])
    else:
        x, y, test_x, test_y = images(FASHION if name == "fashion" else real("mnist"))

    def scaled(values):
        return values if name == "a9a" else values / np.float32(255)

    alone = AveragedPerceptron().fit(scaled(x), y).score(scaled(test_x), test_y)
    for order in (np.arange(len(y)), np.argsort(y, kind="stable")):
        data = scaled(from_files(x[order])), from_files(y[order])
        model = fit(AveragedPerceptron(), *data, client)
        assert model.score(scaled(test_x), test_y) > alone - 0.005


@pytest.mark.parametrize(
    "learner", [Perceptron(), AveragedPerceptron(max_iter=500)], ids=["primal", "averaged"]
)
@pytest.mark.parametrize("classes", [2, 3])
def test_separable_rows_are_separated(client, learner, classes):
    x = np.random.default_rng(0).standard_normal((6000, 10))
    # Each class has a feature that is above 1 in its own rows, and below that in the others.
    x = x[((x[:, :classes] > 1).sum(1) == 1) & (abs(x[:, :classes] - 1) > 0.15).all(1)]
    x = x[np.argsort(x[:, :classes].argmax(1))]
    y = x[:, :classes].argmax(1)
    model = fit(learner, from_files(x), from_files(y), client)
    assert model.stop_reason_ == "separated"
    assert model.updates_per_epoch_[-1] == 0
    assert_array_equal(model.predict(x), y)


def noisy(features):
    x, y = make_classification(1600, features, n_informative=8, n_classes=4, random_state=0)
    return x[np.argsort(y)], np.sort(y)


def model_bytes(model):
    model.save("model")
    return Path("model").read_bytes()


@pytest.mark.parametrize("features", [10, 5000], ids=["narrow", "wide"])
def test_a_cluster_gives_the_model_of_the_local_scheduler(client, features):
    data = [from_files(part) for part in noisy(features)]
    local = fit(AveragedPerceptron(max_iter=3), *data)
    assert model_bytes(fit(AveragedPerceptron(max_iter=3), *data, client)) == model_bytes(local)


def test_a_task_takes_only_as_many_partitions_as_suit_the_memory(client):
    data = [from_files(part) for part in noisy(10)]

    def tasks_and_model(chunk_size):
        with dask.config.set({"array.chunk-size": chunk_size}), get_task_stream(client) as stream:
            model = fit(Perceptron(max_iter=1, tol=None), *data, client)
        return sum("epochs" in task["key"] for task in stream.data), model_bytes(model)

    (few, bundled), (many, apart) = tasks_and_model("1 MB"), tasks_and_model("5 kB")
    assert few <= 3
    assert many == PARTITIONS
    assert bundled == apart


def test_a_frame_trains_and_predicts_on_the_current_client(client):
    x, y = noisy(10)
    table = pd.DataFrame(x).add_prefix("x").assign(label=np.array(list("abcd"))[y])
    frame = dd.from_pandas(table, npartitions=5)
    features = frame.drop(columns="label")
    with client.as_current(), dask.config.set(scheduler="distributed"):
        model = fit(AveragedPerceptron(max_iter=3), features, frame.label)
        predicted = model.predict(features).compute()
    assert_array_equal(predicted, model.predict(table.drop(columns="label")))
    assert model_bytes(model) == model_bytes(fit(model, features, frame.label))


def test_a_killed_worker_changes_nothing(client):
    class Killer(WorkerPlugin):
        """Ends the first worker that has begun 5 tasks of epochs, in the middle of a round."""

        def __init__(self):
            self.epochs, self.note = 0, Path("killed").absolute()

        def transition(self, key, start, finish, **_):
            self.epochs += "epoch" in str(key) and finish == "executing"
            if self.epochs == 5:
                try:
                    self.note.touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    data = [from_files(part) for part in noisy(10)]
    undisturbed = model_bytes(fit(AveragedPerceptron(max_iter=10), *data))
    workers = set(client.run(os.getpid).values())
    client.register_plugin(Killer(), name="killer")
    disturbed = model_bytes(fit(AveragedPerceptron(max_iter=10), *data, client))
    client.wait_for_workers(2)
    client.unregister_worker_plugin("killer")
    assert len(workers - set(client.run(os.getpid).values())) == 1
    assert disturbed == undisturbed
