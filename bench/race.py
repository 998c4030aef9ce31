"""Times contenders in turn, and compares ours with the fastest peer."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import machine

T = TypeVar("T")

# BLAS threads spin for a while after their work, and would slow whoever comes next.
SETTLE_SECONDS = 0.3


@dataclass(frozen=True)
class Lap:
    seconds: float
    accuracy: float = 0
    # The most bytes held: by a process of its own, or else beyond what this one held before.
    memory: int = 0
    # The time that the machine needs to read the data or do the arithmetic, where that is known.
    least_seconds: float = 0

    def scoring(self, accuracy: float, read: float = 0, multiply_adds: float = 0) -> "Lap":
        least = read / machine.bytes_per_second() if read else 0
        least += multiply_adds / machine.multiply_adds_per_second() if multiply_adds else 0
        return replace(self, accuracy=accuracy, least_seconds=least)


# Given the number of the repeat, which serves as its seed.
Contender = Callable[[int], Lap]


@dataclass(frozen=True)
class Result:
    ours: str
    lap: Lap
    peer: str
    peer_lap: Lap

    @property
    def ratio(self) -> float:
        return self.peer_lap.seconds / self.lap.seconds


def timed(work: Callable[[], T], calls: int = 1) -> tuple[float, T]:
    """The seconds for one call, and the last call's result."""
    start = time.perf_counter()
    for _ in range(calls):
        result = work()
    return (time.perf_counter() - start) / calls, result


def measured(work: Callable[[], T], calls: int = 1) -> tuple[Lap, T]:
    before = machine.reset_peak_memory()
    seconds, result = timed(work, calls)
    return Lap(seconds, memory=max(0, machine.peak_memory() - before)), result


def race(
    ours: Mapping[str, Contender],
    peers: Mapping[str, Contender],
    repeats: int,
    within: float = 1,
) -> list[Result]:
    """Only peers `within` so much of our accuracy count, or else the most accurate one."""
    everyone = {**peers, **ours}
    laps: dict[str, list[Lap]] = {name: [] for name in everyone}
    for repeat in range(repeats):
        for name, contender in everyone.items():
            time.sleep(SETTLE_SECONDS)
            laps[name].append(contender(repeat))
    typical = {
        name: Lap(
            statistics.median(lap.seconds for lap in runs),
            statistics.mean(lap.accuracy for lap in runs),
            max(lap.memory for lap in runs),
            statistics.mean(lap.least_seconds for lap in runs),
        )
        for name, runs in laps.items()
    }
    enough = min(
        min(typical[name].accuracy for name in ours) - within,
        max(typical[name].accuracy for name in peers),
    )
    rivals = [name for name in peers if typical[name].accuracy >= enough]
    fastest = min(rivals, key=lambda name: typical[name].seconds)
    return [Result(name, typical[name], fastest, typical[fastest]) for name in ours]
