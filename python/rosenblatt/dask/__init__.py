"""Training and prediction on Dask arrays and dataframes, on one machine or on many.

>>> import dask.array as da
>>> import rosenblatt.dask
>>> X = da.arange(100, chunks=25).reshape(100, 1) - 49.5
>>> model = rosenblatt.dask.fit(rosenblatt.Perceptron(), X, X[:, 0] > 0)
>>> model.stop_reason_
'separated'
"""

try:
    import dask.array  # noqa: F401
except ImportError as missing:
    raise ImportError(
        "rosenblatt.dask needs Dask, which comes with the extra: pip install 'rosenblatt[dask]'"
    ) from missing

from ._fitting import fit
from ._prediction import decision_function, predict, predict_proba, score

__all__ = ["decision_function", "fit", "predict", "predict_proba", "score"]
