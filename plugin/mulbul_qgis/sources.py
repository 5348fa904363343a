"""A layer as a name that the command can read: its own file, or a copy of what QGIS shows."""

import os
import re
from collections.abc import Iterable
from typing import Any

from osgeo import gdal
from qgis import core

# SQLite needs a key, and a field of the user's that is called "fid" need not be unique.
KEY_OPTION = "FID=mulbul_row"


def temporary_file(name: str, extension: str) -> str:
    """Named after the layer, since the command's notes call it by its file."""
    stem = re.sub(r"\W+", "_", name).strip("_")[:60] or "layer"
    return str(core.QgsProcessingUtils.generateTempFilename(f"{stem}.{extension}"))


def absolute(source: str) -> str:
    """A file's name then starts with no dash. GDAL's names for parts of files are left alone."""
    return os.path.abspath(source) if os.path.exists(source) else source


def raster_name(layer: core.QgsRasterLayer, feedback: core.QgsProcessingFeedback) -> str:
    if layer.providerType() != "gdal":
        raise core.QgsProcessingException(f"{layer.name()} is no file; export it as a GeoTIFF")
    provider = layer.dataProvider()
    if any(provider.userNoDataValues(band + 1) for band in range(layer.bandCount())):
        feedback.pushWarning(
            f"{layer.name()}: nodata values that are set only in QGIS are read as data"
        )
    source = absolute(layer.source())
    if not layer.crs().isValid() or layer.crs() == provider.crs():
        return source
    path = temporary_file(layer.name(), "vrt")
    if gdal.Translate(path, source, format="VRT", outputSRS=layer.crs().toWkt()) is None:
        raise core.QgsProcessingException(f"{layer.name()}: {gdal.GetLastErrorMsg()}")
    return path


def layer_names(path: str) -> list[str]:
    parts = core.QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(path)
    return list(dict.fromkeys(part.name() for part in parts))


def own_file(layer: core.QgsVectorLayer) -> str | None:
    """FILE or FILE:LAYER, if that holds just what the layer does."""
    provider = layer.dataProvider()
    if (
        layer.providerType() != "ogr"
        or layer.subsetString()
        or layer.isModified()
        or layer.crs() != provider.crs()
        or layer.fields().names() != provider.fields().names()
        or provider.encoding() not in ("UTF-8", "System", "")
    ):
        return None
    parts = re.fullmatch(r"([^|]+)(?:\|layername=([^|]+))?", layer.source())
    if parts is None or not os.path.isfile(parts[1]):
        return None
    path, name = absolute(parts[1]), parts[2]
    # QGIS shows the first layer of a file that has several, where the command would ask which.
    if not name and len(names := layer_names(path)) > 1:
        name = names[0]
    return f"{path}:{name}" if name else path


def write_copy(
    path: str, source: Any, features: Iterable[core.QgsFeature], context: core.QgsProcessingContext
) -> str:
    options = core.QgsVectorFileWriter.SaveVectorOptions()
    is_table = path.endswith(".csv")
    options.driverName = "CSV" if is_table else "GPKG"
    options.layerOptions = [] if is_table else [KEY_OPTION]
    options.fileEncoding = "UTF-8"
    writer = core.QgsVectorFileWriter.create(
        path,
        source.fields(),
        source.wkbType(),
        source.sourceCrs(),
        context.transformContext(),
        options,
    )
    if writer.hasError() or not all(writer.addFeature(feature) for feature in features):
        raise core.QgsProcessingException(
            f"{source.sourceName()} cannot be copied: {writer.errorMessage()}"
        )
    return path  # The writer closes as it goes.


def copy_of(
    source: Any,
    extension: str,
    context: core.QgsProcessingContext,
    feedback: core.QgsProcessingFeedback,
) -> str:
    """Of a layer or a feature source, with every feature: one that is skipped may be a home."""

    def features() -> Iterable[core.QgsFeature]:
        flags = []
        if isinstance(source, core.QgsProcessingFeatureSource):
            flags.append(core.QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks)
        for feature in source.getFeatures(core.QgsFeatureRequest(), *flags):
            if feedback.isCanceled():
                raise core.QgsProcessingException("Cancelled")
            yield feature

    return write_copy(temporary_file(source.sourceName(), extension), source, features(), context)


def point_file(
    point: core.QgsPointXY,
    crs: core.QgsCoordinateReferenceSystem,
    context: core.QgsProcessingContext,
) -> str:
    layer = core.QgsVectorLayer("Point", "point", "memory")
    layer.setCrs(crs)
    feature = core.QgsFeature()
    feature.setGeometry(core.QgsGeometry.fromPointXY(point))
    return write_copy(temporary_file("point", "gpkg"), layer, [feature], context)
