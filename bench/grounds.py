"""The grounds that the benchmarks walk on, as float32 seconds a metre; infinite for a wall."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from terrains import data_folder, fractal, noise

Costs = NDArray[np.float32]
SIDE = 4096


def smooth() -> Costs:
    """Speeds of 0.5 to 1.5 that change over hundreds of cells."""
    return np.asarray(1 / (0.5 + fractal(SIDE, steepness=2.5) / 1000), dtype=np.float32)


def scattered() -> Costs:
    """Speeds of 0.1 to 1, drawn for each cell."""
    return np.asarray(1 / (0.1 + 0.9 * noise(SIDE)), dtype=np.float32)


def uniform() -> Costs:
    return np.ones((SIDE, SIDE), np.float32)


def moving_ai(name: str) -> Costs:
    rows = (data_folder() / "maps" / name).read_bytes().split()[7:]
    cells = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
    return np.where(cells == ord("."), 1, np.inf).astype(np.float32)


GROUNDS: dict[str, Callable[[], Costs]] = {
    "Smooth speeds, 4096²": smooth,
    "Random speeds, 4096²": scattered,
    "Berlin, 1024²": lambda: moving_ai("Berlin_0_1024.map"),
    "Maze, 512²": lambda: moving_ai("maze512-1-0.map"),
}
