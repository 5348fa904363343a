"""The terrains that the benchmarks run on, as float32 with NaN for nodata."""

import os
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import rasterio
from measure import SCRATCH
from numpy.typing import NDArray

Heights = NDArray[np.float32]
REAL = {
    "SRTM": "srtm3_N44W072.tif",
    "Slovenia lidar": "slovenia_lidar1m.tif",
    "Minnesota lidar": "minnesota_lidar1m.tif",
    "Smith Creek": "smithcreek_potholes10m.asc",
}


def data_folder() -> Path:
    if "MULBUL_DATA" not in os.environ:
        print("Skipped: set MULBUL_DATA to the folder of real data.")
        raise SystemExit(0)
    return Path(os.environ["MULBUL_DATA"])


def read(name: str) -> Heights:
    with rasterio.open(data_folder() / "terrain" / REAL[name]) as file:
        heights: Heights = file.read(1, masked=True).astype(np.float32).filled(np.nan)
    return heights


def mirrored(name: str, side: int) -> Heights:
    heights = read(name)
    return np.pad(heights, [(0, side - size) for size in heights.shape], mode="symmetric")


def fractal(side: int, steepness: float = 1.8) -> Heights:
    """Noise whose amplitude falls with frequency, as a landscape's does."""
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side))
    frequency[0, 0] = np.inf
    phases = np.exp(2j * np.pi * np.random.default_rng(1).random(frequency.shape))
    heights = np.fft.irfft2(phases / frequency**steepness, s=(side, side))
    return np.asarray(1000 * (heights - heights.min()) / np.ptp(heights), dtype=np.float32)


def noise(side: int) -> Heights:
    return np.random.default_rng(1).random((side, side), dtype=np.float32)


def maze(side: int) -> Heights:
    """Passages one cell wide, dug depth first, with one way out."""
    saved = SCRATCH / f"maze{side}.npy"
    if not saved.exists():
        rng = random.Random(1)
        walls = bytearray(b"\1") * side**2
        trail = [side + 1]
        walls[side] = walls[side + 1] = 0
        while trail:
            y, x = divmod(here := trail[-1], side)
            ways = (x > 2, -1), (x < side - 3, 1), (y > 2, -side), (y < side - 3, side)
            if steps := [step for inside, step in ways if inside and walls[here + 2 * step]]:
                step = rng.choice(steps)
                walls[here + step] = walls[here + 2 * step] = 0
                trail.append(here + 2 * step)
            else:
                trail.pop()
        np.save(saved, np.frombuffer(walls, np.uint8).reshape(side, side))
    return np.asarray(np.load(saved), dtype=np.float32)


def spiral(side: int) -> Heights:
    """One passage that winds from the edge to the middle."""
    inward = np.minimum(np.arange(side), np.arange(side)[::-1])
    heights: Heights = (np.minimum.outer(inward, inward) % 2 == 0).astype(np.float32)
    for ring in range(0, side // 2 - 3, 2):
        heights[ring + 1, ring] = 0
        heights[ring + 2, ring + 1] = 1
    return heights


def flat(side: int) -> Heights:
    return np.zeros((side, side), np.float32)


def all_terrains() -> dict[str, Callable[[int], Heights]]:
    real = {name: partial(mirrored, name) for name in REAL}
    return {
        **real,
        "Fractal": fractal,
        "White noise": noise,
        "Maze": maze,
        "Spiral": spiral,
        "Flat": flat,
    }
