"""`escape` at 4096²: its fields against one `spread`, its memory, and 10,000 people's routes.

There are eight exits. A wave from the west takes them in turn, and makes people change exits.
A fire grows from the middle, at half their speed.
"""

import ctypes
import json

import numpy as np
import rasterio
from grounds import SIDE, Costs, smooth, uniform
from measure import MULBUL, SCRATCH, agree, heading, output_of, peak_megabytes, race, row
from numpy.typing import NDArray
from spread import LIBRARY, by_mulbul

LIBRARY.bench_escape.restype = ctypes.POINTER(ctypes.c_double)
RNG = np.random.default_rng(1)
EXITS = RNG.integers(0, SIDE, (8, 2))
PEOPLE = RNG.integers(0, SIDE, (10_000, 2))


def write(name: str, cells: NDArray[np.floating]) -> None:
    layout = {"height": SIDE, "width": SIDE, "count": 1, "dtype": cells.dtype}
    with rasterio.open(
        SCRATCH / name, "w", transform=rasterio.Affine(1, 0, 0.5, 0, 1, 0.5), **layout
    ) as file:
        file.write(cells, 1)


def fields(costs: Costs, hazard: NDArray[np.float64]) -> NDArray[np.float64]:
    exits = (EXITS[:, 1] * SIDE + EXITS[:, 0]).astype(np.uint64)
    latest = LIBRARY.bench_escape(
        ctypes.c_void_p(costs.ctypes.data),
        ctypes.c_void_p(hazard.ctypes.data),
        ctypes.c_size_t(SIDE),
        ctypes.c_void_p(exits.ctypes.data),
        ctypes.c_size_t(len(exits)),
        1,
    )
    return np.ctypeslib.as_array(latest, costs.shape)


def time_ground(name: str, costs: Costs, is_wave: bool) -> None:
    wave = np.tile(300 + 1.5 * np.arange(SIDE), (SIDE, 1))
    hazard = (
        wave if is_wave else np.maximum(2 * by_mulbul(costs, (SIDE // 2, SIDE // 2), 0) - 1000, 0)
    )
    seconds, found = race(
        {
            "spread": lambda: by_mulbul(costs, (SIDE // 2, SIDE // 2), 1),
            "fields": lambda: fields(costs, hazard),
        },
        rounds=7,
    )

    write("speeds.tif", 1 / costs.astype(np.float64))
    write("hazard.tif", hazard)
    command = (
        MULBUL,
        "escape",
        SCRATCH / "speeds.tif",
        SCRATCH / "escape",
        "--speed",
        "1m/s",
        "--exits",
        SCRATCH / "exits.csv",
        "--hazard",
        SCRATCH / "hazard.tif",
        "--hazard-unit",
        "s",
        "--overwrite",
        "--quiet",
        "--json",
    )
    whole, printed = race(
        {
            "maps": lambda: output_of(*command),
            "routes": lambda: output_of(*command, "--people", SCRATCH / "people.csv"),
        },
        rounds=2,
        patience=20,
    )
    out = json.loads(printed["routes"])["people"]["escapes"]
    agree(name, out == np.count_nonzero(found["fields"][PEOPLE[:, 1], PEOPLE[:, 0]] > 0))
    row(
        [
            name,
            f"{seconds['fields'] / seconds['spread']:.1f}×",
            f"{peak_megabytes(*command) * 1e6 / costs.size:.0f}",
            f"{whole['maps']:.1f}",
            f"{whole['routes'] - whole['maps']:.1f}",
            f"{out:,}",
        ]
    )


def main() -> None:
    for name, cells in (("exits", EXITS), ("people", PEOPLE)):
        np.savetxt(SCRATCH / f"{name}.csv", cells + 1, "%d", ",", header="x,y", comments="")
    heading(
        "Speeds, 4096²",
        "Fields over one `spread`",
        "Peak bytes a cell",
        "Whole command, s",
        "10,000 people add, s",
        "Of whom get out",
    )
    for name, make in (("Uniform", uniform), ("Smooth", smooth)):
        time_ground(f"{name}, a wave", make(), is_wave=True)
        time_ground(f"{name}, a fire", make(), is_wave=False)


if __name__ == "__main__":
    main()
