"""The perceptron: exact, accurate and fast, with scikit-learn's interface.

>>> from rosenblatt import Perceptron
>>> Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 1, 0]).predict([[1, 1]])
array([0])
"""

from typing import Any

from . import _core, _incremental
from ._averaged import AveragedPerceptron
from ._kernel import KernelPerceptron
from ._loading import load
from ._perceptron import Perceptron
from ._separability import Separability, separability
from ._table import TableClassifier
from ._textbook import DualPerceptron, PocketPerceptron, VotedPerceptron

__all__ = [
    "AveragedPerceptron",
    "DualPerceptron",
    "KernelPerceptron",
    "Perceptron",
    "PocketPerceptron",
    "Separability",
    "TableClassifier",
    "VotedPerceptron",
    "load",
    "separability",
]
__version__: str = _core.version


def __getattr__(name: str) -> Any:
    if name == "dask":
        return _incremental.on_dask()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
