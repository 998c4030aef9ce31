"""Checking a folder's sources as one hides no finding, and makes none up."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT, write

pytestmark = pytest.mark.skipif(not shutil.which("clang-tidy"), reason="needs clang-tidy")


def tidy(*texts):
    names = [str(write(f"{i}.cpp", "#include <cstddef>\n" + text)) for i, text in enumerate(texts)]
    entries = [{"file": name, "command": f"c++ -Wall -Werror -o out -c {name}"} for name in names]
    Path("compile_commands.json").write_text(json.dumps(entries))
    command = [ROOT / "scripts/tidy", "-p", ".", *names]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        ("int* none() { return 0; }", "modernize-use-nullptr"),
        ("#include <cstddef>", "readability-duplicate-include"),
        ("namespace a { void f(); } using a::f;", "misc-unused-using-decls"),
        ("namespace { constexpr int spare = 1; }", "unused-const-variable"),
    ],
)
def test_a_finding_has_its_own_file_and_line(fault, check):
    done = tidy("void first();", fault, "void last();")
    assert done.returncode == 1
    assert "/1.cpp:2:" in done.stderr
    assert check in done.stderr


def test_a_source_has_the_flags_of_the_file_that_joins_it():
    source = Path(write("own.cpp", "namespace { constexpr int spare = 1; }")).resolve()
    Path("Unity").mkdir()
    joined = str(write("Unity/all.cxx", f'#include "{source}"\n'))
    entries = [{"file": joined, "command": f"c++ -Wall -Werror -o out -c {joined}"}]
    write("compile_commands.json", json.dumps(entries))
    done = subprocess.run(
        [ROOT / "scripts/tidy", "-p", ".", source], capture_output=True, text=True
    )
    assert "unused-const-variable" in done.stderr


def test_sound_sources_pass_as_one():
    done = tidy("void first();", "void last();")
    assert (done.returncode, done.stdout) == (0, "")


def test_sources_that_clash_pass_one_by_one():
    done = tidy("struct Own {};", "struct Own {};")
    assert done.returncode == 0
    assert "each is checked" in done.stdout
