"""The perceptron: exact, accurate and fast, with scikit-learn's interface.

>>> from rosenblatt import Perceptron
>>> Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 1, 0]).predict([[1, 1]])
array([0])
"""

from . import _core
from ._averaged import AveragedPerceptron
from ._loading import load
from ._perceptron import Perceptron

__all__ = ["AveragedPerceptron", "Perceptron", "load"]
__version__: str = _core.version
