"""What the estimators of numbers share: parameters, and the course of a fit."""

import os
from collections.abc import Callable
from numbers import Integral, Real
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted

from . import _core, _frames, _labels
from ._classifier import Classifier, to_json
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

# The coef_init and intercept_init of a fit, if either was given.
Start = tuple[Any, Any] | None

# Checking parameters takes longer than a small fit, so each set of them is checked once.
_checked: dict[tuple[Any, ...], _core.Options] = {}

_by_algorithm: dict[str, type["Estimator"]] = {}


class Estimator(Classifier):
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

    def __init_subclass__(cls, **arguments: Any) -> None:
        super().__init_subclass__(**arguments)
        if names := [n for n in getattr(cls, "_parameter_constraints", ()) if n not in _PER_CALL]:
            cls._get_settings = attrgetter(*names)
        if "_algorithm" in cls.__dict__:
            _by_algorithm.setdefault(cls._algorithm, cls)

    @staticmethod
    def _for_algorithm(name: str) -> type["Estimator"]:
        if name not in _by_algorithm:
            raise ValueError(f"This model's learner, {name}, has no estimator. Use the command.")
        return _by_algorithm[name]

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
            options = _core.Options(to_json(self._core_options()))
            if len(_checked) > 1000:
                _checked.clear()
            if key:
                _checked[key] = options
        return options

    def _options_for_call(self, options: _core.Options, classes: NDArray[Any]) -> _core.Options:
        seed, weights = self.random_state, self.class_weight
        if not isinstance(seed, (int, np.integer)):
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

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> "Self":
        """Learns from an array, a sparse matrix or a frame. A row of weight 0 is as if absent."""
        self._all_or_nothing(self._fit, X, y, sample_weight, None)
        return self

    def _all_or_nothing(self, work: Callable[..., None], *arguments: Any) -> None:
        """If the work fails or is interrupted, puts the attributes back."""
        before = self.__dict__.copy()
        try:
            work(*arguments)
        except BaseException:
            self.__dict__ = before
            raise

    def _fit(self, X: Any, y: Any, sample_weight: Any, start: Start) -> None:
        options = self._checked_options()
        matrix, rows, _ = as_matrix(self, X, reset=True)
        weights = as_weights(sample_weight, rows)
        self.classes_, labels = self._find_classes(
            _labels.as_vector(y, rows, type(self).__name__), weights
        )
        options = self._options_for_call(options, self.classes_)
        self._keep_report(self._learn(options, matrix, labels, weights, start), self.trace)

    def _find_classes(self, y: NDArray[Any], weights: Any) -> tuple[NDArray[Any], _labels.Labels]:
        return _labels.find_classes(y, weights)

    def _learn(
        self,
        options: _core.Options,
        matrix: Any,
        labels: _labels.Labels,
        weights: Any,
        start: Start,
    ) -> "_core._Report":
        model, report = _core.learn(
            options, (matrix, labels, weights, None, None), len(self.classes_)
        )
        self._take_model(model)
        return report

    def _current_model(self) -> _core.Model:
        return self._model

    def _predict_into(
        self, matrix: Any, labels: _labels.Labels, scores: Any, spelling: "_core._Spelling | None"
    ) -> None:
        self._model.predict(matrix, labels, scores, spelling, self._threads())

    def _run_model(self, X: Any, with_scores: bool) -> NDArray[Any]:
        if "classes_" not in self.__dict__:
            check_is_fitted(self, "classes_")
        classes, model = self.classes_, self.__dict__.get("_model")
        if model is not None and _frames.is_frame(X) and self._reads_tables(model):
            labels, scores = _frames.predict(model, X, None, self._threads())
            return scores if with_scores else classes.take(labels)
        matrix, rows, _ = as_matrix(self, X, False)
        labels = np.empty(rows, np.int32)
        if with_scores:
            scores = np.empty((rows, _labels.plane_count(classes)))
            self._predict_into(matrix, labels, scores, None)
            return scores
        if rows < 1000 or classes.dtype.hasobject:
            self._predict_into(matrix, labels, None, None)
            return classes.take(labels)
        spelt = np.empty(rows, classes.dtype)
        spelling = classes.copy().view(np.uint8), spelt.view(np.uint8)
        self._predict_into(matrix, labels, None, spelling)
        return spelt

    def _model_to_save(self) -> _core.Model:
        model = self._current_model()
        if self._is_from_command_line(model):
            return model
        if model is self.__dict__.get("_model"):  # Other threads and estimators may be using it.
            model = model.copy()
        model.name(
            [str(label) for label in self.classes_],
            list(self.__dict__.get("feature_names_in_", ())),
            to_json({**self._annotation(), "parameters": self._saved_parameters()}),
            self.__dict__.get("temperature_", 0),
        )
        return model

    @staticmethod
    def _is_from_command_line(model: _core.Model) -> bool:
        """Such a model has its own names, and knows how to read a table."""
        return not model.annotation and any(model.class_names())

    def _reads_tables(self, model: _core.Model) -> bool:
        from_table = self._is_from_command_line(model) and bool(_core.column_kinds(model))
        return from_table and model is self._current_model()

    def _saved_parameters(self) -> dict[str, Any]:
        parameters = {name: getattr(self, name) for name in self._parameter_constraints}
        del parameters["n_jobs"]
        if isinstance(self.class_weight, dict):
            parameters["class_weight"] = list(self.class_weight.items())
        return parameters
