"""Who gets out before a hazard arrives."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Generic, Literal, NoReturn, Unpack, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._checks import choice, note, quantity
from ._places import is_mask, mask_at, points_of
from ._raster import Raster
from ._site import Site
from ._types import Array, CellSize, EscapeOptions, Exits, Grid_co, Labelled, Mask, Places


class Outcome(IntEnum):
    """The values of `Escape.outcome`, which are those of the command's `outcome.tif`."""

    WALL = 0
    SAFE = 1
    ESCAPES = 2
    TOO_LATE = 3
    CUT_OFF = 4


@dataclass(frozen=True, eq=False)
class Route:
    """A `(row, column)` for each cell from the start to the exit, and the time that it takes."""

    cells: NDArray[np.int64]
    seconds: float


class Escape(Generic[Grid_co]):
    """What `escape` found. Routes read its `hazard` and `dem`, so leave those unchanged."""

    def __init__(self, fields: _core.Escape, site: Site, delay: float) -> None:
        self._fields = fields
        self._site = site
        self._delay = delay

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Escape cannot leave its process; send its fields or its routes")

    @cached_property
    def walk_time(self) -> Grid_co:
        """Seconds to the nearest exit with the hazard ignored; inf if cut off. Read-only."""
        return cast(Grid_co, self._site.result(self._fields.walk_time, "walk_time", "s"))

    @cached_property
    def latest_departure(self) -> Grid_co:
        """The time before which a safe route exists: inf if always, -inf if cut off. Read-only."""
        latest = self._fields.latest_departure
        return cast(Grid_co, self._site.result(latest, "latest_departure", "s"))

    @cached_property
    def outcome(self) -> Grid_co:
        """Each cell's `Outcome`, as uint8, for someone who sets off at the delay."""
        latest = self._fields.latest_departure
        outcome = np.full(latest.shape, Outcome.TOO_LATE, np.uint8)
        outcome[latest > self._delay] = Outcome.ESCAPES
        outcome[latest == np.inf] = Outcome.SAFE
        outcome[latest == -np.inf] = Outcome.CUT_OFF
        outcome[np.isinf(self._site.ground.pace)] = Outcome.WALL
        return cast(Grid_co, self._site.result(outcome, "outcome", None, Outcome.WALL))

    def route(self, place: tuple[int, int]) -> Route | None:
        """The fastest safe route from there, setting off at the delay; None if there is none."""
        if np.shape(place) != (2,):
            raise ValueError("place must be one (row, column); for several, use routes")
        return self.routes(place)[0]

    def routes(self, places: Places) -> list[Route | None]:
        """`route` for each place, sharing the work. A boolean grid gives its open cells by row."""
        points = self._site.place(places, "place")
        found = self._fields.routes(points, self._delay, self._site.threads)
        return [None if route is None else Route(*route) for route in found]


@overload
def escape(speed: Labelled, exits: Exits, **options: Unpack[EscapeOptions]) -> Escape[Labelled]: ...
@overload
def escape(speed: float, exits: Exits, **options: Unpack[EscapeOptions]) -> Escape[Any]: ...
@overload
def escape(speed: ArrayLike, exits: Exits, **options: Unpack[EscapeOptions]) -> Escape[Array]: ...
def escape(
    speed: Any,
    exits: Exits,
    *,
    hazard: ArrayLike | None = None,
    never: float | None = None,
    fire: Places | None = None,
    fire_speed: float | None = None,
    delay: float = 0.0,
    refuge: float | None = None,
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
) -> Escape[Any]:
    """Works out how late one can leave each cell, and by which way.

    A route is safe if it reaches each of its cells, the first and the exit included, strictly
    before the hazard. Nobody slows anyone else.

    Args:
        speed: Metres a second, with 0 and nodata as walls; or, with `dem` or `hazard`, one number.
        exits: Places; "edge"; "unreached", for ground that the hazard never gets to; or a list
            that mixes them.
        hazard: Its arrival at each cell, in seconds. Infinity and nodata mean never.
        never: Another value of `hazard` that means never.
        fire: Or the places where a fire starts, which crosses all but walls.
        fire_speed: Of that fire, in metres a second.
        delay: The seconds before people set off.
        refuge: The square metres of the least patch of unreached ground that counts.
        dem, speed_table, open, block, cut_corners, snap: As in `spread`.
        neighbours, cell_size, nodata, height_unit, threads: As in `fill`.

    >>> found = escape([[1, 1, 1, 1]], (0, 3), fire=(0, 0), fire_speed=1)
    >>> found.latest_departure.tolist()
    [[0.0, 1.0, 2.0, 3.0]]
    >>> found.route((0, 1)).cells.tolist()
    [[0, 1], [0, 2], [0, 3]]
    >>> found.route((0, 0)) is None
    True
    """
    if hazard is not None and fire is not None:
        raise ValueError("hazard and fire are both given; give one")
    if (fire is None) != (fire_speed is None):
        raise ValueError("fire and fire_speed go together; give both")
    if never is not None and hazard is None:
        raise ValueError("never describes hazard, which is not given")
    if never is None and dem is None and np.isscalar(speed):
        never = nodata  # the hazard is then the first grid
    delay = quantity(delay, "delay", "seconds")
    given = None if hazard is None else Raster(hazard, "hazard", never, option="never")
    site = Site(
        speed,
        grid=given,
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
    arrival = None
    if given is not None:
        arrival = _read_hazard(given)
    elif fire is not None:
        arrival = _burn(site, fire, fire_speed)
    cells, edge = _read_exits(exits, refuge, site, arrival)
    return Escape(_core.Escape(site.ground, arrival, cells, edge, site.threads), site, delay)


def _read_hazard(hazard: Raster) -> Array:
    if hazard.values.dtype == np.bool_:
        raise TypeError(
            "hazard must hold arrival times, and not booleans; "
            "for one that is there from the start, pass numpy.where(hazard, 0, numpy.inf)"
        )
    unit = _core.seconds_in(hazard.unit if hazard.has_unit else "s")
    if unit is None:
        raise ValueError(
            f"hazard is in {hazard.unit!r}, but it must hold arrival times, as Flood.arrival does; "
            "if it does, say their unit with hazard.assign_attrs(units='s')"
        )
    arrival = hazard.reals(float, unit)
    if (first := np.fmin.reduce(arrival, axis=None)) < 0:
        raise ValueError(
            f"hazard has an arrival of {first / unit:g}, before the start; "
            f"if that means never, pass never={first / unit:g}"
        )
    if hazard.labelled is not None and not hazard.has_unit:
        note("hazard declares no unit, so seconds are assumed; see hazard.assign_attrs(units=...)")
    if first == 0 and 2 * np.count_nonzero(arrival == 0) > arrival.size:
        note("most of hazard is 0, so it is there from the start; if 0 means never, pass never=0")
    return arrival


def _burn(site: Site, fire: Places, fire_speed: Any) -> Array:
    speed = quantity(fire_speed, "fire_speed", "metres a second", positive=True)
    if len(points := site.place(site.moved_off_walls(fire, "fire"), "fire")) == 0:
        raise ValueError("fire has no place on open ground; give one, as (row, column)")
    # What slows a walker does not slow the fire, so it has a ground of its own with the same walls.
    ground = site.ground_of(np.isfinite(site.ground.pace).astype(np.float32), speed)
    return ground.spread(points, np.zeros(len(points)), np.inf, site.threads)


def _read_exits(
    exits: Any, refuge: float | None, site: Site, arrival: Array | None
) -> tuple[Mask, bool]:
    """Their cells, and whether the edge is one."""
    mixed = isinstance(exits, list | tuple) and any(
        isinstance(item, str) or np.ndim(item) == 2 for item in exits
    )
    items = exits if mixed else [exits]
    words = {choice(item, "exits", "edge", "unreached") for item in items if isinstance(item, str)}
    masks = [_exit_cells(item, site) for item in items if not isinstance(item, str)]
    if "unreached" in words:
        if arrival is None:
            raise ValueError('exits="unreached" needs a hazard or a fire')
        least = 0 if refuge is None else quantity(refuge, "refuge", "square metres")
        masks.append(site.ground.refuges(arrival, least))
    elif refuge is not None:
        raise ValueError('refuge is for exits="unreached"')
    cells = masks[0] if len(masks) == 1 else np.zeros(site.raster.shape, bool)
    for mask in masks if len(masks) > 1 else ():
        cells |= mask
    any_closed = site.blocked is not None and site.blocked[cells].any()
    if "edge" not in words and not any_closed and np.isinf(site.ground.pace[cells]).all():
        raise ValueError(
            "there is no unreached ground to take refuge on; lower refuge, or give other exits"
            if words
            else 'exits has no place on open ground; give one as (row, column), or "edge"'
        )
    return cells, "edge" in words


def _exit_cells(exits: Places, site: Site) -> Mask:
    if is_mask(exits, "exits"):
        return np.asarray(site.moved_off_walls(exits, "exits", site.blocked))
    points = points_of(exits, "exits", site.raster.shape)
    if site.blocked is not None and (closed := site.blocked[points[:, 0], points[:, 1]]).any():
        note(f"exits closed by block: {list(map(tuple, points[closed].tolist()))}")
        points = np.concatenate([site.place(points[~closed], "exits"), points[closed]])
    else:
        points = site.place(points, "exits")
    return mask_at(points, site.raster.shape)
