"""Nothing in a file can command a terminal or a spreadsheet."""

import csv
import io
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from support import COMMAND, learn, run, write

# Clear the screen in two spellings, ring the bell, rub out, and write from right to left.
CONTROLS = "\x1b[2J\x9b2J\x07\x08\u202e"


def table(name, category, label):
    text = io.StringIO()
    rows = [[i, [category, "plain"][i % 2], [label, "other"][i // 4]] for i in range(8)]
    csv.writer(text).writerows([[name, name + "2", name + "3"], *rows])
    return write("data", text.getvalue())


def on_a_terminal(*words):
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen([COMMAND, *words], stdout=terminal, stderr=terminal):
        os.close(terminal)
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while part := os.read(screen, 65536):
                shown += part
    os.close(screen)
    return shown.decode()


@pytest.mark.parametrize(
    "command",
    [
        "train data",
        "train data --json",
        "train data --algorithm primal --trace",
        "train data --label absent",
        "train data --classes absent,other",
        "cv data --folds 2",
        "separable data",
        "show model",
        "show model --json",
        "eval model data",
        "predict model data --proba --explain --keep 2",
        "predict model data --json",
        "predict model stray",
    ],
)
def test_a_terminal_gets_no_control_characters(command):
    name = f"mark{CONTROLS}"
    learn(table(name, name + "c", name + "l"))
    write("stray", f"{name},{name}2\n{name},{name}\n")
    shown = on_a_terminal(*command.split())
    assert "mark" in shown
    assert not re.search("\x1b\\[2J|[\x9b\x07\x08\u202e]", shown)


@pytest.mark.parametrize(
    "formula", ["=1+1", "+A1", "-A1*2", "@SUM(A1)", "-1+1", '=A1&",x"', "=A1;=B1", "=A1\n=B1"]
)
def test_a_spreadsheet_gets_no_formula(formula):
    learn(table(formula, formula, formula), "--header", "yes")
    output = run("predict", "model", "data", "--proba", "--explain", "--keep", "2").stdout
    cells = [cell for row in csv.reader(io.StringIO(output)) for cell in row]
    assert "'" + formula in cells
    assert not [cell for cell in cells if cell.startswith(formula)]
