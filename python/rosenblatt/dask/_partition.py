"""A partition's examples, in the form that the core reads. They stay on a worker between rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import scipy.sparse
from dask.sizeof import sizeof
from numpy.typing import NDArray

from .. import _core, _labels
from .._inputs import compact, csr_parts
from ._blocks import (
    as_labels,
    as_numbers,
    as_row_weights,
    in_partition,
    joined,
    require_matching,
    row_count,
)

# Rows of a class enough for `_labels.as_classes` to judge labels as it would on all the rows.
ROWS_TO_JUDGE_LABELS = 24


@dataclass(frozen=True, eq=False, repr=False)
class Partition:
    rows: Any
    labels: _labels.Labels
    weights: NDArray[np.float64] | None
    # What the labels stand for: at first those that this partition has, and later all of them.
    classes: NDArray[Any]
    # Only as it was read, and only if it has rows.
    sample: "_core._FeatureSample | None" = None
    # Stays behind when the partition is sent, spilled or changed.
    _checked: dict[int, _core.Partition] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.labels)

    def __sizeof__(self) -> int:
        """Dask moves and spills results by their size."""
        return int(sizeof(self.rows) + sizeof(self.labels) + sizeof(self.weights))

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrived, (self.rows, self.labels, self.weights, self.classes, self.sample)

    def matrix(self) -> Any:
        return csr_parts(self.rows) if scipy.sparse.issparse(self.rows) else self.rows

    def lesson(self) -> "_core._Lesson":
        return self.matrix(), self.labels, self.weights, None, None

    def checked(self, this_round: "_core._Round", number: int) -> _core.Partition:
        """The core's view of it, made in the first round that it spends on this worker."""
        if number not in self._checked:
            self._checked[number] = _core.Partition(this_round, number, self.lesson())
        return self._checked[number]

    def take(self, places: NDArray[np.integer[Any]]) -> "Partition":
        weights = None if self.weights is None else self.weights[places]
        return Partition(self.rows[places], self.labels[places], weights, self.classes)

    def among(self, classes: NDArray[Any]) -> "Partition":
        places = _labels.encode(self.classes, classes, None)
        return replace(self, labels=places[self.labels], classes=classes)

    def without(self, places: NDArray[np.integer[Any]]) -> "Partition":
        """Gives some rows the weight 0, which spares a copy of the others."""
        weights = np.ones(len(self)) if self.weights is None else self.weights.copy()
        weights[places] = 0
        return replace(self, weights=weights)


def _arrived(rows: Any, labels: Any, weights: Any, *rest: Any) -> Partition:
    """Arrays that have come from another worker may be unaligned."""
    weights = None if weights is None else compact(weights, np.float64)
    return Partition(as_numbers(rows, rows.dtype.type), compact(labels, np.int32), weights, *rest)


def stacked(parts: Sequence[Partition]) -> Partition:
    matrices = [part.rows for part in parts]
    if any(map(scipy.sparse.issparse, matrices)):
        rows = scipy.sparse.vstack([scipy.sparse.csr_matrix(each) for each in matrices], "csr")
    else:
        rows = np.concatenate(matrices)
    weights = [part.weights for part in parts if part.weights is not None]
    return Partition(
        rows,
        np.concatenate([part.labels for part in parts]),
        np.concatenate(weights) if weights else None,
        parts[0].classes,
    )


def read(number: int, kind: type[np.floating[Any]], y: Any, weight: Any, *blocks: Any) -> Partition:
    """Checks blocks that lie side by side while their rows are where the user has them, and drops
    the rows of weight 0."""
    with in_partition(number):
        X = joined(*blocks)
        require_matching(row_count(X), y, weight)
        if row_count(X) == 0:
            return Partition(np.empty(X.shape, kind), np.empty(0, np.int32), None, np.empty(0))
        rows = as_numbers(X, kind)
        labels, weights = as_labels(y), as_row_weights(weight, row_count(X))
        classes, numbers = _labels.number(labels)
        _labels.refuse_missing(labels, classes)
        part = Partition(rows, numbers, weights, classes)
        sample = _core.sample_features(part.lesson())
        if weights is not None and not weights.all():
            kept = np.flatnonzero(weights)
            classes, numbers = _labels.number(labels[kept])
            part = replace(part.take(kept), labels=numbers, classes=classes)
        if not len(part):
            return part
        # Labels that can't be classes may be as many as the rows, and must not travel.
        in_order = _labels.as_classes(classes, max(len(part), ROWS_TO_JUDGE_LABELS))
        return replace(part.among(in_order), sample=sample)
