"""Whatever happens to an output, nothing that was there is lost."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from support import COMMAND, CREDIT, IRIS, error, learn, run, write

WRITERS = {
    "model": ("train", CREDIT, "-o"),
    "plot": ("train", IRIS, "--plot"),
    "report": ("cv", IRIS, "--report"),
    "plane": ("separable", IRIS, "--positive", "setosa", "-o"),
    "predictions": ("predict", "model", IRIS, "-o"),
    "json": ("predict", "model", IRIS, "--json", "-o"),
}


@pytest.fixture(params=WRITERS)
def writer(request):
    """A command that still needs the name of its output."""
    learn(IRIS)
    return [str(word) for word in WRITERS[request.param]]


def output_of(writer):
    run(*writer, "whole")
    content = Path("whole").read_bytes()
    os.remove("whole")
    return content


def run_with_room(room, at_the_limit, words):
    """The system stops each file at so many bytes, with a signal that kills unless ignored."""

    def limit():
        signal.signal(signal.SIGXFSZ, at_the_limit)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    return subprocess.run([COMMAND, *words], preexec_fn=limit, capture_output=True, text=True)


def test_being_killed_while_writing_leaves_the_old_file(writer):
    new = output_of(writer)
    old = write("old", "old")
    for room in (0, 1, len(new) // 2, len(new) - 1):
        assert run_with_room(room, signal.SIG_DFL, [*writer, old]).returncode == -signal.SIGXFSZ
        assert old.read_text() == "old"
        assert sorted(os.listdir()) == ["model", "old"]
    assert run_with_room(len(new), signal.SIG_DFL, [*writer, old]).returncode == 0
    assert old.read_bytes() == new


def test_a_file_is_replaced_only_by_one_that_has_reached_the_disk(writer, monkeypatch):
    source = write("sync.c", "#include <errno.h>\nint fsync(int file) { errno = EIO; return -1; }")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", "sync.so"], check=True)
    monkeypatch.setenv("LD_PRELOAD", str(Path("sync.so").resolve()))
    old = write("old", "old")
    assert "cannot write old: Input/output error" in error(*writer, old)
    assert old.read_text() == "old"
    run(*writer, "first")
    assert sorted(os.listdir()) == ["first", "model", "old", "sync.c", "sync.so"]


def test_running_out_of_room_leaves_the_old_file_and_no_other(writer):
    old = write("old", "old")
    done = run_with_room(len(output_of(writer)) // 2, signal.SIG_IGN, [*writer, old])
    assert done.returncode == 1
    assert "cannot write old" in done.stderr
    assert old.read_text() == "old"
    assert sorted(os.listdir()) == ["model", "old"]


@pytest.mark.parametrize("output", ["nowhere/file", "model/file", ".", "astray", "loop"])
def test_an_output_that_cannot_be_written_is_found_before_the_data_is_read(writer, output):
    os.symlink("nowhere/file", "astray")
    os.symlink("loop", "loop")
    without_data = ["absent" if word.endswith(".csv") else word for word in writer]
    assert f"cannot write {output}" in error(*without_data, output)


@pytest.mark.parametrize("name", ["data", "./data", "soft", "hard"])
def test_an_input_is_spared_under_any_name(writer, name):
    data = write("data", IRIS.read_bytes())
    os.symlink(data, "soft")
    os.link(data, "hard")
    on_copy = [data if word.endswith(".csv") else word for word in writer]
    assert "also an input" in error(*on_copy, name, status=2)
    assert data.read_bytes() == IRIS.read_bytes()


def test_every_kind_of_input_is_spared():
    learn(IRIS)
    other = write("other", "kept")
    for words in (
        ("predict", "model", IRIS, "-o", "model"),
        ("train", IRIS, "--test", other, "-o", other),
        ("train", IRIS, "--labels", other, "-o", other),
    ):
        assert "also an input" in error(*words, status=2)
    with other.open() as file:
        assert subprocess.run([COMMAND, "train", "-", "-o", other], stdin=file).returncode == 2
    assert other.read_text() == "kept"


def test_a_bad_test_file_does_not_cost_the_training():
    error("train", IRIS, "--test", write("test", "a,b\n1,2\n"), "-o", "model")
    run("show", "model")


def test_a_named_pipe_is_written_through(writer):
    os.mkfifo("pipe")
    with open("copy", "wb") as copy, subprocess.Popen(["cat", "pipe"], stdout=copy) as reader:
        try:
            run(*writer, "pipe")
            reader.wait(timeout=60)
        finally:
            reader.kill()
    assert Path("copy").read_bytes() == output_of(writer)
    assert Path("pipe").is_fifo()


def test_a_link_to_a_file_that_is_not_there_yet_is_written_through(writer):
    os.mkdir("folder")
    os.symlink("../target", "folder/link")
    run(*writer, "folder/link")
    assert Path("folder/link").is_symlink()
    assert Path("target").read_bytes() == output_of(writer)


def test_standard_output_by_name_keeps_what_the_shell_put_there():
    learn(IRIS)
    log = write("log", "before\n")
    with log.open("a") as file:
        subprocess.run([COMMAND, "predict", "model", IRIS, "-o", "/dev/stdout"], stdout=file)
    assert log.read_text() == "before\n" + run("predict", "model", IRIS).stdout


@pytest.mark.parametrize("ignores_the_signal", [False, True])
def test_a_closed_pipe_is_a_failure_but_the_model_is_saved(ignores_the_signal):
    reading, writing = os.pipe()
    os.close(reading)
    for words in (("train", IRIS, "-o", "piped"), ("predict", "piped", IRIS), ("show", "piped")):
        # Python ignores SIGPIPE, and passes that on unless it restores the signals.
        done = subprocess.run(
            [COMMAND, *words],
            stdout=writing,
            stderr=subprocess.PIPE,
            restore_signals=not ignores_the_signal,
        )
        assert done.returncode == (1 if ignores_the_signal else -signal.SIGPIPE)
        assert (b"Broken pipe" in done.stderr) == ignores_the_signal
    os.close(writing)
    learn(IRIS)
    assert Path("piped").read_bytes() == Path("model").read_bytes()
