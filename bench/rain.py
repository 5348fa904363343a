"""The `rain` kernel against a plain sum of the same heights, and against two pointers."""

import ctypes
from functools import partial

import numpy as np
from measure import agree, heading, kernels, race, row
from results import record

COUNT = 10**7


def main() -> None:
    library = kernels()
    functions = {name: library[f"bench_{name}"] for name in ("rain", "sum", "two_pointers")}
    for function in functions.values():
        function.restype = ctypes.c_int64
    rng = np.random.default_rng(1)
    inputs = {
        "Random, 0 to 500": rng.integers(0, 501, COUNT),
        "Random, 0 to 10⁹": rng.integers(0, 10**9, COUNT),
        "A rough slope (the worst case)": np.arange(COUNT) + rng.integers(0, 500, COUNT),
    }
    heading(
        "10⁷ heights",
        "`rain`, ms",
        "Sum, ms",
        "Two pointers, ms",
        "Time over the sum's",
        "Speed over two pointers",
    )
    for name, heights in inputs.items():
        arguments = (ctypes.c_void_p(heights.ctypes.data), ctypes.c_size_t(COUNT))
        entrants = {k: partial(f, *arguments) for k, f in functions.items()}
        seconds, water = race({**entrants, "copy": heights.copy}, rounds=31)
        times = {"one": seconds["rain"], "Two pointers": seconds["two_pointers"]}
        record("rain", name, COUNT, {**times, "copy": seconds.pop("copy")}, "Two pointers")
        agree(name, water["rain"] == water["two_pointers"] and water["sum"] == heights.sum())
        ratios = (seconds["rain"] / seconds["sum"], seconds["two_pointers"] / seconds["rain"])
        row([name, *(f"{s * 1e3:.1f}" for s in seconds.values()), *(f"{r:.2f}×" for r in ratios)])


if __name__ == "__main__":
    main()
