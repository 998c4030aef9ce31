"""Times `train --stream` beside Vowpal Wabbit, and shows its peak memory as the file grows."""

import argparse
import json
import re
import subprocess
import sys
from functools import partial

import files
from race import Lap, race
from run import duration

PASSES = 10


def ours(copies: int, _: int = 0) -> Lap:
    path = files.FOLDER / "long.csv"
    header, rows = files.prepare("numbers.csv").read_bytes().split(b"\n", 1)
    with path.open("wb") as file:
        file.writelines([header + b"\n", *[rows] * copies])
    try:
        lap, output = files.command(
            "train", path, "--stream", "--epochs", PASSES, "-o", files.FOLDER / "ours", "--json"
        )
        return lap.scoring(json.loads(output)["train_accuracy"])
    finally:
        path.unlink()


def vowpal_wabbit(copies: int, _: int) -> Lap:
    """On the same rows in its own format, with its binary cache for the later passes."""
    one, path, model = (files.FOLDER / name for name in ("numbers.vw", "long.vw", "theirs"))
    if not one.exists():
        with files.prepare("numbers.csv").open() as rows, one.open("w") as lines:
            next(rows)
            for *values, label in (row.split(",") for row in rows):
                entries = " ".join(f"{j}:{value}" for j, value in enumerate(values))
                lines.write(f"{2 * int(label) - 1} | {entries}\n")
    with path.open("wb") as file:
        file.writelines([one.read_bytes()] * copies)
    program = sys.executable, "-m", "vowpalwabbit", "--binary"
    settings = f"--quiet --passes {PASSES} --holdout_off -c -k --sgd --loss_function hinge".split()
    lap = files.run(*program, *settings, "-d", path, "-f", model)[0]
    for made in files.FOLDER.glob("long.vw*"):
        made.unlink()
    log = subprocess.run([*program, "-t", "-i", model, "-d", one], capture_output=True, text=True)
    return lap.scoring(1 - float(re.findall(r"average loss = (\S+)", log.stderr + log.stdout)[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copies", nargs="*", type=int, help="of 240 MB; by default 4, then 42")
    parser.add_argument("--repeats", type=int, default=2)
    given = parser.parse_args()
    first, *others = given.copies or (4, 42)

    print("| million rows | program | time | peak memory | accuracy |\n|---|---|---|---|---|")

    def show(copies: int, name: str, lap: Lap) -> None:
        cells = (
            copies,
            name,
            duration(lap.seconds),
            f"{lap.memory / 1e6:.0f} MB",
            f"{lap.accuracy:.1%}",
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    peer = {"Vowpal Wabbit": partial(vowpal_wabbit, first)}
    [result] = race({"ours": partial(ours, first)}, peer, given.repeats)
    show(first, result.peer, result.peer_lap)
    show(first, "ours", result.lap)
    for copies in others:
        show(copies, "ours", ours(copies))


if __name__ == "__main__":
    main()
