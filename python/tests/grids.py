"""Grids to test on, and the command to compare with."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

ROOT = Path(__file__).resolve().parents[2]
MULBUL = Path(os.environ.get("MULBUL_BUILD", ROOT / "build/release")) / "bin/mulbul"
UTM = (1, 0, 300_000, 0, -1, 4_100_000)

# Around the sides of the engine's tiles, and of a word of bits.
shapes = st.tuples(*[st.sampled_from([1, 2, 3, 7, 31, 33, 64, 65, 70])] * 2)
generators = st.integers(0, 2**32).map(np.random.default_rng)
neighbourhoods = st.sampled_from([4, 8])


def between(rim, row, dtype=None):
    return np.array([[rim] * len(row), row, [rim] * len(row)], dtype)


def rough(shape, dtype=np.float32, seed=1):
    return (np.random.default_rng(seed).random(shape) * 100).astype(dtype)


def same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=isinstance(expected, np.ndarray))


def write(path, cells, crs="EPSG:32652", transform=UTM, unit=None, packing=None, **profile):
    """Returns the file as a DataArray."""
    import rasterio
    import rioxarray

    rows, columns = cells.shape
    profile |= {"crs": crs, "transform": rasterio.Affine(*transform), "dtype": cells.dtype}
    with rasterio.open(path, "w", width=columns, height=rows, count=1, **profile) as file:
        file.write(cells, 1)
        if unit:
            file.units = [unit]
        if packing:
            file.scales, file.offsets = packing[:1], packing[1:]
    return rioxarray.open_rasterio(path, cache=False).load()


def read(path, nodata_as=None):
    import rasterio

    with rasterio.open(path) as file:
        return file.read(1) if nodata_as is None else file.read(1, masked=True).filled(nodata_as)


def at(*places, transform=UTM):
    """As the command takes them."""
    a, b, c, d, e, f = transform
    centres = [(column + 0.5, row + 0.5) for row, column in places]
    return ",".join(f"{a * x + b * y + c!r},{d * x + e * y + f!r}" for x, y in centres)


def command(line):
    done = subprocess.run(
        [MULBUL, *line.split(), "--json"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
