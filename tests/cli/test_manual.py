"""The demos and the manual's examples do what they show."""

import os
import re
import shlex
import subprocess
import sys
from importlib import metadata

import pytest

from support import BUILD, COMMAND, ROOT, error, run, write

DEMOS = ["book", "gates", "iris", "playground", "credit"]
COMMANDS = ["train", "cv", "predict", "eval", "show", "separable", "demo"]
PAGES = sorted(page for folder in (".", "data", "docs") for page in (ROOT / folder).glob("*.md"))
FENCED = re.compile(r"^ *```(.*?)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))

# Runs a script as far as the parsing of its arguments, without a peer that only it needs.
PARSE_ONLY = """
import argparse, os, runpy, sys, unittest.mock
sys.modules["dask_ml"] = sys.modules["dask_ml.wrappers"] = unittest.mock.Mock()
parse = argparse.ArgumentParser.parse_args
argparse.ArgumentParser.parse_args = lambda parser: (parse(parser), sys.exit(0))
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
sys.exit("it parses no arguments")
"""


def shell(command):
    """With the scratch folder as the home folder."""
    path = f"{COMMAND.parent}:{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    surroundings = {"PATH": path, "HOME": os.getcwd()}
    return subprocess.check_output(command, shell=True, text=True, env=surroundings)


def replay(transcript):
    """Runs each `$ command` in a shell, and compares its output. A line of ... stands for any."""
    commands = re.findall(r"^\$ (.*)\n((?:(?![$#] ).*\n)*)", transcript, re.MULTILINE)
    assert commands
    for command, shown in commands:
        output = shell(command)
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


def check_command(command):
    """Runs it or, if it would install things or take minutes, checks that it would be accepted."""
    match shlex.split(command, comments=True):
        case ["rosenblatt", *_] | ["cmake", "--install", *_]:
            shell(command)
        case ["make", *words]:
            plan = shell(shlex.join(["make", "--dry-run", "-C", str(ROOT), *words]))
            assert "Nothing to be done" not in plan, command
            for step in re.findall(r"^build/venv/bin/python .*", plan, re.MULTILINE):
                check_command(step)
        case ["build/venv/bin/python", script, *words]:
            subprocess.run([sys.executable, "-c", PARSE_ONLY, ROOT / script, *words], check=True)
        case ["pip" | "build/venv/bin/pip", "install", wanted]:
            extras = metadata.metadata("rosenblatt").get_all("Provides-Extra")
            benchmarks = "".join(script.read_text() for script in ROOT.glob("bench/*.py"))
            imported = re.findall(r"^ *(?:import|from) (\w+)", benchmarks, re.MULTILINE)
            assert wanted.replace("-", "_") in [".", *(f".[{e}]" for e in extras), *imported]
        case _:
            pytest.fail(f"nothing checks the command {command}")


def check_blocks(text):
    """A page's blocks share a folder, in which a program's sources wait for it to be built."""
    assert "```" not in FENCED.sub("", text)
    is_unbuilt = False
    for language, block in FENCED.findall(text):
        match language:
            case "console":
                replay(block)
                is_unbuilt &= "cmake --build" not in block
            case "python":
                subprocess.run([sys.executable, "-c", block], check=True)
            case "sh":
                for command in re.split("\n| && ", block.strip()):
                    check_command(command)
            case "cmake" | "cpp":
                write("main.cpp" if language == "cpp" else "CMakeLists.txt", block)
                is_unbuilt = True
            case _:
                pytest.fail(f"nothing checks a block of {language!r}")
    if is_unbuilt:
        pytest.fail("nothing checks a program that the page doesn't build")


@each_page
def test_the_manual(page):
    os.symlink(ROOT / "data", "data")
    os.mkdir("build")
    os.symlink(BUILD, "build/release")
    check_blocks(page.read_text())


@pytest.mark.parametrize(
    "block",
    [
        "\nrosenblatt demo",
        "ruby\nputs 1",
        "cpp\nint main() {}",
        "sh\nfrobnicate",
        "sh\nmake nothing",
        "sh\nmake bench ROWS=--slow",
        "sh\npip install '.[spark]'",
        "sh\nrosenblatt demo && rosenblatt train absent.csv",
    ],
)
def test_a_wrong_or_unchecked_block_fails(block):
    with pytest.raises((AssertionError, subprocess.CalledProcessError, pytest.fail.Exception)):
        check_blocks(f"```{block}\n```\n")


@each_page
def test_the_prose_names_only_what_exists(page):
    prose = FENCED.sub("", page.read_text())
    for target in re.findall(r'(?:\]\(|src=")(?!http)([^#)"]+)', prose):
        assert (page.parent / target).exists(), target
    helps = {command: run(command, "--help").stdout for command in COMMANDS}
    usages = re.findall(r"^    rosenblatt (\w+) (.*(?:\n {8}.*)*)", prose, re.MULTILINE)
    for code in re.findall(r"`(.*?)`", prose):
        if code.startswith("make "):
            check_command(code)
        usages += re.findall(rf"^(?:rosenblatt )?({'|'.join(COMMANDS)}) (.*)", code)
    for command, usage in usages:
        assert set(re.findall(r"--[\w-]+", usage)) <= set(re.findall(r"--[\w-]+", helps[command]))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_in_the_help_lack_only_their_files(command):
    for example in run(command, "--help").stdout.split("Examples:\n")[1].splitlines():
        shell(f"{example} 2>errors || grep 'cannot open' errors")
        shell("rm -f *")
