import json
import os
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._classifier import REPORT, Classifier
from ._estimator import Estimator
from ._table import TableClassifier


def _as_labels(names: list[str]) -> NDArray[Any]:
    """A file's labels as numbers if all of them are. Codes such as 007 stay text."""
    whole = r"[+-]?(0|[1-9][0-9]{0,14})"
    if all(re.fullmatch(whole, name) for name in names):
        return np.array([int(name) for name in names])
    if all(re.fullmatch(whole + r"(\.[0-9]*)?", name) for name in names):
        return np.array([float(name) for name in names])
    return np.array(names)


def load(path: str | os.PathLike[str]) -> Any:
    """Reads a model that `save` or the command line wrote. Loading runs no code.

    The estimator takes numbers as the training file had them: it applies any scaling itself.
    A model of a table with categories, dates or text comes back as a `TableClassifier`.

    Examples
    --------
    >>> import rosenblatt
    >>> rosenblatt.Perceptron().fit([[1], [2]], ["no", "yes"]).save("tiny.model")
    >>> rosenblatt.load("tiny.model").predict([[3]])
    array(['yes'], dtype='<U3')
    """
    model = _core.load(path)
    kind = Estimator._for_algorithm(model.algorithm())
    saved = json.loads(model.annotation or "{}")
    parameters = saved.get("parameters") or kind._parameters_for(
        json.loads(model.options.to_json())
    )
    if isinstance(parameters["class_weight"], list):
        parameters["class_weight"] = dict(parameters["class_weight"])
    estimator = kind(**parameters)
    classifier: Classifier = estimator
    if "table" in saved or any(taken != "number" for _, taken in _core.column_kinds(model)):
        classifier = TableClassifier(estimator, **saved.get("table", {}))
    else:
        classifier.n_features_in_ = model.columns()
        if names := model.column_names():
            classifier.feature_names_in_ = np.array(names, dtype=object)
    if saved:
        classifier.classes_ = np.array(saved["classes"], saved["label_type"])
        classifier.__dict__.update((k, v) for k, v in saved["report"].items() if k in REPORT)
    else:
        classifier.classes_ = _as_labels(model.class_names())
    classifier._take_model(model)
    return classifier
