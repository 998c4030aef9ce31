"""Builds tasks, and has a client or Dask's default scheduler run them."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import dask.config
from dask.base import compute, get_scheduler, persist
from dask.delayed import Delayed, delayed
from dask.sizeof import sizeof
from dask.system import CPU_COUNT
from dask.utils import parse_bytes

T = TypeVar("T")

# The most results that a task combines, and the most partitions in a task of the local scheduler.
_BRANCHES = 8
_MOST_BYTES_IN_TASKS = 2**21
# Partitions move when workers come and go, but asking where they are takes a few milliseconds.
_SECONDS_BETWEEN_BUNDLINGS = 1


def task(function: Callable[..., Any], *arguments: Any) -> Delayed:
    """A call with a name of its own, so that Dask has no arguments to hash."""
    call: Delayed = delayed(function, pure=False)(*arguments)
    return call


def _given(value: T, _unused: None = None) -> T:
    return value


def shared(value: Any) -> Delayed:
    """A value that many tasks need. It is sent once, and outlives any worker, unlike one that is
    scattered."""
    return task(partial(_given, value))


def scheduler_for(client: Any) -> "Scheduler":
    """None stands for whatever Dask would use by itself."""
    if client is None:
        client = getattr(get_scheduler(), "__self__", None)
        if not hasattr(client, "who_has"):
            return Scheduler()
    elif not hasattr(client, "who_has"):
        raise TypeError(f"client must be a distributed.Client or None; got {type(client).__name__}")
    return _Cluster(client)


class Scheduler:
    """Dask's local scheduler."""

    def keep(self, tasks: Sequence[Delayed]) -> list[Delayed]:
        """Runs the tasks, and leaves their results where they are."""
        return list(persist(*tasks, optimize_graph=False))

    def fetch(self, tasks: Sequence[Delayed]) -> list[Any]:
        return list(compute(*tasks, optimize_graph=False))

    def fold(
        self,
        work: Callable[[Any, list[int], list[Any]], T],
        common: Any,
        kept: Sequence[Delayed],
        combine: Callable[[list[T]], T],
    ) -> list[T]:
        """Calls work(common, their numbers, they) on bundles of the kept results, and combines the
        answers in a tree. Its root is left to the caller, which saves a trip through the scheduler.

        A task costs Dask about as much as an epoch on ten megabytes does, hence the bundles. They
        depend on the workers, so `combine` must give the same for any order and grouping.
        """
        bundles = self._bundles(kept)
        inputs = self._inputs(kept)
        arguments = bundles, [[inputs[number] for number in bundle] for bundle in bundles]
        # A few bytes get there sooner as a part of each task than by way of a task of their own.
        if sizeof(common) * len(bundles) <= _MOST_BYTES_IN_TASKS:
            level = self._map(partial(work, common), *arguments)
        else:
            [sent_once] = self._map(partial(_given, common), [None])
            level = self._map(work, [sent_once] * len(bundles), *arguments)
        while len(level) > _BRANCHES:
            firsts = range(0, len(level), _BRANCHES)
            level = self._map(combine, [level[first : first + _BRANCHES] for first in firsts])
        return self._gather(level)

    def _bundles(self, kept: Sequence[Delayed]) -> list[list[int]]:
        threads = dask.config.get("num_workers", None) or CPU_COUNT
        return _split(list(range(len(kept))), _BRANCHES, threads)

    def _inputs(self, kept: Sequence[Delayed]) -> list[Any]:
        """In the form that `_map` takes and gives."""
        return list(kept)

    def _map(self, function: Callable[..., Any], *columns: Sequence[Any]) -> list[Any]:
        return [task(function, *arguments) for arguments in zip(*columns, strict=True)]

    def _gather(self, results: list[Any]) -> list[Any]:
        return self.fetch(results)


def _split(numbers: list[int], most: int, threads: int) -> list[list[int]]:
    """Into groups of at most so many, and as many groups for each thread."""
    count = min(len(numbers), threads * math.ceil(len(numbers) / (most * threads)))
    return [numbers[first::count] for first in range(count)]


def _large_graphs_allowed() -> dask.config.set:
    """Dask takes a wide model's weights for data that was put in the graph by mistake."""
    return dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"})


class _Cluster(Scheduler):
    """It folds with futures, which a client submits sooner than it does a graph."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._fetched: list[Any] = []
        self._bundled: tuple[list[Any], float, list[list[int]]] = [], 0, []

    def keep(self, tasks: Sequence[Delayed]) -> list[Delayed]:
        return list(self._client.persist(list(tasks), optimize_graph=False))

    def fetch(self, tasks: Sequence[Delayed]) -> list[Any]:
        with _large_graphs_allowed():
            return self._gather(self._inputs(self.keep(tasks)))

    def _inputs(self, kept: Sequence[Delayed]) -> list[Any]:
        return [future for each in kept for future in self._client.futures_of(each)]

    def _map(self, function: Callable[..., Any], *columns: Sequence[Any]) -> list[Any]:
        with _large_graphs_allowed():
            return list(self._client.map(function, *columns, pure=False))

    def _gather(self, results: list[Any]) -> list[Any]:
        # A client waits 10 ms between two messages. So the last results are let go only now, lest
        # the message that says so hold up the tasks.
        self._fetched = results
        return list(self._client.gather(results))

    def _bundles(self, kept: Sequence[Delayed]) -> list[list[int]]:
        keys = [each.key for each in kept]
        known, when, bundles = self._bundled
        if keys != known or time.monotonic() > when + _SECONDS_BETWEEN_BUNDLINGS:
            bundles = self._by_worker(self._inputs(kept))
            self._bundled = keys, time.monotonic(), bundles
        return bundles

    def _by_worker(self, futures: list[Any]) -> list[list[int]]:
        from distributed import wait

        with self._client.as_current():
            wait(futures)
        keys = [future.key for future in futures]
        holders, threads = self._client.who_has(futures), self._client.nthreads()
        largest = max(self._client.nbytes(keys, summary=False).values(), default=0)
        # A task has all its inputs in memory at once, and Dask reckons on two chunks for a thread.
        fitting = 2 * parse_bytes(dask.config.get("array.chunk-size")) // max(largest, 1)
        # Idle workers should find tasks to steal.
        fair = math.ceil(len(keys) / max(sum(threads.values()), 1))
        most = max(1, min(fitting, fair))

        held: dict[str | None, list[int]] = defaultdict(list)
        for number, key in enumerate(keys):
            held[min(holders.get(key, ()), key=lambda w: len(held[w]), default=None)].append(number)
        return [
            bundle
            for worker, numbers in held.items()
            # What a lost worker held may turn up anywhere.
            for bundle in _split(numbers, most if worker else 1, threads.get(worker, 1))
        ]
