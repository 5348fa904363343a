"""When a walker or a fire gets to each cell."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._checks import Finding, quantity
from ._ground import Ground
from ._places import Located, is_mask, parts_on_map
from ._types import (
    Array,
    CellSize,
    FrontOptions,
    Grid_co,
    HasGeometry,
    Labelled,
    Places,
    SpreadOptions,
)


@dataclass(frozen=True)
class Reach:
    """How far a spread got: its cells, their square metres, and the last arrival that is finite."""

    cells: int
    area: float
    last: float


@dataclass(frozen=True, eq=False)
class Spread(Generic[Grid_co]):
    """What `spread` found, when given places to get `to`.

    Attributes:
        arrival: The grid that it gives without them.
        to: A row for each place: the `row` and `column` of it that is reached first, and its
            `arrival` or `cost`, which is inf if it is not reached.
        routes: The quickest `Route` to each, or None; or a GeoDataFrame of those that there are.
    """

    arrival: Grid_co
    to: Any
    routes: Any
    reach: Reach
    findings: tuple[Finding, ...]


@overload
def spread(speed: Labelled, sources: Places, **options: Unpack[SpreadOptions]) -> Labelled: ...
@overload
def spread(
    speed: float | HasGeometry, sources: Places, **options: Unpack[SpreadOptions]
) -> Any: ...
@overload
def spread(speed: ArrayLike, sources: Places, **options: Unpack[SpreadOptions]) -> Array: ...
@overload
def spread(
    speed: Labelled, sources: Places, *, to: Places, **options: Unpack[FrontOptions]
) -> Spread[Labelled]: ...
@overload
def spread(
    speed: ArrayLike | HasGeometry, sources: Places, *, to: Places, **options: Unpack[FrontOptions]
) -> Spread[Any]: ...
def spread(
    speed: Any,
    sources: Places,
    *,
    start: ArrayLike = 0.0,
    until: float | None = None,
    cost: bool = False,
    dem: ArrayLike | None = None,
    speed_table: Mapping[Any, float] | None = None,
    open: Places | None = None,
    block: Places | None = None,
    cut_corners: bool = False,
    snap: float | None = None,
    neighbours: Literal[4, 8, 24] = 8,
    cell_size: CellSize | None = None,
    nodata: float | None = None,
    height_unit: float | None = None,
    threads: int | None = None,
    to: Places | None = None,
    base_speed: float | None = None,
    width: float | None = None,
) -> Any:
    """The seconds at which each cell is first reached, as float64; inf where nothing arrives.

    A step takes `distance * (1 / speed_a + 1 / speed_b) / 2`, from centre to centre.

    Args:
        speed: Metres a second, with 0 and nodata as walls; with `dem`, one number; or roads, as a
            GeoDataFrame of lines, which are drawn on cells of `cell_size`.
        sources: The places where it starts.
        start: When it starts: one time, or one for each source. Or give them a field `start`.
        until: Later arrivals are not worked out, and are inf.
        cost: Takes `speed` as costs a metre, of which 0 is free, and gives accumulated cost.
        dem: Heights. Slopes then change the speed by Tobler's function; nodata is level.
        speed_table: Takes `speed` as classes of land cover, and gives the speed of each.
        open: Places where walls get a value of 1, such as doors.
        block: Places that become walls, after `open`.
        cut_corners: Allows a diagonal step past a wall.
        snap: The metres that a place on a wall may move, with a `Note`. By default, three cells.
        neighbours: 4, 8 or 24, with which a straight walk is within 1.4% in any direction.
        cell_size, nodata, height_unit, threads: As in `fill`.
        to: Places to find the way to. The result is then a `Spread`.
        base_speed: Multiplies each cell's value. By default 1, or 1.22 on roads.
        width: Of roads, in metres. By default, three cells.

    >>> spread([[1, 1], [1, 1]], (0, 0), cell_size=(3, 4)).tolist()
    [[0.0, 3.0], [4.0, 5.0]]
    >>> spread([[2, 0, 0, 2]], (0, 0), cost=True).tolist()
    [[0.0, 1.0, 1.0, 2.0]]
    """
    ground = Ground(
        speed,
        cost=cost,
        dem=dem,
        speed_table=speed_table,
        open=open,
        block=block,
        cut_corners=cut_corners,
        snap=snap,
        neighbours=neighbours,
        cell_size=cell_size,
        nodata=nodata,
        height_unit=height_unit,
        threads=threads,
        base_speed=base_speed,
        width=width,
    )
    seeds = Located(sources, "sources", ground.grid)
    targets = Located(to, "to", ground.grid, each_needed=False)
    limit = np.inf if until in (None, np.inf) else quantity(until, "until", "seconds or cost")
    with ground.wording as wording:
        placing: list[_core.Finding] = []
        if np.ndim(start) > 0 and not parts_on_map(sources) and is_mask(sources, "sources"):
            # Each open cell has its own time, in row order.
            placed, placing = ground.site.place(seeds.places, "sources")
            seeds = Located(placed.mask(*ground.grid.shape), "sources", ground.grid, "cells")
        set_starts(seeds, start)
        times, table, routes, found = ground.site.spread(
            seeds.places, targets.places, limit, ground.threads
        )
    findings = ground.findings + wording.report(found + placing)
    arrival = ground.result(times, "cost" if cost else "arrival", None if cost else "s")
    if to is None:
        return arrival
    tables = ground.tables(seeds, targets)
    reached = tables.table(table, targets.layer)
    reach = Reach(*ground.site.reach(times))
    return Spread(arrival, reached, tables.routes(routes, reached), reach, findings)


def set_starts(sources: Located, start: ArrayLike = 0.0) -> None:
    """From `start`, or from their own field of that name."""
    times = _starts(start, len(sources)) if len(sources) > 0 else np.empty(0)
    is_given = times.any()
    for field, unit in sources.units_of_time(_core.start_unit).items():
        if (own := sources.numbers(field, partial(seconds_in_column, unit=unit))) is None:
            continue
        if is_given:
            raise ValueError(f"sources has a field {field}, and start is given too; give one")
        times = _starts(np.where(np.isnan(own) | (times > 0), times, own), len(sources))
    sources.places.set_starts(times)


def seconds_in_column(column: Any, unit: float) -> Array:
    """From numbers of that unit, durations, or text such as "5min"; NaN where there is none."""

    def read(time: Any) -> float:
        if not isinstance(time, str):
            return float(time.total_seconds() if hasattr(time, "total_seconds") else time * unit)
        if not (time := time.strip()):
            return np.nan
        if time[-1].isdigit():
            return _core.parse_time(time + "s", "start") * unit
        return _core.parse_time(time, "start")

    if column.dtype.kind == "M":
        raise TypeError("start must be seconds from the beginning, and not dates; subtract one")
    pairs = zip(column, column.isna(), strict=True)
    return np.array([np.nan if absent else read(time) for time, absent in pairs], float)


def _starts(start: ArrayLike, count: int) -> Array:
    times = np.asarray(start)
    if times.dtype.kind not in "iuf":
        raise TypeError(f"start must be plain numbers, in seconds, not {times.dtype}")
    if times.shape not in ((), (count,)):
        raise ValueError(f"start must be one time, or one for each of the {count} sources")
    if not (np.isfinite(times) & (times >= 0)).all():
        raise ValueError("start must be finite and 0 or more, in seconds")
    return np.full(count, times, float)
