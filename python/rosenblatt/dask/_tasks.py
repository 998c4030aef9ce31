"""Builds tasks, and has a client or Dask's default scheduler run them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import dask
from dask.delayed import Delayed, delayed

T = TypeVar("T")

# Fixed, because the shape of the tree decides how its sums are rounded.
_BRANCHES = 8


def task(function: Callable[..., Any], *arguments: Any) -> Delayed:
    """A call with a name of its own, so that Dask has no arguments to hash."""
    call: Delayed = delayed(function, pure=False)(*arguments)
    return call


def _given(value: T) -> T:
    return value


def shared(value: Any) -> Delayed:
    """A value that many tasks need. It is sent once, and outlives any worker, unlike one that is
    scattered."""
    return task(partial(_given, value))


def in_tree(combine: Callable[..., Any], leaves: Sequence[Delayed]) -> Delayed:
    while len(leaves) > 1:
        groups = [leaves[first : first + _BRANCHES] for first in range(0, len(leaves), _BRANCHES)]
        leaves = [task(combine, *group) if len(group) > 1 else group[0] for group in groups]
    return leaves[0]


class Scheduler:
    def __init__(self, client: Any) -> None:
        self._client = client

    def keep(self, tasks: Sequence[Delayed]) -> list[Delayed]:
        """Runs the tasks, and leaves their results where they are."""
        if self._client is None:
            return list(dask.persist(*tasks))
        return list(self._client.persist(list(tasks)))

    def fetch(self, result: Delayed) -> Any:
        # Dask takes a wide model's weights for data that was put in the graph by mistake.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            return result.compute(scheduler=self._client, optimize_graph=False)
