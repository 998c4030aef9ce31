"""Turns what users pass as X into what the core reads.

scikit-learn's validation costs more than a small fit does, so input that is plainly in order goes
straight through. The rest goes to scikit-learn, for its conversions and its messages. NaN and
infinity are left to the core, which meets them on its way.
"""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils.validation import validate_data

_FLOATS = frozenset(map(np.dtype, "fd"))
_NUMBERS = _FLOATS | frozenset(map(np.dtype, "bhilqBHILQ?"))
_CSR = (scipy.sparse.csr_matrix, scipy.sparse.csr_array)


def compact(values: Any, dtype: Any) -> NDArray[Any]:
    """C-ordered and aligned, and a copy only if it wasn't."""
    array = np.asarray(values, dtype, order="C")
    return array if array.flags.aligned else array.copy()


def _unwrap(X: Any) -> tuple[Any, list[str] | None]:
    """The array within a list or a frame, and the frame's column names if they are all text."""
    if type(X) is list or type(X) is np.memmap:
        try:
            return np.asarray(X), None
        except ValueError:
            return None, None
    if type(X).__name__ == "DataFrame" and type(X).__module__.startswith(("pandas", "polars")):
        names = X.columns if type(X.columns) is list else X.columns.tolist()
        if all(type(name) is str for name in names) and len(set(names)) == len(names):
            return X.to_numpy(), names
    return None, None


def csr_parts(X: Any) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], int]:
    index = np.result_type(X.indices, X.indptr, np.int32)
    return (
        compact(X.data, X.dtype),
        compact(X.indices, index),
        compact(X.indptr, index),
        X.shape[1],
    )


def as_matrix(estimator: Any, X: Any, reset: bool) -> tuple[Any, int, int]:
    """X for the core, with its rows and columns. `reset` makes its columns the estimator's."""
    names = None
    if type(X) is np.ndarray or isinstance(X, _CSR):
        values = X
    else:
        values, names = _unwrap(X)
    dense = type(values) is np.ndarray

    if values is not None and values.ndim == 2 and values.dtype in (_NUMBERS if dense else _FLOATS):
        rows, columns = values.shape
        own = estimator.__dict__
        known = own.get("feature_names_in_")
        if reset and rows and columns:
            own["n_features_in_"] = columns
            own.pop("feature_names_in_", None)
            if names is not None:
                own["feature_names_in_"] = np.array(names, dtype=object)
            return values if dense else csr_parts(values), rows, columns
        same_names = names == (None if known is None else known.tolist())
        if rows and columns == own.get("n_features_in_") and same_names:
            return values if dense else csr_parts(values), rows, columns

    try:
        values = validate_data(
            estimator,
            X,
            reset=reset,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            ensure_all_finite=False,
        )
    except ValueError as error:
        if names is None or "could not convert" not in str(error):
            raise
        raise ValueError(
            f"{error}. {type(estimator).__name__} takes only numbers. For a table with categories, "
            "dates or text, use TableClassifier."
        ) from error
    rows, columns = values.shape
    return csr_parts(values) if scipy.sparse.issparse(values) else values, rows, columns


def as_weights(sample_weight: Any, rows: int) -> NDArray[np.float64] | None:
    if sample_weight is None:
        return None
    if np.ndim(weights := np.asarray(sample_weight)) == 0:
        return np.full(rows, weights, dtype=np.float64)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight.shape == {weights.shape}, expected {(rows,)}!")
    return compact(weights, np.float64)
