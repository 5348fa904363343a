"""Classes of values. The first and last are open, so no value is ever left undrawn."""

import math
from dataclasses import dataclass

from qgis.PyQt.QtGui import QColor

# Each runs from the least harm to the most. None has a green, or starts at white.
BLUES = ("#c6e6f7", "#8fcdf0", "#4aa0da", "#1f6fc0", "#12449a", "#081d58")
HEAT = ("#fed976", "#fd9a3c", "#ef4c28", "#b5122b", "#5c0a2e")
PURPLES = ("#d9c8ee", "#a06ed6", "#6a1baa", "#35085c")
# These are of things that do no harm.
EARTH = ("#5f8f5a", "#c9cf8a", "#b08a55", "#7a5a44", "#f2eee8")
WHEEL = ("#d9544d", "#d9c84d", "#4dbf73", "#4d9fd9", "#a35fd0", "#d9544d")

TIMES = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200)
CLASSES = 8


@dataclass(frozen=True)
class Grade:
    upto: float  # Inclusive.
    colour: QColor
    label: str


@dataclass(frozen=True)
class Scale:
    colours: tuple[str, ...]
    breaks: tuple[float, ...] = ()  # With none, they are fitted to the values.
    zero: str = ""  # What 0 is called, if it is to be clear.

    def grades(self, low: float, high: float, unit: str) -> list[Grade]:
        breaks = self.breaks or fitted_breaks(low, high, unit)
        if self.zero:
            breaks = tuple(each for each in breaks if each > 0) or (1,)
        names = [amount(each, unit) for each in breaks]
        labels = [name if unit == "order" else f"up to {name}" for name in names]
        labels.append(f"over {names[-1]}")
        grades = [
            Grade(upto, blend(self.colours, place / len(breaks)), labels[place])
            for place, upto in enumerate((*breaks, math.inf))
        ]
        return [Grade(0, QColor(0, 0, 0, 0), self.zero), *grades] if self.zero else grades


def blend(colours: tuple[str, ...], share: float) -> QColor:
    place = share * (len(colours) - 1)
    first = min(int(place), len(colours) - 2)
    ends = zip(QColor(colours[first]).getRgb(), QColor(colours[first + 1]).getRgb(), strict=True)
    return QColor(*(round(a + (b - a) * (place - first)) for a, b in ends))


def fitted_breaks(low: float, high: float, unit: str) -> tuple[float, ...]:
    """At round steps, and at least one."""
    least = (high - low) / CLASSES or abs(high) or 1
    decade = 10.0 ** math.floor(math.log10(least))
    steps: list[float] = [decade * each for each in (1, 2, 5, 10)]
    if unit == "s" and least >= 1:
        steps = [*TIMES, 86400 * math.ceil(least / 86400)]
    step = next(each for each in steps if each >= least)
    first = math.floor(low / step) + 1
    return tuple(step * each for each in range(first, max(math.ceil(high / step), first + 1)))


def amount(value: float, unit: str) -> str:
    if unit == "order":
        return f"order {value:g}"
    if unit == "s":
        for size, name in (86400, "d"), (3600, "h"), (60, "min"):
            if value and value % size == 0:
                return f"{value / size:,.0f} {name}"
    return f"{value:,.10g} {unit.replace('m2', 'm²').replace('m3', 'm³')}".strip()


DEPTH = Scale(("#e0f0fa", *BLUES), (0.01, 0.05, 0.1, 0.3, 1, 2), "dry")
ORDERS = Scale(BLUES[2:], (1, 2, 3, 4, 5))
SOONER_IS_WORSE = Scale(HEAT[::-1])
FLOW = Scale(("#00d9c8ee", "#60d9c8ee", *PURPLES[1:]), (10, 100, 1e3, 1e4, 1e5), "none")
