"""What `escape` returns."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Generic, cast

import numpy as np

from . import _core
from ._checks import Finding
from ._crowd import Crowd, CrowdResults
from ._ground import Ground
from ._places import Located, is_mask, mask_of, parts_on_map
from ._shapes import field_of, is_layer, need
from ._tables import Route, Tables, beside
from ._types import Array, Columns, Grid_co, Place, Places


class Outcome(IntEnum):
    """The values of `Escape.outcome`, which are those of the command's `outcome.tif`."""

    WALL = 0
    SAFE = 1
    ESCAPES = 2
    TOO_LATE = 3
    CUT_OFF = 4


@dataclass(frozen=True, eq=False)
class Results:
    """What a study found besides its grids, and the GeoDataFrames that its tables are for."""

    tables: Tables
    people: Columns
    people_layer: Any
    exits: Columns
    exit_layer: Any
    heads: list[float]
    heads_unplaced: float
    speeds: list[float] | None
    findings: tuple[Finding, ...]
    # What an earlier release pickled has none of these.
    crowd: Crowd | None = None
    stretches: Columns | None = None
    load: Array | None = None
    routes: list[tuple[Array, float] | None] | None = None  # unless the fields tell them


class Escape(CrowdResults, Generic[Grid_co]):
    """What `escape` found.

    Routes, `speed_needed` and pickling read its `hazard` and `dem`, so leave those unchanged.
    """

    def __init__(self, study: _core.Evacuation, ground: Ground, results: Results) -> None:
        self._study, self._ground, self._results = study, ground, results

    def __getstate__(self) -> tuple[Any, ...]:
        study = self._study
        scene = study.hazard, study.exit_cells(), study.edge_is_exit
        fields = study.walk_time, study.latest_departure, study.delay
        return self._ground, self._results, *scene, *fields

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._ground, self._results, *study = state
        self._study = _core.Evacuation(self._ground.site, *study)

    @cached_property
    def walk_time(self) -> Grid_co:
        """Seconds to the nearest exit with the hazard ignored; inf if cut off. Read-only."""
        return self._grid(self._study.walk_time, "walk_time", "s")

    @cached_property
    def latest_departure(self) -> Grid_co:
        """The time before which a safe route exists: inf if always, -inf if cut off. Read-only."""
        return self._grid(self._study.latest_departure, "latest_departure", "s")

    @cached_property
    def outcome(self) -> Grid_co:
        """Each cell's `Outcome`, as uint8, for someone who sets off at the delay."""
        return self._grid(self._study.outcome(), "outcome", None, Outcome.WALL)

    @cached_property
    def speed_needed(self) -> Grid_co:
        """The slowest of `speeds` that gets out in time from each cell; inf if none does."""
        if (speeds := self._results.speeds) is None:
            raise AttributeError("speed_needed needs speeds to try, as in escape(speeds=[1, 1.5])")
        trials = [speed * self._ground.unit for speed in speeds]
        needed = self._study.speed_needed(trials, self._ground.threads)
        if trials != speeds:
            needed = np.append(speeds, np.inf)[np.searchsorted(trials, needed)]
        return self._grid(needed, "speed_needed", "m/s")

    @cached_property
    def load(self) -> Grid_co:
        """The people whose route crosses each cell."""
        if (load := self._results.load) is None or load.size == 0:
            raise AttributeError("load needs people")
        return self._grid(load, "load", None)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self._results.findings

    @cached_property
    def areas(self) -> dict[str, float]:
        """The square metres of each outcome: "safe", "escapes", "too_late" and "cut_off"."""
        return by_outcome(self._study.areas())

    @property
    def heads(self) -> dict[str, float]:
        """The people with each outcome, and those who are "unplaced"."""
        return by_outcome(self._results.heads) | {"unplaced": self._results.heads_unplaced}

    @cached_property
    def people(self) -> Any:
        """A table with a row for each place of `people`.

        Its fields are `row`, `column`, `outcome` (as in `heads`), `travel` (the seconds that the
        safe route takes), `latest_departure`, `margin` (that, less the delay), `exit`, `moved`,
        `speed_needed` and `reached`. With queues, delays, scatter or capacities, `people_out`,
        `waited` and `out_at` follow.
        """
        return self._results.tables.table(self._results.people, self._results.people_layer)

    @cached_property
    def people_routes(self) -> Any:
        """A `Route` or None for each of `people`; or a GeoDataFrame of those who get out."""
        starts = np.asarray(dict(self._results.people)["point"])
        found = self._results.routes or self._routes_from(starts)
        return self._results.tables.routes(found, self.people)

    @cached_property
    def exits(self) -> Any:
        """A table of the exits that were placed, then the refuges, then the edge.

        Its fields are `name`, `row`, `column`, `people` (who leave by it) and `last_out`.
        """
        columns, own = self._results.exits, self._results.exit_layer
        if own is None:
            return self._results.tables.table(columns)
        # The table has their names already. Refuges and the edge have only that, as their index.
        if (names := field_of(own, "name")) is not None:
            own = own.drop(columns=names.name)
        if others := list(dict(columns)["name"][len(own) :]):
            shapes = need("geopandas").GeoSeries([None] * len(others), others, own.crs)
            own = need("pandas").concat([own, shapes.to_frame(own.geometry.name)])
        return self._results.tables.table(columns, own)

    @cached_property
    def exits_by_stretch(self) -> Any:
        """As `exits`, but each stretch of open edge is a row."""
        return self._crowd_table(self._results.stretches or self._results.exits)

    @property
    def _crowd(self) -> Crowd:
        if (crowd := self._results.crowd) is None:
            raise AttributeError("this was pickled by a release that had no crowds; run it again")
        return crowd

    def _crowd_table(self, columns: Columns) -> Any:
        return self._results.tables.table(columns)

    def route(self, place: Place) -> Route | None:
        """The fastest safe route from there, setting off at the delay; None if there is none."""
        if parts_on_map(place) is not None or np.asarray(place).shape == (2,):
            starts = self._starts(Located(place, "place", self._ground.grid))
            if len(starts) == 1:
                found = self._routes_from(starts)[0]
                return None if found is None else Route(*found)
        raise ValueError("place must be one, such as (row, column); for several, use routes")

    def routes(self, places: Places) -> Any:
        """A list of `route` for each place, sharing the work.

        A boolean grid gives its open cells by row. A GeoDataFrame gives its rows that have a route,
        as lines, with the seconds as `travel`.
        """
        grid = self._ground.grid
        if parts_on_map(places) is None and is_mask(places, "place"):
            found = self._routes_from(self._ground.site.open_cells(mask_of(places, "place", grid)))
            return Tables(grid, False).routes(found, None)
        located = Located(places, "place", grid)
        found = self._routes_from(self._starts(located))
        if not is_layer(places):
            return Tables(grid, False).routes(found, None)
        travel = [np.nan if route is None else route[1] for route in found]
        return Tables(grid, True).routes(found, beside(located.layer, {"travel": travel}))

    def _starts(self, located: Located) -> Array:
        with self._ground.wording as wording:
            placed, findings = self._ground.site.place(located.places, "place")
        wording.report(findings)
        return placed.standing_cells()

    def _routes_from(self, starts: Array) -> list[tuple[Array, float] | None]:
        """A start of -1 is nowhere, and has none."""
        is_placed = starts[:, 0] >= 0
        found = iter(self._study.routes(starts[is_placed], self._ground.threads))
        return [next(found) if placed else None for placed in is_placed.tolist()]

    def _grid(self, values: Array, name: str, units: str | None, nodata: Any = None) -> Grid_co:
        return cast(Grid_co, self._ground.result(values, name, units, nodata))


def by_outcome(totals: list[float]) -> dict[str, float]:
    return {Outcome(code).name.lower(): total for code, total in enumerate(totals, 1)}
