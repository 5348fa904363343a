"""Who gets out before a hazard arrives."""

from collections.abc import Mapping
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _roads
from ._checks import choice, quantities, quantity
from ._crowd import Crowd, crowd_options
from ._evacuation import Escape, Results
from ._ground import Ground
from ._hazard import Hazard, seconds_per_value
from ._places import Located
from ._raster import Raster
from ._shapes import is_on_map
from ._spread import set_starts
from ._storm import Series
from ._types import Array, CellSize, EscapeOptions, Exits, HasGeometry, Labelled, Places


@overload
def escape(speed: Labelled, exits: Exits, **options: Unpack[EscapeOptions]) -> Escape[Labelled]: ...
@overload
def escape(
    speed: float | HasGeometry, exits: Exits, **options: Unpack[EscapeOptions]
) -> Escape[Any]: ...
@overload
def escape(speed: ArrayLike, exits: Exits, **options: Unpack[EscapeOptions]) -> Escape[Array]: ...
def escape(
    speed: Any,
    exits: Exits,
    *,
    hazard: ArrayLike | HasGeometry | None = None,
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
    neighbours: Literal[4, 8, 24] = 8,
    cell_size: CellSize | None = None,
    nodata: float | None = None,
    height_unit: float | None = None,
    threads: int | None = None,
    people: Places | None = None,
    weight: str | ArrayLike | None = None,
    speeds: ArrayLike | None = None,
    base_speed: float | None = None,
    width: float | None = None,
    hazard_at: float | None = None,
    person_speed: str | ArrayLike | None = None,
    person_delay: str | ArrayLike | None = None,
    delays: Series | None = None,
    scatter: bool = False,
    capacities: str | ArrayLike | None = None,
    queues: bool = False,
    rank: Places | None = None,
    add_exits: int = 0,
    candidates: Places | None = None,
) -> Escape[Any]:
    """Works out how late one can leave each cell, and by which way.

    A route is safe if it reaches each of its cells, the first and the exit included, strictly
    before the hazard. Nobody slows anyone else, unless there are `queues`.

    Args:
        speed: Metres a second, with 0 and nodata as walls; with `dem` or `hazard`, one number; or
            roads, as a GeoDataFrame of lines, which are drawn on cells of `cell_size`.
        exits: Places; "edge"; "unreached", for ground that the hazard never gets to; or a list
            that mixes them.
        hazard: Its arrival at each cell, in seconds. Infinity and nodata mean never. Or areas, with
            a field such as `arrival_s`.
        never: Another value of `hazard` that means never.
        fire: Or the places where a fire starts, which crosses all but walls.
        fire_speed: Of that fire, in metres a second.
        delay: The seconds before people set off.
        refuge: The square metres of the least patch of unreached ground that counts.
        dem, speed_table, open, block, cut_corners, snap, base_speed, width: As in `spread`.
        neighbours: 4, 8 or 24, with which a straight walk is within 1.4% in any direction.
        cell_size, nodata, height_unit, threads: As in `fill`.
        people: Places, each of which gets a row of `Escape.people`. In a boolean grid, each cell.
        weight: Their head counts: the name of a field of theirs, or one number for each.
        speeds: Speeds to try for `Escape.speed_needed`. Each stands in for `base_speed`, or for a
            `speed` that is one number.
        hazard_at: One arrival for all of the hazard's areas, in seconds.
        person_speed, person_delay: Each place's own, given as `weight` is; NaN is the common one.
            A field's name may end in its unit, as "delay_min" does. A speed stands in as `speeds`
            do, and each different one costs a solution.
        delays: The share that has left by each time after the delay, rising to 1.
        scatter: Whether an area's people start evenly over it, and not in its middle.
        capacities: The heads that each exit takes, given as `weight` is; NaN is any number.
        queues: Whether people wait at doors and other narrows, by the SFPE's hydraulic model.
        rank: Places to block in turn, for `Escape.ranking`.
        add_exits: How many new exits to site, for `Escape.new_exits`.
        candidates: The places on which those may stand; by default, all open ground.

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
    delay = quantity(delay, "delay", "seconds")
    is_first_grid = dem is None and np.isscalar(speed)
    danger = Hazard(hazard, hazard_at, never, nodata if is_first_grid else None)
    given = danger.grid
    ground = Ground(
        speed,
        hazard=given,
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
    arrival, outside = (None, None) if given is None else _read_hazard(given, ground)
    areas = danger.areas_on(ground.grid)
    fires = Located(fire, "fire", ground.grid)
    if fire is not None:
        fire_speed = quantity(fire_speed, "fire_speed", "metres a second", positive=True)
        if len(fires) == 0:
            raise ValueError("fire has no place on open ground; give one, as (row, column)")
        set_starts(fires)
    ways_out, words = _read_exits(exits, ground)
    if refuge is not None and "unreached" not in words:
        raise ValueError('refuge is for exits="unreached"')
    homes = Located(people, "people", ground.grid, "cells", each_needed=False)
    crowd = crowd_options(
        homes,
        ways_out,
        weight=weight,
        person_speed=person_speed,
        person_delay=person_delay,
        delays=delays,
        scatter=scatter,
        capacities=capacities,
        queues=queues,
        add_exits=add_exits,
        rank=rank,
        candidates=candidates,
    )
    if person_speed is not None:
        _check_base_speed(ground, "person_speed")
        crowd.speeds = [own * ground.unit for own in crowd.speeds]
    # Otherwise the fields tell each route, when it is asked for.
    keeps_routes = any(own is not None for own in (person_speed, person_delay, delays, capacities))
    trials = None if speeds is None else _trial_speeds(speeds, ground)

    with ground.wording as wording:
        study, heads, unplaced, found = _core.evacuate(
            ground.site,
            ways_out.places,
            "edge" in words,
            "unreached" in words,
            None if refuge is None else quantity(refuge, "refuge", "square metres"),
            arrival,
            danger.tags(),
            outside,
            areas,
            fires.places,
            fire_speed,
            delay,
            homes.places,
            crowd,
            keeps_routes,
            Located(rank, "rank", ground.grid).places,
            Located(candidates, "candidates", ground.grid, "area").places,
            ground.threads,
        )
    by_person, by_exit, by_stretch, fared, load = study.take_results()
    routes = study.take_routes()
    results = Results(
        tables=ground.tables(ways_out, fires, homes),
        people=by_person,
        people_layer=homes.layer,
        exits=by_exit,
        exit_layer=None if ways_out.layer is None else ways_out.layer.iloc[study.exits_placed],
        heads=heads,
        heads_unplaced=unplaced,
        speeds=trials,
        findings=ground.findings + wording.report(found),
        crowd=Crowd(*fared),
        stretches=by_stretch,
        load=load,
        routes=routes if keeps_routes else None,
    )
    return Escape(study, ground, results)


def _read_hazard(hazard: Raster, ground: Ground) -> tuple[Array, Array | None]:
    """Its seconds, and any cells of the roads' grid that it does not cover."""
    unit = seconds_per_value(hazard, ground.wording)
    if not ground.is_roads:
        return hazard.reals(float, unit), None
    return _roads.onto(ground.grid, hazard, lambda part: part.reals(float, unit), earliest=True)


def _read_exits(exits: Any, ground: Ground) -> tuple[Located, set[str]]:
    mixed = isinstance(exits, list | tuple) and any(
        isinstance(item, str) or (not is_on_map(item) and np.ndim(item) == 2) for item in exits
    )
    items = exits if mixed else [exits]
    words = {choice(item, "exits", "edge", "unreached") for item in items if isinstance(item, str)}
    ways_out = Located(None, "exits", ground.grid)
    for item in items:
        if not isinstance(item, str):
            ways_out.add(item)
    return ways_out, words


def _trial_speeds(speeds: Any, ground: Ground) -> list[float]:
    trials = sorted(set(quantities(speeds, "speeds", "metres a second", positive=True)))
    if not trials:
        raise ValueError("speeds is empty; give the speeds to try, such as [0.9, 1.22, 1.5]")
    _check_base_speed(ground, "speeds")
    return trials


def _check_base_speed(ground: Ground, name: str) -> None:
    span = None if ground.has_base_speed else ground.site.range()
    if span is not None and not np.isclose(span[1], 1, rtol=1e-6, atol=0):
        raise ValueError(
            f"each of {name} multiplies the grid, whose fastest cell is {span[1]:g} m/s and not 1, "
            "so speed_needed would not be the speed that is walked; divide the grid by that and "
            "pass it as base_speed, or pass base_speed=1 if speeds are meant as factors"
        )
