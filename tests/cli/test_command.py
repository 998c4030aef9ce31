"""Usage, outputs and the model file."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest
from safetensors import safe_open

from support import BUILD, COMMAND, CREDIT, IRIS, ROOT, ask, error, gate, learn, run, write


@pytest.mark.parametrize(
    "options",
    [
        ("--epochs", "-1"),
        ("--epochs", "1.5"),
        ("--rate", "nan"),
        ("--rate", "0"),
        ("--margin", "-1"),
        ("--order", "backwards"),
        ("--encoding", "klingon"),
        ("--init", "twos"),
        ("--gamma", "0", "--kernel", "rbf"),
        ("--degree", "2"),
        ("--kernel", "rbf", "--algorithm", "pocket"),
        ("--no-such-option",),
    ],
)
def test_bad_usage_exits_with_2(options):
    assert options[0].strip("-") in error("train", IRIS, *options, status=2)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("trian data", 'no command "trian"; did you mean train?'),
        ("fit data", "did you mean train?"),
        ("data.csv", "the commands are train, cv,"),
        ("--json train data", "--json goes after the command"),
        ("train data --epoch 5", "no option --epoch; did you mean --epochs?"),
        ("train data --max_iter=5", "no option --max_iter; did you mean --epochs?"),
        ("train data -epochs 5", "did you mean --epochs?"),
        ("train data —epochs 5", "did you mean --epochs?"),
        ("train data --zebra", "no option --zebra\n"),
        ("cv data --plot a.svg", "no option --plot, which is for train, eval, separable"),
        ("train data --features 1, 2", '"2" is one word too many'),
        ("train data --epochs", "--epochs needs a value"),
        ("train data -o --json", "-o: expected a value, found the option --json"),
        ("train data --epochs 1 --epochs 2", "more than once"),
        ("train data --epochs 1,5", "expected a whole number"),
        ("train data --epochs 1e-1", "expected a whole number"),
        ("train data --epochs 1e30", "expected at most"),
        ("train data --threads 99999999999", "expected at most 4,294,967,295"),
        ("train data --order random", "cyclic, shuffle, restart or random-mistake"),
        ("train data --test 0.2", "use rosenblatt cv"),
        ("train data --test-labels labels", "needs --test"),
        ("train data --kernel linear --gamma 2", "--gamma is for"),
        ("train data --plot a.PNG", "--plot writes an SVG picture"),
        ("train data --report a.pdf", "--report writes a web page"),
        ("train data -o decisions.csv", "-o writes a model"),
        ("predict model data -o decisions.xlsx", "-o writes CSV"),
        ("predict model", "missing from: rosenblatt predict MODEL DATA"),
        ("demo --report a.html", "name is needed"),
    ],
)
def test_a_slip_gets_advice_before_any_work(words, advice):
    assert advice in error(*words.split(), status=2)
    assert os.listdir() == []


def test_data_in_the_place_of_the_model():
    learn(IRIS)
    assert "the model comes first" in error("predict", IRIS, "model")


def test_help_is_also_a_command():
    assert run("help").stdout == run("--help").stdout
    assert run("help", "cv").stdout == run("cv", "--help").stdout


def test_counts_as_people_write_them():
    assert ask("train", IRIS, "--epochs", "1,000")["epochs"] == 1000
    assert ask("train", IRIS, "--epochs", "1.5e2")["epochs"] == 150
    assert ask("train", IRIS, "--epochs", "010")["epochs"] == 10


@pytest.mark.parametrize(
    "command",
    [(), ("train",), ("predict",), ("eval",), ("show",), ("demo",), ("cv",), ("separable",)],
)
def test_help_has_examples(command):
    assert "Examples:\n  rosenblatt" in run(*command, "--help").stdout


def test_the_summary():
    text = run("train", CREDIT).stdout
    for fact in ("1,000 rows", '"class"', '"bad" 300', "limit on epochs", '"good" gives 70.0%'):
        assert fact in text
    assert os.listdir() == []


def test_a_full_disk_is_an_error():
    assert "No space left" in error("train", IRIS, "-o", "/dev/full")
    learn(IRIS)
    assert "No space left" in error("predict", "model", IRIS, "-o", "/dev/full")
    with open("/dev/full", "w") as full:
        assert subprocess.run([COMMAND, "predict", "model", IRIS], stdout=full).returncode == 1


def test_an_output_never_replaces_an_input():
    data = write("data", gate("0001"))
    Path("link").symlink_to(data)
    assert "also an input" in error("train", data, "-o", "link", status=2)
    assert data.read_text() == gate("0001")


def test_an_unwritable_output_is_found_before_the_work():
    assert "cannot write nowhere/model" in error("train", "absent.csv", "-o", "nowhere/model")


def test_a_link_is_written_through_and_a_private_file_stays_private():
    target = write("target", "old")
    target.chmod(0o600)
    Path("model").symlink_to(target)
    learn(IRIS)
    assert Path("model").is_symlink()
    assert target.stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir()) == ["model", "target"]


def test_the_model_is_a_safetensors_file():
    result = learn(IRIS, "--algorithm", "primal", "--epochs", 5)
    with safe_open("model", "np") as file:
        assert file.get_tensor("weights").tolist() == result["weights"]
        assert json.loads(file.metadata()["classes"])["names"] == result["classes"]
    assert "not a Rosenblatt model" in error("show", IRIS)


def test_long_work_shows_a_bar_on_a_terminal():
    screen, terminal = pty.openpty()
    words = [COMMAND, "train", CREDIT, "--epochs", "100000000"]
    with subprocess.Popen(words, stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 1000)
        process.kill()
    os.close(screen)
    assert b"training [" in shown


def test_the_installed_cmake_package_builds_the_example(tmp_path):
    for step in (
        ["cmake", "--install", BUILD, "--prefix", "prefix"],
        [
            "cmake",
            "-GNinja",
            "-S",
            ROOT / "examples",
            "-B",
            "b",
            f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix",
        ],
        ["cmake", "--build", "b"],
    ):
        subprocess.run(step, check=True)
    assert b"w = (3, 2), b = -4" in subprocess.check_output(["b/and_gate"])
