"""Turns labels into the numbers of their classes."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import unique_labels
from sklearn.utils.validation import assert_all_finite, column_or_1d

from . import _core

Labels = NDArray[np.int32]


def as_vector(y: Any, rows: int, owner: str) -> NDArray[Any]:
    if y is None:
        raise ValueError(f"{owner} requires y to be passed, but the target y is None.")
    vector = np.asarray(y)
    if vector.ndim != 1 or vector.dtype.kind == "c":
        vector = column_or_1d(y, warn=True)
    if len(vector) != rows:
        raise ValueError(
            f"Found input variables with inconsistent numbers of samples: {[rows, len(vector)]}"
        )
    return vector


def _is_missing(label: Any) -> bool:
    # pandas' NA is neither equal nor unequal to itself.
    return label is None or type(label).__name__ == "NAType" or bool(label != label)


def refuse_missing(y: NDArray[Any], distinct: Iterable[Any]) -> None:
    """Among objects and times. `as_classes` finds a NaN among numbers."""
    if y.dtype.kind in "OmM" and any(map(_is_missing, distinct)):
        row = next(row for row, label in enumerate(y) if _is_missing(label))
        raise ValueError(f"Input y contains NaN or another missing label, first at row {row}.")


def number(y: NDArray[Any]) -> tuple[NDArray[Any], Labels]:
    """The distinct values as they appear, missing ones too, and each row's place among them."""
    if y.dtype.kind not in "biufUS":
        items = y.tolist()
        places = {label: place for place, label in enumerate(dict.fromkeys(items))}
        distinct = np.fromiter(places, y.dtype, len(places))
        return distinct, np.fromiter(map(places.__getitem__, items), np.int32, len(y))
    numbers = np.empty(len(y), np.int32)
    firsts = _core.number_labels(np.ascontiguousarray(y).view(np.uint8), y.itemsize, numbers)
    return y[firsts], numbers


def as_classes(distinct: NDArray[Any], rows: int) -> NDArray[Any]:
    """Sorts the labels, if they can be classes. Fractions can if they are few and repeat."""
    kind = distinct.dtype.kind
    if kind == "f" and np.isfinite(distinct).all():
        few = len(distinct) <= max(2, min(12, rows // 2))
        if not few and (distinct != np.floor(distinct)).any():
            raise ValueError(
                f"Unknown label type: continuous. y has {len(distinct):,} different numbers, with "
                "fractions, which look like measurements and not like classes."
            )
        kind = "i"
    if kind in "biuU":
        return np.array(sorted(set(distinct.tolist())), distinct.dtype)
    assert_all_finite(distinct, input_name="y")
    if kind == "O" and len({isinstance(label, str) for label in distinct}) > 1:
        raise ValueError("y mixes text with other labels")
    return np.asarray(unique_labels(distinct))


def find_classes(
    y: NDArray[Any], weights: NDArray[np.float64] | None
) -> tuple[NDArray[Any], Labels]:
    """The sorted classes, and each row's. A class that only rows of weight 0 have is left out."""
    distinct, numbers = number(y)
    refuse_missing(y, distinct)
    classes = as_classes(distinct, len(y))
    if weights is not None and not weights.all():
        weighed = distinct[np.bincount(numbers, weights != 0) > 0]
        if len(weighed) > 1:
            classes = as_classes(weighed, len(y))
    places = places_of(classes)
    _core.renumber(numbers, np.array([places.get(c, 0) for c in distinct.tolist()], np.int32))
    return classes, numbers


def plane_count(classes: NDArray[Any]) -> int:
    return 1 if len(classes) == 2 else len(classes)


def places_of(classes: NDArray[Any]) -> dict[Any, int]:
    return {label: place for place, label in enumerate(classes.tolist())}


def encode(
    y: NDArray[Any], classes: NDArray[Any], weights: NDArray[np.float64] | None, advice: str = ""
) -> Labels:
    """Each row's place among classes that are already settled. `advice` is for any other label."""
    distinct, numbers = number(y) if len(y) > 32 else (y, None)
    places = places_of(classes)
    found = [places.get(label, -1) for label in distinct.tolist()]
    labels = np.array(found, np.int32)
    if numbers is not None:
        _core.renumber(numbers, labels)
        labels = numbers
    if -1 in found:
        refuse_missing(y, distinct)
        strangers = y[(labels < 0) & (True if weights is None else weights != 0)].tolist()
        if strangers:
            raise ValueError(
                f"y has the label {strangers[0]!r}, which is not among the classes "
                f"{classes.tolist()}.{advice}"
            )
        labels[labels < 0] = 0
    return labels


def class_weights(given: Mapping[Any, float], classes: NDArray[Any]) -> list[float]:
    labels = classes.tolist()
    unweighted = [label for label in labels if label not in given]
    if unweighted and len(labels) - len(unweighted) != len(given):
        raise ValueError(f"The classes, {unweighted}, are not in class_weight")
    return [float(given.get(label, 1)) for label in labels]
