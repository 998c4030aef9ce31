"""Carries the core's rounds out to the partitions, and their shares back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from dask.delayed import Delayed

from .. import _core
from ._partition import Partition
from ._tasks import Scheduler, shared, task

_MOST_BYTES_IN_TASKS = 2**21


@dataclass(frozen=True)
class TrainingSet:
    """Partitions that a scheduler keeps. None is empty, and all have the same classes."""

    scheduler: Scheduler
    parts: Sequence[Delayed]
    rows_per_partition: Sequence[int]
    rows_per_class: Sequence[int]


def _epoch(this_round: "_core._Round", number: int, part: Partition) -> "_core._Share":
    return _core.learn_share(this_round, number, part.lesson())


def _epochs(this_round: "_core._Round", parts: Sequence[Delayed]) -> list[Delayed]:
    # A few weights get there sooner as a part of each task than by way of a task of their own.
    if this_round[0][0].nbytes * len(parts) <= _MOST_BYTES_IN_TASKS:
        return [task(partial(_epoch, this_round, n), part) for n, part in enumerate(parts)]
    sent_once = shared(this_round)
    return [task(_epoch, sent_once, n, part) for n, part in enumerate(parts)]


def _mix(*shares: "_core._Share") -> "_core._Share":
    return _core.combine_shares(*shares)


def train(
    start: _core.Trainer,
    options: _core.Options,
    data: TrainingSet,
    on_epoch: Callable[[int, int, float], None] | None = None,
) -> _core.Mixer:
    """The mixer stays here, so the loss of a worker costs only its own tasks of one round."""
    mixer = _core.Mixer(start, options, data.rows_per_partition, data.rows_per_class)
    rounds = 0
    while mixer.running():
        total = data.scheduler.combine_in_tree(_mix, _epochs(mixer.round(), data.parts))
        mixer.mix(total)
        rounds += 1
        if on_epoch is not None:
            on_epoch(rounds, *total[2:4])
    return mixer
