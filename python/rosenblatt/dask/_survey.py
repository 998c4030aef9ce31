"""Finds out what the partitions hold, and whether each is a fair sample of the whole."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from .. import _labels
from ._partition import ROWS_TO_JUDGE_LABELS, Partition

_ROWS_SAMPLED = 256
# Differences that explain less of the variance than this do no harm, however certain they are.
_HARMLESS = 0.01


@dataclass(frozen=True, eq=False)
class Survey:
    """Of one partition or several."""

    # For each partition, its labels and the rows that have each.
    tallies: list[tuple[NDArray[Any], NDArray[np.intp]]]
    # Over a sample of each partition's rows: their number, Σx, Σ‖x‖², and Σ‖its partition's mean‖².
    sampled: int
    sums: NDArray[np.float64]
    squares: float
    mean_squares: float

    def sizes(self) -> list[int]:
        return [int(counts.sum()) for _, counts in self.tallies]

    def some_labels(self) -> NDArray[Any]:
        """A short y with the same classes."""
        return np.concatenate(
            [
                np.repeat(labels, np.minimum(counts, ROWS_TO_JUDGE_LABELS))
                for labels, counts in self.tallies
                if len(labels)
            ]
        )

    def table(self, classes: NDArray[Any]) -> NDArray[np.int64]:
        """The rows of each class in each partition that has any."""
        tallies = [tally for tally in self.tallies if len(tally[0])]
        table = np.zeros((len(tallies), len(classes)), np.int64)
        for line, (labels, counts) in zip(table, tallies, strict=True):
            np.add.at(line, _labels.encode(labels, classes, None), counts)
        return table

    @np.errstate(all="ignore")
    def partitions_differ(self, table: NDArray[np.int64]) -> bool:
        """By Pearson's χ² for each class, or by an analysis of variance of the features."""
        freedom = len(table) - 1
        if freedom == 0:
            return False
        # Six standard deviations above the mean of χ².
        by_chance = freedom + 6 * np.sqrt(2 * freedom)

        per_class = table.sum(0)
        expected = np.outer(table.sum(1), per_class / table.sum())
        chi_squared = (np.square(table - expected) / expected).sum(0)
        if (chi_squared > by_chance + _HARMLESS * per_class).any():
            return True

        of_the_mean = np.square(self.sums).sum() / self.sampled
        between, total = self.mean_squares - of_the_mean, self.squares - of_the_mean
        return bool(between > (by_chance / self.sampled + _HARMLESS) * total)


@np.errstate(all="ignore")  # Training tells of numbers that are too large.
def survey_of(part: Partition) -> Survey:
    count = min(len(part), _ROWS_SAMPLED)
    sample = part.rows[np.arange(count) * len(part) // max(count, 1)].astype(np.float64)
    sums = np.asarray(sample.sum(0)).ravel()
    values = sample.data if scipy.sparse.issparse(sample) else sample
    return Survey(
        [(part.classes, np.bincount(part.labels))],
        count,
        sums,
        np.square(values).sum(),
        np.square(sums).sum() / max(count, 1),
    )


def merged(*surveys: Survey) -> Survey:
    if len(widths := {len(survey.sums) for survey in surveys}) > 1:
        raise ValueError(f"the partitions differ in their number of features: {sorted(widths)}")
    return Survey(
        [tally for survey in surveys for tally in survey.tallies],
        sum(survey.sampled for survey in surveys),
        np.sum([survey.sums for survey in surveys], 0),
        sum(survey.squares for survey in surveys),
        sum(survey.mean_squares for survey in surveys),
    )
