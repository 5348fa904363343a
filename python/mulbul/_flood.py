"""A given rain."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, NoReturn, Unpack, cast, overload

import numpy as np
from numpy.lib.recfunctions import unstructured_to_structured
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._cells import float_type, in_type
from ._checks import choice, note, quantity, thread_count
from ._fill import drainage_of
from ._places import line_through, mask_of, points_of
from ._raster import Raster
from ._types import Array, CellSize, FloodOptions, Grid_co, Labelled, Places

POND = np.dtype(
    [
        ("id", np.int64),
        ("area", float),
        ("capacity", float),
        ("deepest", float),
        ("deepest_row", np.int64),
        ("deepest_column", np.int64),
        ("spill_height", float),
        ("spill_row", np.int64),
        ("spill_column", np.int64),
        ("catchment", float),
        ("spills_into", np.int64),
        ("full_at", float),
    ]
)


@dataclass(frozen=True, eq=False)
class WaterBalance:
    """Where one rainfall goes, in cubic metres: `rain = loss + stored + outflow`.

    `volume` and `spilled_in` have an item for each of `Flood.ponds`.
    """

    rain: float
    loss: float
    stored: float
    outflow: float
    volume: NDArray[np.float64]
    spilled_in: NDArray[np.float64]


class Flood(Generic[Grid_co]):
    """Where rain stands on a terrain, for any rainfall. `flood` makes one."""

    def __init__(self, model: _core.Flood, raster: Raster, metres_at_zero: float) -> None:
        self._model = model
        self._raster = raster
        self._metres_at_zero = metres_at_zero

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Flood cannot leave its process; send its results, or share it by threads"
        )

    def depth(self, rain: float) -> Grid_co:
        """Metres of water after `rain` metres, as float32 with NaN for nodata."""
        depths = self._model.depth(quantity(rain, "rain", "metres"))
        return cast(Grid_co, self._raster.result(depths, "depth", "m", np.nan))

    def onset(self, deeper_than: float = 0.1) -> Grid_co:
        """The metres of rain past which each cell's water is deeper than that; inf if never."""
        onsets = self._model.onset(quantity(deeper_than, "deeper_than", "metres"))
        return cast(Grid_co, self._raster.result(onsets, "onset", "m"))

    def arrival(self, intensity: float, deeper_than: float = 0.1) -> Grid_co:
        """`onset` in seconds, as a hazard for `escape`. `intensity` is in metres a second."""
        rate = quantity(intensity, "intensity", "metres a second", positive=True)
        times = self._model.onset(quantity(deeper_than, "deeper_than", "metres"))
        times *= 1 / rate
        return cast(Grid_co, self._raster.result(times, "arrival", "s"))

    def balance(self, rain: float) -> WaterBalance:
        """Where `rain` metres go."""
        fallen, loss, stored, outflow, ponds = self._model.balance(quantity(rain, "rain", "metres"))
        return WaterBalance(fallen, loss, stored, outflow, *ponds)

    def catchments(self) -> Grid_co:
        """The id of the pond that each cell drains to: 0 for off the map, and -1 for nodata."""
        return cast(Grid_co, self._raster.result(self._model.catchments(), "catchments", None, -1))

    @cached_property
    def ponds(self) -> NDArray[np.void]:
        """A read-only structured array, in metres, which `pandas.DataFrame` takes.

        Its fields are `id` (from 1, in the row order of the ponds' first cells), `area`,
        `capacity`, `deepest`, `deepest_row`, `deepest_column`, `spill_height`, `spill_row`,
        `spill_column`, `catchment` (the area that drains to it directly), `spills_into` (an id, or
        0 for off the map) and `full_at` (a rainfall; inf if never).
        """
        ponds: Array = unstructured_to_structured(self._model.ponds(), POND)
        ponds["spill_height"] += self._metres_at_zero
        ponds.flags.writeable = False
        return ponds


@overload
def flood(dem: Labelled, **options: Unpack[FloodOptions]) -> Flood[Labelled]: ...
@overload
def flood(dem: ArrayLike, **options: Unpack[FloodOptions]) -> Flood[Array]: ...
def flood(
    dem: Any,
    *,
    flow: Literal["steepest", "lowest"] = "steepest",
    runoff: ArrayLike = 1.0,
    buildings: Places | None = None,
    culverts: Iterable[Places] = (),
    holes: Literal["drain", "hold"] = "drain",
    outlets: Places | None = None,
    neighbours: Literal[4, 8] = 8,
    cell_size: CellSize | None = None,
    nodata: float | None = None,
    height_unit: float | None = None,
    threads: int | None = None,
) -> Flood[Any]:
    """Works out, once for every rainfall, where the water stands.

    Rain falls evenly and runs at once to a pit or an outlet. A hollow fills, spills over its lowest
    saddle, and merges with the hollow there once both are full. This is screening: there is no
    flow velocity and no sewer.

    Args:
        dem: Heights. NaN and masked cells are nodata.
        flow: Whether water runs down the steepest descent, or to the lowest neighbour.
        runoff: The share of the rain that runs off, or a grid of shares in which nodata is 1.
        buildings: Places that hold no water, turn it aside, and shed their rain.
        culverts: Lines, each of two or more places, between whose mouths water passes freely.
        holes, outlets, neighbours, cell_size, nodata, height_unit, threads: As in `fill`.

    >>> model = flood([[9] * 6, [9, 5.5, 6, 1, 4, 3], [9] * 6])
    >>> model.depth(0.75)[1].tolist()
    [0.0, 0.5, 0.0, 2.5, 0.0, 0.0]
    >>> float(model.onset(deeper_than=2)[1, 3])
    0.625
    >>> model.ponds[["id", "capacity", "spills_into"]].tolist()
    [(1, 0.5, 2), (2, 3.0, 0)]
    """
    raster = Raster(dem, "dem", nodata)
    raster.check_rising()
    raster.note_undeclared_nodata()
    missing = raster.nodata.find(raster.values)
    heights = in_type(raster.values, float_type(raster.values.dtype), missing, "dem")
    drainage = drainage_of(
        heights,
        missing,
        mask_of(outlets, "outlets", raster),
        choice(neighbours, "neighbours", 4, 8),
        choice(holes, "holes", "drain", "hold") == "hold",
        thread_count(threads),
    )
    by_cell = np.ndim(runoff) > 0
    unit = raster.height_unit(height_unit)
    model = _core.Flood(
        heights,
        drainage,
        raster.cell_sizes(cell_size),
        raster.scale * unit,
        choice(flow, "flow", "steepest", "lowest") == "steepest",
        1 if by_cell else quantity(runoff, "runoff", "shares of 1"),
        _shares(runoff, raster) if by_cell else None,
        mask_of(buildings, "buildings", raster),
        _culvert_lines(culverts, raster),
    )
    return Flood(model, raster, raster.offset * unit)


def _shares(runoff: ArrayLike, raster: Raster) -> Array:
    shares = Raster(runoff, "runoff").check_on(raster).reals(np.float64)
    unknown = np.isnan(shares)
    return np.where(unknown, 1.0, shares) if unknown.any() else shares


def _culvert_lines(culverts: Iterable[Places], raster: Raster) -> list[Array]:
    lines = []
    for culvert in culverts:
        points = points_of(culvert, "culverts", raster.shape).tolist()
        if len(points) < 2:
            raise ValueError("culverts must be a list of lines, such as [[(4, 2), (4, 9)]]")
        if len(line := line_through(points)) > 1:
            lines.append(line)
        else:
            note(f"the culvert at {tuple(points[0])} lies within one cell, and so does nothing")
    return lines
