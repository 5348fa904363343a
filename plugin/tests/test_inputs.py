"""The command gets a layer as QGIS shows it."""

import csv
import json
from pathlib import Path

import pytest
from osgeo import gdal
from qgis import core
from running import Log, run
from studies import DEM, FIRE, HOMES, HOUSES, WALK


def crs_of_map():
    return core.QgsRasterLayer(DEM).crs()


def names_of_people(people, key="PEOPLE", log=None):
    results = run("escape", WALK | {key: people, "SNAP": "40m", "ONLY": ["people"]}, log)
    with open(results["PEOPLE_CSV"], encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert all(row["outcome"] == "safe" for row in rows)
    return [row["name"] for row in rows]


def scratch(*rows, fields="field=name:string", shape="Point"):
    layer = core.QgsVectorLayer(f"{shape}?{fields}", "my people", "memory")
    layer.setCrs(crs_of_map())
    for wkt, *values in rows:
        feature = core.QgsFeature(layer.fields())
        feature.setAttributes(values)
        feature.setGeometry(core.QgsGeometry.fromWkt(wkt))
        assert layer.dataProvider().addFeatures([feature])[0]
    return layer


@pytest.fixture
def town():
    """A GeoPackage of two layers."""
    gdal.VectorTranslate("town.gpkg", HOUSES, layerName="first", where="name = 'mill'")
    gdal.VectorTranslate("town.gpkg", HOUSES, layerName="all houses", accessMode="update")
    return str(Path("town.gpkg").absolute())


@pytest.fixture
def houses(town, project):
    return project.addMapLayer(core.QgsVectorLayer(f"{town}|layername=all houses", "houses"))


def test_a_named_layer_is_read_where_it_is(town, houses):
    log = Log()
    assert len(names_of_people(houses, log=log)) == 9
    assert f"--people={town}:all houses" in log.commands[0]


def test_a_layer_that_names_none_is_the_one_that_qgis_shows(town):
    assert names_of_people(core.QgsVectorLayer(town)) == ["mill"]


def test_a_bare_file_of_several_layers_is_not_guessed_at(town):
    with pytest.raises(core.QgsProcessingException, match="all houses"):
        names_of_people(town)


def test_a_filter_is_kept(houses):
    houses.setSubsetString("name LIKE 'f%'")
    assert names_of_people(houses) == ["farm", "forge"]


def test_a_selection_is_kept_if_asked_for(houses):
    houses.selectByExpression("name = 'inn'")
    assert names_of_people(core.QgsProcessingFeatureSourceDefinition(houses.id(), True)) == ["inn"]
    assert len(names_of_people(houses)) == 9


def test_an_empty_selection_is_not_the_whole_layer(houses):
    with pytest.raises(core.QgsProcessingException, match="houses.gpkg: it has no places"):
        run(
            "escape", WALK | {"EXITS": core.QgsProcessingFeatureSourceDefinition(houses.id(), True)}
        )


def test_unsaved_edits_are_kept(houses):
    houses.startEditing()
    houses.changeAttributeValue(1, houses.fields().indexOf("name"), "방앗간")
    assert "방앗간" in names_of_people(houses)
    houses.rollBack()


def test_a_virtual_field_can_be_the_head_count(houses):
    houses.addExpressionField("3", scratch(fields="field=heads:integer").fields()[0])
    results = run("escape", WALK | {"PEOPLE": houses, "SNAP": "40m", "WEIGHT": "heads"})
    assert json.loads(results["SUMMARY"])["people"]["safe"] == 27


def test_a_scratch_layer_may_repeat_a_field_called_fid():
    rows = ("POINT(300330 4100205)", "a", 1), ("POINT(300045 4100320)", "b", 1)
    assert names_of_people(scratch(*rows, fields="field=name:string&field=fid:integer")) == [
        "a",
        "b",
    ]


def test_a_feature_that_qgis_calls_invalid_is_not_skipped(project):
    bow = "POLYGON((300320 4100200,300340 4100210,300340 4100200,300320 4100210,300320 4100200))"
    layer = project.addMapLayer(scratch((bow, "bow"), shape="Polygon"))
    layer.selectAll()
    assert names_of_people(core.QgsProcessingFeatureSourceDefinition(layer.id(), True)) == ["bow"]


@pytest.mark.parametrize("keys", ["xField=x&yField=y", "geomType=none"])
def test_a_delimited_text_layer_is_read(keys):
    layer = core.QgsVectorLayer(f"{Path(HOMES).as_uri()}?type=csv&{keys}", "homes", "delimitedtext")
    layer.setCrs(crs_of_map())
    assert names_of_people(layer) == names_of_people(HOMES)


def test_a_file_that_only_the_command_can_read_is_passed_on():
    Path("exit.csv").write_text('WKT\n"POINT(300450 4100465)"\n')
    for key, value in ("EXITS", "exit.csv"), ("EXITS_LAYERS", ["exit.csv"]):
        assert "OUTCOME_TIF" in run("escape", WALK | {"EXITS": None, key: value})


def test_several_layers_add_up(town):
    layers = [f"{town}|layername=first", scratch(("POINT(300045 4100320)", "b"))]
    assert names_of_people(layers, "PEOPLE_LAYERS") == ["mill", "b"]


def test_a_missing_layer_among_several_is_an_error(town):
    with pytest.raises(core.QgsProcessingException, match="PEOPLE_LAYERS"):
        names_of_people([town, "gone.gpkg"], "PEOPLE_LAYERS")


def test_a_series_may_be_a_scratch_table():
    fields = "field=time_min:double&field=intensity_mm_h:double"
    storm = scratch(("", 0, 40), ("", 30, 0), fields=fields, shape="None")
    Path("storm.csv").write_text("time_min,intensity_mm_h\n0,40\n30,0\n")
    first, second = (
        run("flood", {"DEM": DEM, "DIR": "out", "STORM": table, "ONLY": "arrival"})["SUMMARY"]
        for table in (storm, "storm.csv")
    )
    assert first == second


def test_a_geopackages_raster_table_is_read():
    for table, scale in ("a", 2), ("b", 1):
        gdal.Translate(
            "two.gpkg",
            DEM,
            outputType=gdal.GDT_Float32,
            scaleParams=[[0, 1, 0, scale]],
            creationOptions=[f"RASTER_TABLE={table}", "APPEND_SUBDATASET=YES"],
        )
    layer = core.QgsRasterLayer(f"GPKG:{Path('two.gpkg').absolute()}:b")
    summary = json.loads(run("fill", {"DEM": layer, "OUT": "out.tif"})["SUMMARY"])
    assert summary["deepest_m"] == pytest.approx(2.25, abs=1e-4)


def test_a_crs_that_is_set_in_qgis_is_kept():
    layer = core.QgsRasterLayer(DEM)
    layer.setCrs(core.QgsCoordinateReferenceSystem("EPSG:32633"))
    run("fill", {"DEM": layer, "OUT": "out.tif"})
    assert core.QgsRasterLayer("out.tif").crs().authid() == "EPSG:32633"


def test_nodata_that_is_set_only_in_qgis_gets_a_warning():
    layer, log = core.QgsRasterLayer(DEM, "valley"), Log()
    layer.dataProvider().setUserNoDataValue(1, [core.QgsRasterRange(50, 50)])
    run("fill", {"DEM": layer, "OUT": "out.tif"}, log)
    assert any("set only in QGIS" in warning for warning in log.warnings)


@pytest.mark.parametrize(
    ("name", "parameters", "key"),
    [
        ("wildfire", FIRE | {"ONLY": "arrival"}, "ARRIVAL_TIF"),
        ("spread", {"GROUND_WORD": "open", "DEM": DEM, "OUT": "walk.tif"}, "OUT"),
    ],
)
def test_a_point_clicked_in_another_crs_lands_in_its_cell(name, parameters, key, project):
    wgs84 = core.QgsCoordinateReferenceSystem("EPSG:4326")
    place = core.QgsPointXY(300150, 4100202)
    point = core.QgsCoordinateTransform(crs_of_map(), wgs84, project).transform(place)
    results = run(name, parameters | {"FROM_POINT": f"{point.x()},{point.y()} [EPSG:4326]"})
    arrival = core.QgsRasterLayer(results[key])
    assert arrival.dataProvider().sample(place, 1) == (0, True)
