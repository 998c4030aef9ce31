import warnings
from collections.abc import Callable
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils._param_validation import Interval, StrOptions

from . import _core
from ._estimator import COMMON_CONSTRAINTS
from ._incremental import IncrementalEstimator
from ._labels import Labels

if TYPE_CHECKING:
    from typing_extensions import Self


def _print_epoch(epoch: int, updates: int, loss: float) -> None:
    print(f"-- Epoch {epoch}\nUpdates: {updates}, Loss: {loss:.6f}")


class Perceptron(IncrementalEstimator):
    """The textbook perceptron, in place of `sklearn.linear_model.Perceptron`.

    With more than two classes, each is learnt against the rest. Training stops at the first epoch
    without an update.

    Parameters
    ----------
    penalty : {"l2", "l1", "elasticnet"} or None, default=None
        Shrinks the weights at each row.
    alpha : float, default=0.0001
        The strength of the penalty.
    l1_ratio : float, default=0.15
        The share of L1 in "elasticnet".
    fit_intercept : bool, default=True
        Whether to learn the bias.
    max_iter : int, default=1000
        The most epochs that `fit` runs.
    tol : float or None, default=1e-3
        Stops once the mean loss has failed to improve by this much for `n_iter_no_change` epochs.
        A small problem that may yet be separated is given longer.
    shuffle : bool, default=True
        Whether each epoch takes the rows in a new random order.
    verbose : int, default=0
        Above 0, prints each epoch's updates and loss.
    eta0 : float, default=1.0
        The size of a step.
    n_jobs : int or None, default=None
        The most threads to use. None uses the cores available if the job is big enough to gain.
        The model doesn't depend on it.
    random_state : int, RandomState or None, default=0
        Decides the orders, and the rows that `early_stopping` holds out.
    early_stopping : bool, default=False
        Whether `tol` applies to the accuracy on held-out rows, and not to the loss.
    validation_fraction : float, default=0.1
        The share of each class to hold out, rounded up. A class keeps a row to learn from.
    n_iter_no_change : int, default=5
        See `tol`.
    class_weight : dict, "balanced" or None, default=None
        Multiplies the steps of each class's rows.
    warm_start : bool, default=False
        Whether `fit` goes on from the last fit.
    margin : float, default=0.0
        Also updates on a row whose y·score is at most `margin * eta0 * (‖x‖² + 1)`.
    multiclass : {"ovr", "joint"}, default="ovr"
        "joint" sets the true class against its best rival.
    max_updates : int or None, default=None
        The most updates, for each class in "ovr".
    order : {"cyclic", "shuffle", "restart", "random-mistake"} or None, default=None
        Takes the place of `shuffle`. "restart" goes back to the first row after each update, and
        "random-mistake" takes any misclassified row; with these, an epoch is one such search.
    init : {"zeros", "ones", "random"} or array-like, default="zeros"
        Where to start: "ones" is w = 1 and b = 0, "random" draws both from N(0, 0.01²), and an
        array is w₁, w₂, …, b. With `max_iter=0` that is the model.
    trace : bool, default=False
        Whether to keep every update in `trace_`. Not with a penalty.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
        float32 for float32 input, and otherwise float64.
    intercept_ : ndarray of shape (1,) or (n_classes,)
    classes_ : ndarray of shape (n_classes,)
    stop_reason_ : {"separated", "plateau", "max_epochs", "max_updates"}
        "separated" means that no training row is misclassified.
    n_iter_, n_updates_ : int
        The epochs and updates of the last call.
    updates_per_epoch_, loss_per_epoch_ : list
        The loss is −Σ y·score over the rows that were misclassified when visited.
    trace_ : list of dict or None
        For each update: `epoch` (from 1), `row` and `plane` (from 0), the `score` before it, the
        `step`, and the `weights` and `bias` after it. Dual forms add `alpha`, for up to 100 rows.
    t_ : float
        One more than the rows visited.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features,)
        Only after a fit on a frame whose column names are all text.

    Examples
    --------
    >>> from rosenblatt import Perceptron
    >>> model = Perceptron(shuffle=False).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.coef_, model.intercept_
    (array([[1., 1.]]), array([-3.]))
    >>> model.stop_reason_, model.n_updates_
    ('separated', 7)
    """

    _algorithm = "primal"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **COMMON_CONSTRAINTS,
        "penalty": [StrOptions({"l2", "l1", "elasticnet"}), None],
        "alpha": [Interval(Real, 0, None, closed="left")],
        "l1_ratio": [Interval(Real, 0, 1, closed="both")],
        "tol": [Interval(Real, 0, None, closed="left"), None],
        "verbose": ["verbose"],
        "early_stopping": ["boolean"],
        "validation_fraction": [Interval(Real, 0, 1, closed="neither")],
        "n_iter_no_change": [Interval(Integral, 1, None, closed="left")],
        "warm_start": ["boolean"],
    }

    def __init__(
        self,
        *,
        penalty: str | None = None,
        alpha: float = 0.0001,
        l1_ratio: float = 0.15,
        fit_intercept: bool = True,
        max_iter: int | None = 1000,
        tol: float | None = 1e-3,
        shuffle: bool = True,
        verbose: int = 0,
        eta0: float = 1.0,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 5,
        class_weight: dict[Any, float] | str | None = None,
        warm_start: bool = False,
        margin: float = 0.0,
        multiclass: str = "ovr",
        max_updates: int | None = None,
        order: str | None = None,
        init: str | ArrayLike = "zeros",
        trace: bool = False,
    ) -> None:
        self.penalty = penalty
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter
        self.tol = tol
        self.shuffle = shuffle
        self.verbose = verbose
        self.eta0 = eta0
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.margin = margin
        self.multiclass = multiclass
        self.max_updates = max_updates
        self.order = order
        self.init = init
        self.trace = trace

    def fit(  # type: ignore[override]  # scikit-learn has the arguments in this order
        self,
        X: Any,
        y: ArrayLike,
        coef_init: ArrayLike | None = None,
        intercept_init: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> "Self":
        """Learns from an array, a sparse matrix or a frame, none of which is ever written to.

        `coef_init` and `intercept_init` are the weights to start from. `sample_weight` multiplies
        each row's steps, and a row of weight 0 is as if absent.
        """
        start = (
            None if coef_init is None and intercept_init is None else (coef_init, intercept_init)
        )
        self._all_or_nothing(self._fit, X, y, sample_weight, start)
        self._warn_if_unfinished()
        return self

    def _warn_if_unfinished(self) -> None:
        if self.tol is not None and self.stop_reason_ == "max_epochs" and self.n_iter_:
            warnings.warn(
                "Maximum number of iteration reached before convergence. "
                "Consider increasing max_iter to improve the fit.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _core_options(self) -> dict[str, Any]:
        options = super()._core_options()
        if self.penalty is not None:
            l1 = {"l1": 1, "l2": 0}.get(self.penalty, self.l1_ratio)
            options["penalty"] = {"l1": l1 * self.alpha, "l2": (1 - l1) * self.alpha}
        if self.tol is not None:
            options["plateau"] = {"tolerance": self.tol, "patience": self.n_iter_no_change}
        return options

    @classmethod
    def _parameters_for(cls, options: dict[str, Any]) -> dict[str, Any]:
        parameters = {**super()._parameters_for(options), "tol": None}
        l1, l2 = options["penalty"]["l1"], options["penalty"]["l2"]
        if l1 or l2:
            parameters.update(penalty="elasticnet", alpha=l1 + l2, l1_ratio=l1 / (l1 + l2))
        if plateau := options["plateau"]:
            parameters.update(tol=plateau["tolerance"], n_iter_no_change=plateau["patience"])
        return parameters

    def _held_out(
        self, options: _core.Options, labels: Labels, weights: Any
    ) -> NDArray[np.uintp] | None:
        if not self.early_stopping:
            return None
        share = float(self.validation_fraction)
        return _core.hold_out(labels, weights, len(self.classes_), share, options)

    def _epoch_printer(self) -> Callable[[int, int, float], None] | None:
        return _print_epoch if self.verbose else None
