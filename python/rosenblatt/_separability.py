from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator

from . import _core, _labels
from ._inputs import as_matrix
from ._pictures import Picture


@dataclass(frozen=True, eq=False, repr=False)
class Separability:
    """A verdict, with its evidence. Fields that don't apply are None.

    Attributes
    ----------
    separable : bool or None
        None is undecided. For more than two classes, whether each can be separated from the rest.
    positive, negative
        The two classes. `negative` is None for all the others.
    weights, bias
        `X @ weights + bias` is above 0 for every positive row and below 0 for every other, also in
        exact arithmetic.
    margin, margin_upper, radius, mistake_bound : float
        Of the rows extended by a 1: the largest margin γ lies between the first two, R is the
        largest norm, and (R/γ)² bounds the perceptron's updates from zero.
    witness_rows, witness_weights : ndarray
        Rows, from 0, with weights that sum to 1 on each side. Their two weighted means are the same
        point, which no plane can have on both of its sides.
    tolerance : float
        In each column those means agree to this share of the rows' mean distance from them.
    reason : str
        If undecided, what ran out and what is known.
    questions : list of Separability
        For more than two classes: each pair, and then each class against the rest.
    """

    separable: bool | None
    positive: Any = None
    negative: Any = None
    weights: NDArray[np.float64] | None = None
    bias: float | None = None
    margin: float | None = None
    margin_upper: float | None = None
    radius: float | None = None
    mistake_bound: float | None = None
    witness_rows: NDArray[np.int64] | None = None
    witness_weights: NDArray[np.float64] | None = None
    tolerance: float | None = None
    reason: str | None = None
    questions: "list[Separability] | None" = None

    def __bool__(self) -> bool:
        if self.separable is None:
            raise ValueError("the verdict is undecided, so it is neither true nor false")
        return self.separable

    def __repr__(self) -> str:
        shown = {k: v for k, v in vars(self).items() if v is not None or k == "separable"}
        return f"Separability({', '.join(f'{k}={v!r}' for k, v in shown.items())})"

    def plot(self, X: Any, y: ArrayLike) -> Picture:
        """Draws the margin, or the overlapping hulls and the witness, as `separable --plot` does.

        X and y must be those that the verdict is about.
        """
        lesson, classes, names = _read(X, y)
        places = _labels.places_of(classes)
        verdicts = []
        for verdict in self.questions or [self]:
            sides = {side: getattr(verdict, side) for side in ("positive", "negative")}
            if any(label is not None and label not in places for label in sides.values()):
                raise ValueError("these are not the rows that the verdict is about")
            verdicts.append(vars(verdict) | {side: places.get(sides[side]) for side in sides})
        return Picture(_core.draw_verdicts(lesson, [str(c) for c in classes], names, verdicts))


def _read(X: Any, y: ArrayLike) -> tuple["_core._Lesson", NDArray[Any], list[str]]:
    """The rows for the core, their classes, and the columns' names if they have any."""
    reader = BaseEstimator()
    matrix, rows, _ = as_matrix(reader, X, reset=True)
    classes, labels = _labels.find_classes(_labels.as_vector(y, rows, "separability"), None)
    names = list(getattr(reader, "feature_names_in_", ()))
    return (matrix, labels, None, None, None), classes, names


def separability(
    X: Any, y: ArrayLike, bound: bool = True, *, work: int | None = None
) -> Separability:
    """Proves whether a plane can separate the classes.

    Parameters
    ----------
    X : array, sparse matrix or frame of numbers
    y : labels
    bound : bool, default=True
        Whether to find the largest margin and Novikoff's bound too.
    work : int or None, default=None
        The multiply-adds that each question may take. None is about a minute's worth.

    Examples
    --------
    >>> from rosenblatt import separability
    >>> round(separability([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).mistake_bound)
    117
    >>> xor = separability([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    >>> xor.separable, xor.witness_rows.tolist(), xor.witness_weights
    (False, [0, 1, 2, 3], array([0.5, 0.5, 0.5, 0.5]))
    """
    if work is not None:
        if not 0 <= work < 2**64:
            raise ValueError(f"work must be a number from 0 to 2**64, or None; got {work!r}")
        work = int(work)
    lesson, classes, _ = _read(X, y)
    overall, verdicts = _core.separability(lesson, len(classes), str(classes[0]), bool(bound), work)
    names = dict(enumerate(classes.tolist()))
    results = [
        Separability(
            **fields | {side: names.get(fields[side]) for side in ("positive", "negative")}
        )
        for fields in verdicts
    ]
    return results[0] if len(classes) <= 2 else Separability(overall, questions=results)
