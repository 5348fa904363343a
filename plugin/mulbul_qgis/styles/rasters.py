"""A raster's style, from its colour table, or from its band's description and unit."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from osgeo import gdal
from qgis import core
from qgis.PyQt.QtGui import QColor

from .scales import (
    BLUES,
    DEPTH,
    EARTH,
    FLOW,
    HEAT,
    ORDERS,
    PURPLES,
    SOONER_IS_WORSE,
    WHEEL,
    Grade,
    Scale,
    blend,
)
from .style import Style, Tier

MOST_SAMPLES = 1024  # A side. They only place the breaks, and choose the band.
MOST_NUMBERS = 255
OPACITY = 0.85
UNKNOWN = QColor(70, 70, 78, 150)


@dataclass(frozen=True)
class Rule:
    pattern: str  # Of "description [unit]".
    scale: Scale | None = None  # With none, each value is a class.
    nodata: str = ""  # What it means, where it must not pass for safe ground.


STREAMS = ("#00c6e6f7", "#90c6e6f7", *BLUES[2:])
DECADES = tuple(10.0**power for power in range(3, 9))

# The first that fits is taken, and the earliest in a folder is the one shown.
RULES = (
    Rule(r"^arrival\b.*\[s\]", SOONER_IS_WORSE),
    Rule(r"\[colour table\]"),
    Rule(r"^peak depth.*\[m\]", DEPTH),
    Rule(r"\bdepth\b.*\[m\]", DEPTH),
    Rule(r"^latest departure", SOONER_IS_WORSE, "safe, cut off or a wall: see the outcome"),
    Rule(r"^walking time", Scale(PURPLES), "no way out, or a wall"),
    Rule(r"^speed needed", Scale(HEAT), "no speed will do, or a wall"),
    Rule(r"past which|time for a fire", SOONER_IS_WORSE),
    Rule(r"probability", Scale(HEAT, (0.1, 0.25, 0.5, 0.75), "in no scenario")),
    Rule(r"flame length", Scale(HEAT, (0.5, 1.2, 2.4, 3.4), "none")),
    Rule(r"\[kW/m\]", Scale(HEAT, (100, 350, 1750, 3500), "none")),
    Rule(r"\[m/s\]", Scale(HEAT, zero="still")),
    Rule(r"accumulation.*\[cells\]", Scale(STREAMS, tuple(each / 100 for each in DECADES))),
    Rule(r"accumulation", Scale(STREAMS, DECADES)),
    Rule(r"\[m3\]", FLOW),
    Rule(r"\[people\]", Scale(PURPLES, zero="nobody")),
    Rule(r"above nearest drainage", Scale(BLUES[::-1], (0.5, 1, 2, 5, 10))),
    Rule(r"wetness", Scale(BLUES)),
    Rule(r"\[order\]", ORDERS),
    Rule(r"\[degrees\]", Scale(WHEEL, tuple(22.5 + 45 * each for each in range(8)))),
    Rule(r"\[(id|number|D8 .*)\]"),
    Rule(r"^ \[", Scale(EARTH)),
    Rule("", Scale(PURPLES)),
)


def sample(band: gdal.Band) -> Any:
    cells = band.ReadAsArray(
        buf_xsize=min(band.XSize, MOST_SAMPLES), buf_ysize=min(band.YSize, MOST_SAMPLES)
    )
    return cells[np.isfinite(cells) & (cells != band.GetNoDataValue())].astype(float)


def span_of(values: Any, unit: str) -> tuple[float, float]:
    """A fire creeps through its last corners for days, which would leave the rest one colour."""
    if not values.size:
        return 0, 1
    low, high = np.percentile(values, [0, 90 if unit == "s" else 100])
    return float(low), float(high if high > low else values.max())


def declared_classes(band: gdal.Band) -> list[Grade]:
    """White is the paper, and so is clear."""
    grades = []
    for key, name in band.GetMetadata().items():
        if (value := key.removeprefix("CLASS_")).isdigit():
            colour = QColor(*band.GetColorTable().GetColorEntry(int(value)))
            if colour == QColor("white"):
                colour.setAlpha(0)
            grades.append(Grade(int(value), colour, name.replace("_", " ")))
    return sorted(grades, key=lambda grade: grade.upto)


def numbered_classes(band: gdal.Band, values: Any, are_codes: bool) -> list[Grade]:
    """Neighbours in number are far apart in colour. It is empty if there are too many."""
    if not values.size:
        return []
    low, high = map(int, band.ComputeRasterMinMax(False))
    numbers = [int(each) for each in np.unique(values)] if are_codes else range(low, high + 1)
    if len(numbers) > MOST_NUMBERS:
        return []
    return [Grade(n, blend(WHEEL, place * 0.382 % 1), str(n)) for place, n in enumerate(numbers)]


def paletted(layer: core.QgsRasterLayer, band: int, grades: list[Grade]) -> Any:
    classes = [core.QgsPalettedRasterRenderer.Class(g.upto, g.colour, g.label) for g in grades]
    return core.QgsPalettedRasterRenderer(layer.dataProvider(), band, classes)


def graded(layer: core.QgsRasterLayer, band: int, grades: list[Grade]) -> Any:
    ramp = core.QgsColorRampShader(grades[0].upto, grades[-2].upto)
    ramp.setColorRampType(core.QgsColorRampShader.Type.Discrete)
    ramp.setColorRampItemList([ramp.ColorRampItem(g.upto, g.colour, g.label) for g in grades])
    shader = core.QgsRasterShader()
    shader.setRasterShaderFunction(ramp)
    return core.QgsSingleBandPseudoColorRenderer(layer.dataProvider(), band, shader)


def raster_style(path: str) -> Style:
    raster = gdal.Open(path)
    # Of several rains or times, the one with the most water; of equals, the last.
    number = max(
        range(raster.RasterCount, 0, -1), key=lambda n: sample(raster.GetRasterBand(n)).sum()
    )
    band = raster.GetRasterBand(number)
    values, unit, description = sample(band), band.GetUnitType(), band.GetDescription()
    declared = declared_classes(band) if band.GetColorTable() else []
    declaration = f"{description} [{'colour table' if declared else unit}]"
    rank, rule = next((i, r) for i, r in enumerate(RULES) if re.search(r.pattern, declaration))

    classes = declared
    if not classes and rule.scale is None:
        classes = numbered_classes(band, values, unit.startswith("D8"))
    span = span_of(values, unit)
    grades = classes or (rule.scale or Scale(WHEEL)).grades(*span, unit)
    if rule.nodata:
        # No cell is of this class, which is there for the legend.
        grades.insert(0, Grade(band.GetNoDataValue(), UNKNOWN, rule.nodata))

    def renderer(layer: core.QgsRasterLayer) -> Any:
        made = (paletted if classes else graded)(layer, number, grades)
        made.setOpacity(OPACITY)
        if rule.nodata:
            made.setNodataColor(UNKNOWN)
        return made

    suffix = f" ({description})" if raster.RasterCount > 1 else ""
    return Style(renderer, (Tier.RASTERS, rank), caption=description, suffix=suffix)
