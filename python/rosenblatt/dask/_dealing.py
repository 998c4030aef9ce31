"""Deals the rows out afresh, so that every partition is a fair sample of the whole.

Each partition cuts itself into a hand for each of the new ones, and Dask's shuffle carries the
hands. It is the shuffle by tasks, which keeps their order, takes dense and sparse rows alike, and
needs about P·log P tasks for P partitions.
"""

from collections.abc import Sequence
from operator import itemgetter

import dask.bag
import numpy as np
from dask.bag.core import groupby_tasks
from dask.delayed import Delayed

from ._partition import Partition, stacked
from ._tasks import task

# The number of the partition that it is for, and its rows.
Hand = tuple[int, Partition]


def _cut(part: Partition, rows_before: int, count: int, seed: int) -> list[Hand]:
    """Deals in turn, going on from where the partitions before this one left off."""
    # Unlike NumPy's newer generators, this one is the same in every release.
    order = np.random.RandomState([seed, *divmod(rows_before, 2**32)]).permutation(len(part))
    return [
        ((rows_before + first) % count, part.take(order[first::count]))
        for first in range(min(count, len(part)))
    ]


def _gather(groups: list[tuple[int, list[Hand]]]) -> Partition:
    [(_, hands)] = groups
    return stacked([rows for _, rows in hands])


def dealt(
    parts: Sequence[Delayed], sizes: Sequence[int], seed: int
) -> tuple[list[Delayed], list[int]]:
    """As many new partitions, and their sizes. None of the old ones may be empty."""
    count, starts = len(parts), np.cumsum([0, *sizes]).tolist()
    hands = dask.bag.from_delayed(
        [task(_cut, part, start, count, seed) for part, start in zip(parts, starts, strict=False)]
    )
    # Bag.groupby would hash the numbers, and so send several to one partition and none to others.
    groups = groupby_tasks(hands, itemgetter(0), hash=int).to_delayed(optimize_graph=False)
    new_sizes = [len(range(first, starts[-1], count)) for first in range(count)]
    return [task(_gather, group) for group in groups[:count]], new_sizes
