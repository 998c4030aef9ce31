"""The estimators whose model is a plane for each class."""

from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from . import _core, _labels
from ._estimator import Estimator
from ._inputs import compact

if TYPE_CHECKING:
    from typing_extensions import Self


def as_planes(weights: Any, bias: Any) -> tuple[NDArray[Any], NDArray[np.float64]]:
    weights = weights.toarray() if scipy.sparse.issparse(weights) else np.asarray(weights)
    kind = np.float32 if weights.dtype == np.float32 else np.float64
    return compact(weights, kind), compact(np.ravel(bias), np.float64)


class LinearEstimator(Estimator):
    # Users may read and change these, so it is they that predict and are saved.
    coef_: Any
    intercept_: NDArray[np.float64]

    def _take_model(self, model: _core.Model) -> None:
        super()._take_model(model)
        self.coef_, self.intercept_ = model.planes()

    def _predict_into(
        self, matrix: Any, labels: _labels.Labels, scores: Any, spelling: "_core._Spelling | None"
    ) -> None:
        weights, bias, threads = self.coef_, self.intercept_, self._threads()
        try:
            _core.predict_planes(weights, bias, matrix, labels, scores, spelling, threads)
        except TypeError:  # They are sparse, or a user has set them in another form.
            weights, bias = as_planes(weights, bias)
            _core.predict_planes(weights, bias, matrix, labels, scores, spelling, threads)

    def _has_planes_of(self, model: _core.Model) -> bool:
        return model.has_planes(*as_planes(self.coef_, self.intercept_))

    def _current_model(self) -> _core.Model:
        if self._has_planes_of(self._model):
            return self._model
        return self._model.with_planes(*as_planes(self.coef_, self.intercept_))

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
