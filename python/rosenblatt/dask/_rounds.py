"""Carries the core's rounds out to the partitions, and their shares back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dask.delayed import Delayed

from .. import _core
from ._partition import Partition
from ._tasks import Scheduler, in_tree, shared, task


@dataclass(frozen=True)
class TrainingSet:
    """Partitions that a scheduler keeps. None is empty, and all have the same classes."""

    scheduler: Scheduler
    parts: Sequence[Delayed]
    rows_per_partition: Sequence[int]
    rows_per_class: Sequence[int]


def _epoch(this_round: "_core._Round", number: int, part: Partition) -> "_core._Share":
    return _core.learn_share(this_round, number, part.lesson())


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
        this_round = shared(mixer.round())
        shares = [task(_epoch, this_round, *numbered) for numbered in enumerate(data.parts)]
        total = data.scheduler.fetch(in_tree(_mix, shares))
        mixer.mix(total)
        rounds += 1
        if on_epoch is not None:
            on_epoch(rounds, *total[2:4])
    return mixer
