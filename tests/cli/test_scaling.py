"""Streaming, resuming and interrupting, as a user meets them."""

import bz2
import gzip
import json
import lzma
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import COMMAND, CREDIT, FASHION, IRIS, ask, error, learn, run, write


def start(*words, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([COMMAND, *map(str, words)], text=True, **pipes, **options)


def weights(path):
    shown = ask("show", path)
    return shown["weights"], shown["bias"]


def noisy_rows(count):
    rng = np.random.default_rng(0)
    x = rng.integers(0, 10, (count, 30), dtype=np.uint8)
    x[:, -1] = x[:, 0] + x[:, 1] > 9
    text = np.full((count, 60), ord(","), np.uint8)
    text[:, ::2], text[:, -1] = x + ord("0"), ord("\n")
    return text.tobytes()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_a_small_pipe_gives_the_model_that_memory_does(pack, monkeypatch):
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", "scratch")
    run("train", CREDIT, "-o", "whole")
    run("train", "-", "--stream", "-o", "streamed", stdin=pack(CREDIT.read_bytes()))
    assert Path("streamed").read_bytes() == Path("whole").read_bytes()
    assert "line 1002" in error(
        "train", "-", "--stream", stdin=pack(CREDIT.read_bytes() + b"1,2\n")
    )
    assert os.listdir("scratch") == []


def test_many_batches_in_file_order():
    if not FASHION.exists():
        pytest.skip("Fashion-MNIST is not installed")
    images, labels = (FASHION / f"train-{part}-ubyte.gz" for part in ("images-idx3", "labels-idx1"))
    words = "train", images, "--labels", labels, "--order", "cyclic", "--epochs", 2
    assert ask(*words, "--stream", "-o", "streamed") == ask(*words, "-o", "whole")
    assert weights("streamed") == weights("whole")


def test_rows_that_would_not_fit_are_streamed_under_the_same_cap():
    def capped(*words):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (250 << 20, 250 << 20))

        process = start(*words, "--threads", 2, preexec_fn=cap)
        return *process.communicate(), process.returncode

    write("big", noisy_rows(100_000) * 25)
    _, complaint, status = capped("train", "big")
    assert status == 1
    assert "GB" in complaint
    assert "--stream" in complaint
    assert capped("train", "big", "--stream", "--epochs", 1, "-o", "model")[1:] == ("", 0)
    assert "2,500,000" in capped("eval", "model", "big")[0]
    assert capped("predict", "model", "big")[0].count("\n") == 2_500_001
    answers = json.loads(capped("predict", "model", "big", "--proba", "--json")[0])
    assert len(answers["predictions"]) == len(answers["probabilities"]) == 2_500_000

    # A model of two columns needs no room for the others.
    run("train", write("small", noisy_rows(100)), "--features", "1,2", "-o", "narrow")
    assert capped("train", "big", "--resume", "narrow", "--epochs", 1)[1:] == ("", 0)


def test_json_answers_are_those_of_the_csv_over_many_pieces():
    rows = b",".join(b"c%d" % j for j in range(30)) + b"\n" + noisy_rows(300_000)
    run("train", write("rows", rows), "--epochs", 1, "-o", "model")
    words = "predict", "model", "rows", "--scores", "--keep", "c3,c0"
    answers = ask(*words)
    lines = [line.split(",") for line in run(*words).stdout.splitlines()[1:]]
    c3, c0, labels, scores = map(list, zip(*lines, strict=True))
    assert answers["rows"] == 300_000
    assert answers["kept"] == {"c3": c3, "c0": c0}
    assert answers["predictions"] == labels
    assert answers["scores"] == [float(score) for score in scores]


def test_a_pipe_is_not_kept_as_text():
    text = "".join(f"{i % 7}.250000,-{i % 5}.750000,{i % 2}\n" * 3 for i in range(30_000))
    text = text.replace("0,-", "0,1.000000,2.000000,3.000000,4.000000,-")

    def no_file_as_large():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(text) - 1,) * 2)

    process = start("train", "-", "--stream", preexec_fn=no_file_as_large)
    assert "90,000 rows" in process.communicate(text)[0]


@pytest.mark.parametrize(
    "options",
    [("--algorithm", "kernel"), ("--order", "restart"), ("--trace",), ("--plot", "p.svg")],
)
def test_what_cannot_be_streamed_is_refused(options):
    assert "streaming " in error("train", IRIS, "--stream", *options, status=2)


def test_a_missing_temporary_folder_is_named(monkeypatch):
    monkeypatch.setenv("TMPDIR", "absent")
    assert "TMPDIR" in error("train", IRIS, "--stream")


def test_the_commonest_categories_are_kept_in_both_modes():
    codes = [*range(900_000), *[i % 5_000 for i in range(300_000)]]
    write("codes", "code,label\n" + "".join(f"c{code},{code % 2}\n" for code in codes))
    run("train", "codes", "--epochs", 1, "--order", "cyclic", "--threads", 1, "-o", "whole")
    run("train", "codes", "--epochs", 1, "--order", "cyclic", "--stream", "-o", "streamed")
    names = ask("show", "whole")["feature_names"]
    assert len(names) == 200_000
    assert {f"code=c{code}" for code in range(5_000)} <= set(names)
    assert ask("show", "streamed")["feature_names"] == names


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        ("a,b,y\n0,0,no\n5,5,yes\n", ["b,a\n5,6\n", "0,0\n", '"6",7\r\n']),
        ("no 1:1\nyes 2:1\n", ["? 2:1\n", "? 1:1\n", "? 2:3\n"]),
    ],
)
def test_predict_answers_each_line_before_it_gets_the_next(data, lines):
    learn(data)
    with start("predict", "model", "-") as process:
        for line, expected in zip(lines, ["prediction\nyes\n", "no\n", "yes\n"], strict=True):
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.read(len(expected)) == expected
        assert process.communicate() == ("", "")


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--stream",),
        ("--algorithm", "primal", "--order", "shuffle", "--seed", 3, "--rate", 0.1),
        ("--weight", 2, "--class-weight", "balanced"),
        ("--label", 4, "--multiclass", "ovr"),
    ],
)
def test_five_epochs_and_five_more_are_ten(options):
    run("train", CREDIT, *options, "--epochs", 10, "-o", "ten")
    run("train", CREDIT, *options, "--epochs", 5, "-o", "model")
    assert weights("model") != weights("ten")
    run("train", CREDIT, *options, "--resume", "model", "-o", "repeated")
    assert ask("train", CREDIT, "--resume", "model", "--epochs", 5, "-o", "model")["epochs"] == 5
    assert weights("model") == weights("repeated") == weights("ten")


def test_resuming_on_new_rows_keeps_the_schema():
    learn("a,b,y\n3,3,yes\n1,1,no\n", "--algorithm", "primal", "--epochs", 1)
    assert weights("model") == ([[2, 2]], [0])
    run("train", write("new", "y,b,a\nno,1,0\n"), "--resume", "model", "-o", "model")
    assert weights("model") == ([[2, 1]], [-1])
    assert '"maybe"' in error("train", write("new", "a,b,y\n1,1,maybe\n"), "--resume", "model")
    assert "primal" in error(
        "train", "data", "--resume", "model", "--algorithm", "averaged", status=2
    )
    learn("a,b,y\n3,3,yes\n1,1,no\n", "--algorithm", "pocket")
    assert "resume" in error("train", "data", "--resume", "model")


def test_ctrl_c_keeps_the_work_and_the_finished_model():
    def catches_ctrl_c():
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.split("SigCgt:")[1].split()[0], 16) & (1 << (signal.SIGINT - 1))

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    write("model", "finished")
    write("rows", noisy_rows(100_000))
    process = start(
        "train", "rows", "--epochs", 100_000, "-o", "model", preexec_fn=as_in_a_terminal
    )
    while not catches_ctrl_c():
        assert process.poll() is None
    process.send_signal(signal.SIGINT)
    advice = process.communicate()[1]
    assert process.returncode == -signal.SIGINT
    assert Path("model").read_text() == "finished"

    done = 100_000 - int(advice.split("--resume model.partial --epochs ")[1].split(")")[0])
    run("train", "rows", "--resume", "model.partial", "--epochs", 2, "-o", "resumed")
    run("train", "rows", "--epochs", done + 2, "-o", "straight")
    assert weights("resumed") == weights("straight")
