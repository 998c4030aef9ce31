"""The demos and the manual's examples do what they show."""

import os
import re
import subprocess
import sys

import pytest

from support import COMMAND, ROOT, error, run

DEMOS = ["book", "gates", "iris", "playground", "credit"]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def replay(transcript):
    """Runs each `$ command` in a shell, and compares its output. A line of ... stands for any."""
    commands = re.findall(r"^\$ (.*)\n((?:(?![$#] ).*\n)*)", transcript, re.MULTILINE)
    assert commands
    path = f"{COMMAND.parent}:{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    for command, shown in commands:
        output = subprocess.check_output(command, shell=True, text=True, env={"PATH": path})
        lines = shown.rstrip("\n").splitlines()
        pattern = "".join("(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines)
        assert re.fullmatch(pattern, output), f"{command}\n{output}"


@pytest.mark.parametrize("name", DEMOS)
def test_a_demos_commands_do_the_same_in_a_shell(name):
    transcript = run("demo", name).stdout
    assert os.listdir() == []
    replay(transcript)


def test_the_demos_are_listed():
    assert [line.split()[2] for line in run("demo").stdout.splitlines()] == DEMOS
    assert "no demo" in error("demo", "other", status=2)


def test_the_demos_show_what_they_say():
    assert run("demo", "gates").stdout.endswith("prediction\n0\n1\n1\n0\n")
    line, last, pocket = re.findall(r"Accuracy +([\d.]+)%", run("demo", "playground").stdout)
    assert float(line) == 100 > float(pocket) > float(last)


def test_a_demo_keeps_its_files_only_in_an_empty_folder():
    run("demo", "credit", "-o", "kept")
    assert "credit.model" in os.listdir("kept")
    assert "isn't empty" in error("demo", "credit", "-o", "kept", status=2)


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if re.search("```(console|python)", p.read_text())],
    ids=lambda page: page.name,
)
def test_the_manual(page):
    os.symlink(ROOT / "data", "data")
    for language, block in re.findall(
        r"```(console|python)\n(.*?)```", page.read_text(), re.DOTALL
    ):
        if language == "console":
            replay(block)
        else:
            subprocess.run([sys.executable, "-c", block], check=True)
