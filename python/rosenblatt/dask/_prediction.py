"""Lazy prediction: a task for each partition, with any fitted classifier of this package."""

import copy
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from .._classifier import Classifier
from ._blocks import (
    as_labels,
    as_row_weights,
    in_partition,
    is_frame,
    joined,
    matching_blocks,
    require_matching,
    require_matrix,
    row_blocks,
    row_count,
)
from ._tasks import scheduler_for, shared, task


def predict(estimator: Classifier, X: Any) -> Any:
    """The class of each row: a Dask array for an array, and for a dataframe a series with its
    index. Nothing is computed until it is asked for."""
    check_is_fitted(estimator)
    return _lazily(estimator, "predict", X, np.empty(0, estimator.classes_.dtype))


def decision_function(estimator: Classifier, X: Any) -> Any:
    """The scores of each row, as lazy as `predict`. A dataframe has the classes as its columns."""
    check_is_fitted(estimator)
    classes = len(estimator.classes_)
    return _lazily(estimator, "decision_function", X, np.empty((0, classes) if classes > 2 else 0))


def predict_proba(estimator: Classifier, X: Any) -> Any:
    """Each class's probability, as lazy as `predict`."""
    check_is_fitted(estimator)
    if not hasattr(estimator, "predict_proba"):
        raise TypeError(f"{type(estimator).__name__} has no probabilities; AveragedPerceptron does")
    return _lazily(estimator, "predict_proba", X, np.empty((0, len(estimator.classes_))))


def score(
    estimator: Classifier, X: Any, y: Any, client: Any = None, *, sample_weight: Any = None
) -> float:
    """The share of the rows that are classified correctly. Only counts leave the workers."""
    check_is_fitted(estimator)
    scheduler, model = scheduler_for(client), shared(_snapshot(estimator, X))
    columns = [row_blocks(X), matching_blocks(X, y, "y", scheduler)]
    if sample_weight is not None:
        columns.append(matching_blocks(X, sample_weight, "sample_weight", scheduler))
    counts = [
        task(_count_right, model, n, *own) for n, own in enumerate(zip(*columns, strict=True))
    ]
    right, total = np.sum(scheduler.fetch(counts), 0)
    if total == 0:
        raise ValueError("there are no rows to score, or all weights are zero")
    return float(right / total)


def _snapshot(estimator: Classifier, X: Any) -> Classifier:
    """The model as it is now, whatever happens to it before the tasks run."""
    require_matrix(X)
    # A model of a table finds its own columns among the others.
    columns, wanted = X.shape[1], estimator.n_features_in_
    if not is_frame(X) and not np.isnan(columns) and columns != wanted:
        raise ValueError(f"X has {columns} features, but the model has {wanted}")
    return copy.deepcopy(estimator)


def _lazily(estimator: Classifier, method: str, X: Any, empty: NDArray[Any]) -> Any:
    """`empty` is the answer for no rows."""
    model = _snapshot(estimator, X)
    if is_frame(X):
        like = _labelled(empty, X._meta.index, estimator.classes_, method)
        answer = partial(_answer_frame, model=model, method=method, empty=empty)
        return X.map_partitions(answer, meta=like)
    answer = partial(_answer_blocks, method=method, empty=empty)
    axes = "rc"[: empty.ndim]
    classes = {"c": empty.shape[1]} if empty.ndim == 2 else {}
    return da.blockwise(answer, axes, X, "rf", shared(model), None, new_axes=classes, meta=empty)


def _answer(rows: Any, model: Classifier, method: str, empty: NDArray[Any]) -> Any:
    return getattr(model, method)(rows) if row_count(rows) else empty


def _answer_blocks(blocks: list[Any], model: Classifier, method: str, empty: NDArray[Any]) -> Any:
    return _answer(joined(*blocks), model, method, empty)


def _answer_frame(frame: Any, model: Classifier, method: str, empty: NDArray[Any]) -> Any:
    return _labelled(_answer(frame, model, method, empty), frame.index, model.classes_, method)


def _labelled(values: NDArray[Any], index: Any, classes: NDArray[Any], method: str) -> Any:
    import pandas

    if values.ndim == 2:
        return pandas.DataFrame(values, index, classes)
    return pandas.Series(values, index, name="prediction" if method == "predict" else "score")


def _count_right(
    model: Classifier, number: int, X: Any, y: Any, weight: Any = None
) -> tuple[float, float]:
    with in_partition(number):
        rows = row_count(X)
        require_matching(rows, y, weight)
        weights = as_row_weights(weight, rows)
        total = rows if weights is None else float(weights.sum())
        return (model.score(joined(X), as_labels(y), weights) * total if total else 0), total
