"""What all the estimators share: parameters, the course of a fit, prediction and saving."""

import json
import os
from collections.abc import Callable
from numbers import Integral, Real
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted

from . import _core, _labels
from ._inputs import as_matrix, as_weights

if TYPE_CHECKING:
    from typing_extensions import Self

# Parameters that may be changed in place, or don't bear on the model, so each call reads them anew.
_PER_CALL = ("class_weight", "random_state", "n_jobs")

COMMON_CONSTRAINTS: dict[str, list[Any]] = {
    "eta0": [Interval(Real, 0, None, closed="neither")],
    "max_iter": [Interval(Integral, 0, None, closed="left"), None],
    "max_updates": [Interval(Integral, 0, None, closed="left"), None],
    "margin": [Interval(Real, 0, None, closed="left"), None],
    "multiclass": [StrOptions({"joint", "ovr"}), None],
    "shuffle": ["boolean"],
    "order": [StrOptions({"cyclic", "shuffle", "restart", "random-mistake"}), None],
    "init": [StrOptions({"zeros", "ones", "random"}), "array-like"],
    "trace": ["boolean"],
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
    _shuffled_order: ClassVar[str] = "shuffle"
    _parameter_constraints: ClassVar[dict[str, list[Any]]]
    _get_settings: ClassVar[Callable[[Any], tuple[Any, ...]]]

    eta0: float
    max_iter: int | None
    max_updates: int | None
    margin: float | None
    multiclass: str | None
    shuffle: bool
    order: str | None
    trace: bool
    fit_intercept: bool | None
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
    trace_: list[dict[str, Any]] | None
    _model: _core.Model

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
        start = getattr(self, "init", "zeros")
        return {
            "init": start if isinstance(start, str) else "given",
            "given_weights": [] if isinstance(start, str) else np.ravel(start).astype(float),
            "algorithm": self._algorithm,
            "epochs": self.max_iter,
            "max_updates": self.max_updates,
            "rate": self.eta0,
            "margin": self.margin,
            "order": self.order or (self._shuffled_order if self.shuffle else "cyclic"),
            "multiclass": self.multiclass,
            "learn_bias": self.fit_intercept,
        }

    @classmethod
    def _parameters_for(cls, options: dict[str, Any]) -> dict[str, Any]:
        """The inverse of _core_options, for a model that was trained elsewhere."""
        start = {"init": options["given_weights"] or options["init"]}
        return {
            **(start if "init" in cls._parameter_constraints else {}),
            "order": None
            if options["order"] in ("cyclic", cls._shuffled_order)
            else options["order"],
            "max_iter": options["epochs"],
            "max_updates": options["max_updates"],
            "eta0": options["rate"],
            "margin": options["margin"],
            "shuffle": options["order"] != "cyclic",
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
            if key:
                _checked[key] = options
        return options

    def _options_for_call(self, options: _core.Options, classes: NDArray[Any]) -> _core.Options:
        seed, weights = self.random_state, self.class_weight
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        listed = _labels.class_weights(weights, classes) if isinstance(weights, dict) else ()
        return options.for_call(
            int(seed), self._threads(), listed, weights == "balanced", bool(self.trace)
        )

    def _threads(self) -> int:
        """0 leaves the choice to the core."""
        jobs = self.n_jobs
        if jobs is None or jobs == -1:
            return 0
        return max(1, jobs if jobs > 0 else (os.cpu_count() or 1) + 1 + jobs)

    def _keep_report(self, report: "_core._Report") -> None:
        self.stop_reason_, self.n_iter_, self.n_updates_ = report[:3]
        self.updates_per_epoch_, self.loss_per_epoch_ = report[3:5]
        self.trace_ = report[5] if self.trace else None

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> "Self":
        """Learns from an array, a sparse matrix or a frame. A row of weight 0 is as if absent."""
        self._fit(X, y, sample_weight)
        return self

    def _fit(self, X: Any, y: Any, sample_weight: Any, **start: Any) -> None:
        options = self._checked_options()
        before = self.__dict__.copy()
        try:
            matrix, rows, _ = as_matrix(self, X, reset=True)
            weights = as_weights(sample_weight, rows)
            self.classes_, labels = self._find_classes(
                _labels.as_vector(y, rows, type(self).__name__), weights
            )
            options = self._options_for_call(options, self.classes_)
            self._keep_report(self._learn(options, matrix, labels, weights, **start))
        except BaseException:
            self.__dict__ = before
            raise

    def _find_classes(self, y: NDArray[Any], weights: Any) -> tuple[NDArray[Any], _labels.Labels]:
        return _labels.find_classes(y, weights)

    def _learn(
        self,
        options: _core.Options,
        matrix: Any,
        labels: _labels.Labels,
        weights: Any,
        **start: Any,
    ) -> "_core._Report":
        model, report = _core.learn(
            options, (matrix, labels, weights, None, None), len(self.classes_)
        )
        self._take_model(model)
        return report

    def _take_model(self, model: _core.Model) -> None:
        """Sets the attributes that follow from a model, whether learnt or loaded."""
        self._model = model

    def _current_model(self) -> _core.Model:
        return self._model

    def _predict_into(self, matrix: Any, labels: _labels.Labels, scores: Any) -> None:
        self._model.predict(matrix, labels, scores, self._threads())

    def _run_model(self, X: Any, with_scores: bool) -> tuple[_labels.Labels, Any]:
        """Each row's class and, if asked for, its scores."""
        if "classes_" not in self.__dict__:
            check_is_fitted(self, "classes_")
        matrix, rows, _ = as_matrix(self, X, False)
        labels = np.empty(rows, np.int32)
        scores = np.empty((rows, _labels.plane_count(self.classes_))) if with_scores else None
        self._predict_into(matrix, labels, scores)
        return labels, scores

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
        model = self._current_model()
        # One from the command line has its names, and knows how to read a table as well.
        from_command_line = any(model.class_names()) and not model.annotation
        (model if from_command_line else self._named(model)).save(path)

    def _named(self, model: _core.Model) -> _core.Model:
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
        return model.named(
            [str(label) for label in self.classes_],
            list(getattr(self, "feature_names_in_", ())),
            json.dumps(annotation, default=plain),
        )
