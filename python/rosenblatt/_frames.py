"""Hands a pandas or polars frame to the core's encoder, which reads it as it would a CSV file."""

import warnings
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _core, _labels
from ._inputs import compact

# Numbers, or each row's place among some texts, with −1 for a missing value.
Column = NDArray[np.float64] | tuple[NDArray[np.int32], list[str]]
Frame = tuple[list[str], list[Column], int]


def is_frame(X: Any) -> bool:
    return hasattr(X, "columns") and hasattr(X, "to_numpy")


def _spell(value: Any) -> str:
    return "" if value is None else str(value)


def as_column(values: Any) -> Column:
    is_polars = hasattr(values, "rank") and not hasattr(values, "factorize")
    if str(values.dtype).startswith(("timedelta", "Duration", "duration")):
        # In days, as dates are.
        return compact(np.asarray(values, "m8[us]") / np.timedelta64(1, "D"), np.float64)
    if hasattr(values, "factorize"):  # pandas
        if values.dtype.kind in "iuf":
            return compact(values.to_numpy(np.float64, na_value=np.nan), np.float64)
        places, distinct = values.factorize()
        return compact(places, np.int32), [_spell(value) for value in distinct]
    if is_polars and not values.dtype.is_numeric():
        texts = values.cast(str).fill_null("")
        distinct = texts.unique()
        places = texts.replace_strict(distinct, np.arange(len(distinct), dtype=np.int32))
        return compact(places, np.int32), distinct.to_list()
    array = np.asarray(values)
    if array.dtype.kind in "iuf":
        return compact(array, np.float64)
    distinct, places = _labels.number(array)
    return places, [_spell(value) for value in distinct]


def as_frame(X: Any) -> Frame:
    """Columns whose names aren't all text, like those of an array, are taken by position."""
    if not is_frame(X):
        if scipy.sparse.issparse(X):
            raise TypeError("expected a frame or a dense array, and not a sparse matrix")
        array = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
        if array.ndim != 2:
            raise ValueError(
                f"Expected a frame or a 2D array, got a {type(X).__name__} instead\n  (for one "
                "row, pass frame.iloc[[i]] or DataFrame([row]); for one column, frame[[name]])"
            )
        return [], [as_column(column) for column in array.T], len(array)
    names = list(X.columns)
    columns = [X.iloc[:, j] for j in range(len(names))] if hasattr(X, "iloc") else X.get_columns()
    named = all(isinstance(name, str) for name in names)
    return names if named else [], [as_column(column) for column in columns], len(X)


def coded_categories(X: Any) -> list[int]:
    """The columns of numbers that a pandas frame declares to be categories, in no order."""
    return [
        j
        for j, dtype in enumerate(X.dtypes if hasattr(X, "iloc") else ())
        if dtype.name == "category" and not dtype.ordered and dtype.categories.dtype.kind in "iuf"
    ]


def predict(
    model: _core.Model, X: Any, day_first: bool | None, threads: int
) -> tuple[_labels.Labels, NDArray[np.float64]]:
    labels, scores, unseen = _core.predict_frame(model, as_frame(X), day_first, threads)
    if unseen:
        warnings.warn(unseen, stacklevel=4)
    return labels, scores
