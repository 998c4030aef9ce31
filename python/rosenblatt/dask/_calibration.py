"""Finds the temperature for `predict_proba`, from the scores of a sample of the rows."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._linear import as_planes
from ._partition import Partition, stacked
from ._rounds import TrainingSet, train
from ._tasks import shared, task

_MOST_ROWS = 20_000


def _scored(planes: "_core._Planes", part: Partition, places: NDArray[np.int64]) -> Partition:
    sample = part.take(places)
    weights, bias = as_planes(*planes)
    scores = np.empty((len(sample), len(bias)))
    labels = np.empty(len(sample), np.int32)
    _core.predict_planes(weights, bias, sample.matrix(), labels, scores, None, 1)
    return replace(sample, rows=scores)


def _sample(sizes: list[int], count: int) -> list[NDArray[np.int64]]:
    """For each partition, its part of at most so many random rows."""
    starts = np.cumsum([0, *sizes])
    if count >= starts[-1]:
        rows = np.arange(starts[-1])
    else:
        rows = np.unique(np.random.RandomState(0).randint(starts[-1], size=count, dtype=np.int64))
    split = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    return [own - start for own, start in zip(split, starts, strict=False)]


def find_temperature(mixer: _core.Mixer, options: _core.Options, data: TrainingSet) -> float:
    """As on one machine: on tall data the training rows tell it. Otherwise their scores are too
    sure, so it trains again without the sample."""
    planes = mixer.trainer().planes()
    sizes, classes = list(data.rows_per_partition), len(data.rows_per_class)
    rows, features = sum(sizes), planes[0].shape[1]
    holds_out = mixer.is_too_sure(rows, features) and rows >= 10 * classes
    places = _sample(sizes, min(_MOST_ROWS, rows // 5 if holds_out else rows))
    pairs = list(zip(data.parts, places, strict=True))
    if holds_out:
        rest = replace(
            data,
            parts=data.scheduler.keep([task(Partition.without, *pair) for pair in pairs]),
            rows_per_partition=[size - len(own) for size, own in zip(sizes, places, strict=True)],
        )
        planes = train(_core.Trainer(features, classes, options), options, rest).trainer().planes()
    model = shared(planes)
    samples = [task(_scored, model, part, own) for part, own in pairs if len(own)]
    return _core.temperature_of_scores(stacked(data.scheduler.fetch(samples)).lesson())
