"""What this machine can do at best, and how much memory a piece of work takes."""

import ctypes
import re
import timeit
from functools import cache
from pathlib import Path

import numpy as np


@cache
def bytes_per_second() -> float:
    """All cores reading straight through 1 GB, in BLAS's product of a matrix and a vector."""
    x = np.ones((1 << 18, 1024), np.float32)
    return x.nbytes / min(timeit.repeat(lambda: x @ x[0], number=1, repeat=7))


@cache
def multiply_adds_per_second() -> float:
    """All cores in BLAS's product of float32 matrices."""
    x = np.ones((3000, 3000), np.float32)
    y = x.copy()
    return len(x) ** 3 / min(timeit.repeat(lambda: x @ y, number=1, repeat=5))


def _resident(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def reset_peak_memory() -> int:
    """Returns what this process holds now."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return _resident("VmRSS")


def peak_memory() -> int:
    return _resident("VmHWM")


def limit_to_avx2() -> None:
    """For our C++ and Python contenders. The command and the peers keep all their instructions."""
    import rosenblatt  # noqa: F401  Loads the library in question.

    better_than_avx2 = (1 << 9) - 1
    ctypes.CDLL("libhwy.so.1")["_ZN3hwy14DisableTargetsEl"](ctypes.c_int64(better_than_avx2))
