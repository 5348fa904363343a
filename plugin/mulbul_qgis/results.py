"""The layers in the files that a run wrote, each with its style."""

from dataclasses import dataclass
from pathlib import Path

from osgeo import gdal
from qgis import core

from .arguments import Arguments
from .sources import layer_names
from .styles.rasters import raster_style
from .styles.style import Style
from .styles.vectors import is_about_harm, vector_style
from .tables import table_layer


@dataclass(frozen=True)
class Result:
    name: str
    # QGIS writes statistics beside each raster that it opens, so that waits until one is wanted.
    source: Path | core.QgsVectorLayer
    style: Style

    def crs(self) -> core.QgsCoordinateReferenceSystem:
        if not isinstance(self.source, Path):
            return self.source.crs()
        wkt = gdal.Open(str(self.source)).GetProjection()
        return core.QgsCoordinateReferenceSystem.fromWkt(wkt)


def result_of(layer: core.QgsVectorLayer) -> Result:
    return Result(layer.name(), layer, vector_style(layer))


def results_in(path: Path) -> list[Result]:
    if path.suffix.lower() in (".tif", ".tiff"):
        return [Result(path.stem, path, raster_style(str(path)))]
    if path.suffix.lower() not in (".gpkg", ".geojson"):
        return []
    names = layer_names(str(path))
    return [result_of(core.QgsVectorLayer(f"{path}|layername={n}", n, "ogr")) for n in names]


def results_of_folder(
    paths: list[Path], arguments: Arguments, feedback: core.QgsProcessingFeedback
) -> list[Result]:
    """A table is left out if a GeoPackage has it too, with shapes."""
    results = [result for path in paths for result in results_in(path)]
    names = {result.name for result in results if not isinstance(result.source, Path)}
    crs = results[0].crs() if results else arguments.map_crs or core.QgsCoordinateReferenceSystem()
    inputs = {option.name: values for option, values in arguments.values.items()}
    for path in paths:
        if path.suffix != ".csv" or path.stem in names:
            continue
        # A table of harm has a row for each place of the option that it is named after.
        is_harm = is_about_harm(path)
        layer = table_layer(path, crs, inputs.get(f"--{path.stem}", []) if is_harm else [])
        if is_harm and (unseen := sum(not row.hasGeometry() for row in layer.getFeatures())):
            feedback.pushWarning(f"{path.name}: the map lacks {unseen} of its rows; see its table")
        results.append(result_of(layer))
    return results
