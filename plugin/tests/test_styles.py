"""Layers load styled, and no style makes harm look like safety."""

import json
from pathlib import Path

import numpy as np
import pytest
from drawing import cell_colours, feature_colours
from osgeo import gdal
from qgis import core
from running import Log, is_shown, load, run
from studies import CHASE, DAM, FIRE, FLOOD, HOMES, HOUSES, STUDIES, WALK

SHOWN_RASTERS = {
    "drainage": ["accumulation"],
    "escape": ["outcome"],
    "fill": ["depth", "filled"],
    "flood": ["depth"],
    "inundate": ["hazard"],
    "spread": ["walk"],
    "wildfire": ["arrival"],
}


def cells_of(layer):
    """Of the band that is drawn, with nodata masked."""
    file = gdal.Open(layer.source())
    band = file.GetRasterBand(layer.renderer().usesBands()[0])
    return np.ma.masked_equal(band.ReadAsArray(), band.GetNoDataValue())


def lightness_by_value(layer):
    """On white paper, from the least value to the greatest."""
    cells, colours = cells_of(layer), cell_colours(layer)
    alpha = colours[..., 3] / 255
    light = colours[..., :3] @ [0.3, 0.59, 0.11] * alpha + 255 * (1 - alpha)
    known = ~np.ma.getmaskarray(cells)
    return light[known][np.argsort(cells.data[known])]


@pytest.mark.parametrize("name", STUDIES)
def test_every_output_loads_styled_and_one_map_covers_the_ground(name):
    layers = load(name, STUDIES[name][0])
    rasters = {k: v for k, v in layers.items() if isinstance(v, core.QgsRasterLayer)}
    assert {Path(each.source()).absolute() for each in rasters.values()} == set(
        Path.cwd().rglob("*.tif")
    )
    for layer in rasters.values():
        assert layer.renderer().type() in ("singlebandpseudocolor", "paletted")
        assert cell_colours(layer)[..., 3].any(), layer.name()
    for layer in layers.values():
        if isinstance(layer, core.QgsVectorLayer) and layer.isSpatial():
            assert all(colour for _, colour in feature_colours(layer)), layer.name()
    shown = [Path(each.source()).stem for each in rasters.values() if is_shown(each)]
    assert sorted(shown) == SHOWN_RASTERS[name]


def test_a_folders_layers_are_one_group_with_the_rasters_under_the_rest(project):
    layers = load("flood", FLOOD)
    (group,) = project.layerTreeRoot().children()
    assert group.name() == "mulbul flood"
    assert len(group.children()) == len(layers) == len(project.mapLayers())
    names = list(layers)
    assert names.index("buildings (depth_m_60mm)") < names.index("depth (depth after 60mm)")


def test_nothing_loads_unless_asked():
    assert load("flood", FLOOD | {"LOAD": False}) == {}


def test_files_that_qgis_has_open_can_be_written_again():
    load("flood", FLOOD)
    assert "depth (depth after 90mm)" in load("flood", FLOOD | {"RAIN": "1mm; 90mm"})


def test_all_water_shows_and_deeper_is_darker():
    layer = load("inundate", DAM)["peak_depth"]
    assert np.array_equal(cell_colours(layer)[..., 3] > 0, cells_of(layer).filled(0) > 0)
    light = lightness_by_value(layer)
    assert (np.diff(light) <= 1).all()
    assert light[-1] < 100


def test_the_heaviest_rain_is_drawn_in_whatever_order_they_come():
    layers = load("flood", FLOOD | {"RAIN": "60mm; 5mm"})
    assert {"depth (depth after 60mm)", "buildings (depth_m_60mm)"} <= set(layers)


def test_water_shows_even_if_no_raster_is_written():
    assert is_shown(load("flood", FLOOD | {"ONLY": "ponds"})["water"])


@pytest.mark.parametrize("until", ["20min", "1s"])
def test_all_that_a_fire_reaches_shows_and_sooner_is_darker(until):
    layer = load("wildfire", FIRE | {"UNTIL": until})["arrival"]
    reached = ~np.ma.getmaskarray(cells_of(layer))
    assert np.array_equal(cell_colours(layer)[..., 3] > 200, reached)
    light = lightness_by_value(layer)
    assert (np.diff(light) >= -1).all()
    assert light[0] < 100


def test_classes_have_the_files_names_and_only_dry_ground_is_clear():
    layer = load("inundate", DAM)["hazard"]
    assert "H4: unsafe for vehicles and people" in [c.label for c in layer.renderer().classes()]
    assert np.array_equal(cell_colours(layer)[..., 3] > 0, cells_of(layer).filled(0) > 0)


@pytest.mark.parametrize("name", ["speed_needed", "latest_departure", "walk_time"])
def test_nodata_that_may_mean_no_way_out_is_not_left_clear(name):
    layer = load("escape", CHASE | {"SPEEDS": "1m/s"})[name]
    assert np.ma.is_masked(cells_of(layer))
    assert cell_colours(layer)[..., 3].all()


@pytest.mark.parametrize("people", [HOMES, HOUSES], ids=["table", "footprints"])
def test_people_are_where_they_live_in_the_colours_of_the_outcomes(people):
    layers = load("escape", CHASE | {"PEOPLE": people, "SNAP": "20m"})
    colours = {c.label: c.color.name() for c in layers["outcome"].renderer().classes()}
    drawn = feature_colours(layers["people"])
    assert {"escapes", "too_late"} <= {feature["outcome"] for feature, _ in drawn}
    for feature, colour in drawn:
        assert colour == colours.get(feature["outcome"].replace("_", " "), "#23232b")
    (mill,) = (feature for feature, _ in drawn if feature["name"] == "mill")
    assert mill.geometry().distance(core.QgsGeometry.fromWkt("POINT(300330 4100210)")) < 15
    assert layers["people"].crs() == layers["outcome"].crs()


def test_people_of_mixed_shapes_are_all_drawn():
    shapes = [
        {"type": "Point", "coordinates": [300330, 4100205]},
        {"type": "LineString", "coordinates": [[300040, 4100320], [300050, 4100320]]},
    ]
    collection = json.loads(Path(HOUSES).read_text())
    collection["features"] = [{"type": "Feature", "properties": {}, "geometry": s} for s in shapes]
    Path("mixed.geojson").write_text(json.dumps(collection))
    people = load("escape", CHASE | {"PEOPLE": "mixed.geojson"})["people"]
    assert [f.geometry().centroid().asPoint().x() for f in people.getFeatures()] == [300330, 300045]


def test_people_in_a_table_keep_the_crs_of_its_prj(project):
    zone = core.QgsCoordinateReferenceSystem("EPSG:32651")
    move = core.QgsCoordinateTransform(core.QgsVectorLayer(HOUSES).crs(), zone, project)
    home = move.transform(300330, 4100205)
    Path("far.csv").write_text(f"name,x,y\nmill,{home.x()},{home.y()}\n")
    Path("far.prj").write_text(zone.toWkt())
    assert load("escape", CHASE | {"PEOPLE": "far.csv"})["people"].crs() == zone


def test_people_who_cannot_be_drawn_get_a_warning():
    log = Log()
    run("escape", CHASE | {"PEOPLE": HOMES, "PEOPLE_TEXT": "300330,4100205"}, log)
    assert "people.csv: the map lacks 6 of its rows; see its table" in log.warnings


def test_routes_lie_over_their_arrivals():
    layers = load("spread", STUDIES["spread"][0]).values()
    assert [Path(each.source()).stem for each in layers] == ["routes", "walk"]


def test_the_outcomes_have_the_colours_that_the_command_gives_them():
    from mulbul_qgis.styles.vectors import OUTCOMES

    classes = load("escape", WALK)["outcome"].renderer().classes()
    assert {c.label.replace(" ", "_"): c.color.name() for c in classes if c.value} == OUTCOMES


def test_a_networks_roads_are_drawn_by_outcome():
    roads = load("escape", CHASE | {"NETWORK": True, "CELL_SIZE": None})["roads"]
    drawn = {(feature["outcome"], colour) for feature, colour in feature_colours(roads)}
    assert {("too_late", "#d54a1e"), ("escapes", "#f6e27a")} <= drawn


def test_a_wet_building_is_not_drawn_as_a_dry_one():
    drawn = feature_colours(load("flood", FLOOD)["buildings (depth_m_60mm)"])
    wet, dry = ({c for f, c in drawn if (f["depth_m_60mm"] > 0) == is_} for is_ in (True, False))
    assert wet
    assert dry
    assert wet.isdisjoint(dry)


def test_a_warning_stays_with_the_layers():
    layers = load("escape", WALK | {"PEOPLE": HOUSES, "SNAP": "15m"})
    assert "may look safer than they are" in layers["outcome"].metadata().abstract()


def test_styles_are_saved_with_the_project(project):
    before = cell_colours(load("inundate", DAM)["peak_depth"])
    assert project.write("study.qgs")
    assert project.read("study.qgs")
    assert np.array_equal(cell_colours(project.mapLayersByName("peak_depth")[0]), before)
