"""Writes the fuzzers' first inputs, into a folder for each below the one given."""

import bz2
import gzip
import lzma
import struct
import sys
from pathlib import Path

MODELS = Path(__file__).parent.parent / "models"
TABLES = [
    "0,0,0\n0,1,0\n1,0,0\n1,1,1\n",
    "\ufeffsep=;\r\nsum;rate;y\r\n1.234,5;12 %;ja\r\n(7);3 €;nein\r\nTotal;15;\r\n",
    'Title\n\nid\tnote\ty\n1\t"two\nlines ""here"""\t+1\n2\t北京 Köln\t-1\n3\tNA\t1.0\n',
    "when|day|y\n2025-12-25 10:30|25 Dec 2025|a\n2026-01-02T00:00:01Z|Dec-2025|b\n",
    "3\n 1e-3  $1,200 12/25/25 a\n -.5  ? 1/2/26 b\n 7 12- 2025年12月25日 a\n",
    "a,b,y\n1,p,0\n2,q,1\n%%\nb,a\nr,3\n,\n",
    "w,y\n" + "".join(f"{i}.5 kg,{i % 2}\n" for i in range(9)) + "#REF!,0\n",
    "at,w,y\n(h),(kg),-\n" + "".join(f"{i + 1}:05 PM,{i},{i % 2}\n" for i in range(9)),
    # Only text well before the end goes through the vector kernel.
    "".join(f"-0.{i}25,{i}2345678,0.12345678901234567{i},{i % 2}\n" for i in range(8)),
]
SPARSE = [
    "+1 qid:3 7:1e-2 0:3 # note\n\n-1 4294967295:-2\r\n",
    "a 1:1\nb 2:1\n%%\n1:2 9:1\nc 2:.5\n",
    "".join(f"{i % 2} {i}:-0.{i}25 1{i}:12345678 2{i}:0.12345678901234567\n" for i in range(8)),
]
IDX_TYPES = {0x08: "B", 0x09: "b", 0x0B: "h", 0x0C: "i", 0x0D: "f", 0x0E: "d"}


def idx(code: int, shape: list[int], values: list[int]) -> bytes:
    layout = f">HBB{len(shape)}I{len(values)}{IDX_TYPES[code]}"
    return struct.pack(layout, 0, code, len(shape), *shape, *values)


def data_seeds(files: list[bytes]) -> list[bytes]:
    """Two zeros in front choose the default options."""
    packed = [codec.compress(files[0]) for codec in (gzip, bz2, lzma)]
    return [bytes(2) + content for content in files + packed]


def main() -> None:
    images = [
        idx(code, [3, 2, 2], list(range(12))) + b"\n%%\n" + idx(code, [3], [0, 1, 2])
        for code in IDX_TYPES
    ]
    seeds = {
        "csv": data_seeds([*map(str.encode, TABLES), (MODELS / "loans.csv").read_bytes()]),
        "libsvm": data_seeds([*map(str.encode, SPARSE), (MODELS / "sparse.svm").read_bytes()]),
        "idx": data_seeds([(MODELS / "pixels.idx").read_bytes(), *images]),
        "model": [path.read_bytes() for path in sorted(MODELS.glob("*.model"))],
    }
    for reader, contents in seeds.items():
        folder = Path(sys.argv[1]) / reader
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(contents):
            (folder / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main()
