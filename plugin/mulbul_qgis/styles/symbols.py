"""Symbols for points, lines and areas alike. Widths and sizes are in millimetres."""

from enum import Enum
from typing import Any

from qgis import core
from qgis.PyQt.QtGui import QColor

INK = "#23232b"


class Shape(Enum):
    POINT = 0
    LINE = 1
    AREA = 2
    NONE = 3


def shape_of(layer: core.QgsVectorLayer) -> Shape:
    name = core.QgsWkbTypes.geometryDisplayString(layer.geometryType())
    return {"Point": Shape.POINT, "Line": Shape.LINE, "Polygon": Shape.AREA}.get(name, Shape.NONE)


def encoded(colour: QColor | str) -> str:
    return ",".join(map(str, QColor(colour).getRgb()))


def marker(colour: QColor | str, name: str = "circle", size: float = 3.2) -> Any:
    return core.QgsMarkerSymbol.createSimple(
        {"name": name, "size": str(size), "color": encoded(colour), "outline_color": INK}
    )


def line(colour: QColor | str, width: float = 0.6) -> Any:
    ends = {"capstyle": "round", "joinstyle": "round"}
    return core.QgsLineSymbol.createSimple({"color": encoded(colour), "width": str(width), **ends})


def area(
    colour: QColor | str, edge: QColor | str = INK, style: str = "solid", width: float = 0.2
) -> Any:
    return core.QgsFillSymbol.createSimple(
        {
            "color": encoded(colour),
            "style": style,
            "outline_color": encoded(edge),
            "outline_width": str(width),
        }
    )


def outline(colour: QColor | str) -> Any:
    return area(colour, colour, "no", 0.45)


def filled(shape: Shape, colour: QColor | str) -> Any:
    """With a dark edge, so that it shows on ground of its own colour."""
    if shape is not Shape.LINE:
        return marker(colour) if shape is Shape.POINT else area(colour)
    symbol = line(INK, 1.3)
    symbol.appendSymbolLayer(line(colour, 0.9).takeSymbolLayer(0))
    return symbol
