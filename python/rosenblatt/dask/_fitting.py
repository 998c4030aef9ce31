"""The course of a fit on partitions: read, survey, deal if they differ, train, calibrate."""

import copy
from typing import Any, TypeVar

import numpy as np

from .. import _core
from .._averaged import AveragedPerceptron
from .._incremental import IncrementalEstimator
from .._inputs import as_matrix
from .._perceptron import Perceptron
from ._blocks import is_frame, matching_blocks, number_type, require_matrix, side_by_side
from ._calibration import find_temperature
from ._dealing import dealt
from ._partition import Partition, read
from ._rounds import TrainingSet, train
from ._survey import Summary, some_labels, survey
from ._tasks import Scheduler, scheduler_for, shared, task

Model = TypeVar("Model", bound=IncrementalEstimator)


def fit(
    estimator: Model, X: Any, y: Any, client: Any = None, *, sample_weight: Any = None
) -> Model:
    """Trains on Dask collections, by iterative parameter mixing.

    In each round every partition runs an epoch, and their weights are mixed. The model depends on
    the partitions and on `random_state`, and never on the workers. If the partitions differ, as
    they do when the rows are sorted, the rows are first dealt out afresh.

    Parameters
    ----------
    estimator : Perceptron or AveragedPerceptron
        `max_iter` counts rounds, and `n_jobs` is the threads of each task, by default one.
        `penalty`, `early_stopping`, `max_updates`, `trace` and the orders that search for a
        mistake are refused.
    X : Dask array or dataframe
        Numbers. An array's blocks may be dense or sparse. Each block of rows is a partition.
    y, sample_weight : Dask array, Dask series or array-like
        A value for each row, matched by position.
    client : distributed.Client or None, default=None
        None uses the current client, or without one Dask's local scheduler.

    Returns
    -------
    The same estimator, fitted. If the fit fails, it is left as it was.
    """
    if isinstance(estimator, type):
        raise TypeError(f"expected an estimator, such as {estimator.__name__}(), and not its class")
    if not isinstance(estimator, IncrementalEstimator):
        raise TypeError(
            "rosenblatt.dask.fit trains Rosenblatt's Perceptron and AveragedPerceptron; "
            f"got {type(estimator).__module__.partition('.')[0]}.{type(estimator).__name__}"
        )
    require_matrix(X)
    model = copy.copy(estimator)
    options = _mixable_options(model)
    scheduler = scheduler_for(client)

    parts = _read(X, y, sample_weight, scheduler)
    summaries = survey(parts, scheduler)
    _take_columns(model, X, summaries[0].features)
    model.classes_, _ = model._find_classes(some_labels(summaries), None)
    options = _for_tasks(model, options)
    model._begin_fit(options)
    data = _arrange(parts, summaries, model.classes_, options.seed, scheduler)
    del parts  # If the rows were dealt, this frees the old partitions.

    mixer = train(model._trainer, options, data, model._epoch_printer())
    if isinstance(model, AveragedPerceptron):
        model.temperature_ = find_temperature(mixer, options, data)
    model._trainer = mixer.trainer()
    model._keep_report(mixer.report(), traced=False)
    model._end_fit(model.n_iter_ * sum(data.rows_per_partition))
    estimator.__dict__ = model.__dict__
    if isinstance(estimator, Perceptron):
        estimator._warn_if_unfinished()
    return estimator


def _mixable_options(model: IncrementalEstimator) -> _core.Options:
    """Refuses what it must before any data is read."""
    options = model._checked_options()
    if getattr(model, "early_stopping", False):
        raise ValueError(
            "training on partitions holds no rows out, so early_stopping must be False"
        )
    _core.require_mixable(options.for_call(0, 1, (), False, bool(model.trace)))
    return options


def _for_tasks(model: IncrementalEstimator, options: _core.Options) -> _core.Options:
    # Dask has already given each core a task.
    caller = copy.copy(model).set_params(n_jobs=1) if model.n_jobs is None else model
    return caller._options_for_call(options, model.classes_)


def _read(X: Any, y: Any, sample_weight: Any, scheduler: Scheduler) -> list[Any]:
    kind, blocks = number_type(X), side_by_side(X)
    labels = matching_blocks(X, y, "y", scheduler)
    weights: list[Any] = [None] * len(blocks)
    if sample_weight is not None:
        weights = matching_blocks(X, sample_weight, "sample_weight", scheduler)
    together = enumerate(zip(labels, weights, blocks, strict=True))
    return scheduler.keep(
        [task(read, n, kind, y, weight, *row) for n, (y, weight, row) in together]
    )


def _take_columns(model: IncrementalEstimator, X: Any, count: int) -> None:
    """Sets n_features_in_ and feature_names_in_, from a row that stands in for X."""
    row: Any = np.zeros((1, count))
    if is_frame(X):
        import pandas

        row = pandas.DataFrame(row, columns=X.columns)
    as_matrix(model, row, reset=True)


def _arrange(
    parts: list[Any], summaries: list[Summary], classes: Any, seed: int, scheduler: Scheduler
) -> TrainingSet:
    table = [each.counts_among(classes) for each in summaries]
    sizes, everywhere = list(map(sum, table)), shared(classes)
    # Most partitions have all the classes, and so have numbered them rightly already.
    stale = [each.number for each in summaries if each.classes.tolist() != classes.tolist()]
    renumbered = {n: task(Partition.among, parts[n], everywhere) for n in stale}
    parts = [renumbered.get(each.number, parts[each.number]) for each in summaries]
    differ = _core.partitions_differ(table, [each.sample for each in summaries])
    if differ:
        parts, sizes = dealt(parts, sizes, seed)
    if differ or stale:
        parts = scheduler.keep(parts)
    return TrainingSet(scheduler, parts, sizes, np.sum(table, 0).tolist())
