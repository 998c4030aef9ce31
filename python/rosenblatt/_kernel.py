from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils._param_validation import Interval, StrOptions

from . import _core
from ._estimator import COMMON_CONSTRAINTS, Estimator


class KernelPerceptron(Estimator):
    """The dual form with a kernel: about as accurate as `sklearn.svm.SVC`, in far less time.

    It computes in float32 for float32 input, which is twice as fast as float64.

    Parameters
    ----------
    kernel : {"rbf", "poly", "linear"}, default="rbf"
        exp(−gamma·‖x − z‖²), (gamma·x·z + coef0)^degree, or x·z.
    degree : int, default=3
    gamma : float or "scale", default="scale"
        "scale" is 1 / (n_features * X.var()).
    coef0 : float, default=1.0
    vote : {"averaged", "voted", "last"}, default="averaged"
        Which of the weight vectors that training went through predict.
    max_iter : int or None, default=None
        The most epochs. None is 2 to 6 on large data, and up to 1,000 on small.
    margin : float, default=0.2
        Updates on a row whose y·score is at most `margin * eta0 * (K(x, x) + 1)`.
    multiclass : {"joint", "ovr"}, default="joint"
        Either way, the classes share one set of support vectors.
    fit_intercept : bool or None, default=None
        None learns a bias unless the kernel is "rbf", which is more accurate without.
    eta0, max_updates, shuffle, order, trace, class_weight, random_state, n_jobs
        As for `Perceptron`.

    Attributes
    ----------
    support_ : ndarray of shape (n_support,)
        The training rows that the model keeps.
    dual_coef_ : ndarray of shape (1, n_support) or (n_classes, n_support)
    intercept_ : ndarray of shape (1,) or (n_classes,)
        The score is `K(X, X_train[support_]) @ dual_coef_.T + intercept_`. With `vote="voted"`,
        these are the last weights, and the score is the mean vote.
    gamma_ : float
    classes_, stop_reason_, n_iter_, trace_ and the rest
        As for `Perceptron`.

    Examples
    --------
    >>> from rosenblatt import KernelPerceptron
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> KernelPerceptron().fit(X, [0, 1, 1, 0]).predict(X)
    array([0, 1, 1, 0])
    """

    _algorithm = "kernel"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **{name: allowed for name, allowed in COMMON_CONSTRAINTS.items() if name != "init"},
        "fit_intercept": ["boolean", None],
        "kernel": [StrOptions({"rbf", "poly", "linear"})],
        "degree": [Interval(Integral, 1, 2**31, closed="left")],
        "gamma": [Interval(Real, 0, None, closed="neither"), StrOptions({"scale"})],
        "coef0": [Interval(Real, None, None, closed="neither")],
        "vote": [StrOptions({"averaged", "voted", "last"})],
    }

    support_: NDArray[np.int64]
    dual_coef_: NDArray[np.float64]
    intercept_: NDArray[np.float64]
    gamma_: float

    def __init__(
        self,
        *,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 1.0,
        vote: str = "averaged",
        max_iter: int | None = None,
        max_updates: int | None = None,
        eta0: float = 1.0,
        margin: float | None = 0.2,
        multiclass: str = "joint",
        shuffle: bool = True,
        order: str | None = None,
        trace: bool = False,
        fit_intercept: bool | None = None,
        class_weight: dict[Any, float] | str | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.vote = vote
        self.max_iter = max_iter
        self.max_updates = max_updates
        self.eta0 = eta0
        self.margin = margin
        self.multiclass = multiclass
        self.shuffle = shuffle
        self.order = order
        self.trace = trace
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _core_options(self) -> dict[str, Any]:
        gamma = None if self.gamma == "scale" else self.gamma
        kernel = {"kind": self.kernel, "degree": self.degree, "gamma": gamma, "coef0": self.coef0}
        return {**super()._core_options(), "kernel": kernel, "vote": self.vote}

    @classmethod
    def _parameters_for(cls, options: dict[str, Any]) -> dict[str, Any]:
        kernel = options["kernel"]
        return {
            **super()._parameters_for(options),
            "kernel": kernel["kind"],
            "degree": kernel["degree"],
            "gamma": kernel["gamma"] or "scale",
            "coef0": kernel["coef0"],
            "vote": options["vote"],
        }

    def _take_model(self, model: _core.Model) -> None:
        super()._take_model(model)
        self.support_, self.dual_coef_, self.intercept_, self.gamma_ = model.expansion()
