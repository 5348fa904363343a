"""Who gets out along roads, solved on the lines themselves."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _crs, _georeference, _roads
from ._checks import Finding, choice, note, quantity, thread_count
from ._crowd import Crowd, CrowdResults, crowd_options
from ._evacuation import by_outcome
from ._findings import Wording
from ._hazard import Hazard, seconds_per_value
from ._places import Located
from ._raster import Raster
from ._shapes import crs_in, geometries_of, is_layer, layer_of, need
from ._storm import Series
from ._tables import beside, geodataframe, structured
from ._types import Array, Columns, Exits, Frame, HasGeometry, Places


@dataclass(frozen=True, eq=False)
class NetworkEscape(CrowdResults):
    """What `escape_network` found. Its tables are GeoDataFrames, named as in `Escape`.

    Attributes:
        roads: Their own rows, split at junctions and wherever the outcome or the load changes, with
            `walk_time`, `latest_departure`, `outcome`, `people` and `closed`.
        lengths: The metres of road with each outcome.
        closed: The index of each road that `block` closes anywhere.
    """

    roads: Any = field(repr=False)
    people: Any = field(repr=False)
    people_routes: Any = field(repr=False)
    exits: Any = field(repr=False)
    heads: dict[str, float]
    lengths: dict[str, float]
    closed: list[Any]
    findings: tuple[Finding, ...] = field(repr=False)
    _found: Crowd = field(repr=False)

    @property
    def _crowd(self) -> Crowd:
        return self._found

    def _crowd_table(self, columns: Columns) -> Any:
        return _points(columns, self.roads.crs)


def escape_network(
    roads: HasGeometry,
    exits: Exits,
    *,
    by: Literal["foot", "car"] = "foot",
    speed: float | None = None,
    speed_field: str | None = None,
    join: float | None = None,
    snap: float | None = None,
    block: Places | None = None,
    hazard: ArrayLike | HasGeometry | None = None,
    hazard_at: float | None = None,
    never: float | None = None,
    delay: float = 0.0,
    people: Places | None = None,
    weight: str | ArrayLike | None = None,
    person_speed: str | ArrayLike | None = None,
    person_delay: str | ArrayLike | None = None,
    delays: Series | None = None,
    scatter: bool = False,
    capacities: str | ArrayLike | None = None,
    queues: bool = False,
    width: float | None = None,
    lane_flow: float | None = None,
    per_car: float | None = None,
    rank: Places | Literal["bridges"] | None = None,
    add_exits: int = 0,
    candidates: Places | None = None,
    threads: int | None = None,
) -> NetworkEscape:
    """As `escape`, but exact on the roads' own lines, with bridges, one-way streets and cars.

    Places are in map coordinates: `xy(x, y)`, geometries or GeoDataFrames.

    Args:
        roads: A GeoDataFrame of lines. OpenStreetMap's tags are read from its columns, or from
            `other_tags`.
        exits: Places, or "unreached" for the roads that the hazard never gets to.
        by: "foot" or "car".
        speed: On foot, everyone's (default: 1.22 m/s). By car, that of the roads which have none.
        speed_field: The roads' column of speeds by car, as "limit_mph" or "limit:km/h".
        join: The metres of gap that a line's end may leave (default: 1).
        snap: The metres that a place may be from its road (default: 250).
        block: A point cuts the nearest road; a line or an area closes whatever is under it.
        hazard: A DataArray of arrivals, on any grid; or areas, as in `escape`.
        width: For queues on foot, of the roads which have none (default: 3 m).
        lane_flow: The cars that a lane admits in a second (default: 0.5).
        per_car: The most people in a car (default: 2).
        rank: Places to close in turn, or "bridges" for those that the roads declare.
        hazard_at, never, delay, people, weight, person_speed, person_delay, delays, scatter,
            capacities, queues, add_exits, candidates, threads: As in `escape`.
    """
    if not is_layer(roads):
        raise TypeError("roads must be a GeoDataFrame of lines; for a grid, use escape")
    layer = layer_of(roads)
    by_car = choice(by, "by", "foot", "car") == "car"
    if (width is not None) if by_car else (lane_flow is not None or per_car is not None):
        raise ValueError('width is for by="foot", and lane_flow and per_car are for by="car"')
    numbers = {
        "speed": (speed, "metres a second"),
        "join": (join, "metres"),
        "snap": (snap, "metres"),
        "width": (width, "metres"),
        "lane_flow": (lane_flow, "cars a second"),
        "per_car": (per_car, "people"),
    }
    if lane_flow is not None and quantity(lane_flow, "lane_flow", "cars a second") > 10:
        note(f"lane_flow is in cars a second, so {lane_flow:g} an hour is {lane_flow / 3600:.3g}")
    network = _network_of(layer, by_car, speed_field, numbers)
    frame = Frame(*network.frame())
    wording = Wording()
    findings = wording.report(_georeference.check_frame(frame, is_measured=True))

    items = exits if isinstance(exits, list | tuple) else [exits]
    words = {choice(item, "exits", "unreached") for item in items if isinstance(item, str)}
    ways_out = Located(
        [item for item in items if not isinstance(item, str)] or None, "exits", frame
    )
    homes = Located(people, "people", frame)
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
    ranks_bridges = isinstance(rank, str) and bool(choice(rank, "rank", "bridges"))
    danger = Hazard(hazard, hazard_at, never)
    areas = danger.areas_on(frame)
    with wording:
        study = network.evacuate(
            ways_out.places,
            bool(words),
            *_read_hazard(danger.grid, frame, wording),
            danger.tags(),
            areas,
            quantity(delay, "delay", "seconds"),
            homes.places,
            crowd,
            Located(block, "block", frame).places,
            Located(None if ranks_bridges else rank, "rank", frame).places,
            ranks_bridges,
            Located(candidates, "candidates", frame).places,
            thread_count(threads),
        )
    return _results_of(study, layer, homes.layer, findings + wording.report(study.findings()))


def _network_of(
    roads: Any, by_car: bool, speed_field: str | None, numbers: dict[str, tuple[Any, str]]
) -> _core.Network:
    if not (crs := crs_in(roads, "roads")):
        note("roads has no CRS, so its coordinates are taken to be in metres; see set_crs")
    options = _core.NetworkOptions(by_car, crs, _crs.period_of(crs))
    for name, (given, unit) in numbers.items():
        if given is not None:
            setattr(options, name, quantity(given, name, unit))
    geometries = geometries_of(list(roads.geometry), "roads")
    if others := sum(all(kind != 1 for kind, _ in parts) for parts in geometries):
        note(f"roads: {others} of {len(roads)} are no line, and are left out")
    fields = roads.drop(columns=roads.geometry.name)
    rows = fields.astype(str).where(fields.notna(), "").to_numpy().tolist()
    with Wording():
        return _core.Network(
            geometries,
            [str(key) for key in fields.columns],
            rows,
            lambda row: f"roads.loc[{roads.index[row]!r}]",
            speed_field or "",
            options,
            _roads.measure,
            note,
        )


def _read_hazard(
    hazard: Raster | None, roads: Frame, wording: Wording
) -> tuple[Array | None, Frame | None, _crs.Convert | None]:
    if hazard is None:
        return None, None, None
    unit, frame = seconds_per_value(hazard, wording), hazard.frame_for("a hazard on a network")
    if _crs.is_on_earth(frame.crs) != _crs.is_on_earth(roads.crs):
        note("only one of hazard and roads has a CRS, so they are taken to share it")
    return hazard.reals(float, unit), frame, _crs.conversion(roads.crs, frame.crs)


def _without_cells(columns: Columns) -> Columns:
    return [(name, values) for name, values in columns if name != "point"]


def _points(columns: Columns, crs: Any) -> Any:
    return geodataframe(structured(_without_cells(columns), None), crs)


def _with_lines(rows: Any, points: Array, numbers: Array, crs: Any) -> Any:
    """Those of the rows that have a line. `numbers` has the row of each point."""
    used, lines = np.unique(numbers, return_inverse=True)
    shapes = need("shapely").linestrings(points, indices=lines.ravel()) if len(used) else []
    chosen = rows.iloc[used]
    return chosen.set_geometry(need("geopandas").GeoSeries(shapes, chosen.index, crs).values)


def _results_of(
    study: _core.NetworkEvacuation, roads: Any, homes: Any, findings: tuple[Finding, ...]
) -> NetworkEscape:
    by_piece, by_person, by_exit = study.tables()
    pieces = beside(roads.iloc[study.piece_roads()], dict(by_piece))
    if homes is None:
        nowhere = [None] * len(dict(by_person)["outcome"])
        homes = need("geopandas").GeoDataFrame(geometry=nowhere, crs=roads.crs)
    people = beside(homes, dict(_without_cells(by_person)))
    return NetworkEscape(
        roads=_with_lines(pieces, *study.piece_lines(), roads.crs),
        people=people,
        people_routes=_with_lines(people, *study.route_lines(), roads.crs),
        exits=_points(by_exit, roads.crs),
        heads=by_outcome(study.heads) | {"unplaced": study.heads_unplaced},
        lengths=by_outcome(study.metres),
        closed=list(roads.index[study.closed]),
        findings=findings,
        _found=Crowd(*study.crowd()),
    )
