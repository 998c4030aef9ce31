"""Takes Dask collections apart into blocks of whole rows that match one another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import dask.array as da
import numpy as np
import scipy.sparse
from dask.base import is_dask_collection
from dask.delayed import Delayed
from numpy.typing import NDArray

from .. import _frames, _labels
from .._inputs import as_weights, compact, csr_parts
from ._tasks import Scheduler, task


def is_frame(X: Any) -> bool:
    """Without importing dask.dataframe, which takes long and needs pandas."""
    return is_dask_collection(X) and hasattr(X, "columns")


def require_matrix(X: Any) -> None:
    if not isinstance(X, da.Array) and not is_frame(X):
        raise TypeError(
            f"X must be a Dask array or dataframe; got {type(X).__name__}. For data in memory, "
            "call the estimator's own methods."
        )
    if X.ndim != 2:
        raise ValueError(f"X must have two dimensions, rows and features; got {X.ndim}")
    if (len(X.columns) if is_frame(X) else X.shape[1]) == 0:
        raise ValueError("X has no features")


def joined(*blocks: Any) -> Any:
    """Blocks that lie side by side, as one that the estimators take."""
    # Those of the package `sparse` have this method.
    parts = [b.to_scipy_sparse() if hasattr(b, "to_scipy_sparse") else b for b in blocks]
    if len(parts) == 1:
        return parts[0]
    if any(map(scipy.sparse.issparse, parts)):
        return scipy.sparse.hstack([scipy.sparse.csr_matrix(part) for part in parts], "csr")
    return np.hstack(parts)


def side_by_side(collection: Any) -> list[list[Delayed]]:
    """For each partition, the blocks that its columns are cut into."""
    # Optimised one by one, X and y would each read their source, and might split it differently.
    blocks = collection.to_delayed(optimize_graph=False)
    if isinstance(collection, da.Array) and collection.ndim == 2:
        return [list(row) for row in blocks]
    return [[block] for block in blocks]


def row_blocks(collection: Any) -> list[Delayed]:
    return [task(joined, *row) if row[1:] else row[0] for row in side_by_side(collection)]


def row_count(block: Any) -> int:
    return int(block.shape[0])


def _known_lengths(collection: Any) -> tuple[int, ...] | None:
    if not isinstance(collection, da.Array) or np.isnan(collection.shape[0]):
        return None
    return tuple(map(int, collection.chunks[0]))


def _lengths(collection: Any, scheduler: Scheduler) -> tuple[int, ...]:
    if known := _known_lengths(collection):
        return known
    return tuple(scheduler.fetch([task(row_count, row[0]) for row in side_by_side(collection)]))


def _spliced(blocks: Sequence[Any], first: int, length: int) -> Any:
    return np.concatenate([np.asarray(block) for block in blocks])[first : first + length]


def matching_blocks(X: Any, column: Any, name: str, scheduler: Scheduler) -> list[Delayed]:
    """A value for each row of X, cut where X is. The column need not be a Dask collection."""
    if not is_dask_collection(column):
        given, column = column, np.asarray(column)
        if column.ndim == 0:
            raise ValueError(f"{name} must have a value for each row; got {given!r}")
        column = da.from_array(column, chunks=-1, name=False)
    elif getattr(column, "ndim", None) not in (1, 2) or isinstance(column, Delayed):
        raise ValueError(f"{name} must have a value for each row; got {column!r}")
    blocks = row_blocks(column)
    # Counting rows takes a pass over the data, so equally many blocks of unknown length are taken
    # to match, as a dataframe's columns do.
    count = X.numblocks[0] if isinstance(X, da.Array) else X.npartitions
    if len(blocks) == count and _known_lengths(X) == _known_lengths(column):
        return blocks

    wanted, present = _lengths(X, scheduler), _lengths(column, scheduler)
    if sum(wanted) != sum(present):
        raise ValueError(f"X has {sum(wanted)} rows, but {name} has {sum(present)}")
    starts = np.cumsum([0, *present[:-1]])
    matching = []
    for first, length in zip(np.cumsum([0, *wanted[:-1]]).tolist(), wanted, strict=True):
        low, high = np.searchsorted(starts, [first, first + max(length - 1, 0)], "right") - 1
        matching.append(task(_spliced, blocks[low : high + 1], first - int(starts[low]), length))
    return matching


@contextmanager
def in_partition(number: int) -> Iterator[None]:
    """Says where the fault lies, since a message counts rows from the start of its partition."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"partition {number}: {error}") from error


def require_matching(rows: int, y: Any, weight: Any) -> None:
    for name, block in (("y", y), ("sample_weight", weight)):
        if block is not None and row_count(block) != rows:
            raise ValueError(
                f"X has {rows} rows here, but {name} has {row_count(block)}. Partitions of unknown "
                "length must match one to one, so take them from the same collection, or make "
                "their lengths known with to_dask_array(lengths=True) or compute_chunk_sizes()."
            )


def as_labels(block: Any) -> NDArray[Any]:
    return _labels.as_vector(block, row_count(block), "fit")


def as_row_weights(block: Any, rows: int) -> NDArray[np.float64] | None:
    weights = as_weights(block, rows)
    if weights is not None and not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("each weight must be a finite number, 0 or more")
    return weights


def number_type(X: Any) -> type[np.floating[Any]]:
    """The type of the weights: float32 where one machine would have it, and otherwise float64."""
    columns = dict(X.dtypes.items()) if is_frame(X) else {None: X.dtype}
    for name, kind in columns.items():
        if kind.kind not in "biuf":
            what = "X" if name is None else f"the column {name!r}"
            raise ValueError(f"{what} has the type {kind}, but training on Dask takes only numbers")
    single = all(isinstance(kind, np.dtype) for kind in columns.values()) and (
        np.result_type(*set(columns.values())) == np.float32
    )
    return np.float32 if single else np.float64


def as_numbers(block: Any, kind: type[np.floating[Any]]) -> Any:
    """An array or a CSR matrix that the core reads in place. It is a copy only if it must be."""
    if scipy.sparse.issparse(block):
        matrix = scipy.sparse.csr_matrix(block, dtype=kind)
        matrix.data, matrix.indices, matrix.indptr, _ = csr_parts(matrix)
        return matrix
    if _frames.is_frame(block):
        block = block.to_numpy(kind, na_value=np.nan)
    return compact(block, kind)
