"""Rain, and other things that change over time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._checks import quantities, quantity


@dataclass(frozen=True)
class Storm:
    """How much rain has fallen by when, in metres and seconds. Its static methods make one.

    >>> Storm.of_depths([600, 1200], [0.01, 0.02]).total
    0.03
    """

    _maker: str
    _arguments: tuple[Any, Any]

    def __post_init__(self) -> None:
        library_storm(self)

    @staticmethod
    def steady(intensity: float, duration: float | None = None) -> "Storm":
        """With no duration it never ends."""
        rate = quantity(intensity, "intensity", "metres a second", positive=True)
        if duration is not None:
            duration = quantity(duration, "duration", "seconds", positive=True)
        return Storm("steady", (rate, duration))

    @staticmethod
    def of_intensities(times: ArrayLike, intensities: ArrayLike) -> "Storm":
        """Each holds until the next time, so the last must be 0."""
        rates = quantities(intensities, "intensities", "metres a second")
        return Storm("of_intensities", (quantities(times, "times", "seconds"), rates))

    @staticmethod
    def of_depths(times: ArrayLike, depths: ArrayLike) -> "Storm":
        """Each has fallen evenly since the time before; the first, since 0."""
        fallen = quantities(depths, "depths", "metres")
        return Storm("of_depths", (quantities(times, "times", "seconds"), fallen))

    @property
    def total(self) -> float | None:
        """None if it never ends."""
        return library_storm(self).total()


def library_storm(storm: Storm) -> _core.Storm:
    made: _core.Storm = getattr(_core.Storm, storm._maker)(*storm._arguments)
    return made


def check_storm(storm: Any) -> Storm:
    if not isinstance(storm, Storm):
        raise TypeError("storm must be a mulbul.Storm, such as Storm.of_depths(times, depths)")
    return storm


class Series:
    """Values at times in seconds, joined by straight lines. The first and the last hold.

    >>> Series([0, 600], [0, 20]).values
    (0.0, 20.0)
    """

    def __init__(self, times: ArrayLike, values: ArrayLike) -> None:
        self.times = tuple(quantities(times, "times", "seconds"))
        self.values = tuple(float(value) for value in np.ravel(values))
