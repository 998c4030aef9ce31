import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BUILD = ROOT / "build" / "release"
COMMAND = Path(os.environ.get("ROSENBLATT_COMMAND", BUILD / "rosenblatt"))
IRIS = ROOT / "data" / "iris.csv"
CREDIT = ROOT / "data" / "german-credit.csv"
FASHION = Path("/usr/share/datasets/fashion-mnist")


def real(name):
    if "ROSENBLATT_DATA" not in os.environ:
        pytest.skip("ROSENBLATT_DATA is not set")
    return Path(os.environ["ROSENBLATT_DATA"]) / name


def write(name, content):
    path = Path(name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def run(*words, stdin=b"", status=0):
    done = subprocess.run(
        [COMMAND, *map(str, words)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        timeout=300,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, done.stderr
    return done


def ask(*words, **options):
    return json.loads(run(*words, "--json", **options).stdout)


def error(*words, status=1, **options):
    done = run(*words, status=status, **options)
    assert done.stdout == ""
    assert done.stderr.startswith("rosenblatt: ")
    return done.stderr


def learn(data, *options):
    """Trains on a path, or on the content of a file, and merges what train and show say."""
    path = data if isinstance(data, Path) else write("data", data)
    return ask("train", path, "-o", "model", *options) | ask("show", "model")


def predictions(content, *options):
    header, *labels = run("predict", "model", "-", *options, stdin=content).stdout.splitlines()
    assert header == "prediction"
    return labels


def plane(result):
    return [*result["weights"][0], result["bias"][0]]


def gate(outputs):
    return "".join(f"{i // 2},{i % 2},{y}\n" for i, y in enumerate(outputs))
