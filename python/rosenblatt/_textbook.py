"""The dual, pocket and voted learners."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._estimator import COMMON_CONSTRAINTS, Estimator
from ._linear import LinearEstimator


class DualPerceptron(LinearEstimator):
    """The dual form: the textbook's updates, counted row by row in `alpha_`.

    The parameters are `Perceptron`'s. Without `max_iter` or `max_updates`, it goes on until an
    epoch makes no update, or for about a second's work.

    Attributes
    ----------
    alpha_ : ndarray of shape (n_rows,), or (n_classes, n_rows) for more than two classes
        `eta0` times the updates that each row caused: w = Σ αᵢ·yᵢ·xᵢ and b = Σ αᵢ·yᵢ.
        Rows of weight 0 are left out.
    gram_ : ndarray of shape (n_rows, n_rows) or None
        xᵢ·xⱼ, for up to 100 rows.
    coef_, intercept_, classes_, stop_reason_, trace_ and the rest
        As for `Perceptron`.

    Examples
    --------
    >>> from rosenblatt import DualPerceptron
    >>> model = DualPerceptron().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.alpha_, model.gram_[0]
    (array([2., 0., 5.]), array([18., 21.,  6.]))
    """

    _algorithm = "dual"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = COMMON_CONSTRAINTS

    alpha_: NDArray[np.float64]
    gram_: NDArray[np.float64] | None

    def __init__(
        self,
        *,
        max_iter: int | None = None,
        max_updates: int | None = None,
        eta0: float = 1.0,
        margin: float | None = 0.0,
        multiclass: str = "ovr",
        shuffle: bool = False,
        order: str | None = None,
        init: str | ArrayLike = "zeros",
        trace: bool = False,
        fit_intercept: bool = True,
        class_weight: dict[Any, float] | str | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.max_iter = max_iter
        self.max_updates = max_updates
        self.eta0 = eta0
        self.margin = margin
        self.multiclass = multiclass
        self.shuffle = shuffle
        self.order = order
        self.init = init
        self.trace = trace
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _take_model(self, model: _core.Model) -> None:
        super()._take_model(model)
        if dual := model.dual_form():
            alpha, self.gram_ = dual
            self.alpha_ = alpha[0] if len(alpha) == 1 else alpha


class _ShuffledByDefault(Estimator):
    """The parameters that the pocket and voted learners share."""

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = COMMON_CONSTRAINTS

    def __init__(
        self,
        *,
        max_iter: int | None = None,
        max_updates: int | None = None,
        eta0: float = 1.0,
        margin: float | None = 0.0,
        multiclass: str = "ovr",
        shuffle: bool = True,
        order: str | None = None,
        init: str | ArrayLike = "zeros",
        trace: bool = False,
        fit_intercept: bool = True,
        class_weight: dict[Any, float] | str | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.max_iter = max_iter
        self.max_updates = max_updates
        self.eta0 = eta0
        self.margin = margin
        self.multiclass = multiclass
        self.shuffle = shuffle
        self.order = order
        self.init = init
        self.trace = trace
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class PocketPerceptron(_ShuffledByDefault, LinearEstimator):
    """Keeps the weights with the fewest training errors that the rule has met.

    The parameters and attributes are `Perceptron`'s. By default it corrects a misclassified row at
    random, 1,000 times for each class; `shuffle=False` takes the rows in turn.

    Examples
    --------
    >>> from rosenblatt import PocketPerceptron
    >>> X, y = [[1], [2], [3], [4], [5], [6], [7]], [0, 0, 0, 1, 1, 1, 0]
    >>> PocketPerceptron().fit(X, y).predict(X)
    array([0, 0, 0, 1, 1, 1, 1])
    """

    _algorithm = "pocket"
    _shuffled_order = "random-mistake"


class VotedPerceptron(_ShuffledByDefault):
    """Every weight vector that the rule went through votes, by how long it survived.

    The parameters are `Perceptron`'s, and the default `max_iter` is 20,000 / rows, kept within 1 to
    1,000. It takes the numbers as given, so scale them first. `decision_function` gives the mean
    vote; if the classes were separated, the last weights decide alone and it gives their score.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.preprocessing import scale
    >>> from rosenblatt import VotedPerceptron
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> VotedPerceptron().fit(scale(X), y).score(scale(X), y) > 0.98
    True
    """

    _algorithm = "voted"
