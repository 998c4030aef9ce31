"""What every fitted classifier here shares: its report, prediction, pictures, saving."""

import json
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from . import _core, _frames, _labels
from ._inputs import as_matrix, as_weights
from ._pictures import Page, Picture

REPORT = (
    "n_iter_",
    "n_updates_",
    "stop_reason_",
    "updates_per_epoch_",
    "t_",
    "notes_",
    "n_features_in_",
)


def _plain(value: Any) -> Any:
    """A NumPy value as a Python one. A random generator has no such form."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else None


# json.dumps would make an encoder at each call.
to_json = json.JSONEncoder(default=_plain, check_circular=False).encode


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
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

    def _keep_report(self, report: "_core._Report", traced: bool) -> None:
        self.stop_reason_, self.n_iter_, self.n_updates_ = report[:3]
        self.updates_per_epoch_, self.loss_per_epoch_ = report[3:5]
        self.trace_ = report[5] if traced else None

    def _run_model(self, X: Any, with_scores: bool) -> NDArray[Any]:
        """Each row's scores if they are asked for, and otherwise its class."""
        raise NotImplementedError

    def _take_model(self, model: _core.Model) -> None:
        """Sets the attributes that follow from a model, whether learnt or loaded."""
        self._model = model

    def _model_to_save(self) -> _core.Model:
        raise NotImplementedError

    def _annotation(self) -> dict[str, Any]:
        """What the model file needs beyond the model, for `load` to give this classifier back."""
        own, times = self.__dict__, self.classes_.dtype.kind in "mM"
        return {
            "classes": (self.classes_.astype(np.int64) if times else self.classes_).tolist(),
            "label_type": self.classes_.dtype.str,
            "report": {name: own[name] for name in REPORT if name in own},
        }

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row. A score of exactly 0, or a tie, gives the first class."""
        return self._run_model(X, False)

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The score of each row: one for two classes, where above 0 means the second class, and
        otherwise one for each class."""
        scores: NDArray[np.float64] = self._run_model(X, True)
        return scores.ravel() if scores.shape[1] == 1 else scores

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the rows that are classified correctly."""
        predicted, truth = self.predict(X), np.asarray(y)
        kinds = {predicted.dtype.kind, truth.dtype.kind}
        if truth.shape == predicted.shape and (kinds <= set("biuf") or kinds == {"U"}):
            right = predicted == truth
            if "f" not in kinds or np.isin(truth[~right], self.classes_).all():
                return float(np.average(right, weights=sample_weight))  # type: ignore[arg-type]
        if truth.dtype.hasobject:
            _labels.refuse_missing(truth.ravel(), set(truth.flat))
        return float(accuracy_score(y, predicted, sample_weight=sample_weight))

    def _table_to_draw(self, X: Any, model: _core.Model) -> _frames.Frame | None:
        """X as a table, if that is how the model is to read it."""
        return _frames.as_frame(X) if _frames.is_frame(X) and _core.column_kinds(model) else None

    def _draw(self, form: str, X: Any, y: ArrayLike, sample_weight: ArrayLike | None) -> str:
        check_is_fitted(self)
        model = self._model_to_save()
        table = self._table_to_draw(X, model)
        matrix, rows = (None, table[2]) if table else as_matrix(self, X, False)[:2]
        weights = as_weights(sample_weight, rows)
        labels = _labels.encode(_labels.as_vector(y, rows, form), self.classes_, weights)
        report = (
            getattr(self, "stop_reason_", "max_epochs"),
            getattr(self, "n_iter_", 0),
            getattr(self, "n_updates_", 0),
            getattr(self, "updates_per_epoch_", []),
            getattr(self, "loss_per_epoch_", []),
        )
        day_first = getattr(self, "day_first", None)
        return _core.draw_model(form, model, report, matrix, table, day_first, labels, weights)

    def plot(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, *, animate: bool = False
    ) -> Picture:
        """Draws these rows with the model's boundary, as the command line's `--plot` does.

        With `animate`, on the one or two features that the model was fitted on, the line moves
        update by update.
        """
        return Picture(self._draw("animation" if animate else "plot", X, y, sample_weight))

    def report(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Page:
        """The page that the command line's `--report` writes, for these rows.

        It has a player if they have one or two features, and one fit on them gives this model.
        """
        return Page(self._draw("report", X, y, sample_weight))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file that `rosenblatt.load` and the command line read.

        An existing file is replaced only once the new one is complete.
        """
        if "classes_" not in self.__dict__:  # The check takes longer than a small model's bytes.
            check_is_fitted(self, "classes_")
        self._model_to_save().save(path)
