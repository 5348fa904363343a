"""Puts the rows of a CSV that a command wrote on the map, where it can tell where they are."""

import csv
from pathlib import Path

from qgis import core
from qgis.core import QgsCoordinateReferenceSystem as Crs
from qgis.PyQt.QtCore import QUrl, QUrlQuery

from .sources import layer_names


def text_layer(path: Path, **keys: str) -> core.QgsVectorLayer:
    """Unlike OGR, this provider tells numbers from text."""
    query = QUrlQuery()
    for key, value in {"type": "csv", **keys}.items():
        query.addQueryItem(key, value)
    url = QUrl.fromLocalFile(str(path))
    url.setQuery(query)
    return core.QgsVectorLayer(bytes(url.toEncoded()).decode(), path.stem, "delimitedtext")


def by_coordinates(path: Path, crs: Crs) -> core.QgsVectorLayer | None:
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        headings = {heading.lower(): heading for heading in next(csv.reader(file), [])}
    for x, y in ("x", "y"), ("easting", "northing"), ("lon", "lat"), ("longitude", "latitude"):
        if x in headings and y in headings:
            layer = text_layer(path, xField=headings[x], yField=headings[y])
            layer.setCrs(Crs("EPSG:4326") if x.startswith("lon") else crs)
            return layer
    if "wkt" not in headings:
        return None
    layer = text_layer(path, wktField=headings["wkt"])
    layer.setCrs(crs)
    return layer


def layer_called(source: str) -> core.QgsVectorLayer | None:
    """By FILE or FILE:LAYER, if that is sure to be the one that the command read."""
    if not Path(source).exists():
        source = "|layername=".join(source.rsplit(":", 1))
    elif len(layer_names(source)) != 1:
        return None
    layer = core.QgsVectorLayer(source, "", "ogr")
    return layer if layer.isValid() and layer.isSpatial() else None


def by_shapes(table: core.QgsVectorLayer, given: core.QgsVectorLayer) -> core.QgsVectorLayer | None:
    """A scratch layer of the rows, each with the shape of its feature."""
    rows = list(table.getFeatures())
    shapes = [feature.geometry() for feature in given.getFeatures()]
    if len(rows) != len(shapes):
        return None
    known = [shape for shape in shapes if not shape.isNull()]
    if len({shape.type() for shape in known}) == 1:
        kind = core.QgsWkbTypes.multiType(known[0].wkbType())
    else:
        kind, shapes = core.QgsWkbTypes.Type.MultiPoint, [each.centroid() for each in shapes]
    layer = core.QgsMemoryProviderUtils.createMemoryLayer(
        table.name(), table.fields(), kind, given.crs()
    )
    for row, shape in zip(rows, shapes, strict=True):
        row.setGeometry(shape)
    return layer if layer.dataProvider().addFeatures(rows)[0] else None


def table_layer(path: Path, crs: Crs, sources: list[str]) -> core.QgsVectorLayer:
    """`sources` are the inputs that have a place for each row, if it has such."""
    table = text_layer(path, geomType="none")
    layer = None
    if len(sources) == 1 and (given := layer_called(sources[0])) is not None:
        layer = by_shapes(table, given)
    elif len(sources) <= 1:  # The columns of several could be in as many CRSs.
        for source in sources:
            if (prj := Path(source).with_suffix(".prj")).is_file():
                crs = Crs.fromWkt(prj.read_text(errors="replace"))
        layer = by_coordinates(path, crs)
    # A row that has no place, or another kind of shape, must not drop out of the table.
    if layer is None or not layer.isValid() or layer.featureCount() != table.featureCount():
        return table
    return layer
