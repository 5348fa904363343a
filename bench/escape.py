"""`escape` at 4096²: its fields against one `spread`, its memory, and 10,000 people's routes.

There are eight exits. A wave from the west takes them in turn, and makes people change exits.
A fire grows from the middle, at half their speed. With only one exit, near a corner, hundreds must
skirt that fire.
"""

import ctypes
import json
from functools import partial

import numpy as np
import rasterio
from grounds import SIDE, Costs, smooth, uniform
from measure import MULBUL, SCRATCH, agree, heading, output_of, peak_megabytes, race, row
from numpy.typing import NDArray
from spread import LIBRARY, by_mulbul

LIBRARY.bench_escape.restype = ctypes.POINTER(ctypes.c_double)
RNG = np.random.default_rng(1)
EXITS = RNG.integers(0, SIDE, (8, 2))
ONE_EXIT = np.array([[SIDE // 16, SIDE // 32]])
PEOPLE = RNG.integers(0, SIDE, (10_000, 2))


def write(name: str, cells: NDArray[np.floating]) -> None:
    layout = {"height": SIDE, "width": SIDE, "count": 1, "dtype": cells.dtype}
    with rasterio.open(
        SCRATCH / name, "w", transform=rasterio.Affine(1, 0, 0.5, 0, 1, 0.5), **layout
    ) as file:
        file.write(cells, 1)


def fields(
    costs: Costs, hazard: NDArray[np.float64], places: NDArray[np.int64] = EXITS
) -> NDArray[np.float64]:
    exits = (places[:, 1] * SIDE + places[:, 0]).astype(np.uint64)
    latest = LIBRARY.bench_escape(
        ctypes.c_void_p(costs.ctypes.data),
        ctypes.c_void_p(hazard.ctypes.data),
        ctypes.c_size_t(SIDE),
        ctypes.c_void_p(exits.ctypes.data),
        ctypes.c_size_t(len(exits)),
        1,
    )
    return np.ctypeslib.as_array(latest, costs.shape)


def fire_on(costs: Costs) -> NDArray[np.float64]:
    return np.maximum(2 * by_mulbul(costs, (SIDE // 2, SIDE // 2), 0) - 1000, 0)


def write_scene(costs: Costs, hazard: NDArray[np.float64]) -> None:
    write("speeds.tif", 1 / costs.astype(np.float64))
    write("hazard.tif", hazard)


def command_with(exits: str) -> tuple[object, ...]:
    return (
        MULBUL,
        "escape",
        SCRATCH / "speeds.tif",
        SCRATCH / "escape",
        "--speed",
        "1m/s",
        "--exits",
        SCRATCH / f"{exits}.csv",
        "--hazard",
        SCRATCH / "hazard.tif",
        "--hazard-unit",
        "s",
        "--overwrite",
        "--quiet",
        "--json",
    )


def count_out(name: str, printed: bytes, latest: NDArray[np.float64]) -> int:
    out: int = json.loads(printed)["people"]["escapes"]
    agree(name, out == np.count_nonzero(latest[PEOPLE[:, 1], PEOPLE[:, 0]] > 0))
    return out


def time_ground(name: str, costs: Costs, is_wave: bool) -> None:
    wave = np.tile(300 + 1.5 * np.arange(SIDE), (SIDE, 1))
    hazard = wave if is_wave else fire_on(costs)
    seconds, found = race(
        {
            "spread": lambda: by_mulbul(costs, (SIDE // 2, SIDE // 2), 1),
            "fields": lambda: fields(costs, hazard),
        },
        rounds=7,
    )

    write_scene(costs, hazard)
    command = command_with("exits")
    whole, printed = race(
        {
            "maps": lambda: output_of(*command),
            "routes": lambda: output_of(*command, "--people", SCRATCH / "people.csv"),
        },
        rounds=2,
        patience=20,
    )
    out = count_out(name, printed["routes"], found["fields"])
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


def time_skirting(name: str, costs: Costs) -> None:
    hazard = fire_on(costs)
    write_scene(costs, hazard)
    options = ("--people", SCRATCH / "people.csv", "--threads", 1)
    seconds, printed = race(
        {exits: partial(output_of, *command_with(exits), *options) for exits in ("exits", "exit")},
        rounds=3,
        patience=30,
    )
    out = count_out(name, printed["exit"], fields(costs, hazard, ONE_EXIT))
    row(
        [
            name,
            f"{seconds['exits']:.1f}",
            f"{seconds['exit']:.1f}",
            f"{seconds['exit'] / seconds['exits']:.1f}×",
            f"{out:,}",
        ]
    )


def main() -> None:
    for name, cells in (("exits", EXITS), ("exit", ONE_EXIT), ("people", PEOPLE)):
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
    heading(
        "A fire and 10,000 people, on one thread",
        "Whole command with eight exits, s",
        "With one, s",
        "Ratio",
        "Get out by the one",
    )
    for name, make in (("Uniform", uniform), ("Smooth", smooth)):
        time_skirting(name, make())


if __name__ == "__main__":
    main()
