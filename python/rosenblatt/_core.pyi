from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# A two-dimensional array of any numbers, or a CSR matrix as (data, indices, indptr, columns).
_Matrix: TypeAlias = NDArray[Any] | tuple[NDArray[Any], NDArray[Any], NDArray[Any], int]
_Labels: TypeAlias = NDArray[np.int32]
_Doubles: TypeAlias = NDArray[np.float64]
_Floats: TypeAlias = NDArray[np.floating[Any]]

version: str

class Options:
    def __init__(self, json: str, /) -> None: ...
    def to_json(self) -> str: ...
    def for_call(
        self, seed: int, threads: int, class_weights: Sequence[float], balance: bool, /
    ) -> Options: ...

class Trainer:
    def __init__(self, features: int, classes: int, options: Options, /) -> None: ...
    def learn(
        self,
        options: Options,
        partial: bool,
        x: _Matrix,
        y: _Labels,
        weights: _Doubles | None,
        held_out: NDArray[np.uintp] | None,
        on_epoch: Callable[[int, int, float], None] | None,
    ) -> tuple[str, int, int, list[int], list[float]]: ...
    def adopt(self, weights: _Floats, bias: _Doubles, /) -> None: ...
    def planes(self) -> tuple[_Floats, _Doubles]: ...

class Model:
    @property
    def options(self) -> Options: ...
    @property
    def annotation(self) -> str: ...
    def save(self, path: str | PathLike[str], /) -> None: ...
    def trainer(self) -> Trainer: ...
    def column_names(self) -> list[str]: ...
    def class_names(self) -> list[str]: ...

def load(path: str | PathLike[str], /) -> Model: ...
def model_of(
    trainer: Trainer, classes: Sequence[str], feature_names: Sequence[str], annotation: str, /
) -> Model: ...
def predict_planes(
    weights: _Floats,
    bias: _Doubles,
    x: _Matrix,
    labels: _Labels,
    scores: _Doubles | None,
    threads: int,
) -> None: ...
def number_labels(items: NDArray[np.uint8], size: int, out: _Labels, /) -> NDArray[np.uintp]: ...
def renumber(labels: _Labels, replacements: _Labels, /) -> None: ...
