"""When a walker or a fire gets to each cell."""

from collections.abc import Mapping
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from ._checks import quantity
from ._site import Site
from ._types import Array, CellSize, Labelled, Places, SpreadOptions


@overload
def spread(speed: Labelled, sources: Places, **options: Unpack[SpreadOptions]) -> Labelled: ...
@overload
def spread(speed: float, sources: Places, **options: Unpack[SpreadOptions]) -> Any: ...
@overload
def spread(speed: ArrayLike, sources: Places, **options: Unpack[SpreadOptions]) -> Array: ...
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
    neighbours: Literal[4, 8] = 8,
    cell_size: CellSize | None = None,
    nodata: float | None = None,
    height_unit: float | None = None,
    threads: int | None = None,
) -> Any:
    """The seconds at which each cell is first reached, as float64; inf where nothing arrives.

    A step takes `distance * (1 / speed_a + 1 / speed_b) / 2`, from centre to centre.

    Args:
        speed: Metres a second, with 0 and nodata as walls; or, with `dem`, one number.
        sources: The places where it starts.
        start: When it starts: one time, or one for each source.
        until: Later arrivals are not worked out, and are inf.
        cost: Takes `speed` as costs a metre, of which 0 is free, and gives accumulated cost.
        dem: Heights. Slopes then change the speed by Tobler's function; nodata is level.
        speed_table: Takes `speed` as classes of land cover, and gives the speed of each.
        open: Places where walls get a value of 1, such as doors.
        block: Places that become walls, after `open`.
        cut_corners: Allows a diagonal step past a wall.
        snap: The metres that a place on a wall may move, with a `Note`. By default, three cells.
        neighbours, cell_size, nodata, height_unit, threads: As in `fill`.

    >>> spread([[1, 1], [1, 1]], (0, 0), cell_size=(3, 4)).tolist()
    [[0.0, 3.0], [4.0, 5.0]]
    >>> spread([[2, 0, 0, 2]], (0, 0), cost=True).tolist()
    [[0.0, 1.0, 1.0, 2.0]]
    """
    site = Site(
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
    )
    points = site.place(site.moved_off_walls(sources, "sources"), "sources")
    if len(points) == 0:
        raise ValueError("sources has no place on open ground; give one, as (row, column)")
    limit = np.inf if until in (None, np.inf) else quantity(until, "until", "seconds or cost")
    arrival = site.ground.spread(points, _starts(start, len(points)), limit, site.threads)
    return site.result(arrival, "cost" if cost else "arrival", None if cost else "s")


def _starts(start: ArrayLike, count: int) -> Array:
    times = np.asarray(start)
    if times.dtype.kind not in "iuf":
        raise TypeError(f"start must be plain numbers, in seconds, not {times.dtype}")
    if times.shape not in ((), (count,)):
        raise ValueError(f"start must be one time, or one for each of the {count} sources")
    if not (np.isfinite(times) & (times >= 0)).all():
        raise ValueError("start must be finite and 0 or more, in seconds")
    return np.full(count, times, float)
