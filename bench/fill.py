"""The `fill` kernel against its peers, on the same arrays in memory."""

import ctypes
from statistics import geometric_mean

import numpy as np
import richdem
import topotoolbox
from measure import agree, heading, kernels, race, row, silenced
from results import record
from skimage.morphology import reconstruction
from terrains import REAL, Heights, all_terrains, mirrored

SIDE = 4096
NODATA = -99999
LIBRARY = kernels()
LIBRARY.bench_fill.restype = ctypes.POINTER(ctypes.c_float)


def by_mulbul(heights: Heights, threads: int) -> Heights:
    """The result is valid until the next call with as many threads."""
    sizes = map(ctypes.c_size_t, heights.shape)
    levels = LIBRARY.bench_fill(ctypes.c_void_p(heights.ctypes.data), *sizes, threads)
    return np.ctypeslib.as_array(levels, heights.shape)


def time_terrain(name: str, heights: Heights) -> tuple[float, float]:
    # Each peer gets its input in its own form before the clock starts.
    holes = np.isnan(heights)
    marked = np.where(holes, np.float32(NODATA), heights)
    for_topotoolbox = topotoolbox.GridObject()
    for_topotoolbox.z = heights
    for_richdem = richdem.rdarray(marked, no_data=NODATA, geotransform=(0, 1, 0, 0, 0, -1))
    seeds = marked.copy()
    seeds[1:-1, 1:-1][~holes[1:-1, 1:-1]] = marked.max()

    with silenced():
        seconds, levels = race(
            {
                "one": lambda: by_mulbul(heights, 1),
                "two": lambda: by_mulbul(heights, 2),
                "TopoToolbox": lambda: for_topotoolbox.fillsinks().z,
                "RichDEM": lambda: richdem.FillDepressions(for_richdem),
                "scikit-image": lambda: reconstruction(seeds, marked, method="erosion"),
                "copy": heights.copy,
            },
            rounds=15,
        )
    del levels["copy"]
    if holes.any():
        del levels["RichDEM"]  # it fills enclosed nodata, where the others drain it
    for entrant, found in levels.items():
        agree(f"{entrant} on {name}", np.array_equal(found[~holes], levels["one"][~holes]))

    group = "fill" if name in REAL else "fill_made"
    lead = record(group, name, heights.size, seconds, "TopoToolbox", "RichDEM", "scikit-image").lead
    gain = seconds["one"] / seconds["two"]
    speeds = (f"{heights.size / 1e6 / taken:.3g}" for taken in seconds.values())
    row([name, *speeds, f"{lead:.1f}×", f"{gain:.2f}×"])
    return lead, gain


def time_growth(name: str) -> None:
    small, large = mirrored(name, SIDE), mirrored(name, 13_000)
    seconds, _ = race(
        {"small": lambda: by_mulbul(small, 1), "large": lambda: by_mulbul(large, 1)}, rounds=5
    )
    each = seconds["small"] / small.size * 1e9, seconds["large"] / large.size * 1e9
    row([name, *(f"{taken:.2f}" for taken in each), f"{each[1] / each[0]:.2f}×"])


def main() -> None:
    heading(
        "Mcells/s at 4096²",
        "1 thread",
        "2 threads",
        "TopoToolbox",
        "RichDEM",
        "scikit-image",
        "A copy",
        "1 thread over the best peer",
        "2 threads over 1",
    )
    ratios = {name: time_terrain(name, make(SIDE)) for name, make in all_terrains().items()}
    lead, gain = map(geometric_mean, zip(*(ratios[name] for name in REAL), strict=True))
    row(["Geometric mean of the first four", *[""] * 6, f"**{lead:.1f}×**", f"**{gain:.2f}×**"])

    heading("ns a cell, 1 thread", "4096²", "13,000²", "Ratio")
    for name in REAL:
        time_growth(name)


if __name__ == "__main__":
    main()
