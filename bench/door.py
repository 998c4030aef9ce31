"""Calls the C++ API through door.cpp."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np

BUILD = Path(__file__).parent.parent / "build" / "release"


class _Matrix(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("values", "indices", "offsets")),
        *((name, ctypes.c_size_t) for name in ("rows", "columns")),
    )


class _Outcome(ctypes.Structure):
    _fields_ = (("seconds", ctypes.c_double), ("epochs", ctypes.c_uint64))


def fit(x: Any, y: Any, epochs: int, seed: int, shuffle: bool = True) -> tuple[float, int, Any]:
    """Returns the seconds that training took, the epochs that it ran, and its predictions."""
    function = ctypes.CDLL(str(BUILD / "bench" / "librosenblatt_door.so")).rosenblatt_fit
    function.restype = _Outcome
    function.argtypes = [*[ctypes.c_void_p] * 2, *[ctypes.c_uint64] * 4, ctypes.c_void_p]
    if isinstance(x, np.ndarray):
        matrix = _Matrix(x.ctypes.data, None, None, *x.shape)
    else:
        matrix = _Matrix(x.data.ctypes.data, x.indices.ctypes.data, x.indptr.ctypes.data, *x.shape)
    predictions = np.empty_like(y)
    outcome = function(
        ctypes.byref(matrix),
        y.ctypes.data,
        int(y.max()) + 1,
        epochs,
        seed,
        shuffle,
        predictions.ctypes.data,
    )
    return outcome.seconds, outcome.epochs, predictions
