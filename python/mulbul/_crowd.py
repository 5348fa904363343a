"""The people of `escape` and `escape_network`: their arguments, and what becomes of them."""

import numbers
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._checks import note
from ._places import Located
from ._raster import is_a
from ._storm import Series
from ._types import Array, Columns


class Crowd(NamedTuple):
    """As the library gives it."""

    isolated: float
    turned_away: float
    clearance: float
    times: list[float]
    heads_out: list[float]
    queues: Columns
    ranking: Columns
    new_exits: Columns


class CrowdResults:
    """What the results on a grid and on a network share."""

    @property
    def _crowd(self) -> Crowd:
        raise NotImplementedError

    def _crowd_table(self, columns: Columns) -> Any:
        raise NotImplementedError

    def _asked_table(self, name: str, needs: str) -> Any:
        if not (columns := getattr(self._crowd, name)):
            raise AttributeError(f"{name} needs {needs}")
        return self._crowd_table(columns)

    @property
    def isolated(self) -> float:
        """Of those too late, the people whose own place the hazard never reaches."""
        return self._crowd.isolated

    @property
    def turned_away(self) -> float:
        """Of those too late, the people who find the exits full."""
        return self._crowd.turned_away

    @property
    def clearance(self) -> float:
        """The seconds until the last of those who get out is out; NaN if nobody does."""
        return self._crowd.clearance

    @property
    def heads_out(self) -> Series:
        """The people who are out by each time, up to the clearance."""
        return Series(self._crowd.times, self._crowd.heads_out)

    @cached_property
    def queues(self) -> Any:
        """The gates, worst first: `name`, `width`, `people`, `waited` and `longest_wait`."""
        return self._asked_table("queues", "queues=True")

    @cached_property
    def ranking(self) -> Any:
        """The places of `rank`, worst first: `name` and `people_lost`."""
        return self._asked_table("ranking", "places to close, as rank")

    @cached_property
    def new_exits(self) -> Any:
        """Those of `add_exits`, in the order of choosing, with their `people_saved`."""
        return self._asked_table("new_exits", "add_exits")


def own_numbers(places: Located, given: Any, option: str, owners: str) -> Array:
    """From the name of a field of theirs, one number for all, or one for each."""
    if isinstance(given, str):
        if (own := places.numbers(given, partial(_numbers, option=option, owners=owners))) is None:
            fields = "none" if places.layer is None else list(places.layer.columns)
            raise ValueError(f"{option}: the {owners} have no field {given!r}; theirs are {fields}")
        return own
    index = None if places.layer is None else places.layer.index
    if is_a(given, "pandas", "Series") and index is not None and not given.index.equals(index):
        if len(given) != len(index) or not given.index.isin(index).all():
            raise ValueError(f"{option} has another index than the {owners}; pass its values")
        given = given.loc[index]
    values = np.asarray(given)
    if values.dtype.kind not in "iuf":
        raise TypeError(f"{option} must be a field's name or plain numbers, not {values.dtype}")
    if values.shape not in ((), (len(places),)):
        raise ValueError(f"{option} must have one number for each of the {len(places)} places")
    return np.full(len(places), values, float)


def _numbers(column: Any, option: str, owners: str) -> Array:
    try:  # a CSV file's fields are often read as text
        return np.asarray(column.astype(float))
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{option}: the {owners}'s {column.name!r} must be numbers: {error}"
        ) from None


def crowd_options(
    people: Located,
    exits: Located,
    *,
    weight: Any,
    person_speed: Any,
    person_delay: Any,
    delays: Series | None,
    scatter: bool,
    capacities: Any,
    queues: bool,
    add_exits: int,
    rank: Any,
    candidates: Any,
) -> _core.CrowdOptions:
    """It also gives the people their head counts."""
    asked = {
        "weight": weight,
        "person_speed": person_speed,
        "person_delay": person_delay,
        "delays": delays,
        "capacities": capacities,
        "rank": rank,
        "queues": queues or None,
        "add_exits": add_exits or None,
    }
    for name, given in asked.items():
        if given is not None and not people.is_given:
            raise ValueError(f"{name} describes people, which is not given")
    if not isinstance(add_exits, numbers.Integral) or add_exits < 0:
        raise ValueError(f"add_exits must be a whole number of 0 or more, not {add_exits!r}")
    if candidates is not None and not add_exits:
        raise ValueError("candidates is for add_exits, which is not given")
    if delays is not None and not isinstance(delays, Series):
        raise TypeError("delays must be a mulbul.Series of times, and the share that has left")
    if weight is not None:
        people.places.set_heads(own_numbers(people, weight, "weight", "people"))
    elif people.layer is not None:
        for field in filter(_core.names_heads, map(str, people.layer.columns)):
            note(
                f"each place counts as one person; if its field {field!r} has head counts, pass "
                "that as weight"
            )

    def listed(places: Located, name: str, stem: str = "") -> list[float]:
        if (given := asked[name]) is None:
            return []
        own = own_numbers(places, given, name, "people" if places is people else "exits")
        if stem and isinstance(given, str):
            if (unit := _core.unit_in_heading(given, stem)) is None:
                note(f"{name}: the field {given!r} names no unit, so it is in metres and seconds")
            own = own * (unit or 1)
        return list(own.tolist())

    return _core.CrowdOptions(
        listed(people, "person_speed", "speed"),
        listed(people, "person_delay", "delay"),
        delays.times if delays else (),
        delays.values if delays else (),
        bool(scatter),
        listed(exits, "capacities"),
        bool(queues),
        int(add_exits),
    )
