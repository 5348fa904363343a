"""Fire in fuel, wind and slope."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._checks import Finding, choice, note, quantities, quantity, thread_count
from ._findings import Wording
from ._landscape import Layers, is_path
from ._places import Located
from ._raster import Raster
from ._shapes import need
from ._spread import set_starts
from ._tables import Tables, structured
from ._types import Array, CellSize, Places

Path = str | os.PathLike[str]
_HEIGHTS = ("20ft", "10m", "midflame")
_UNITS = {"lead_time": "s", "probability": None, "rate": "m/s"}
_UNITS |= {"heading": "degrees", "flame": "m", "intensity": "kW/m", "fire_type": None}


class Wind(NamedTuple):
    """In metres a second, from degrees clockwise from true north, from `start` seconds on."""

    speed: float
    wind_from: float
    start: float = 0.0


@dataclass(frozen=True)
class Scenario:
    """What it has stands in for that argument of `wildfire`."""

    wind: float | None = None
    wind_from: float | str | None = None
    moisture: Sequence[float] | None = None
    sources: Places | None = None
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Wildfire:
    """What `wildfire` found. Grids are float32, or None if the call lacked what they need.

    Attributes:
        arrival: In seconds, or inf: a hazard for `escape`. Of scenarios, the least.
        lead_time: The seconds that a fire in each cell needs to reach a protected place, or inf.
        probability: The scenarios' weighted share in which each cell burns.
        rate, heading, flame, intensity: Of a head fire under the first wind: metres a second,
            degrees clockwise from the grid's north, metres, and kW/m.
        fire_type: As uint8: 0 unburnable, 1 surface, 2 torching and 3 crowning.
        perimeters: A table of `id`, `time` and the `area` burnt by then.
        protect: A table of each protected place's `name`, `row`, `column` and `arrival`.
    """

    arrival: Any
    lead_time: Any
    probability: Any
    rate: Any
    heading: Any
    flame: Any
    intensity: Any
    fire_type: Any
    perimeters: Any
    protect: Any
    findings: tuple[Finding, ...]
    _trigger: Any = field(repr=False)
    _tables: Tables = field(repr=False)

    def perimeter_outlines(self) -> Any:
        """A GeoDataFrame of the ground that has burnt by each of the `perimeters`."""
        if self.perimeters is None:
            raise ValueError("perimeter_outlines needs a fire with sources")
        return self._outlines(self.perimeters, "time", self.arrival, "perimeter_outlines")

    def trigger_outline(self) -> Any:
        """A GeoDataFrame of the ground from which a fire is within `trigger` of those protected."""
        if self._trigger is None:
            raise ValueError("trigger_outline needs protect and trigger")
        return self._outlines(self._trigger, "lead_time", self.lead_time, "trigger_outline")

    def _outlines(self, table: NDArray[np.void], column: str, times: Any, use: str) -> Any:
        seconds = np.asarray(times, float).reshape(self._tables.grid.shape)
        table = table[table["area"] > 0]
        rows = [
            self._tables.outlines(
                table[i : i + 1], (seconds <= row[column]) * np.int32(row["id"]), use
            )
            for i, row in enumerate(table)
        ]
        return need("pandas").concat(rows, ignore_index=True)


def wildfire(
    fuel: ArrayLike | Path,
    sources: Places | None = None,
    *,
    moisture: Sequence[float] | Mapping[int, Sequence[float]] | Path | None = None,
    wind: float | None = None,
    wind_from: float | str | None = None,
    weather: Sequence[Wind] | Path | None = None,
    wind_height: Literal["20ft", "10m", "midflame"] | None = None,
    wind_limit: bool = True,
    start: ArrayLike = 0.0,
    until: float | None = None,
    every: float | None = None,
    block: Places | None = None,
    dem: ArrayLike | None = None,
    slope: ArrayLike | None = None,
    slope_unit: Literal["degrees", "percent"] | None = None,
    aspect: ArrayLike | None = None,
    canopy_cover: ArrayLike | None = None,
    canopy_height: ArrayLike | None = None,
    canopy_base: ArrayLike | None = None,
    canopy_density: ArrayLike | None = None,
    foliar_moisture: float = 100.0,
    fuel_models: Any = None,
    protect: Places | None = None,
    trigger: float | None = None,
    scenarios: Sequence[Scenario] = (),
    behaviour: bool = True,
    cell_size: CellSize | None = None,
    nodata: float | None = None,
    height_unit: float | None = None,
    threads: int | None = None,
) -> Wildfire:
    """Spreads a fire by Rothermel's model, and says how it burns.

    Args:
        fuel: Numbers of fuel models, or the path of an `.lcp` or of LANDFIRE's GeoTIFF.
        sources, start: The ignitions, and the seconds at which they start, as in `spread`.
        moisture: Five percentages (1 h, 10 h and 100 h dead, live herbaceous, live woody); those
            by fuel model, with 0 for any; or the path of an `.fms`.
        wind, wind_from: Metres a second, and degrees clockwise from true north. A plain array has
            north at the top.
        weather: Or several `Wind`s, or the path of an `.wxs` or of a table.
        wind_height: Where it was measured; by default, 20 ft above the vegetation.
        wind_limit: Whether to apply Rothermel's.
        until, every: The seconds to burn for, and between `perimeters`.
        block: Fuel breaks.
        dem, slope, slope_unit, aspect: Heights; or the slope, and the degrees that it faces.
        canopy_cover, canopy_height, canopy_base, canopy_density: In percent, metres and kg/m³.
        foliar_moisture: In percent.
        fuel_models: Your own: a DataFrame or a CSV's path, with the command's columns.
        protect, trigger: Places to map the `lead_time` to, and the seconds that they need.
        scenarios: Each is a fire of its own, and they run side by side.
        behaviour: Whether to make the maps of `rate` and the like.
        cell_size, nodata, height_unit, threads: As in `fill`.

    >>> grass = {"moisture": (6, 7, 8, 60, 90), "dem": [[0, 0, 0]], "cell_size": 30}
    >>> fire = wildfire([[1, 1, 1]], (0, 1), wind=5, wind_from=270, **grass)
    >>> [round(float(seconds)) for seconds in fire.arrival[0]]
    [530, 0, 86]
    """
    if dem is not None and (slope is not None or aspect is not None):
        raise ValueError("dem gives the slope and the aspect; pass it or those, not both")
    layers, workers = Layers(fuel, nodata), thread_count(threads)
    given = {"dem": dem, "slope": slope, "aspect": aspect, "canopy_cover": canopy_cover}
    given |= {"canopy_height": canopy_height, "canopy_base": canopy_base}
    for name, grid in (given | {"canopy_density": canopy_density}).items():
        layers.add(name, grid, slope_unit, height_unit)
    raster = layers.fuel
    ignitions, guarded = Located(sources, "sources", raster), Located(protect, "protect", raster)
    set_starts(ignitions, start)
    end = np.inf if until in (None, np.inf) else quantity(until, "until", "seconds")
    with Wording(raster) as wording:
        landscape = layers.for_library(fuel_models, block, foliar_moisture, cell_size, workers)
        del layers
        grids, perimeters, zone, reached, found = landscape.burn(
            ignitions.places,
            end,
            None if every is None else quantity(every, "every", "seconds"),
            _steady(wind, wind_from),
            _weather(weather, wind_height),
            _HEIGHTS.index(choice(wind_height or "20ft", "wind_height", *_HEIGHTS)),
            bool(wind_limit),
            _moistures(moisture),
            guarded.places,
            None if trigger is None else quantity(trigger, "trigger", "seconds"),
            [_scenario(scenario, raster) for scenario in scenarios],
            bool(behaviour),
            workers,
        )
        findings = wording.report(raster.check_frame(is_measured=cell_size is None) + found)
    tables = Tables(raster, guarded.has_layer)
    tags = _core.hazard_tags(found, end)
    return Wildfire(
        arrival=raster.hazard(grids["arrival"], tags) if "arrival" in grids else None,
        **{name: _result(grids.get(name), name, raster) for name in _UNITS},
        perimeters=structured(perimeters, None) if perimeters else None,
        protect=tables.table(reached, guarded.layer) if reached else None,
        findings=findings,
        _trigger=structured(zone, None) if zone else None,
        _tables=tables,
    )


def _result(values: Array | None, name: str, raster: Raster) -> Any:
    return None if values is None else raster.result(values, name, _UNITS[name])


def _steady(wind: Any, wind_from: Any) -> tuple[float | None, float | None]:
    if isinstance(wind_from, str):
        wind_from = _core.parse_bearing(wind_from, "wind_from")
    return (
        None if wind is None else quantity(wind, "wind", "metres a second"),
        None if wind_from is None else quantity(wind_from, "wind_from", "degrees"),
    )


def _weather(given: Any, height: str | None) -> list[tuple[float, float, float]]:
    if is_path(given):
        option = 'wind_height="10m"' if height is None else ""
        return _core.read_weather(os.fspath(given), option, note)
    if given is not None and not all(isinstance(wind, Wind) for wind in given):
        raise TypeError("weather must be a list of mulbul.Wind(speed, wind_from, start), or a path")
    return [(float(speed), float(angle), float(start)) for speed, angle, start in given or ()]


def _moistures(given: Any) -> dict[int, list[float]]:
    if is_path(given):
        return _core.read_moisture(os.fspath(given))
    each = given if isinstance(given, Mapping) else {} if given is None else {0: given}
    return {int(model): quantities(five, "moisture", "percent") for model, five in each.items()}


def _scenario(given: Any, raster: Raster) -> tuple[Any, ...]:
    if not isinstance(given, Scenario):
        raise TypeError(f"scenarios must each be a mulbul.Scenario, not {given!r}")
    ignitions = Located(given.sources, "sources", raster)
    set_starts(ignitions)
    moisture = None if given.moisture is None else quantities(given.moisture, "moisture", "percent")
    weight = quantity(given.weight, "weight", "any unit")
    return *_steady(given.wind, given.wind_from), moisture, ignitions.places, weight
