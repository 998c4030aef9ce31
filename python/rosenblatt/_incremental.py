"""The estimators that can go on learning: by `partial_fit`, or by `fit` with `warm_start`."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _labels
from ._estimator import Start
from ._inputs import as_matrix, as_weights
from ._linear import LinearEstimator, as_planes

if TYPE_CHECKING:
    from typing_extensions import Self

_NAME_EVERY_CLASS = " Name every class in the first call to partial_fit."


def is_on_dask(X: Any) -> bool:
    return hasattr(X, "__dask_graph__")


def on_dask() -> Any:
    """`rosenblatt.dask`, which needs Dask and so is imported only once it is used."""
    return importlib.import_module(".dask", __package__)


class IncrementalEstimator(LinearEstimator):
    t_: float
    warm_start: bool
    _trainer: _core.Trainer

    if not TYPE_CHECKING:
        # partial_fit drops the planes and they are fetched again on demand, which spares each
        # batch a copy of all the weights. Likewise a loaded model gets a trainer only if it learns.
        def __getattr__(self, name):
            own = self.__dict__
            if name == "_trainer" and "_model" in own:
                return own.setdefault(name, self._model.trainer())
            if name not in ("coef_", "intercept_") or "_trainer" not in own:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            weights, bias = self._trainer.planes()
            own.setdefault("coef_", weights)
            own.setdefault("intercept_", bias)
            return own[name]

    def predict(self, X: Any) -> Any:
        """The class of each row. A score of exactly 0, or a tie, gives the first class. For a Dask
        collection the answer is a lazy one."""
        return on_dask().predict(self, X) if is_on_dask(X) else self._run_model(X, False)

    def decision_function(self, X: Any) -> Any:
        """The score of each row: one for two classes, where above 0 means the second class, and
        otherwise one for each class. For a Dask collection the answer is a lazy one."""
        if is_on_dask(X):
            return on_dask().decision_function(self, X)
        return super().decision_function(X)

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the rows that are classified correctly."""
        if is_on_dask(X):
            return float(on_dask().score(self, X, y, sample_weight=sample_weight))
        return super().score(X, y, sample_weight)

    def _held_out(
        self, options: _core.Options, labels: _labels.Labels, weights: Any
    ) -> NDArray[np.uintp] | None:
        return None

    def _epoch_printer(self) -> Callable[[int, int, float], None] | None:
        return None

    def _teach(
        self, trainer: _core.Trainer, options: _core.Options, lesson: "_core._Lesson", partial: bool
    ) -> "_core._Report":
        return trainer.learn(options, lesson, partial, False)[0]

    def _take_model(self, model: _core.Model) -> None:
        super()._take_model(model)
        self.__dict__.pop("_trainer", None)

    def _current_trainer(self, options: _core.Options) -> _core.Trainer:
        """The trainer, brought into line with any change to coef_ and intercept_."""
        own = self.__dict__
        if "coef_" in own or "intercept_" in own:
            weights, bias = as_planes(self.coef_, self.intercept_)
            if not hasattr(self, "_trainer"):
                self._trainer = _core.Trainer(weights.shape[-1], len(self.classes_), options)
            self._trainer.adopt(weights, bias)
        return self._trainer

    def _current_model(self) -> _core.Model:
        own = self.__dict__
        if "_model" in own and self._has_planes_of(self._model):
            return self._model
        if (
            "_trainer" in own
            and "coef_" in own
            and self._has_planes_of(model := self._trainer.model())
        ):
            return model
        return self._current_trainer(self._checked_options()).model()

    def _find_classes(self, y: NDArray[Any], weights: Any) -> tuple[NDArray[Any], _labels.Labels]:
        classes, labels = super()._find_classes(y, weights)
        known = self.__dict__.get("classes_") if self.warm_start else None
        if known is None or set(known.tolist()) != set(classes.tolist()):
            return classes, labels
        # A model from the command line may have its classes in an order of the user's.
        return known, _labels.encode(y, known, weights)

    def _learn(
        self,
        options: _core.Options,
        matrix: Any,
        labels: _labels.Labels,
        weights: Any,
        start: Start,
    ) -> "_core._Report":
        self._begin_fit(options, start)
        held_out = self._held_out(options, labels, weights)
        lesson = (matrix, labels, weights, held_out, self._epoch_printer())
        report = self._teach(self._trainer, options, lesson, False)
        self._end_fit(report[1] * len(labels))
        return report

    def _begin_fit(self, options: _core.Options, start: Start = None) -> None:
        """Makes a trainer where a fit starts. Any old one stays as it is, in case the fit fails."""
        warm = self.warm_start and hasattr(self, "coef_")
        if warm and hasattr(self, "_trainer"):
            self._trainer = self._trainer.copy()
        else:
            self._trainer = _core.Trainer(self.n_features_in_, len(self.classes_), options)
        if warm or start:
            present = (self.coef_, self.intercept_) if warm else self._trainer.planes()
            self._trainer.adopt(*self._starting_planes(present, *start or ()))

    def _end_fit(self, visits: int) -> None:
        self.coef_, self.intercept_ = self._trainer.planes()
        self.__dict__.pop("_model", None)
        self.t_ = 1.0 + visits

    def _starting_planes(
        self, present: tuple[Any, Any], coef_init: Any = None, intercept_init: Any = None
    ) -> tuple[NDArray[Any], NDArray[np.float64]]:
        planes, columns = _labels.plane_count(self.classes_), self.n_features_in_
        weights, bias = as_planes(
            present[0] if coef_init is None else coef_init,
            present[1] if intercept_init is None else intercept_init,
        )
        if weights.shape != (planes, columns) and (planes, weights.size) != (1, columns):
            raise ValueError(
                f"Provided coef_init does not match dataset: expected the shape "
                f"{(planes, columns)}, got {weights.shape}."
            )
        if bias.shape != (planes,):
            raise ValueError(
                f"Provided intercept_init does not match dataset: expected {planes} values, "
                f"got {bias.size}."
            )
        return weights, bias

    def partial_fit(
        self,
        X: Any,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> "Self":
        """Makes one pass over a batch, going on from the model so far.

        With `shuffle=False`, a series of batches gives the model of one epoch over all their rows.
        The first call needs `classes`: every label that any batch will have. A batch that is
        refused leaves the model as it was.
        """
        if "classes_" in self.__dict__:  # A later batch sets nothing until it has been learnt.
            self._learn_batch(X, y, classes, sample_weight, False)
        else:
            self._all_or_nothing(self._learn_batch, X, y, classes, sample_weight, True)
        return self

    def _learn_batch(self, X: Any, y: Any, classes: Any, sample_weight: Any, first: bool) -> None:
        own, options = self.__dict__, self._checked_options()
        known = self._classes_for_batch(classes, first)
        matrix, rows, columns = as_matrix(self, X, first)
        weights = as_weights(sample_weight, rows)
        y = _labels.as_vector(y, rows, type(self).__name__)
        labels = _labels.encode(y, known, weights, _NAME_EVERY_CLASS)
        options = self._options_for_call(options, known)
        if first:
            self.classes_, self._trainer = known, _core.Trainer(columns, len(known), options)
        lesson = (matrix, labels, weights, None, self._epoch_printer())
        report = self._teach(self._current_trainer(options), options, lesson, True)
        for stale in ("coef_", "intercept_", "_model"):
            own.pop(stale, None)
        self._keep_report(report, self.trace)
        self.t_ = own.get("t_", 1.0) + self.n_iter_ * rows

    def _classes_for_batch(self, given: Any, first: bool) -> NDArray[Any]:
        if self.class_weight == "balanced":
            raise ValueError(
                "class_weight 'balanced' is not supported for partial_fit, since one batch doesn't "
                "show how common the classes are. Pass the weights that "
                "sklearn.utils.compute_class_weight gives for a large sample."
            )
        if self.__dict__.get("early_stopping"):
            raise ValueError("early_stopping should be False with partial_fit")
        if given is None:
            if first:
                raise ValueError("classes must be passed on the first call to partial_fit.")
            return self.classes_
        given = np.asarray(given)
        if first:
            return _labels.as_classes(given, 2 * len(given))
        if set(given.tolist()) != set(self.classes_.tolist()):
            raise ValueError(
                f"`classes={given!r}` is not the same as on last call to partial_fit, "
                f"was: {self.classes_!r}"
            )
        return self.classes_
