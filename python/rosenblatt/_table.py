import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.validation import check_is_fitted

from . import _core, _frames, _labels
from ._averaged import AveragedPerceptron
from ._classifier import Classifier, to_json
from ._estimator import Estimator
from ._inputs import as_weights

if TYPE_CHECKING:
    from typing_extensions import Self


def _for_core(columns: Any, names: list[str], width: int, added: Iterable[str]) -> list[str]:
    """Columns given by name, by place or by a mask, as names or numbers from 1.

    None may be taken for one of the columns that are `added` to the frame.
    """
    chosen = [] if columns is None else list(columns)
    if len(chosen) == width and all(isinstance(c, bool | np.bool_) for c in chosen):
        chosen = np.flatnonzero(chosen).tolist()
    hidden = {name.casefold() for name in added} - {name.casefold() for name in names}
    found = []
    for column in chosen:
        if isinstance(column, str) and column.casefold() not in hidden:
            found.append(column)
        elif type(column) is not bool and column in range(-width, width):
            place = int(column) % width
            # To the core, a number is first of all a name.
            found.append(names[place] if str(place + 1) in names else str(place + 1))
        else:
            raise ValueError(f"the frame has no column {column!r}")
    return found


class TableClassifier(Classifier):
    """The command line's encoding in front of any of the estimators, for pandas and polars frames.

    It scales numbers, fills in missing ones, encodes categories, dates and free text, and leaves
    identifiers out. New frames are matched by column name, and unseen categories give a warning.

    Parameters
    ----------
    estimator : estimator or None, default=None
        Says how to learn, and is itself left unfitted. None is `AveragedPerceptron()`.
    categorical, text, ignore : list of column names or None, default=None
        Columns to treat as categories, to treat as free text, and to leave out. Places from 0,
        or a mask, do as well. A column of pandas' unordered `category` type is one already.
    scale : {"auto", "none"} or None, default=None
        Whether to standardise the numbers. None follows the command line's default for the learner.
    day_first : bool or None, default=None
        The order of dates such as 03/04/2025. None tells it from the column.

    Attributes
    ----------
    columns_ : dict
        What each column that is used was taken as: "number", "category", "date" or "text".
    notes_ : list of str
        What was left out or filled in.
    encoded_names_ : list of str
    coef_, intercept_ : ndarray
        For a linear model: the weight of each encoded feature, in the frame's own units.
    classes_, stop_reason_, n_iter_ and the rest
        As for `Perceptron`.

    Examples
    --------
    >>> import pandas as pd
    >>> from rosenblatt import TableClassifier
    >>> loans = pd.DataFrame({"age": [22, 25, None, 58], "job": ["cook", "cook", "vet", "vet"]})
    >>> model = TableClassifier().fit(loans, ["no", "no", "yes", "yes"])
    >>> model.columns_
    {'age': 'number', 'job': 'category'}
    >>> model.predict(pd.DataFrame({"job": ["vet"], "age": [40]}))
    array(['yes'], dtype='<U3')
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "estimator": [Estimator, None],
        **{name: ["array-like", None] for name in ("categorical", "text", "ignore")},
        "scale": [StrOptions({"auto", "none"}), None],
        "day_first": ["boolean", None],
    }

    def __init__(
        self,
        estimator: Estimator | None = None,
        *,
        categorical: Sequence[str] | None = None,
        text: Sequence[str] | None = None,
        ignore: Sequence[str] | None = None,
        scale: str | None = None,
        day_first: bool | None = None,
    ) -> None:
        self.estimator = estimator
        self.categorical = categorical
        self.text = text
        self.ignore = ignore
        self.scale = scale
        self.day_first = day_first

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def _learner(self) -> Estimator:
        return AveragedPerceptron() if self.estimator is None else self.estimator

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> "Self":
        """Learns from a frame, or from an array of any values."""
        self._validate_params()
        learner = self._learner()
        if getattr(learner, "early_stopping", False):
            raise ValueError(
                "TableClassifier doesn't hold rows out, so early_stopping must be False"
            )
        if isinstance(y, str):
            raise ValueError(
                f"y must be the labels, not a name: pass frame.drop(columns={y!r}), frame[{y!r}]"
            )
        names, columns, rows = _frames.as_frame(X)
        weights = as_weights(sample_weight, rows)
        classes, labels = _labels.find_classes(
            _labels.as_vector(y, rows, "TableClassifier"), weights
        )
        spellings = [str(label) for label in classes]
        # The core takes the weights and the labels as further columns.
        added: dict[str, _frames.Column] = {}
        weight_name = ""
        if weights is not None:
            added["sample weight"] = weights
            weight_name = "sample weight" if names else str(len(columns) + 1)
        label_name = getattr(y, "name", None)
        added[label_name if isinstance(label_name, str) and label_name else "label"] = (
            labels,
            spellings,
        )
        settings: dict[str, Any] = {
            name: _for_core(getattr(self, name), names, len(columns), added)
            for name in ("ignore", "categorical", "text")
        }
        settings["categorical"] += _for_core(_frames.coded_categories(X), names, len(columns), ())
        settings.update(
            weight=weight_name, scale=self.scale, day_first=self.day_first, classes=spellings
        )
        frame = [*names, *added] if names else [], [*columns, *added.values()], rows
        options = learner._options_for_call(learner._checked_options(), classes)
        model, report, self.notes_ = _core.train_on_frame(frame, options, settings)

        self.classes_, self.n_features_in_ = classes, len(columns)
        self.__dict__.pop("feature_names_in_", None)
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        self._keep_report(report, learner.trace)
        self._take_model(model)
        if label_name in names and label_name in self.columns_ and np.array_equal(X[label_name], y):
            warnings.warn(
                f"y is also the column {label_name!r} of X, so the model has learnt to copy it; "
                "drop that column from X",
                stacklevel=2,
            )
        return self

    def _take_model(self, model: _core.Model) -> None:
        self._model = model
        self.columns_ = dict(_core.column_kinds(model))
        self.encoded_names_ = model.feature_names()
        for stale in ("coef_", "intercept_"):
            self.__dict__.pop(stale, None)
        if model.is_linear():
            self.coef_, self.intercept_ = model.planes()

    def _run_model(self, X: Any, with_scores: bool) -> NDArray[Any]:
        check_is_fitted(self, "classes_")
        labels, scores = _frames.predict(self._model, X, self.day_first, self._learner()._threads())
        return scores if with_scores else self.classes_.take(labels)

    def _table_to_draw(self, X: Any, model: _core.Model) -> _frames.Frame:
        return _frames.as_frame(X)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's probability. The likeliest is the prediction."""
        return _core.probabilities(self._run_model(X, True), self._model.temperature())

    def _model_to_save(self) -> _core.Model:
        if "n_iter_" not in self.__dict__:
            return self._model
        settings = {k: v for k, v in self.get_params(deep=False).items() if k != "estimator"}
        annotation = {
            **self._annotation(),
            "table": settings,
            "parameters": self._learner()._saved_parameters(),
        }
        model = self._model.copy()
        model.annotation = to_json(annotation)
        return model
