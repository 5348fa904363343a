"""The earth is round: its seam, its poles, and what projections do to it."""

import json
from pathlib import Path

import numpy as np
import pytest
from maps import assert_equal, crs, findings_in, read, read_table, summary, write, write_features
from osgeo import gdal, ogr, osr
from program import refusal, run

SINUSOIDAL = "+proj=sinu +R=6371007.181"
TURN = {4326: 360, 4720: 360, 3857: 2 * np.pi * 6378137}


def reference(name):
    if isinstance(name, int):
        return crs(name)
    made = osr.SpatialReference()
    made.SetFromUserInput(name)
    return made


def convert(x, y, source, target):
    way = osr.CoordinateTransformation(reference(source), reference(target))
    x, y = np.broadcast_arrays(x, y)
    points = np.array(way.TransformPoints(np.column_stack([x.ravel(), y.ravel()]).tolist()))
    return points[:, 0].reshape(x.shape), points[:, 1].reshape(x.shape)


class Map:
    """A raster around a longitude and a latitude, moved by whole `turns` where its CRS has them."""

    def __init__(self, path, cells, name, centre, metres, turns=0):
        self.path, self.cells, self.name = path, np.asarray(cells, float), name
        x, y = map(float, convert(*centre, 4326, name))
        self.size = metres / 111_000 if reference(name).IsGeographic() else metres
        rows, columns = self.cells.shape
        self.west = x + turns * TURN.get(name, 0) - self.size * columns / 2
        self.north = y + self.size * rows / 2
        transform = self.west, self.size, 0, self.north, 0, -self.size
        write(path, self.cells, epsg=None, transform=transform)
        gdal.Open(path, gdal.GA_Update).SetSpatialRef(reference(name))

    def points(self, rows, columns, name):
        x, y = self.west + self.size * columns, self.north - self.size * rows
        return convert(x, y, self.name, name)

    def under(self, x, y):
        """NaN where it has no cell."""
        east = (x - self.west) % TURN[self.name] if self.name in TURN else x - self.west
        row, column = np.floor([(self.north - y) / self.size, east / self.size]).astype(int)
        rows, columns = self.cells.shape
        inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        return np.where(inside, self.cells[row % rows, column % columns], np.nan)


def arrival_on(ground, hazard):
    """With every cell an exit, one can leave until the hazard comes."""
    summary("escape", ground, "o", "--hazard", hazard, "--hazard-unit=s", "--exits", ground)
    return read("o/latest_departure.tif")


def lit(ground, places):
    summary("spread", ground, "a.tif", f"--from={places}", "--until=0s")
    return read("a.tif") == 0


def test_a_hazard_across_the_seam_leaves_no_refuge():
    write(
        "h.tif", np.full((100, 200), 60.0), epsg=4326, transform=(179.9, 1e-3, 0, -16.7, 0, -1e-3)
    )
    write("g.tif", np.ones((20, 200)), epsg=32760, transform=(81e4, 100, 0, 8147e3, 0, -100))
    escape = "escape", "g.tif", "o", "--hazard=h.tif", "--hazard-unit=s"
    assert "no unreached ground" in refusal(*escape, "--exits=unreached")


FIJI, POLE = (179.999, -16.7), (0, -90)


@pytest.mark.parametrize(
    ("ground", "hazard", "centre"),
    [
        (32760, 4326, FIJI),
        (4326, 4326, FIJI),
        (4326, 32701, FIJI),
        (3857, 4720, FIJI),
        (4326, 3857, FIJI),
        (3460, SINUSOIDAL, FIJI),
        (32610, 4326, (-122, 45)),
        (3413, 4326, (179.999, 55)),
        (4326, 3031, (179.999, -89.5)),
    ],
)
def test_a_raster_lies_where_proj_puts_it(ground, hazard, centre):
    random = np.random.default_rng(1)
    floor = Map("g.tif", np.ones((12, 16)), ground, centre, 300, random.integers(-1, 1))
    turns = -1 if centre[0] > 0 else 1
    times = Map("h.tif", random.uniform(1, 99, (30, 14)), hazard, centre, 230, turns)
    found = arrival_on("g.tif", "h.tif")
    rows, columns = (np.mgrid[: 12 * 8, : 16 * 8] + 0.5) / 8
    under = times.under(*floor.points(rows, columns, hazard))
    earliest = np.fmin.reduce(under.reshape(12, 8, 16, 8), axis=(1, 3))
    known = ~np.isnan(earliest)
    assert known.any()
    assert (found[known] <= earliest[known] + 1e-3).all()
    assert np.isclose(found, earliest, 0, 1e-3)[known].mean() > 0.4
    assert (~np.isnan(found[~known])).sum() <= 20


@pytest.mark.parametrize(
    ("west", "name", "centre"), [(-180, 32760, FIJI), (0, 32630, (0, 51)), (0, 3031, POLE)]
)
def test_a_whole_earth_raster_is_warped_as_gdal_does(west, name, centre):
    times = np.random.default_rng(2).uniform(1, 99, (180, 360))
    write("h.tif", times, epsg=4326, transform=(-180, 1, 0, 90, 0, -1))
    write(
        "turned.tif", np.roll(times, -180 - west, 1), epsg=4326, transform=(west, 1, 0, 90, 0, -1)
    )
    floor = Map("g.tif", np.ones((11, 11)), name, centre, 30_000)
    box = floor.west, floor.north - 330_000, floor.west + 330_000, floor.north
    options = {"outputBounds": box, "width": 110, "height": 110, "errorThreshold": 0}
    fine = gdal.Warp("", "h.tif", format="MEM", dstSRS=f"EPSG:{name}", **options).ReadAsArray()
    earliest = fine.reshape(11, 10, 11, 10).min(axis=(1, 3))
    found = arrival_on("g.tif", "turned.tif")
    assert (found <= earliest + 1e-3).all()
    assert np.isclose(found, earliest, 0, 1e-3).mean() > (0.4 if centre == POLE else 0.9)
    if centre == POLE:
        assert found[5, 5] == pytest.approx(times[-1].min())


@pytest.mark.parametrize("name", [4326, 32760])
@pytest.mark.parametrize(
    "shape",
    [
        "POLYGON ((179.99 -16.69, -179.99 -16.69, -179.99 -16.71, 179.99 -16.71, 179.99 -16.69))",
        "POLYGON ((179.99 -16.69, 180.01 -16.69, 180.01 -16.71, 179.99 -16.71, 179.99 -16.69))",
        "MULTIPOLYGON (((179.99 -16.69, 180 -16.69, 180 -16.71, 179.99 -16.71, 179.99 -16.69)),"
        "((-180 -16.69, -179.99 -16.69, -179.99 -16.71, -180 -16.71, -180 -16.69)))",
    ],
    ids=["jumping", "past 180", "split"],
)
def test_an_area_across_the_seam(name, shape):
    floor = Map("g.tif", np.ones((20, 20)), name, FIJI, 200)
    found = lit("g.tif", write_features(Path("a.geojson"), [(shape, {})], 4326))
    x, y = floor.points(*(np.mgrid[:20, :20] + 0.5), 4326)
    out = np.maximum(abs(x % 360 - 180), abs(y + 16.7)) - 0.01
    assert found[out < 0].all()
    assert not found[out > 0.0012].any()


def test_typed_places_wrap():
    write("g.tif", np.ones((4, 36)), epsg=4326, transform=(0, 10, 0, 20, 0, -10))
    assert np.argwhere(lit("g.tif", "-95,5")).tolist() == [[1, 26]]
    assert np.flatnonzero(lit("g.tif", "175,1,-175,2")[1]).tolist() == [17, 18]
    assert np.flatnonzero(lit("g.tif", "355,1,5,2")[1]).tolist() == [0, 35]
    assert lit("g.tif", "5,1,355,2")[1].all()
    assert "off the map" in refusal("spread", "g.tif", "b.tif", "--from=500,5")
    Path("west.csv").write_text("lon,lat\n-95,5\n")
    assert np.argwhere(lit("g.tif", "west.csv")).tolist() == [[1, 26]]


def test_a_culvert_a_building_and_runoff_across_the_seam():
    heights = np.full((5, 8), 9.0)
    heights[2] = 9, 1, 1, 9, 9, 0, 0, 0
    write("dem.tif", heights, epsg=4326, transform=(179.996, 1e-3, 0, 0.005, 0, -1e-3))
    write("r.tif", np.full((9, 9), 0.5), epsg=4326, transform=(-180.04, 0.01, 0, 0.04, 0, -0.01))
    house = "POLYGON ((179.999 3e-3, -179.999 3e-3, -179.999 4e-3, 179.999 4e-3, 179.999 3e-3))"
    write_features(Path("b.geojson"), [(house, {})], 4326)
    flood = "flood", "dem.tif", "o", "--rain=1cm", "--runoff=r.tif", "--buildings=b.geojson"
    rain = (result := summary(*flood))["rains"][0]
    assert rain["loss_m3"] == pytest.approx(rain["rain_m3"] / 2)
    assert "off_the_map" not in findings_in(result)
    assert len(read_table("o/buildings.csv")) == 1
    assert rain["stored_m3"] > 0
    piped = summary(*flood, "--culverts=179.9985,0.0025,-179.9985,0.0025")
    assert piped["rains"][0]["stored_m3"] == 0


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        (["179.99 0, -179.99 0"], 4326),
        (["179.99 0, 180 0", "-180 0, -179.99 0"], 3857),
        (["179.99 0, 180 0, -180 0, -179.99 0"], 4326),
    ],
)
def test_roads_across_the_seam_and_their_routes(lines, name):
    scale = TURN[name] / 360
    points = [[float(point.split()[0]) * scale for point in line.split(",")] for line in lines]
    roads = [(f"LINESTRING ({', '.join(f'{x} 0' for x in line)})", {}) for line in points]
    write_features(Path("r.geojson"), roads, name)
    ends = f"--from={179.99 * scale},0", f"--to={-179.99 * scale},0"
    result = summary(
        "spread",
        "r.geojson",
        "a.tif",
        "--cell-size=5m",
        "--speed=1m/s",
        *ends,
        "--routes=w.geojson",
    )
    assert result["to"][0]["arrival_s"] == pytest.approx(2226, abs=10)
    route = json.loads(Path("w.geojson").read_text())["features"][0]["geometry"]
    assert ogr.CreateGeometryFromJson(json.dumps(route)).Length() == pytest.approx(0.02, rel=0.01)
    assert max(abs(x) for part in route["coordinates"] for x, _ in part) <= 180


def test_a_route_on_a_map_past_180_is_valid_geojson():
    write("g.tif", np.ones((2, 4)), epsg=4326, transform=(200, 1, 0, 2, 0, -1))
    summary("spread", "g.tif", "a.tif", "--from=200.5,1.5", "--to=202.5,1.5", "--routes=w.geojson")
    route = json.loads(Path("w.geojson").read_text())["features"][0]["geometry"]["coordinates"]
    assert_equal([route[0], route[-1]], [[-159.5, 1.5], [-157.5, 1.5]])


@pytest.mark.parametrize(
    "line", ["fill g.tif f.tif", "flood g.tif o", "spread g.tif a.tif --from=179.5,0.5"]
)
def test_the_edges_of_the_whole_earth_are_not_joined(line):
    write("g.tif", np.ones((4, 360)), epsg=4326, transform=(-180, 1, 0, 2, 0, -1))
    assert "edges_not_joined" in findings_in(summary(*line.split()))
    write("g.tif", np.ones((4, 350)), epsg=4326, transform=(-170, 1, 0, 2, 0, -1))
    assert "edges_not_joined" not in findings_in(summary(*line.split()))


@pytest.mark.parametrize(
    ("name", "centre", "worst"),
    [
        (SINUSOIDAL, (127, 37), 1.868),  # the greater axis of a shear by 127° × sin 37°
        (3031, POLE, 1.028),
        (32652, (140, 0), 0.982),
        (32652, (127, 37), None),
        (3857, (127, 60), None),
        ("+proj=gall", (127, 60), None),
    ],
)
def test_a_scale_that_is_off_is_noted(name, centre, worst):
    Map("g.tif", np.ones((3, 3)), name, centre, 100)
    found = findings_in(summary("fill", "g.tif", "f.tif")).get("distorted", {}).get("size")
    assert found == pytest.approx(worst, abs=0.01)


@pytest.mark.heavy
def test_only_the_window_under_the_map_is_read():
    side = 50_000
    huge = gdal.GetDriverByName("GTiff").Create(
        "huge.tif", side, side, 1, gdal.GDT_Float32, ["TILED=YES", "SPARSE_OK=YES", "BIGTIFF=YES"]
    )
    huge.SetGeoTransform((-180, 360 / side, 0, 90, 0, -180 / side))
    huge.SetSpatialRef(crs(4326))
    for column, value in (side - 50, 0.25), (0, 0.5):
        huge.GetRasterBand(1).WriteArray(np.full((100, 50), value), column, 29_600)
    huge = None
    Map("g.tif", np.ones((4, 20)), 32760, FIJI, 200)
    assert set(arrival_on("g.tif", "huge.tif").ravel()) == {0.25, 0.5}
    rain = summary("flood", "g.tif", "o2", "--rain=1m", "--runoff=huge.tif")["rains"][0]
    assert rain["loss_m3"] / rain["rain_m3"] == pytest.approx(0.625, abs=0.02)
    result = summary(
        "escape", "g.tif", "o", *(f"--{x}=huge.tif" for x in ("dem", "exits", "people"))
    )
    assert result["people"]["safe"] > 0
    assert any("are not counted" in finding["message"] for finding in result["findings"])


@pytest.mark.parametrize("driver", ["GTiff", "AAIGrid"])
def test_a_window_has_its_own_cells_and_mask(driver):
    times = np.arange(1.0, 1601).reshape(40, 40)
    times[21, 12] = -1
    how = {"mask": times < 0} if driver == "GTiff" else {"nodata": -1}
    write("h.asc", times, driver=driver, transform=(0, 1, 0, 40, 0, -1), **how)
    write("g.tif", np.ones((3, 4)), transform=(10, 1, 0, 20, 0, -1))
    assert_equal(arrival_on("g.tif", "h.asc"), np.where(times < 0, np.nan, times)[20:23, 10:14])
    assert "warped" in run("escape", "g.tif", "p", "--dem=h.asc", "--exits=edge").stderr
