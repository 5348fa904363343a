"""A vector layer's style, from its columns."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from qgis import core

from .scales import BLUES, DEPTH, HEAT, ORDERS, PURPLES, SOONER_IS_WORSE, Grade, Scale
from .style import Style, Tier
from .symbols import INK, Shape, area, filled, line, marker, outline, shape_of

# As in the command's rasters and pictures. The worse are drawn over the better.
OUTCOMES = {"safe": "#8cc4e8", "escapes": "#f6e27a", "cut_off": "#aa8cbe", "too_late": "#d54a1e"}
PALE = "#d6d6da"
UNKNOWN = "no answer"

Maker = Callable[..., Any]  # Of a renderer, from a layer and its column.


def by_rules(rules: list[tuple[str, str, Any]]) -> Any:
    """Each is a label, a filter and a symbol. Later ones are drawn over earlier ones."""
    root = core.QgsRuleBasedRenderer.Rule(None)
    for level, (label, condition, symbol) in enumerate(rules):
        for place in range(symbol.symbolLayerCount()):
            symbol.symbolLayer(place).setRenderingPass(level + place * len(rules))
        root.appendChild(core.QgsRuleBasedRenderer.Rule(symbol, 0, 0, condition, label))
    return core.QgsRuleBasedRenderer(root)


def by_outcome(layer: core.QgsVectorLayer, column: str) -> Any:
    shape = shape_of(layer)
    rules = [
        (name.replace("_", " "), f"\"{column}\" = '{name}'", filled(shape, colour))
        for name, colour in OUTCOMES.items()
    ]
    if shape is not Shape.LINE:
        others = f"coalesce(\"{column}\", '') NOT IN {tuple(OUTCOMES)}"
        rules.append((f"unplaced: {UNKNOWN}", others, filled(shape, INK)))
    elif "closed" in layer.fields().names():
        rules.append(("closed", '"closed" = 1', filled(shape, INK)))
    return by_rules(rules)


def graded(
    scale: Scale, unit: str, symbol: Callable[[Shape, Grade, float], Any], empty: str
) -> Maker:
    """`symbol` also gets how far up the scale its grade is, from 0 to 1."""

    def make(layer: core.QgsVectorLayer, column: str) -> Any:
        grades = scale.grades(*span_of(layer, column), unit)
        shape, name = shape_of(layer), core.QgsExpression.quotedColumnRef(column)
        rules, above = [], -math.inf
        for place, grade in enumerate(grades):
            bounds = [(">", above), ("<=", grade.upto)]
            condition = " AND ".join(f"{name} {is_} {v!r}" for is_, v in bounds if math.isfinite(v))
            rules.append((grade.label, condition, symbol(shape, grade, place / (len(grades) - 1))))
            above = grade.upto
        if empty:
            colour = INK if empty == UNKNOWN else PALE
            rules.append((empty, f"{name} IS NULL", filled(shape, colour)))
        return by_rules(rules)

    return make


def span_of(layer: core.QgsVectorLayer, column: str) -> tuple[float, float]:
    values = layer.uniqueValues(layer.fields().indexOf(column))
    numbers = [each for each in values if isinstance(each, int | float) and math.isfinite(each)]
    return min(numbers, default=0), max(numbers, default=0)


def plain(symbol: Callable[[Shape], Any]) -> Maker:
    return lambda layer, column="": core.QgsSingleSymbolRenderer(symbol(shape_of(layer)))


def solid(shape: Shape, grade: Grade, _: float) -> Any:
    return filled(shape, grade.colour if grade.colour.alpha() else PALE)


def widening(_: Shape, grade: Grade, share: float) -> Any:
    return line(grade.colour, 0.35 + 1.2 * share)


def quiet(shape: Shape) -> Any:
    if shape is Shape.POINT:
        return marker("white", size=2)
    return line(INK) if shape is Shape.LINE else outline(INK)


@dataclass(frozen=True)
class Rule:
    column: str  # A pattern. Of several that fit, the one with the greatest value is drawn.
    shapes: tuple[Shape, ...]
    make: Maker
    beside: str = ""  # Another that it must have, since users' own columns come along.
    tier: Tier | None = None
    is_shown: bool = True


POINTS, LINES, AREAS = (Shape.POINT,), (Shape.LINE,), (Shape.AREA,)
ANY = POINTS + LINES + AREAS
HARM = Scale(HEAT, (0.1, 0.3, 1, 2), "dry")
PONDED = Scale(HEAT, HARM.breaks, "no standing water")  # It may yet lie in a flow path.

# Of people and buildings.
HARM_RULES = (
    Rule("outcome", ANY, by_outcome, beside="margin_s"),
    Rule("peak_depth_m", ANY, graded(HARM, "m", solid, UNKNOWN), beside="hazard"),
    Rule("depth_m_.*", ANY, graded(PONDED, "m", solid, UNKNOWN), beside="onset_mm"),
    Rule("onset_mm", ANY, graded(SOONER_IS_WORSE, "mm", solid, "not reached")),
)
RULES = (
    *HARM_RULES,
    Rule("outcome", LINES, by_outcome, beside="closed"),
    Rule("arrival_s|cost", LINES, plain(lambda shape: filled(shape, "#1054e0"))),
    Rule("inlet_x", LINES, plain(lambda shape: filled(shape, "white"))),
    Rule("order", LINES, graded(ORDERS, "order", widening, "")),
    Rule("flow_m3.*", LINES, graded(Scale(PURPLES[1:], (100, 1e3, 1e4)), "m3", widening, "")),
    Rule("lead_time_s", AREAS, plain(lambda _: area("#19c3e6", "#19c3e6", "b_diagonal", 0.6))),
    Rule("time_s", AREAS, plain(lambda _: area(INK, INK, "no", 0.15))),
    Rule("capacity_m3", AREAS, plain(lambda _: outline(BLUES[-2])), is_shown=False),
    Rule("deepest_m", AREAS, graded(DEPTH, "m", solid, ""), tier=Tier.WATER),
    Rule("total_area_m2", POINTS + AREAS, plain(quiet)),
    Rule("people_saved", POINTS, plain(lambda _: marker("white", "star", 6))),
    Rule("last_out_s", POINTS, plain(lambda _: marker("#00c878", "triangle", 4.5))),
    Rule("people_lost", POINTS, plain(lambda _: marker(HEAT[-1], "cross_fill", 3.5))),
    Rule("longest_wait_s", POINTS, plain(lambda _: marker(PURPLES[1], "diamond"))),
)


def columns_for(rule: Rule, names: list[str]) -> list[str]:
    if rule.beside and rule.beside not in names:
        return []
    return [name for name in names if re.fullmatch(rule.column, name)]


def is_about_harm(table: Path) -> bool:
    names = core.QgsVectorLayer(str(table), "", "ogr").fields().names()
    return any(columns_for(rule, names) for rule in HARM_RULES)


def vector_style(layer: core.QgsVectorLayer) -> Style:
    shape = shape_of(layer)
    if shape is Shape.NONE:
        return Style(lambda _: None, (Tier.TABLES, 0))
    tier = Tier(shape.value)
    for rank, rule in enumerate(RULES):
        columns = columns_for(rule, layer.fields().names()) if shape in rule.shapes else []
        if columns:
            column = max(reversed(columns), key=lambda name: span_of(layer, name)[1])
            return Style(
                partial(rule.make, column=column),
                (rule.tier or tier, rank),
                rule.is_shown,
                suffix=f" ({column})" if len(columns) > 1 else "",
            )
    return Style(plain(quiet), (tier, len(RULES)), is_shown=False)
