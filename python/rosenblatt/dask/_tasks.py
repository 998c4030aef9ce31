"""Builds tasks, and has a client or Dask's default scheduler run them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import dask.config
from dask.base import compute, persist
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


class Scheduler:
    def __init__(self, client: Any) -> None:
        self._client = client

    def keep(self, tasks: Sequence[Delayed]) -> list[Delayed]:
        """Runs the tasks, and leaves their results where they are."""
        if self._client is None:
            return list(persist(*tasks))
        return list(self._client.persist(list(tasks)))

    def fetch(self, *results: Delayed) -> tuple[Any, ...]:
        # Dask takes a wide model's weights for data that was put in the graph by mistake.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            return tuple(compute(*results, scheduler=self._client, optimize_graph=False))

    def combine_in_tree(self, combine: Callable[..., T], leaves: Sequence[Delayed]) -> T:
        """The root is combined here, which saves a trip through the scheduler."""
        while len(leaves) > _BRANCHES:
            firsts = range(0, len(leaves), _BRANCHES)
            leaves = [task(combine, *leaves[first : first + _BRANCHES]) for first in firsts]
        return combine(*self.fetch(*leaves))
