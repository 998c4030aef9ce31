import json
import operator
import os
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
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


def check_certificate(rows, positive, result):
    """In exact fractions, for the numbers as they are printed. Witness rows count from 0."""

    def exact(number):
        return Fraction(repr(float(number)))

    if result["separable"]:
        weights, bias = [exact(w) for w in result["weights"]], exact(result["bias"])
        scores = [sum(map(operator.mul, weights, row)) + bias for row in rows]
        least = min(s if side else -s for s, side in zip(scores, positive, strict=True))
        assert least > 0
        length = sum(w * w for w in weights) + bias * bias
        assert least**2 >= exact(result.get("margin") or 0) ** 2 * length
    elif result["separable"] is False:
        assert len(result["witness"]) <= len(rows[0]) + 2
        sides = []
        for side in (False, True):
            members = [(rows[i], exact(w)) for i, w in result["witness"] if positive[i] == side]
            total = sum(w for _, w in members)
            assert abs(total - 1) < 1e-12
            assert all(w > 0 for _, w in members)
            sides.append([(row, w / total) for row, w in members])
        for j in range(len(rows[0])):
            means = [sum(w * row[j] for row, w in side) for side in sides]
            pairs = zip(sides, means, strict=True)
            distance = sum(w * abs(row[j] - mean) for side, mean in pairs for row, w in side) / 2
            assert abs(means[0] - means[1]) <= distance / 10**10
