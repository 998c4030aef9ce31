"""The benchmark's data: drawn from a seed, or read from Debian's packages and ROSENBLATT_DATA."""

import gzip
import lzma
import os
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from sklearn.datasets import load_iris, load_svmlight_file

FASHION = Path("/usr/share/datasets/fashion-mnist")

Data = tuple[Any, Any]


class UnavailableError(Exception):
    """A row's data or peer is not on this machine."""


def real_file(name: str) -> Path:
    path = Path(os.environ.get("ROSENBLATT_DATA", "")) / name
    if not path.exists():
        raise UnavailableError(f"needs {name} in the folder that ROSENBLATT_DATA names")
    return path


def _label_by_plane(x: Any, rng: np.random.Generator) -> Any:
    scores = x @ rng.standard_normal(x.shape[1], dtype=np.float32)
    noise = 0.3 * scores.std() * rng.standard_normal(len(scores))
    return (scores + noise > np.median(scores)).astype(np.int32)


def gaussian(rows: int, columns: int, seed: int) -> Data:
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns), dtype=np.float32)
    return x, _label_by_plane(x, rng)


def separable(rows: int, columns: int, seed: int, flipped: int = 0) -> Data:
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns))
    y = x @ rng.standard_normal(columns) > 0
    y[rng.choice(rows, flipped)] ^= True
    return x, y


def thin_gap(rows: int, columns: int, seed: int) -> Data:
    """Separable, with each row moved a ten-thousandth away from the plane."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns))
    normal = rng.standard_normal(columns)
    sides = np.sign(x @ normal)
    x += 1e-4 * np.outer(sides, normal / np.linalg.norm(normal))
    return x.astype(np.float32), (sides > 0).astype(np.int32)


def zipf(rows: int, columns: int, seed: int) -> Data:
    """About 60 values in a row, with column j drawn in proportion to 1/j."""
    rng = np.random.default_rng(seed)
    draws = 72
    ranks = np.cumsum(1 / np.arange(1, columns + 1))
    indices = np.searchsorted(ranks / ranks[-1], rng.random(rows * draws)).astype(np.int32)
    values = rng.standard_normal(rows * draws, dtype=np.float32)
    offsets = np.arange(rows + 1, dtype=np.int32) * draws
    x = scipy.sparse.csr_matrix((values, indices, offsets), shape=(rows, columns))
    x.sum_duplicates()
    return x, _label_by_plane(x, rng)


def read_idx(folder: Path, part: str) -> Data:
    def read(name: str, header: int) -> Any:
        path = folder / f"{part}-{name}-ubyte.gz"
        if not path.exists():
            raise UnavailableError(f"needs {path}")
        return np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)

    images = read("images-idx3", 16).reshape(-1, 784)
    return images / np.float32(255), read("labels-idx1", 8).astype(np.int32)


def fashion(part: str = "train") -> Data:
    return read_idx(FASHION, part)


def mnist(part: str = "train") -> Data:
    return read_idx(real_file("mnist"), part)


def size_of(x: Any) -> int:
    parts = (x.data, x.indices, x.indptr) if scipy.sparse.issparse(x) else (x,)
    return sum(int(part.nbytes) for part in parts)


def fashion_pair(negative: int, positive: int) -> Data:
    x, y = fashion()
    kept = (y == negative) | (y == positive)
    return x[kept], y[kept] == positive


def iris() -> Data:
    x, y = load_iris(return_X_y=True)
    return x, y


def newsgroups() -> Data:
    with lzma.open(real_file("20news.train.svm.xz")) as file:
        x, y = load_svmlight_file(file, dtype=np.float32)
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    return x, np.unique(y, return_inverse=True)[1].astype(np.int32)
