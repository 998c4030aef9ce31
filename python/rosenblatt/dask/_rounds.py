"""Carries the core's rounds out to the partitions, and their shares back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dask.delayed import Delayed

from .. import _core
from ._partition import Partition
from ._tasks import Scheduler


@dataclass(frozen=True)
class TrainingSet:
    """Partitions that a scheduler keeps. None is empty, and all have the same classes."""

    scheduler: Scheduler
    parts: Sequence[Delayed]
    rows_per_partition: Sequence[int]
    rows_per_class: Sequence[int]


@dataclass(frozen=True, eq=False, repr=False)
class _Share:
    """Dask would take a bare tuple apart, and measure and send each piece by itself."""

    parts: "_core._Share"

    def __sizeof__(self) -> int:
        return sum(weights.nbytes for weights, _ in self.parts[0] + self.parts[1])


def _epochs(this_round: "_core._Round", numbers: list[int], parts: list[Partition]) -> _Share:
    checked = [part.checked(this_round, n) for n, part in zip(numbers, parts, strict=True)]
    return _Share(_core.learn_share(this_round, checked))


def _add(shares: list[_Share]) -> _Share:
    return _Share(_core.add_shares([share.parts for share in shares]))


def train(
    start: _core.Trainer,
    options: _core.Options,
    data: TrainingSet,
    on_epoch: Callable[[int, int, float], None] | None = None,
) -> _core.Mixer:
    """The mixer stays here, so the loss of a worker costs only its own tasks of one round. Shares
    add up exactly, so it doesn't matter to the model which partitions go into one task."""
    mixer = _core.Mixer(start, options, data.rows_per_partition, data.rows_per_class)
    while mixer.running():
        shares = data.scheduler.fold(_epochs, mixer.round(), data.parts, _add)
        told = mixer.mix([share.parts for share in shares])
        if on_epoch is not None:
            on_epoch(*told)
    return mixer
