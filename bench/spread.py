"""The `spread` kernel against its peers, on the same costs in memory, from the middle."""

import ctypes

import dijkstra3d
import numpy as np
import tcod.path
from grounds import GROUNDS, Costs
from measure import agree, heading, kernels, race, row
from numpy.typing import NDArray
from results import record
from skimage.graph import MCP_Geometric

LIBRARY = kernels()
LIBRARY.bench_spread.restype = ctypes.POINTER(ctypes.c_double)


def middle_of(costs: Costs) -> tuple[int, int]:
    rows, columns = np.nonzero(np.isfinite(costs))
    nearest = np.argmin(np.hypot(rows - len(costs) / 2, columns - len(costs) / 2))
    return int(rows[nearest]), int(columns[nearest])


def by_mulbul(costs: Costs, source: tuple[int, int], threads: int) -> NDArray[np.float64]:
    side = len(costs)
    sizes = map(ctypes.c_size_t, (side, source[0] * side + source[1]))
    arrival = LIBRARY.bench_spread(ctypes.c_void_p(costs.ctypes.data), *sizes, threads)
    return np.ctypeslib.as_array(arrival, costs.shape)


def by_tcod(costs: NDArray[np.int32], source: tuple[int, int]) -> None:
    field = tcod.path.maxarray(costs.shape, dtype=np.int32)
    field[source] = 0
    tcod.path.dijkstra2d(field, costs, cardinal=5, diagonal=7, out=field)


def time_ground(name: str, costs: Costs) -> None:
    source = middle_of(costs)
    walls = np.isinf(costs)
    # Each peer gets its input in its own form before the clock starts.
    whole = np.where(walls, 0, np.round(costs * 100)).astype(np.int32)
    columns_first = np.asfortranarray(~walls if walls.any() else costs)
    by_dijkstra3d = (
        dijkstra3d.euclidean_distance_field if walls.any() else dijkstra3d.distance_field
    )
    seconds, fields = race(
        {
            "one": lambda: by_mulbul(costs, source, 1),
            "two": lambda: by_mulbul(costs, source, 2),
            "dijkstra3d": lambda: by_dijkstra3d(columns_first, source),
            "MCP": lambda: MCP_Geometric(costs).find_costs([source])[0],
            "tcod": lambda: by_tcod(whole, source),
            "copy": lambda: costs.astype(np.float64),
        },
        rounds=15,
        patience=6,
    )
    agree(
        name,
        np.allclose(fields["one"], fields["MCP"], rtol=1e-9)
        and np.array_equal(fields["one"], fields["two"]),
    )
    lead = record("spread", name, costs.size, seconds, "dijkstra3d", "MCP", "tcod").lead
    speeds = (f"{costs.size / 1e6 / taken:.3g}" for taken in seconds.values())
    row([name, *speeds, f"{lead:.1f}×", f"{seconds['one'] / seconds['two']:.2f}×"])


def main() -> None:
    heading(
        "Mcells/s",
        "1 thread",
        "2 threads",
        "dijkstra3d",
        "MCP",
        "tcod",
        "A copy",
        "1 thread over the best peer",
        "2 threads over 1",
    )
    for name, make in GROUNDS.items():
        time_ground(name, make())


if __name__ == "__main__":
    main()
