"""The estimators whose model is a plane for each class."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from . import _core, _labels
from ._estimator import Estimator
from ._inputs import as_matrix, as_weights, compact

if TYPE_CHECKING:
    from typing_extensions import Self

_FLOAT32 = np.dtype(np.float32)


def _as_planes(weights: Any, bias: Any) -> tuple[NDArray[Any], NDArray[np.float64]]:
    weights = weights.toarray() if scipy.sparse.issparse(weights) else np.asarray(weights)
    kind = _FLOAT32 if weights.dtype == _FLOAT32 else np.float64
    return compact(weights, kind), compact(np.ravel(bias), np.float64)


class LinearEstimator(Estimator):
    # Users may read and change these, so while they exist they are the model. partial_fit drops
    # them and they are fetched again on demand, which spares each batch a copy of all the weights.
    coef_: Any
    intercept_: NDArray[np.float64]
    t_: float
    warm_start: bool

    _trainer: _core.Trainer

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            own = self.__dict__
            if name not in ("coef_", "intercept_") or "_trainer" not in own:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            self._fetch_planes()
            return own[name]

    def _fetch_planes(self) -> None:
        weights, bias = self._trainer.planes()
        self.__dict__.setdefault("coef_", weights)
        self.__dict__.setdefault("intercept_", bias)

    def _drop_planes(self) -> None:
        self.__dict__.pop("coef_", None)
        self.__dict__.pop("intercept_", None)

    def _current_trainer(self, options: _core.Options) -> _core.Trainer:
        """The trainer, brought into line with any change to coef_ and intercept_."""
        own = self.__dict__
        if "coef_" in own or "intercept_" in own:
            weights, bias = _as_planes(self.coef_, self.intercept_)
            if "_trainer" not in own:
                self._trainer = _core.Trainer(weights.shape[-1], len(self.classes_), options)
            self._trainer.adopt(weights, bias)
        return self._trainer

    def _held_out(self, labels: _labels.Labels) -> NDArray[np.uintp] | None:
        return None

    def _epoch_printer(self) -> Callable[[int, int, float], None] | None:
        return None

    def _fit(
        self, X: Any, y: Any, sample_weight: Any, coef_init: Any = None, intercept_init: Any = None
    ) -> None:
        options = self._checked_options()
        warm = self.warm_start and hasattr(self, "coef_")
        before = self.__dict__.copy()
        try:
            matrix, rows, columns = as_matrix(self, X, reset=True)
            weights = as_weights(sample_weight, rows)
            vector = _labels.as_vector(y, rows, self)
            classes, labels = _labels.find_classes(vector, weights)
            if warm and set(classes.tolist()) == set(getattr(self, "classes_", classes).tolist()):
                # A model from the command line may have its classes in an order of the user's.
                classes = getattr(self, "classes_", classes)
                labels = _labels.encode(vector, classes, weights)
            options = self._options_for_call(options, classes)

            resumes = warm and "_trainer" in before
            trainer = self._trainer if resumes else _core.Trainer(columns, len(classes), options)
            if warm or coef_init is not None or intercept_init is not None:
                start = self._starting_planes(
                    len(classes), columns, coef_init, intercept_init, warm
                )
                trainer.adopt(*start)
            held_out = self._held_out(labels)
            report = trainer.learn(
                options, False, matrix, labels, weights, held_out, self._epoch_printer()
            )
            self.coef_, self.intercept_ = trainer.planes()
        except BaseException:
            self.__dict__ = before
            raise
        self._trainer, self.classes_ = trainer, classes
        self.__dict__.pop("_loaded", None)
        self._keep_report(report)
        self.t_ = 1.0 + self.n_iter_ * rows

    def _starting_planes(
        self, classes: int, columns: int, weights: Any, bias: Any, warm: bool
    ) -> tuple[NDArray[Any], NDArray[np.float64]]:
        planes = 1 if classes == 2 else classes
        if weights is None:
            weights = self.coef_ if warm else np.zeros((planes, columns))
        if bias is None:
            bias = self.intercept_ if warm else np.zeros(planes)
        weights, bias = _as_planes(weights, bias)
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

    def _run_model(self, X: Any, with_scores: bool) -> tuple[_labels.Labels, Any]:
        try:
            weights, bias = self.coef_, self.intercept_
        except AttributeError:
            check_is_fitted(self, "coef_")
            raise
        matrix, rows, _ = as_matrix(self, X, False)
        labels = np.empty(rows, np.int32)
        scores = np.empty((rows, np.size(bias))) if with_scores else None
        try:
            _core.predict_planes(weights, bias, matrix, labels, scores, self._threads())
        except TypeError:  # They are sparse, or a user has set them in another form.
            weights, bias = _as_planes(weights, bias)
            _core.predict_planes(weights, bias, matrix, labels, scores, self._threads())
        return labels, scores

    def _as_model(self) -> _core.Model:
        loaded: _core.Model | None = self.__dict__.get("_loaded")
        if loaded is not None:
            # Its file says how to read a table, which the planes alone don't.
            planes = zip(
                loaded.trainer().planes(), _as_planes(self.coef_, self.intercept_), strict=True
            )
            if all(np.array_equal(then, now) for then, now in planes):
                return loaded
        return self._model_from(self._current_trainer(self._checked_options()))

    def sparsify(self) -> "Self":
        """Turns `coef_` into a sparse matrix, which is smaller after an L1 penalty."""
        check_is_fitted(self, msg="Estimator, %(name)s, must be fitted before sparsifying.")
        self.coef_ = scipy.sparse.csr_matrix(self.coef_)
        return self

    def densify(self) -> "Self":
        """Turns `coef_` back into an array."""
        check_is_fitted(self, msg="Estimator, %(name)s, must be fitted before densifying.")
        if scipy.sparse.issparse(self.coef_):
            self.coef_ = self.coef_.toarray()
        return self


class IncrementalEstimator(LinearEstimator):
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
        options = self._checked_options()
        first = "classes_" not in self.__dict__
        known = self._classes_for_batch(classes, first)
        before = self.__dict__.copy() if first else None
        try:
            matrix, rows, columns = as_matrix(self, X, first)
            weights = as_weights(sample_weight, rows)
            labels = _labels.encode(_labels.as_vector(y, rows, self), known, weights)
            options = self._options_for_call(options, known)
            if first:
                self.classes_, self._trainer = known, _core.Trainer(columns, len(known), options)
            trainer = self._current_trainer(options)
            report = trainer.learn(
                options, True, matrix, labels, weights, None, self._epoch_printer()
            )
        except BaseException:
            if before is not None:
                self.__dict__ = before
            raise
        self._drop_planes()
        self._keep_report(report)
        self.t_ = self.__dict__.get("t_", 1.0) + self.n_iter_ * rows
        return self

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
