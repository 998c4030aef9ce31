"""Times contenders in turn, and compares ours with the fastest peer."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

# BLAS threads spin for a while after their work, and would slow whoever comes next.
SETTLE_SECONDS = 0.3


@dataclass(frozen=True)
class Lap:
    seconds: float
    accuracy: float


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


def race(
    ours: Mapping[str, Contender], peers: Mapping[str, Contender], repeats: int
) -> list[Result]:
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
        )
        for name, runs in laps.items()
    }
    fastest = min(peers, key=lambda name: typical[name].seconds)
    return [Result(name, typical[name], fastest, typical[fastest]) for name in ours]
