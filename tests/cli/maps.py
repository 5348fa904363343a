"""Makes and reads the files of the map commands."""

import csv
import json

import numpy as np
from osgeo import gdal, gdal_array, ogr, osr
from program import answer

gdal.UseExceptions()
WEST, NORTH = 300_000, 4_100_000


def crs(code):
    reference = osr.SpatialReference()
    reference.SetFromUserInput(f"EPSG:{code}")
    reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return reference


def write(path, cells, *, epsg=32652, size=1, transform=None, driver="GTiff", options=(), **band):
    """`band` may hold nodata, unit, scale, offset and mask."""
    cells = np.asarray(cells)
    cells = cells.astype(np.int32) if cells.dtype == np.int64 else cells
    dataset = gdal.GetDriverByName("MEM").CreateCopy("", gdal_array.OpenArray(cells))
    if size:
        dataset.SetGeoTransform(transform or (WEST, size, 0, NORTH, 0, -size))
    if size and epsg:
        dataset.SetSpatialRef(crs(epsg))
    first = dataset.GetRasterBand(1)
    setters = {
        "nodata": first.SetNoDataValue,
        "unit": first.SetUnitType,
        "scale": first.SetScale,
        "offset": first.SetOffset,
        "palette": first.SetColorTable,
    }
    for key, value in band.items():
        if key == "mask":
            dataset.CreateMaskBand(gdal.GMF_PER_DATASET)
            first.GetMaskBand().WriteArray(np.where(value, 0, 255))
        else:
            setters[key](value)
    gdal.GetDriverByName(driver).CreateCopy(str(path), dataset, options=list(options))
    return path


def palette():
    table = gdal.ColorTable()
    table.SetColorEntry(0, (255, 255, 255, 255))
    table.SetColorEntry(1, (0, 0, 0, 255))
    return table


class Raster:
    def __init__(self, path, band=1):
        self.dataset = gdal.Open(str(path))
        self.band = self.dataset.GetRasterBand(band)
        self.band.owner = self.dataset  # GDAL frees a band with its dataset
        self.stored = self.band.ReadAsArray()
        self.values = np.where(self.band.GetMaskBand().ReadAsArray() > 0, self.stored, np.nan)


def read(path, band=1):
    """With NaN for nodata."""
    return Raster(path, band).values


def between(rim, row):
    return np.array([[rim] * len(row), row, [rim] * len(row)])


def at(column, row, size=1):
    """The middle of a cell of a grid from `write`, as X,Y."""
    return f"{WEST + (column + 0.5) * size},{NORTH - (row + 0.5) * size}"


def write_features(path, features, epsg=32652):
    """`features` are pairs of WKT and fields."""
    collection = {
        "type": "FeatureCollection",
        "crs": {"type": "name", "properties": {"name": f"EPSG:{epsg}"}},
        "features": [
            {
                "type": "Feature",
                "properties": fields,
                "geometry": json.loads(ogr.CreateGeometryFromWkt(wkt).ExportToJson()),
            }
            for wkt, fields in features
        ],
    }
    path.write_text(json.dumps(collection))
    return path


def summary(*arguments):
    return json.loads(answer(*arguments, "--json", "--overwrite"))


def findings_in(found):
    """Those of a summary, by their kinds."""
    return {finding["kind"]: finding for finding in found["findings"]}


def assert_equal(actual, expected, tolerance=0):
    np.testing.assert_allclose(actual, np.array(expected, float), rtol=tolerance, atol=tolerance)


def read_features(path, layer=0):
    """Pairs of a feature's points and its fields."""
    dataset = ogr.Open(str(path))
    return [(f.GetGeometryRef().GetPoints(), f.items()) for f in dataset.GetLayer(layer)]


def read_table(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
