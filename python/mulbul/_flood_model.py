"""What `flood` returns."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._checks import Finding, quantities, quantity
from ._findings import Wording
from ._storm import Storm, library_storm
from ._tables import Tables, structured
from ._terrain import Terrain
from ._types import Array, Grid_co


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


# A number for all cells, and a grid that has one for each.
Loss = tuple[float | None, Array | None]


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that a study is made from. Its grids may be the caller's own memory."""

    terrain: Terrain
    rains: list[float]
    steepest: bool
    storm: Storm | None
    runoff: Loss
    initial_loss: Loss
    curve_number: Loss
    sea: _core.Places
    sea_level: float | None
    floors: list[float]
    diverts: list[bool]
    min_depth: float
    min_volume: float
    threads: int

    def study(self) -> _core.FloodStudy:
        rain = self.rains, library_storm(self.storm) if self.storm else None, self.steepest
        losses = self.runoff, self.initial_loss, self.curve_number
        town = self.sea, self.sea_level, self.floors, self.diverts
        listed = self.min_depth, self.min_volume
        options = *rain, *losses, *town, *listed, self.threads
        return _core.FloodStudy(self.terrain.for_library(), *options)

    def fingerprint(self) -> list[int]:
        grids = (grid for _, grid in (self.runoff, self.initial_loss, self.curve_number))
        return self.terrain.fingerprint() + [_core.fingerprint(g) for g in grids if g is not None]

    def check_unchanged(self, fingerprint: list[int], error: type[Exception]) -> None:
        if self.fingerprint() != fingerprint:
            raise error(
                "this Flood's dem or losses have since been changed in place, and it would be "
                "rebuilt from them; give flood a copy"
            )


class Flood(Generic[Grid_co]):
    """Where rain stands on a terrain, for any rainfall. `flood` makes one."""

    def __init__(self, inputs: Inputs, tables: Tables, buildings: Any, culverts: Any) -> None:
        self._inputs, self._tables = inputs, tables
        self._buildings_layer, self._culverts_layer = buildings, culverts
        self._fingerprint = inputs.fingerprint()
        with Wording(tables.grid, {"dem": (inputs.terrain.unit, inputs.terrain.offset)}) as wording:
            self._study = inputs.study()
        of_culverts = self._study.culverts()[1] if len(inputs.terrain.culverts) else []
        self.findings: tuple[Finding, ...] = wording.report(self._study.findings() + of_culverts)

    def __getstate__(self) -> dict[str, Any]:
        """Its inputs, which are far smaller than the model."""
        self._inputs.check_unchanged(self._fingerprint, pickle.PicklingError)
        kept = (
            "_inputs",
            "_tables",
            "_buildings_layer",
            "_culverts_layer",
            "_fingerprint",
            "findings",
        )
        return {name: vars(self)[name] for name in kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._study = self._inputs.study()

    def depth(self, rain: ArrayLike) -> Grid_co:
        """Metres of water after `rain` metres, as float32 with NaN for nodata.

        For a list of rains, the grids are stacked along a first axis, "rain".
        """
        return self._for_rains(rain, self._study.depth, "depth", "m")

    def flow(self, rain: ArrayLike) -> Grid_co:
        """The cubic metres that pass each cell, in the same form as `depth`."""
        return self._for_rains(rain, self._study.flow, "flow", "m3")

    def _for_rains(
        self, rain: Any, make: Callable[[float], Array], name: str, unit: str
    ) -> Grid_co:
        if np.ndim(rain) == 0:
            return self._grid(make(_rain(rain)), name, unit, np.nan)
        rains = quantities(rain, "rain", "metres")
        depths = np.empty((len(rains), *self._tables.grid.shape), np.float32)
        for layer, each in zip(depths, rains, strict=True):
            layer[:] = make(_rain(each))
        blank = np.broadcast_to(np.float32(0), depths.shape[1:])
        one: Any = self._grid(blank, name, unit, np.nan)
        if isinstance(one, np.ma.MaskedArray):
            masks = np.broadcast_to(np.ma.getmask(one), depths.shape).copy()
            return cast(Grid_co, np.ma.MaskedArray(depths, masks))
        if isinstance(one, np.ndarray):
            return cast(Grid_co, depths)
        stack = one.expand_dims(rain=rains).copy(data=depths.reshape(len(rains), *one.shape))
        stack.encoding, stack["rain"].attrs = one.encoding, {"units": "m"}
        return cast(Grid_co, stack)

    def onset(self, deeper_than: float = 0.1) -> Grid_co:
        """The metres of rain past which each cell's water is deeper than that; inf if never."""
        return self._grid(self._study.onset(_depth(deeper_than)), "onset", "m")

    def arrival(self, intensity: float | Storm, deeper_than: float = 0.1) -> Grid_co:
        """`onset` in seconds, as a hazard for `escape`.

        `intensity` is a `Storm`, or the metres a second of a rain that never ends. A building
        or an enclosed hole has the earliest arrival beside it.
        """
        storm = intensity if isinstance(intensity, Storm) else Storm.steady(intensity)
        times, findings = self._study.arrival(library_storm(storm), _depth(deeper_than))
        Wording().report(findings)
        return cast(Grid_co, self._tables.grid.hazard(times, _core.pond_tags()))

    def sea_onset(self) -> Grid_co:
        """The sea's level past which each cell is under it, in metres; inf if it never is."""
        inputs = self._inputs
        inputs.check_unchanged(self._fingerprint, ValueError)
        with Wording(self._tables.grid):
            levels = _core.sea_onset(inputs.terrain.for_library(), inputs.sea, inputs.threads)
        return self._grid(levels, "sea_onset", "m", np.nan)

    def catchments(self) -> Grid_co:
        """The id of the pond that each cell drains to: 0 for off the map, and -1 for nodata."""
        return self._grid(self._study.catchments(), "catchments", None, -1)

    def balance(self, rain: float) -> WaterBalance:
        """Where `rain` metres go."""
        fallen, loss, stored, outflow, ponds = self._study.balance(_rain(rain))
        if self._inputs.min_depth or self._inputs.min_volume:
            ponds = ponds[:, self.ponds["id"] - 1]
        return WaterBalance(fallen, loss, stored, outflow, *ponds)

    def balances(self, deeper_than: float = 0.1) -> NDArray[np.void]:
        """A structured array with a row for each of `rains`.

        Its fields are `rain` (the rainfall); `fallen`, `loss`, `stored` and `outflow` in cubic
        metres; the area `flooded`; and with buildings, `buildings_reached` by water that deep.
        """
        self._check_rains()
        Wording().report(self._study.check_ranking(_depth(deeper_than)))
        return structured(self._study.balances(_depth(deeper_than)), None)

    @cached_property
    def ponds(self) -> NDArray[np.void]:
        """A read-only structured array, in metres, which `pandas.DataFrame` takes.

        Its fields are `id` (from 1, in the row order of the ponds' first cells), `area`,
        `capacity`, `deepest`, `deepest_row`, `deepest_column`, `spill_height`, `spill_row`,
        `spill_column`, `catchment` (the area that drains to it directly), `spills_into` (the next
        listed pond, or 0 for off the map) and `full_at` (a rainfall; inf if never). For each of
        `rains` there follow such as `volume_60mm` and `spilled_in_60mm`; then `upstream` (the area
        that drains to it once all are full) and `touches_edge`; and on a DataArray, the
        deepest point's `x` and `y`, `spill_x` and `spill_y`.
        """
        return structured(self._study.ponds(), self._tables.grid.frame)

    def pond_outlines(self) -> Any:
        """`ponds` as a GeoDataFrame, with the area that each covers when full."""
        return self._tables.outlines(self.ponds, self._study.pond_cells())

    def catchment_outlines(self) -> Any:
        """A GeoDataFrame of what drains to each of `ponds` past no other: its `id` and `area`."""
        table = structured(self._study.listed_catchments(), None)
        return self._tables.outlines(table, self._study.catchment_cells(), "catchment_outlines")

    def water_outlines(self, rain: float, deeper_than: float = 0.1) -> Any:
        """A GeoDataFrame of the water so deep: `pond` (0 for the sea), `area` and `deepest`."""
        columns, ids = self._study.water(_rain(rain), _depth(deeper_than))
        return self._tables.outlines(structured(columns, None), ids, "water_outlines")

    def flow_paths(self, min_flow: float | None = None) -> Any:
        """A GeoDataFrame of the lines that carry `min_flow` cubic metres in the heaviest rain.

        Each has its `length`, and for each rain such as `flow_60mm`.
        """
        self._check_rains()
        least = None if min_flow is None else quantity(min_flow, "min_flow", "cubic metres")
        columns, lines = self._study.flow_paths(least)
        return self._tables.lines(
            structured(columns, None), [line[0] for line in lines], "flow_paths"
        )

    @cached_property
    def culverts(self) -> Any:
        """A table of where each culvert's mouths came to lie, and the cubic metres that it passed.

        Its fields are `inlet_row`, `inlet_column`, `outlet_row`, `outlet_column`, and for each rain
        such as `passed_60mm`.
        """
        return self._tables.table(self._study.culverts()[0], self._culverts_layer)

    @cached_property
    def outflows(self) -> Any:
        """A table of the cells by which water leaves the map.

        Its fields are `row`, `column`, `catchment`, for each rain such as `outflow_60mm`, and as
        for a pond, `upstream` and `touches_edge`.
        """
        return self._tables.table(self._study.outflows())

    def buildings(self, deeper_than: float = 0.1) -> Any:
        """A table of the worst of the water beside each building.

        Its fields are `row`, `column`, for each rain such as `depth_60mm`, `onset` (the rain past
        which the water is that far above its floor), `rank` (from 1 for the first reached, or
        NaN if never), the `pond` that reaches it, and such as `flow_60mm`, the most beside it.
        """
        Wording().report(self._study.check_ranking(_depth(deeper_than)))
        return self._tables.table(self._study.buildings(_depth(deeper_than)), self._buildings_layer)

    def _check_rains(self) -> None:
        if not self._study.rains():
            raise ValueError("there are no rains; give them to flood, as in rains=[0.02, 0.06]")

    def _grid(self, values: Array, name: str, units: str | None, nodata: Any = None) -> Grid_co:
        return cast(Grid_co, self._tables.grid.result(values, name, units, nodata))


def _rain(rain: Any) -> float:
    metres = quantity(rain, "rain", "metres")
    Wording().report(_core.check_rain(metres))
    return metres


def _depth(deeper_than: Any) -> float:
    return quantity(deeper_than, "deeper_than", "metres")
