"""With 1 GB of memory, what is past a limit or too big is refused, and the rest works."""

import gzip
import lzma
import resource
import struct
import subprocess
import zlib

import pytest

from support import COMMAND, CREDIT, write


def run_capped(*words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    return subprocess.run(
        [COMMAND, *words], preexec_fn=cap, capture_output=True, text=True, timeout=300
    )


def libsvm(classes, features_per_row):
    """Each class has three rows, and features of its own."""
    lines = []
    for label in range(classes):
        own = range(label * features_per_row, (label + 1) * features_per_row)
        lines.append(f"c{label} " + " ".join(f"{index}:1" for index in own) + "\n")
    return "".join(lines) * 3


def xz_with_a_huge_window():
    packed = bytearray(lzma.compress(b"1,a\n2,b\n"))
    packed[16] = 40  # The first block asks for a dictionary of 4 GB.
    packed[20:24] = struct.pack("<I", zlib.crc32(packed[12:20]))
    return bytes(packed)


TOO_BIG = {
    "columns": (lambda: ("1," * 10_000_000 + "a\n") * 2, "10,000,000"),
    "an xz window": (xz_with_a_huge_window, "memory"),
    "classes": (lambda: libsvm(10_001, 1), "10,000"),
    "weights past the limit": (lambda: libsvm(10_000, 44), "weights"),
    "weights past the memory": (lambda: libsvm(5_000, 20), "memory"),
    "a file that unpacks to 4 GB": (lambda: gzip.compress(b"1,a\n2,b\n" * 2**19) * 1024, "memory"),
    "an IDX header": (lambda: struct.pack(">HBB3I", 0, 8, 3, *[2**32 - 1] * 3), "header"),
}


@pytest.mark.parametrize("what", TOO_BIG)
def test_too_much_is_refused(what):
    make, cause = TOO_BIG[what]
    old = write("model", "old")
    done = run_capped("train", write("data", make()), "-o", old)
    assert done.returncode == 1
    assert cause in done.stderr
    assert old.read_text() == "old"


@pytest.mark.parametrize("command", ["train", "show"])
def test_an_input_without_end_is_refused(command):
    done = run_capped(command, "/dev/zero")
    assert done.returncode == 1
    assert done.stderr.startswith("rosenblatt: ")


@pytest.mark.parametrize("threads", ["1", "64"])
def test_a_job_that_fits_is_done(threads):
    header, rows = CREDIT.read_text().split("\n", 1)
    data = write("data", f"{header}\n{rows * 100}")
    done = run_capped("train", data, "--threads", threads)
    assert done.returncode == 0, done.stderr
    assert "100,000 rows" in done.stdout
