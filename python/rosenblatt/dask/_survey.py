"""Finds out what the partitions hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from dask.delayed import Delayed
from numpy.typing import NDArray

from .. import _core, _labels
from ._partition import ROWS_TO_JUDGE_LABELS, Partition
from ._tasks import Scheduler


@dataclass(frozen=True, eq=False)
class Summary:
    """Of a partition that has rows."""

    number: int
    features: int
    classes: NDArray[Any]
    rows_per_class: NDArray[np.intp]
    sample: "_core._FeatureSample"

    def counts_among(self, classes: NDArray[Any]) -> list[int]:
        counts = np.zeros(len(classes), np.int64)
        np.add.at(counts, _labels.encode(self.classes, classes, None), self.rows_per_class)
        return list(counts.tolist())


def _summarise(_common: None, numbers: list[int], parts: list[Partition]) -> list[Summary]:
    return [
        Summary(number, part.rows.shape[1], part.classes, np.bincount(part.labels), part.sample)
        for number, part in zip(numbers, parts, strict=True)
        if part.sample is not None
    ]


def _chained(lists: list[list[Summary]]) -> list[Summary]:
    return list(chain.from_iterable(lists))


def survey(parts: Sequence[Delayed], scheduler: Scheduler) -> list[Summary]:
    """Leaves out the empty partitions, and refuses those that don't go together."""
    found = _chained(scheduler.fold(_summarise, None, parts, _chained))
    found.sort(key=attrgetter("number"))
    if not found:
        raise ValueError("there are no rows to learn from, or all weights are zero")
    first = found[0]
    for other in found:
        if other.features != first.features:
            raise ValueError(
                f"partition {first.number} has {first.features} features, "
                f"but partition {other.number} has {other.features}"
            )
        # NumPy would join them by turning the numbers into text.
        ours, theirs = first.classes.tolist()[0], other.classes.tolist()[0]
        if isinstance(ours, str) != isinstance(theirs, str):
            raise ValueError(
                f"y mixes text with other labels: partition {first.number} has {ours!r}, "
                f"and partition {other.number} has {theirs!r}"
            )
    return found


def some_labels(summaries: Sequence[Summary]) -> NDArray[Any]:
    """A short y with the same classes."""
    return np.concatenate(
        [
            np.repeat(each.classes, np.minimum(each.rows_per_class, ROWS_TO_JUDGE_LABELS))
            for each in summaries
        ]
    )
