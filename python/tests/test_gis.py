"""Map coordinates, geometries, roads and GeoDataFrames."""

import pickle

import geopandas as gpd
import mulbul
import numpy as np
import pandas as pd
import pytest
import rioxarray
import shapely
from grids import ROOT, command, read, rough, same, write
from numpy.testing import assert_allclose

CRS = "EPSG:32652"
X, Y = 300_000, 4_100_000
quietly = pytest.mark.filterwarnings("ignore::mulbul.Note")


@pytest.fixture
def examples(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")


@pytest.fixture
def floor():
    return write("floor.tif", np.ones((6, 8)))[0]


def point(row, column):
    return shapely.Point(X + column + 0.5, Y - row - 0.5)


def layer(shapes, index=None, **fields):
    return gpd.GeoDataFrame(fields, index, geometry=shapes, crs=CRS)


def points(path):
    table = pd.read_csv(path)
    return gpd.GeoDataFrame(table, geometry=gpd.points_from_xy(table.x, table.y), crs=CRS)


@quietly
@pytest.mark.usefixtures("examples")
def test_the_valleys_flood_is_the_commands():
    summary = command(
        "flood examples/valley.asc out --no-report --rain 20mm --rain 60mm --min-volume 20m3 "
        "--buildings examples/houses.geojson --culverts examples/culverts.geojson"
    )
    houses = gpd.read_file("examples/houses.geojson")
    options = {"buildings": houses, "culverts": gpd.read_file("examples/culverts.geojson")}
    valley = rioxarray.open_rasterio("examples/valley.asc")
    model = mulbul.flood(valley, rains=[0.02, 0.06], min_volume=20, **options)
    model = pickle.loads(pickle.dumps(model))
    same(model.onset().values[0] * 1000, read("out/onset.tif", np.inf))
    assert model.balances()["stored"].tolist() == [rain["stored_m3"] for rain in summary["rains"]]

    found, expected = model.buildings(), pd.read_csv("out/buildings.csv")
    assert found[houses.columns].equals(houses)
    same(found["rank"].values, expected["rank"].values)
    assert_allclose(found["depth_60mm"], expected["depth_m_60mm"], 1e-6)
    outlines, expected = model.pond_outlines(), pd.read_csv("out/ponds.csv")
    assert outlines["id"].tolist() == expected["id"].tolist()
    assert outlines.area.tolist() == expected["area_m2"].tolist()
    assert outlines.contains(mulbul.geodataframe(model.ponds, CRS)).all()
    assert model.ponds.dtype.names[-4:] == ("x", "y", "spill_x", "spill_y")
    assert model.outflows.crs == outlines.crs == CRS

    depths = model.depth([0.02, 0.06])
    assert (depths.dims, depths.rio.crs) == (("rain", "band", "y", "x"), CRS)
    assert depths.sel(rain=0.06, drop=True).identical(model.depth(0.06))


@quietly
@pytest.mark.usefixtures("examples")
@pytest.mark.parametrize("crs", [32652, 4326])
def test_the_valleys_escape_is_the_commands(crs):
    gpd.read_file("examples/roads.geojson").to_crs(crs).to_file("roads.gpkg")
    homes, shelters = points("examples/homes.csv"), points("examples/shelters.csv")
    homes.to_file("homes.gpkg")
    shelters.to_file("shelters.gpkg")
    command("spread open fire.tif --dem examples/valley.asc --from 300150,4100200 --speed 0.4m/s")
    command(
        "escape roads.gpkg out --no-report --cell-size 2m --exits shelters.gpkg --hazard fire.tif "
        "--delay 8min --people homes.gpkg --weight residents --dem examples/valley.asc "
        "--speeds 1m/s,3m/s"
    )
    valley = rioxarray.open_rasterio("examples/valley.asc")
    fire = mulbul.spread(0.4, mulbul.xy(300150, 4100200), dem=valley)
    same(fire.values[0], read("fire.tif"))
    options = {"people": homes, "weight": "Residents", "dem": valley, "speeds": [1, 3]}
    roads = gpd.read_file("roads.gpkg")
    found = mulbul.escape(roads, shelters, cell_size=2, hazard=fire, delay=480, **options)
    found = pickle.loads(pickle.dumps(found))

    assert_allclose(found.walk_time, read("out/walk_time.tif", np.inf), 0 if crs != 4326 else 1e-6)
    same(found.outcome.values, read("out/outcome.tif"))
    same(found.speed_needed.values, read("out/speed_needed.tif", np.inf).tolist())
    saved = rioxarray.open_rasterio("out/outcome.tif")
    assert found.outcome.rio.crs == saved.rio.crs
    assert found.outcome.rio.transform().almost_equals(saved.rio.transform(), 1e-9)
    expected = pd.read_csv("out/people.csv", keep_default_na=False)
    assert found.people[homes.columns].equals(homes)
    assert found.people[["outcome", "exit"]].values.tolist() == (
        expected[["outcome", "exit"]].values.tolist()
    )
    lines = gpd.read_file("out/routes.gpkg")
    assert found.people_routes["name"].tolist() == lines["name"].tolist() != []
    assert_allclose(found.people_routes.total_bounds, lines.total_bounds, 1e-12)


def test_every_form_of_a_place_finds_the_same_cells(floor):
    shapes = [point(1, 2), point(4, 7)]
    for places in (
        mulbul.xy([X + 2.5, X + 7.5], [Y - 1.5, Y - 4.5]),
        shapes,
        np.array(shapes),
        shapely.MultiPoint(shapes),
        [shapes[0], (4, 7)],
        layer(shapes).geometry,
        layer(shapes).geometry.values,
        layer(shapes).to_crs(4326),
        [layer(shapes[:1]), layer(shapes[1:])],
    ):
        assert np.argwhere(mulbul.spread(floor, places).values == 0).tolist() == [[1, 2], [4, 7]]
        assert (mulbul.escape(floor, places).walk_time == 0).sum() == 2


@pytest.mark.parametrize("transform", [(2, 0, X, 0, -3, Y), (3, 4, X, 4, -3, Y)])
def test_coordinates_follow_slicing_and_transposing(transform):
    values = np.arange(1.0, 145).reshape(12, 12)
    grid = write("speed.tif", values, transform=transform)[0]
    x, y = grid.rio.transform() @ (7.5, 4.5)
    for view in grid, grid[2:, 3:], grid[::2, 1::3], grid[::-1, ::-1], grid[2::2, ::-1].T:
        (row,) = mulbul.spread(view, mulbul.xy(x, y), to=mulbul.xy(x, y)).to
        assert view.values[row["row"], row["column"]] == values[4, 7]
        assert (row["x"], row["y"]) == pytest.approx((x, y), abs=1e-6)


def test_outlets_may_be_geometries_in_any_layout():
    dem = write("dem.tif", rough((9, 12)))[0]
    area = shapely.box(X + 3.2, Y - 4.8, X + 4.5, Y - 4.2)
    expected = mulbul.fill(dem.values, outlets=[(4, 3), (4, 4)])
    for given in dem, dem.chunk(4), dem.copy(data=np.asfortranarray(dem)):
        same(mulbul.fill(given, outlets=area).values, expected)


def test_an_area_keeps_its_holes(floor):
    ring = shapely.box(X, Y - 5, X + 5, Y) - shapely.box(X + 1.5, Y - 3.5, X + 3.5, Y - 1.5)
    assert (mulbul.spread(floor, ring)[:4, :4] > 0).values.nonzero() == ([2], [2])


def test_a_table_keeps_the_callers_rows(floor):
    homes = layer([point(0, 0), None, point(0, 99)], list("abc"), Exit=[7, 8, 9], n=["1", "2", "4"])
    doors = layer([point(0, 2), point(50, 50)], name=["front", "far"], wide=[True, False])
    hazard = np.full(floor.shape, 99.0)
    hazard[-1, -1] = np.inf
    with pytest.warns(mulbul.Note) as notes:
        found = mulbul.escape(
            floor,
            [doors, "unreached"],
            hazard=hazard,
            refuge=1,
            people=homes.to_crs(4326),
            weight="n",
        )
    assert any("no coordinates" in str(note.message) for note in notes)
    assert {finding.kind: finding.places for finding in found.findings[:2]} == {
        "no_geometry": ("people.loc['b']",),
        "unplaced": ("people.loc['c']",),
    }
    people = found.people
    assert (people.crs, list(people.index), list(people["Exit_2"])) == (
        4326,
        list("abc"),
        [7, 8, 9],
    )
    assert list(people["outcome"]) == ["escapes", "unplaced", "unplaced"]
    assert found.heads["unplaced"] == 6
    assert found.exits[["name", "people"]].values.tolist() == [["front", 1], ["refuge 1", 0]]
    assert list(found.exits.geometry) == [point(0, 2), None]
    assert found.exits.crs == CRS
    (line,) = found.people_routes.geometry
    assert line.equals(shapely.LineString([point(0, 0), point(0, 2)]))
    assert found.people_routes.crs == CRS
    assert found.routes(doors[:1])[["name", "travel"]].values.tolist() == [["front", 0]]
    assert found.route(point(0, 1)).seconds == 1


def test_tables_are_arrays_until_a_geodataframe_comes(floor):
    exits = mulbul.escape(floor, [point(0, 2), "edge"]).exits
    same(exits["x"], [X + 2.5, np.nan])
    exits = mulbul.escape(floor, [point(0, 2), "edge"], people=layer([point(3, 3)])).exits
    assert list(exits.geometry) == [point(0, 2), None]
    found = mulbul.spread(floor, layer([point(0, 0)]), to=[(0, 3), (5, 7)], until=4)
    assert list(found.to["arrival"]) == [3, np.inf]
    assert list(found.routes.length) == [3]
    assert len(mulbul.spread(floor, layer([point(0, 0)]), to=(5, 7), until=4).routes) == 0


@pytest.mark.parametrize(
    "starts", [[None, 1.5], ["", "0.025min"], ["0", "1.5"], pd.to_timedelta([None, "1.5s"])]
)
def test_a_source_may_have_a_start(floor, starts):
    sources = layer([point(0, 0), point(0, 7)], start=starts)
    same(mulbul.spread(floor, sources)[0, [0, 7]], [0, 1.5])
    assert mulbul.escape(floor, "edge", fire=sources, fire_speed=1).latest_departure[0, 7] == 1.5


def test_a_crs_on_one_side_gets_a_note(floor):
    with pytest.warns(mulbul.Note, match="sources has no CRS"):
        mulbul.spread(floor, gpd.GeoSeries([point(0, 0)]))
    bare = write("bare.tif", np.ones((2, 2)), None)
    with pytest.warns(mulbul.Note, match="the grid has none"):
        mulbul.spread(bare, layer([point(0, 0)]), cell_size=1)


def test_roads_beyond_the_hazard_get_a_note(floor):
    road = layer([shapely.LineString([point(2, 0), point(2, 20)])])
    hazard = (floor * 99).assign_attrs(units="s")
    with pytest.warns(mulbul.Note) as notes:
        found = mulbul.escape(road, point(2, 20), cell_size=0.5, width=1, hazard=hazard)
    assert "resampled" in str(notes.pop(mulbul.Note).message)
    assert found.findings[0].kind == "outside_hazard"
    assert found.route(point(2, 10)).seconds == pytest.approx(10 / 1.22, abs=0.5)
    cut = mulbul.escape(road, point(2, 20), cell_size=1, block=point(2, 10), people=point(2, 1))
    assert list(cut.people["outcome"]) == ["cut_off"]


def test_refusals(floor):
    road = layer([shapely.LineString([point(2, 0), point(9, 20)])])
    for call, words in [
        (lambda: mulbul.spread(floor, mulbul.xy(127, 37)), "off the map, which spans x 300"),
        (lambda: mulbul.spread(floor, layer([None])), "only missing"),
        (lambda: mulbul.spread(floor, layer([point(0, 0)], start=[1]), start=2), "give one"),
        (lambda: mulbul.flood(floor, culverts=layer([point(0, 0)])), "must be a line"),
        (lambda: mulbul.spread(road, (0, 0)), "need a cell_size"),
        (lambda: mulbul.spread(road, (0, 0), cell_size=1e-7), "raise cell_size"),
        (lambda: mulbul.spread(layer([point(0, 0)]), (0, 0), cell_size=1), "only points"),
        (lambda: mulbul.spread(road, (0, 0), cell_size=1, dem=floor.values), "plain array"),
        (lambda: mulbul.escape(road, "edge", cell_size=1, fire=(0, 0), fire_speed=1), "along"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


def test_a_route_has_vertices_only_where_it_turns():
    ground = write("ground.tif", np.array([[1, 1, 1, 1], [0, 0, 0, 1], [0, 0, 0, 1]], float))[0]
    homes = layer([point(2, 3), point(0, 0)])
    far, near = mulbul.escape(ground, (0, 0), people=homes).people_routes.geometry
    assert far == shapely.LineString([point(2, 3), point(0, 3), point(0, 0)])
    assert near == shapely.LineString([point(0, 0), point(0, 0)])


@pytest.mark.parametrize("heading", ["start_min", "Start (min)"])
def test_a_start_in_the_unit_of_its_heading(floor, heading):
    assert mulbul.spread(floor, layer([point(0, 0)], **{heading: [2]}))[0, 0] == 120


def test_a_field_of_head_counts_that_is_not_read_is_named(floor):
    with pytest.warns(mulbul.Note) as notes:
        mulbul.escape(floor, (0, 0), people=layer([point(1, 1)], Residents=[4]))
    assert any("'Residents' has head counts" in str(note.message) for note in notes)


def test_people_from_blank_coordinates_are_unplaced(floor):
    shapes = gpd.points_from_xy([X + 2.5, np.nan, X + 2.5], [Y - 0.5, np.nan, np.nan])
    with pytest.warns(mulbul.Note) as notes:
        found = mulbul.escape(floor, (0, 0), people=layer(shapes, n=[4, 7, 1]), weight="n")
    assert (found.heads["safe"], found.heads["unplaced"]) == (4, 8)
    assert any("no coordinates" in str(note.message) for note in notes)
