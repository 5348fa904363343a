"""`mulbul fill` from file to file: its time against RichDEM's, and its peak memory."""

from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import richdem
from measure import MULBUL, SCRATCH, agree, heading, output_of, peak_megabytes, race, row, silenced
from numpy.typing import NDArray
from results import record
from terrains import REAL, mirrored

NODATA = -32768
COMPRESSIONS: dict[str, dict[str, Any]] = {
    "none": {},
    "deflate": {"compress": "deflate", "zlevel": 1, "predictor": 2, "num_threads": "ALL_CPUS"},
}
DEM, OURS, THEIRS = (SCRATCH / f"{name}.tif" for name in ("dem", "ours", "theirs"))


def write(path: Path, cells: NDArray[Any], compression: str) -> None:
    """With the options that mulbul uses."""
    layout = {"height": cells.shape[0], "width": cells.shape[1], "count": 1, "dtype": cells.dtype}
    place = {"crs": "EPSG:32652", "transform": rasterio.Affine(1, 0, 3e5, 0, -1, 41e5)}
    with rasterio.open(
        path, "w", tiled=True, nodata=NODATA, **layout, **place, **COMPRESSIONS[compression]
    ) as file:
        file.write(cells, 1)


def read(path: Path) -> NDArray[Any]:
    with rasterio.open(path, num_threads="ALL_CPUS") as file:
        return np.asarray(file.read(1))


def stored(name: str, side: int) -> NDArray[Any]:
    cells = np.nan_to_num(mirrored(name, side), nan=NODATA)
    return cells.astype(np.int16) if name == "SRTM" else cells


def by_richdem(compression: str) -> None:
    """In this process, so that Python's start and its imports are not counted against it."""
    dem = richdem.rdarray(read(DEM), no_data=NODATA, geotransform=(0, 1, 0, 0, 0, -1))
    richdem.FillDepressions(dem, in_place=True)
    write(THEIRS, np.asarray(dem), compression)


def time_files(name: str, compression: str) -> list[str]:
    cells = stored(name, 4096)
    write(DEM, cells, compression)
    command = (MULBUL, "fill", DEM, OURS, "--compress", compression, "--overwrite", "--quiet")
    outputs = {"ours": OURS, "theirs": THEIRS}
    with silenced():
        entrants = {"ours": lambda: output_of(*command), "theirs": lambda: by_richdem(compression)}
        seconds, _ = race(
            entrants,
            rounds=7,
            patience=12,
            prepare=lambda who: outputs[who].unlink(missing_ok=True),
        )
    if NODATA not in cells:  # RichDEM fills enclosed nodata
        agree(name, np.array_equal(read(OURS), read(THEIRS)))
    times = {"one": seconds["ours"], "RichDEM": seconds["theirs"]}
    if compression == "deflate":
        record("fill_files", name, cells.size, times, "RichDEM")
    return [
        *(f"{taken:.2f}" for taken in seconds.values()),
        f"{seconds['theirs'] / seconds['ours']:.1f}×",
    ]


def measure_memory(name: str, *options: str) -> None:
    cells = stored(name, 13_000)
    write(DEM, cells, "deflate")
    peak = peak_megabytes(MULBUL, "fill", DEM, OURS, "--overwrite", "--quiet", *options)
    grids = (cells.nbytes + (8 * cells.size if "--slope" in options else cells.nbytes)) / 1e6
    row([f"{name}, {cells.dtype} {' '.join(options)}".strip(), f"{grids:.0f}", f"{peak:.0f}"])


def main() -> None:
    heading("Seconds at 4096²", "Uncompressed", "RichDEM", "Ratio", "DEFLATE", "RichDEM", "Ratio")
    for name in REAL:
        row([name, *time_files(name, "none"), *time_files(name, "deflate")])

    heading("MB at 13,000²", "Input and output", "Peak")
    measure_memory("SRTM")
    measure_memory("Slovenia lidar", "--slope", "0.0001")
    measure_memory("Smith Creek", "--holes", "hold")


if __name__ == "__main__":
    main()
