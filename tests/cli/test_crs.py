"""A CRS that is declared by the axes' units, is only local, or cannot be true."""

import json
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from maps import crs, read, summary, write, write_features
from osgeo import gdal, osr
from program import refusal

BOWL = np.pad(np.zeros((2, 2)), 1, constant_values=1)
STEPS = np.arange(4.0)
ZONE_52_IN_KM = {
    "grid_mapping_name": "transverse_mercator",
    "longitude_of_central_meridian": 129.0,
    "latitude_of_projection_origin": 0.0,
    "scale_factor_at_central_meridian": 0.9996,
    "false_easting": 500.0,
    "false_northing": 0.0,
    "semi_major_axis": 6378137.0,
    "inverse_flattening": 298.257223563,
}


def write_arrays(path, y, x, mapping=None):
    """Each axis is a name, a unit and its values."""
    file = gdal.GetDriverByName("Zarr" if "zarr" in path else "netCDF").CreateMultiDimensional(path)
    root = file.GetRootGroup()
    real, text = (
        gdal.ExtendedDataType.Create(gdal.GDT_Float64),
        gdal.ExtendedDataType.CreateString(),
    )
    axes = [root.CreateDimension(name, None, None, 4) for name, _, _ in (y, x)]
    for axis, (name, unit, values) in zip(axes, (y, x), strict=True):
        array = root.CreateMDArray(name, [axis], real)
        array.Write(values)
        array.SetUnit(unit)
        if name.startswith("projection"):
            array.CreateAttribute("standard_name", [], text).Write(name)
        if "zarr" in path:
            axis.SetIndexingVariable(array)
    heights = root.CreateMDArray("z", axes, real)
    heights.Write(BOWL)
    if mapping:
        heights.CreateAttribute("grid_mapping", [], text).Write("crs")
        holder = root.CreateMDArray("crs", [], real)
        for key, value in mapping.items():
            holder.CreateAttribute(key, [], text if isinstance(value, str) else real).Write(value)
    return path


def volume(dem):
    return summary("fill", dem, "filled.tif")["volume_m3"]


@pytest.mark.parametrize(
    ("path", "y", "x"), [("a.nc", "lat", "lon"), ("a.nc", "b", "a"), ("a.zarr", "lat", "lon")]
)
def test_axes_in_degrees(path, y, x):
    north, east = (y, "degrees_north", 59.9985 + STEPS / 1000), (x, "degree_E", 200 + STEPS / 1000)
    assert volume(write_arrays(path, north, east)) == pytest.approx(4 * 55.8 * 111.4123, rel=1e-5)
    assert gdal.Open("filled.tif").GetSpatialRef().IsGeographic()


def test_a_copy_keeps_its_axes_and_a_transposed_grid_is_refused():
    north, east = ("lat", "degrees_north", 60 + STEPS / 1000), ("lon", "degrees_east", STEPS / 1000)
    gdal.Translate("copy.tif", write_arrays("a.nc", north, east))
    assert volume("copy.tif") == pytest.approx(volume("a.nc"))
    assert "transpose" in refusal("fill", write_arrays("b.nc", east, north), "b.tif")


@pytest.mark.parametrize(
    ("unit", "how"), [("km", "none"), ("km", "cf"), ("kilometers", "cf"), ("km", "wkt")]
)
@pytest.mark.parametrize("axis", ["{}", "projection_{}_coordinate"])
def test_axes_in_kilometres(unit, how, axis):
    wkt = {"crs_wkt": crs(32652).ExportToWkt()}
    mapping = {"none": None, "cf": ZONE_52_IN_KM, "wkt": ZONE_52_IN_KM | wkt}[how]
    north, east = (axis.format("y"), unit, 4100 + STEPS), (axis.format("x"), unit, 300 + STEPS)
    dem = write_arrays("a.nc", north, east, mapping)
    assert volume(dem) == pytest.approx(4e6)
    assert summary("flood", "filled.tif", "o", "--rain=1m")["rains"][0]["rain_m3"] == 16e6
    if mapping:
        write_features(Path("p.geojson"), [("POINT (301000 4103000)", {})])
        summary("spread", "open", "t.tif", "--dem", dem, "--from=p.geojson")
        assert read("t.tif")[0, 1] == 0


def walk(*arguments):
    return summary("spread", *arguments, "--speed=1m/s")["to"][0]["arrival_s"]


@pytest.mark.parametrize("srs_id", [0, -1])
def test_a_geopackage_with_an_undefined_crs_has_none(srs_id):
    write_features(Path("r.geojson"), [("LINESTRING (0.5 0.5, 60.5 0.5)", {})])
    gdal.VectorTranslate("r.gpkg", "r.geojson")
    with sqlite3.connect("r.gpkg") as file:
        for table in "gpkg_geometry_columns", "gpkg_contents":
            file.execute(f"UPDATE {table} SET srs_id = {srs_id}")
    assert walk("r.gpkg", "a.tif", "--cell-size=1m", "--from=0.5,0.5", "--to=60.5,0.5") == 60
    write("g.tif", np.ones((3, 70)), transform=(0, 1, 0, 3, 0, -1))
    assert walk("g.tif", "a.tif", "--from=r.gpkg", "--to=30.5,2.5") == 2


def test_a_local_crs_keeps_its_unit_and_takes_other_inputs_as_they_are():
    write("g.tif", np.ones((1, 11)), epsg=None, transform=(0, 1, 0, 1, 0, -1))
    site = osr.SpatialReference('LOCAL_CS["Site",UNIT["foot",0.3048,AUTHORITY["EPSG","9002"]]]')
    gdal.Open("g.tif", gdal.GA_Update).SetSpatialRef(site)
    write("dem.tif", np.ones((2, 12)), transform=(0, 1, 0, 2, 0, -1))
    write_features(Path("p.geojson"), [("POINT (0.5 0.5)", {})])
    places = "--from=p.geojson", "--to=10.5,0.5", "--dem=dem.tif", "--routes=w.geojson"
    assert walk("g.tif", "a.tif", *places) == pytest.approx(3.048)
    route = json.loads(Path("w.geojson").read_text())["features"][0]["geometry"]
    assert route["coordinates"][-1] == [10.5, 0.5]


def test_geojson_in_local_metres_is_named_as_the_cause():
    def roads(x, y):
        line = {"type": "LineString", "coordinates": [[0, y], [0, 0], [x, 0]]}
        Path("r.geojson").write_text(json.dumps(line))
        return "spread", "r.geojson", "a.tif", "--cell-size=1m", "--from=0,0"

    result = summary(*roads(1000, 100))
    assert "no such degrees" in result["findings"][0]["message"]
    assert result["ground"]["columns"] == pytest.approx(1000, abs=3)
    Path("a.tif").unlink()
    for size in (200, 100), (50, 30):
        assert "local metres" in refusal(*roads(*size))
