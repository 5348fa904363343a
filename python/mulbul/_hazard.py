"""The hazard of `escape` and `escape_network`: a grid of arrivals, or areas."""

from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._checks import note, quantity
from ._findings import Wording
from ._places import Located
from ._raster import Raster
from ._shapes import is_on_map
from ._spread import seconds_in_column
from ._types import Frame


class Hazard:
    """Their arguments `hazard`, `hazard_at` and `never`. `nodata` is the default `never`."""

    def __init__(
        self, given: Any, at: float | None, never: float | None, nodata: float | None = None
    ) -> None:
        is_areas = is_on_map(given) or (isinstance(given, list) and any(map(is_on_map, given)))
        if never is not None and given is None:
            raise ValueError("never describes hazard, which is not given")
        if never is not None and is_areas:
            raise ValueError("never is for a grid; leave out the areas that are never reached")
        if at is not None and not is_areas:
            raise ValueError("hazard_at is for a hazard that is areas")
        self._areas, self._at = given if is_areas else None, at
        self.grid: Raster | None = None
        if given is not None and not is_areas:
            self.grid = Raster(given, "hazard", nodata if never is None else never, option="never")

    def areas_on(self, where: Raster | Frame) -> _core.Places:
        """Each with its arrival; none if it is a grid."""
        areas = Located(self._areas, "hazard", where)
        if areas.is_given:
            _set_arrivals(areas, self._at)
        return areas.places

    def tags(self) -> dict[str, str]:
        attrs = {} if self.grid is None else self.grid.attrs
        return {str(key): str(value) for key, value in attrs.items()}


def seconds_per_value(hazard: Raster, wording: Wording) -> float:
    """The grid's unit, which the wording then gives its values in."""
    unit = _unit_of(hazard)
    wording.scales["hazard"] = (hazard.scale * unit, hazard.offset * unit)
    return unit


def _set_arrivals(areas: Located, at: float | None) -> None:
    """From `at`, or from their own field `arrival`."""
    if at is not None:
        areas.places.set_starts(np.full(len(areas), quantity(at, "hazard_at", "seconds")))
        return
    fields = {"arrival": 1} | areas.units_of_time(_core.arrival_unit)
    read = {key: areas.numbers(key, partial(seconds_in_column, unit=fields[key])) for key in fields}
    given = {key: times for key, times in read.items() if times is not None}
    if len(given) != 1:
        raise ValueError("hazard's areas need one field such as arrival_s, or hazard_at for all")
    if "arrival" in given:
        note("hazard's field arrival names no unit, so plain numbers are taken as seconds")
    areas.places.set_starts(*given.values())


def _unit_of(hazard: Raster) -> float:
    """The seconds in one of its values."""
    if hazard.dtype == np.bool_:
        raise TypeError(
            "hazard must hold arrival times, and not booleans; "
            "for one that is there from the start, pass numpy.where(hazard, 0, numpy.inf)"
        )
    if hazard.attrs.get("long_name") == _core.hazard_class_label:
        raise ValueError(
            "hazard holds classes, which say how bad it is; pass when it comes, as "
            "Inundation.arrival does"
        )
    unit = _core.seconds_in(hazard.unit if hazard.has_unit else "s")
    if unit is None:
        raise ValueError(
            f"hazard is in {hazard.unit!r}, but it must hold arrival times, as Flood.arrival does; "
            "if it does, say their unit with hazard.assign_attrs(units='s')"
        )
    if hazard.labelled is not None and not hazard.has_unit:
        note("hazard declares no unit, so seconds are assumed; see hazard.assign_attrs(units=...)")
    if hazard.has_gaps:
        note(
            "hazard is taken never to reach cells that its file masks or leaves bare, unless their "
            "values have been changed; to mark one as reached from the start, give it 1e-6"
        )
    return unit
