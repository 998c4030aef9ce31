from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._estimator import COMMON_CONSTRAINTS
from ._incremental import IncrementalEstimator, is_on_dask, on_dask


class AveragedPerceptron(IncrementalEstimator):
    """The mean of the perceptron's weights over all its row visits, learnt with a margin.

    It is about as accurate as a linear SVM. It takes the numbers as given, so scale them first.

    Parameters
    ----------
    max_iter : int or None, default=None
        The most epochs. None is 20,000 / rows, kept within 10 to 1,000.
    margin : float, default=1.0
        Updates on a row whose y·score is at most `margin * eta0 * (‖x‖² + 1)`.
    multiclass : {"joint", "ovr"}, default="joint"
        The true class against its best rival, or each class against the rest.
    eta0, shuffle, order, init, max_updates, trace, fit_intercept, class_weight, warm_start, ...
        As for `Perceptron`, whose attributes this has too.

    Attributes
    ----------
    temperature_ : float
        What `predict_proba` divides the scores by. After `partial_fit`, it suits the latest batch
        of 100 rows or more.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.model_selection import cross_val_score
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import StandardScaler
    >>> from rosenblatt import AveragedPerceptron
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> model = make_pipeline(StandardScaler(), AveragedPerceptron())
    >>> print(f"{cross_val_score(model, X, y).mean():.0%}")
    97%
    """

    _algorithm = "averaged"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **COMMON_CONSTRAINTS,
        "warm_start": ["boolean"],
    }

    def __init__(
        self,
        *,
        max_iter: int | None = None,
        margin: float = 1.0,
        multiclass: str = "joint",
        eta0: float = 1.0,
        shuffle: bool = True,
        max_updates: int | None = None,
        order: str | None = None,
        init: str | ArrayLike = "zeros",
        trace: bool = False,
        fit_intercept: bool = True,
        class_weight: dict[Any, float] | str | None = None,
        warm_start: bool = False,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.max_iter = max_iter
        self.margin = margin
        self.multiclass = multiclass
        self.eta0 = eta0
        self.shuffle = shuffle
        self.max_updates = max_updates
        self.order = order
        self.init = init
        self.trace = trace
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _teach(
        self, trainer: _core.Trainer, options: _core.Options, lesson: "_core._Lesson", partial: bool
    ) -> "_core._Report":
        calibrate = not partial or len(lesson[1]) >= 100 or "temperature_" not in self.__dict__
        report, temperature = trainer.learn(options, lesson, partial, calibrate)
        if temperature is not None:
            self.temperature_ = temperature
        return report

    def _take_model(self, model: _core.Model) -> None:
        super()._take_model(model)
        self.temperature_ = model.temperature()

    def predict_proba(self, X: Any) -> Any:
        """Each class's probability: the sigmoid or softmax of the scores over `temperature_`."""
        if is_on_dask(X):
            return on_dask().predict_proba(self, X)
        return _core.probabilities(self._run_model(X, True), self.temperature_)
