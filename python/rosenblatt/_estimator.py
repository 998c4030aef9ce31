"""What all the estimators share: parameters, the course of a fit, prediction and saving."""

import json
import os
from collections.abc import Callable
from numbers import Integral, Real
from operator import attrgetter
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted

from . import _core, _labels

# Parameters that may be changed in place, or don't bear on the model, so each call reads them anew.
_PER_CALL = ("class_weight", "random_state", "n_jobs")

COMMON_CONSTRAINTS: dict[str, list[Any]] = {
    "eta0": [Interval(Real, 0, None, closed="neither")],
    "max_iter": [Interval(Integral, 0, None, closed="left"), None],
    "max_updates": [Interval(Integral, 0, None, closed="left"), None],
    "margin": [Interval(Real, 0, None, closed="left"), None],
    "multiclass": [StrOptions({"joint", "ovr"}), None],
    "shuffle": ["boolean"],
    "fit_intercept": ["boolean"],
    "class_weight": [StrOptions({"balanced"}), dict, None],
    "random_state": ["random_state"],
    "n_jobs": [Integral, None],
}

# Checking parameters takes longer than a small fit, so each set of them is checked once.
_checked: dict[tuple[Any, ...], _core.Options] = {}


def plain(value: Any) -> Any:
    """For JSON: a NumPy value as a Python one. A random generator has no such form."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else None


class Estimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    _algorithm: ClassVar[str]
    _parameter_constraints: ClassVar[dict[str, list[Any]]]
    _get_settings: ClassVar[Callable[[Any], tuple[Any, ...]]]

    eta0: float
    max_iter: int | None
    max_updates: int | None
    margin: float | None
    multiclass: str | None
    shuffle: bool
    fit_intercept: bool
    class_weight: dict[Any, float] | str | None
    random_state: int | np.random.RandomState | None
    n_jobs: int | None

    classes_: NDArray[Any]
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    n_iter_: int
    n_updates_: int
    stop_reason_: str
    updates_per_epoch_: list[int]
    loss_per_epoch_: list[float]

    def __init_subclass__(cls, **arguments: Any) -> None:
        super().__init_subclass__(**arguments)
        if names := [n for n in getattr(cls, "_parameter_constraints", ()) if n not in _PER_CALL]:
            cls._get_settings = attrgetter(*names)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _core_options(self) -> dict[str, Any]:
        """The parameters under the library's names."""
        return {
            "algorithm": self._algorithm,
            "epochs": self.max_iter,
            "max_updates": self.max_updates,
            "rate": self.eta0,
            "margin": self.margin,
            "order": "shuffle" if self.shuffle else "cyclic",
            "multiclass": self.multiclass,
            "learn_bias": self.fit_intercept,
        }

    @classmethod
    def _parameters_for(cls, options: dict[str, Any]) -> dict[str, Any]:
        """The inverse of _core_options, for a model that was trained elsewhere."""
        return {
            "max_iter": options["epochs"],
            "max_updates": options["max_updates"],
            "eta0": options["rate"],
            "margin": options["margin"],
            "shuffle": options["order"] == "shuffle",
            "multiclass": options["multiclass"],
            "fit_intercept": options["learn_bias"],
            "class_weight": "balanced" if options["balance_classes"] else None,
            "random_state": options["seed"] % 2**32,
        }

    def _checked_options(self) -> _core.Options:
        settings = type(self)._get_settings(self)
        key: tuple[Any, ...] = (type(self), settings, tuple(map(type, settings)))
        try:
            options = _checked.get(key)
        except TypeError:  # A value that can't be a key, such as an array, is checked each time.
            key, options = (), None
        seed, weights = self.random_state, self.class_weight
        if options is None or not (
            (seed is None or (type(seed) is int and 0 <= seed < 2**32))
            and (weights is None or type(weights) is dict or weights == "balanced")
            and (self.n_jobs is None or type(self.n_jobs) is int)
        ):
            self._validate_params()
            options = _core.Options(json.dumps(self._core_options(), default=plain))
            if len(_checked) > 1000:
                _checked.clear()
            _checked[key] = options
        return options

    def _options_for_call(self, options: _core.Options, classes: NDArray[Any]) -> _core.Options:
        seed, weights = self.random_state, self.class_weight
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        listed = _labels.class_weights(weights, classes) if isinstance(weights, dict) else ()
        return options.for_call(int(seed), self._threads(), listed, weights == "balanced")

    def _threads(self) -> int:
        """0 leaves the choice to the core."""
        jobs = self.n_jobs
        if jobs is None or jobs == -1:
            return 0
        return max(1, jobs if jobs > 0 else (os.cpu_count() or 1) + 1 + jobs)

    def _keep_report(self, report: tuple[str, int, int, list[int], list[float]]) -> None:
        (
            self.stop_reason_,
            self.n_iter_,
            self.n_updates_,
            self.updates_per_epoch_,
            self.loss_per_epoch_,
        ) = report

    def _run_model(self, X: Any, with_scores: bool) -> tuple[_labels.Labels, Any]:
        """Each row's class and, if asked for, its scores."""
        raise NotImplementedError

    def _as_model(self) -> _core.Model:
        raise NotImplementedError

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row. A score of exactly 0, or a tie, gives the first class."""
        labels = self._run_model(X, False)[0]
        return _labels.decode(labels, self.classes_)

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The score of each row: one for two classes, where above 0 means the second class, and
        otherwise one for each class."""
        scores: NDArray[np.float64] = self._run_model(X, True)[1]
        return scores.ravel() if scores.shape[1] == 1 else scores

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the rows that are classified correctly."""
        predicted, truth = self.predict(X), np.asarray(y)
        kinds = {predicted.dtype.kind, truth.dtype.kind}
        if truth.shape == predicted.shape and (kinds <= set("biuf") or kinds == {"U"}):
            right = predicted == truth
            if "f" not in kinds or np.isin(truth[~right], self.classes_).all():
                return float(np.average(right, weights=sample_weight))  # type: ignore[arg-type]
        return float(accuracy_score(y, predicted, sample_weight=sample_weight))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file that `rosenblatt.load` and the command line read.

        An existing file is replaced only once the new one is complete.
        """
        check_is_fitted(self)
        self._as_model().save(path)

    def _model_from(self, trainer: _core.Trainer) -> _core.Model:
        parameters = {name: getattr(self, name) for name in self._parameter_constraints}
        del parameters["n_jobs"]
        if isinstance(self.class_weight, dict):
            parameters["class_weight"] = list(self.class_weight.items())
        report = ("n_iter_", "n_updates_", "stop_reason_", "updates_per_epoch_", "t_")
        annotation = {
            "parameters": parameters,
            "classes": self.classes_.astype(np.int64)
            if self.classes_.dtype.kind in "mM"
            else self.classes_,
            "label_type": self.classes_.dtype.str,
            "report": {name: getattr(self, name) for name in report if hasattr(self, name)},
        }
        return _core.model_of(
            trainer,
            [str(label) for label in self.classes_],
            list(getattr(self, "feature_names_in_", ())),
            json.dumps(annotation, default=plain),
        )
