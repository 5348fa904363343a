"""Moving water."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._checks import Finding, note, quantity, thread_count
from ._findings import Wording
from ._places import Located
from ._raster import Raster
from ._storm import Series, Storm, check_storm, library_storm
from ._tables import Tables, structured
from ._terrain import Town
from ._types import Array, CellSize, Grid_co, InundateOptions, Labelled, Places

Rows = tuple[list[float], list[float]]


@dataclass(frozen=True, eq=False)
class Inundation(Generic[Grid_co]):
    """What `inundate` found. Grids are float32, with NaN for nodata and buildings.

    Attributes:
        depth: In metres, at the end.
        frames: With `every`, the depth at each time of the `balance`; else none.
        peak_depth, peak_speed: Over every step.
        arrival: Seconds until the water is `deeper_than`, or inf: a hazard for `escape`. A building
            has the earliest beside it.
        hazard: 1 to 6 for H1 to H6, as uint8; 0 if never wet, and 255 for nodata and buildings.
        gauges: A table of `name`, `time`, `level`, `depth` and `speed`.
        balance: A table of `time`, and the cubic metres of `start`, `rain`, `inflow`, `loss`,
            `outflow`, `stored` and `error`.
        buildings: A table of the `peak_depth`, `peak_speed`, `hazard` and `arrival` beside each.
        flooded: The square metres of land that the water arrives at after the start.
    """

    depth: Grid_co
    frames: tuple[Grid_co, ...]
    peak_depth: Grid_co
    peak_speed: Grid_co
    arrival: Grid_co
    hazard: Grid_co
    gauges: NDArray[np.void]
    balance: NDArray[np.void]
    buildings: Any
    flooded: float
    steps: int
    findings: tuple[Finding, ...]


@overload
def inundate(
    dem: Labelled, until: float, **options: Unpack[InundateOptions]
) -> Inundation[Labelled]: ...
@overload
def inundate(
    dem: ArrayLike, until: float, **options: Unpack[InundateOptions]
) -> Inundation[Array]: ...
def inundate(
    dem: Any,
    until: float,
    *,
    storm: Storm | None = None,
    inflow: Places | None = None,
    discharge: float | Series | Sequence[float | Series] | None = None,
    sea: Places | None = None,
    sea_level: float | Series | None = None,
    water: ArrayLike | None = None,
    manning: ArrayLike | None = None,
    manning_areas: Any = None,
    infiltration: ArrayLike = 0.0,
    initial_loss: ArrayLike = 0.0,
    open_edges: str | Sequence[str] = "all",
    buildings: Places | None = None,
    gauges: Places | None = None,
    every: float | None = None,
    deeper_than: float = 0.1,
    cell_size: CellSize | None = None,
    nodata: float | None = None,
    height_unit: float | None = None,
    threads: int | None = None,
) -> Inundation[Any]:
    """Solves the shallow-water equations for `until` seconds, from rain, a river, a dam or the sea.

    Args:
        dem: Heights. NaN and masked cells are nodata.
        storm: The rain, such as `Storm.steady(intensity, duration)`.
        inflow, discharge: Places, and the cubic metres a second that each brings: one for each, or
            one that each has. A GeoDataFrame's column "discharge" overrides that.
        sea, sea_level: Open water, which is held at that height in metres. Unless there is
            `water`, all the ground that it reaches starts full.
        water: A grid of depths at the start, such as a reservoir's.
        manning: Manning's n, or a grid of them. By default it is 0.04, with a note.
        manning_areas: A GeoDataFrame with a column "n", which is laid over that.
        infiltration: The metres a second of any water that soak in, or a grid of them.
        initial_loss: The metres of rain that are lost before any runs off, or a grid of them.
        open_edges: Where water leaves: "all", "none", or some of "north", "east", "south" and
            "west". A plain array has north at the top.
        buildings: Places that are walls, and shed their rain.
        gauges: Places to record the water at.
        every: The seconds between `frames`, and rows of the tables. By default those have 200.
        deeper_than: The metres that count as the water's arrival.
        cell_size, nodata, height_unit, threads: As in `fill`.

    >>> closed = {"manning": 0.03, "open_edges": "none"}
    >>> pond = inundate([[0, 0, 1]], 600, water=[[0.4, 0, 0]], **closed)
    >>> [round(float(depth), 1) for depth in pond.depth[0]]
    [0.2, 0.2, 0.0]
    """
    raster = Raster(dem, "dem", nodata)
    raster.check_rising()
    town = Town(raster, None, buildings, None)
    inflows, points = Located(inflow, "inflow", raster), Located(gauges, "gauges", raster, "cells")
    areas = Located(manning_areas, "manning_areas", raster)
    unit = raster.height_unit(height_unit)
    terrain = town.terrain(4, "drain", unit, raster.cell_sizes(cell_size))
    edges = open_edges.split(",") if isinstance(open_edges, str) else open_edges
    with Wording(raster, {"dem": (terrain.unit, terrain.offset)}) as wording:
        run = _core.Inundation(
            terrain.for_library(),
            raster.frame,
            quantity(until, "until", "seconds", positive=True),
            None if every is None else quantity(every, "every", "seconds", positive=True),
            quantity(deeper_than, "deeper_than", "metres"),
            _surface(manning, "manning", "Manning's units", raster),
            (areas.places, _roughness(areas)),
            [edge.strip() for edge in edges],
            None if storm is None else library_storm(check_storm(storm)),
            _surface(infiltration, "infiltration", "metres a second", raster),
            _surface(initial_loss, "initial_loss", "metres", raster),
            inflows.places,
            _discharges(discharge, inflows),
            Located(sea, "sea", raster, "area").places,
            None if sea_level is None else _rows(sea_level, "sea_level"),
            None if water is None else _grid(water, "water", "metres", raster),
            points.places,
            thread_count(threads),
        )
        told = run.findings()
        findings = wording.report(raster.check_frame(is_measured=cell_size is None) + told)
        frames = []
        while run.next_record() is not None:
            frames += [raster.result(run.depth(), "depth", "m")] if every else []
        findings += wording.report(run.findings()[len(told) :])
    classes = raster.result(run.hazard(), "hazard", None, 255)
    if raster.labelled is not None:
        classes.attrs["long_name"] = _core.hazard_class_label
    return Inundation(
        depth=raster.result(run.depth(), "depth", "m"),
        frames=tuple(frames),
        peak_depth=raster.result(run.peak_depth(), "peak_depth", "m"),
        peak_speed=raster.result(run.peak_speed(), "peak_speed", "m/s"),
        arrival=raster.hazard(run.arrival(), _core.hazard_tags(run.findings(), until)),
        hazard=classes,
        gauges=structured(run.gauges(), None),
        balance=structured(run.balance(), None),
        buildings=Tables(raster, town.has_layer).table(run.buildings(), town.buildings.layer),
        flooded=float(structured(run.summary(), None)["flooded"][0]),
        steps=run.steps(),
        findings=findings,
    )


def _grid(given: Any, name: str, unit: str, dem: Raster) -> Array:
    return np.ascontiguousarray(Raster(given, name).check_on(dem).reals_in(unit), np.float32)


def _surface(given: Any, name: str, unit: str, dem: Raster) -> tuple[float | None, Array | None]:
    if np.ndim(given) > 0:
        return None, _grid(given, name, unit, dem)
    return None if given is None else quantity(given, name, unit), None


def _rows(given: Any, name: str) -> Rows:
    if isinstance(given, Series):
        return list(given.times), list(given.values)
    if np.ndim(given) > 0 or isinstance(given, str | bool):
        raise TypeError(f"{name} must be a plain number, or mulbul.Series(times, values)")
    return [0.0], [float(given)]


def _roughness(areas: Located) -> list[float]:
    found = areas.column("n", "manning_areas") if len(areas) else np.empty(0)
    if found is None:
        raise ValueError("manning_areas must be a GeoDataFrame with a column 'n'")
    return [float(value) for value in found]


def _discharges(given: Any, inflows: Located) -> list[Rows]:
    if given is not None and not len(inflows):
        raise ValueError("discharge describes inflow, which is not given")
    each: list[Any] = list(given) if np.ndim(given) > 0 else [given] * len(inflows)
    if len(each) != len(inflows):
        raise ValueError(f"there are {len(inflows)} inflows, but {len(each)} discharges")
    sizes = {name: size for name in inflows.headings() if (size := _core.discharge_in(name))}
    if len(sizes) > 1:
        raise ValueError(f"inflow has several columns of discharge, {list(sizes)}; keep one")
    for name, size in sizes.items():
        if (own := inflows.column(name, "inflow")) is not None and not np.isnan(own).all():
            if given is not None:
                note(
                    f"discharge is not used for the inflows that have one in their column {name!r}"
                )
            each = [
                old if np.isnan(new) else new * size for old, new in zip(each, own, strict=True)
            ]
    if any(discharge is None for discharge in each):
        raise ValueError("an inflow has no discharge; give discharge, or a column of that name")
    return [_rows(discharge, "discharge") for discharge in each]
