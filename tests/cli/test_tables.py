"""Tables of places and of speeds, as spreadsheets and databases save them."""

import gzip
import json
import os
import re
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from maps import NORTH, WEST, at, crs, read, read_features, read_table, summary, write
from osgeo import ogr, osr
from program import MULBUL, answer, refusal

X, Y = WEST + 2.5, NORTH - 0.5  # two steps from the exit
TWO_HOMES = f"name,x,y,n\nmill,{X},{Y},4\nfarm,{X + 1},{Y},6\n"


def escape(*people):
    ground = write("ground.tif", np.ones((1, 9), np.uint8))
    options = [f"--exits={at(0, 0)}", "--speed=1m/s", "--weight=n", "--no-report"]
    return "escape", ground, "out", *options, *(f"--people={each}" for each in people)


def saved(text, name="people.csv"):
    Path(name).write_text(text)
    return name


def notes(result):
    return "\n".join(finding["message"] for finding in result["findings"])


def travel(*people):
    summary(*escape(*people))
    return [row["travel_s"] for row in read_table("out/people.csv")]


def write_sheets(path, **sheets):
    book = ogr.GetDriverByName(Path(path).suffix[1:].upper()).CreateDataSource(path)
    for name, rows in sheets.items():
        sheet = book.CreateLayer(name, geom_type=ogr.wkbNone)
        for i, last in enumerate(rows[-1]):
            kind = (
                ogr.OFTString if len(rows[0]) < len(rows[-1]) or last == str(last) else ogr.OFTReal
            )
            sheet.CreateField(ogr.FieldDefn(rows[0][i] if i < len(rows[0]) else f"{i}th", kind))
        for row in rows[1:]:
            feature = ogr.Feature(sheet.GetLayerDefn())
            for i, value in enumerate(row):
                feature[i] = value
            sheet.CreateFeature(feature)
    return path


def test_people_with_no_coordinates_are_unplaced_and_keep_their_row():
    result = summary(*escape(saved(f"{TWO_HOMES}camp,,,7\nhut,{X},,1\ntent,NA,NA,1\n")))
    assert (result["people"]["safe"], result["people_unplaced"]) == (10, 9)
    assert re.search("no coordinates.*people.csv:4", notes(result))
    outcomes = [row["outcome"] for row in read_table("out/people.csv")]
    assert outcomes == ["safe"] * 2 + ["unplaced"] * 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y,n\n,,1\n", "none of its rows has a geometry"),
        (f"{TWO_HOMES}camp,3000", 'people.csv:4: the row ends before its column "y"'),
        (f"{TWO_HOMES}camp,{X},north,1\n", 'people.csv:4: column "y" has "north"'),
        (f"{TWO_HOMES}camp,{X},{Y},\n", 'people.csv:4: column "n" has nothing'),
        (f"{TWO_HOMES}camp;{X};{Y};1\n", "people.csv:4: the row's fields are not parted as"),
        ("WKT,n\nSRID=4326;POINT (1 1),1\nSRID=3857;POINT (1 1),1\n", "a file has one CRS"),
        ("WKT,n\nSRID=123;POINT (1 1),1\n", "SRID 123 is no EPSG code"),
    ],
)
def test_a_row_that_is_damaged_is_refused(text, cause):
    assert cause in refusal(*escape(saved(text)))


def test_a_row_of_totals_is_not_people():
    rows = [
        "Total,,,10",
        f"TOTAL:,{2 * X + 1},{2 * Y},10",
        ",Sum,,10",
        "North total,,,10",
        "합계,,,10",
    ]
    files = [saved(f"{TWO_HOMES}{row}\n", f"{number}.csv") for number, row in enumerate(rows)]
    result = summary(*escape(*files))
    assert (result["people"]["safe"], result["people_unplaced"]) == (10 * len(rows), 0)
    assert notes(result).count("row of totals") == len(rows)


def test_what_only_may_be_a_total_is_people():
    shops = summary(*escape(saved(f"{TWO_HOMES}Total,{X},{Y},3\nTotal Fitness,,,40\n")))
    assert (shops["people"]["safe"], shops["people_unplaced"]) == (13, 40)
    beside = summary(*escape(saved(TWO_HOMES.replace("farm", "Total"))))
    assert beside["people"]["safe"] == 10
    unlabelled = summary(*escape(saved(f"{TWO_HOMES},,,10\n")))
    assert unlabelled["people_unplaced"] == 10
    assert "people.csv:4 has as many heads as all the rest" in notes(unlabelled)


def test_columns_as_other_programs_call_them():
    texts = [
        f"POINT_X,POINT_Y,n\n{X},{Y},1\n",
        f"X (m),Y (m),n\n{X},{Y},1\n",
        f",n,geometry\n0,1,POINT ({X} {Y})\n",
        f"geom,n\n{ogr.CreateGeometryFromWkt(f'POINT ({X} {Y})').ExportToWkb().hex()},1\n",
        f"x,y,n\r{X},{Y},1\r",
        f"geometry,x,y,n\nround,{X},{Y},1\n",
        f"x,y,n\n# checked in May\n{X},{Y},1\nx,y,n\n",
    ]
    files = [saved(text, f"{number}.csv") for number, text in enumerate(texts)]
    assert travel(*files) == ["2"] * len(texts)


def converted(code):
    return osr.CoordinateTransformation(crs(32652), crs(code)).TransformPoint(X, Y)[:2]


@pytest.mark.parametrize(("code", "header"), [(5186, "x,y"), (4326, "x,y"), (4162, "lon,lat")])
def test_a_prj_gives_a_tables_crs(code, header):
    saved(crs(code).ExportToWkt(["FORMAT=WKT1_ESRI"]), "people.prj")
    assert travel(saved("{},n\n{},{},1\n".format(header, *converted(code)))) == ["2"]


def test_degrees_beside_a_projected_prj_are_still_degrees():
    saved("EPSG:5186", "people.prj")
    assert travel(saved("lon,lat,n\n{},{},1\n".format(*converted(4326)))) == ["2"]
    saved("my own grid", "people.prj")
    assert "people.prj:1: expected a CRS" in refusal(*escape("people.csv"))


def test_an_srid_gives_a_tables_crs():
    assert travel(saved("WKT,n\nSRID=5186;POINT ({} {}),1\n".format(*converted(5186)))) == ["2"]


def test_a_csvt_gives_the_coordinates_and_keeps_a_code_as_text():
    saved('"CoordX","CoordY","String(5)","Integer"', "people.csvt")
    assert travel(saved(f"across,up,zip,n\n{X},{Y},80125,1\n")) == ["2"]
    assert read_features("out/routes.gpkg")[0][1]["zip"] == "80125"


def test_a_spreadsheet():
    name = "book.xlsx"
    homes = [
        ["name", "x", "y", "n"],
        ["007", X, Y, 4],
        ["Total", None, None, 4],
        ["farm", X + 1, Y, 6],
    ]
    titled = [["A title"], ["x", "y", "n"], [str(X + 2), str(Y), "1"]]
    assert travel(write_sheets(name, notes=[["about"], ["homes"]], homes=homes)) == ["2", "3"]
    assert read_features("out/routes.gpkg")[0][1]["name"] == "007"
    write_sheets(f"two_{name}", homes=homes, titled=titled)
    assert "several layers (homes, titled)" in refusal(*escape(f"two_{name}"))
    assert travel(f"two_{name}:titled") == ["4"]


def test_a_table_in_an_archive_or_under_any_name():
    packed = gzip.compress(TWO_HOMES.encode())
    Path("a.csv.gz").write_bytes(packed)
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("town/homes.csv", "x,y,n\n{},{},1\n".format(*converted(5186)))
        archive.writestr("town/homes.prj", crs(5186).ExportToWkt())
    assert travel("a.csv.gz", "a.zip", saved(TWO_HOMES, "a.dat")) == ["2", "3", "2", "2", "3"]
    Path("a.csv.gz").write_bytes(packed[:-14])
    assert "truncated" in refusal(*escape("a.csv.gz"))


def test_people_from_a_pipe():
    assert "10 people" in answer(*escape("-"), stdin=TWO_HOMES)
    latin = TWO_HOMES.replace("farm", "café").encode("latin-1")
    assert "/dev/stdin:3: found the byte 0xE9, which is not UTF-8" in refusal(
        *escape("/dev/stdin"), "--overwrite", stdin=latin
    )


def test_every_input_may_be_a_pipe():
    write("cover.tif", np.full((1, 9), 3, np.uint8))
    point = {"type": "Point", "coordinates": converted(4326)}
    saved(json.dumps(point), "to.geojson")
    os.mkfifo("named")
    line = (
        f"cat to.geojson > named & {MULBUL} spread <(cat cover.tif) out.tif --speed 1m/s --json "
        f"--speed-table <(echo 3,0.5) --from <(echo x,y; echo {at(0, 0)}) --to named"
    )
    assert json.loads(subprocess.check_output(["bash", "-c", line]))["to"][0]["arrival_s"] == 4


def arrival_by(table, *options):
    write("cover.tif", np.full((1, 2), 21, np.uint8))
    result = summary(
        "spread", "cover.tif", "out.tif", f"--from={at(0, 0)}", "--speed-table", table, *options
    )
    return result["last_arrival_s"], notes(result)


@pytest.mark.parametrize(
    "text",
    [
        "class,code,speed\ngrass,21,0.5\nwood,41,0.2\n",
        "id,landcover,speed\n1,21,0.5\n21,41,0.2\n",
        "id,value\n21,0.5\n",
        "Land cover;Speed factor;Remark\n21;0,5;grass\n",
        "Land cover, walking speeds\nclass,speed\n21,50%\n",
        "class,speed (%)\n21,50\n",
    ],
)
def test_a_speed_table_as_people_head_it(text):
    assert arrival_by(saved(text), "--speed=1m/s")[0] == 2


def test_a_speed_table_in_doubt_says_which_column_it_took():
    table = saved("id,nlcd,speed\n21,41,0.5\n")
    assert 'classes are taken from the column "id"' in arrival_by(table)[1]


@pytest.mark.parametrize("heading", ["speed (km/h)", "speed_km_h", "kph"])
def test_a_speed_table_with_a_unit(heading):
    assert arrival_by(saved(f"class,{heading}\n21,1.8\n"))[0] == pytest.approx(2)


def test_a_speed_table_in_a_spreadsheet():
    book = write_sheets("book.xlsx", speeds=[["class", "speed"], [21, 0.5]])
    assert arrival_by(book, "--speed=1m/s")[0] == 2


@pytest.mark.parametrize("heading", ["friction", "speed (min/km)"])
def test_what_falls_as_speed_rises_is_no_speed(heading):
    table = saved(f"class,{heading}\n1,2\n")
    assert "speed" in refusal(*escape(saved(TWO_HOMES, "homes.csv")), f"--speed-table={table}")


@pytest.mark.parametrize(
    ("heading", "start"), [("start_min", 120), ("Start (h)", 7200), ("start_day", 0)]
)
def test_a_start_in_the_unit_of_its_heading(heading, start):
    ground = write("ground.tif", np.ones((1, 2), np.uint8))
    answer("spread", ground, "out.tif", "--from", saved(f"x,y,{heading}\n{at(0, 0)},2\n"))
    assert read("out.tif")[0, 0] == start


def test_numbers_stay_numbers_and_codes_text():
    rows = f"{X};{Y};4;007;2.50;1,200;;+82\n{X};{Y};6;12;3;900;5;1\n"
    answer(*escape(saved("x;y;n;code;share;doubtful;floor;phone\n" + rows)))
    expected = {"x": X, "n": 4, "code": "007", "share": 2.5, "doubtful": "1,200", "floor": None}
    first, second = (fields for _, fields in read_features("out/routes.gpkg"))
    assert first.items() >= (expected | {"phone": "+82"}).items()
    assert [type(second[key]) for key in ("n", "share", "floor", "code")] == [int, float, int, str]
    assert read_table("out/people.csv")[0]["share"] == "2.50"


def test_a_csv_has_12_digits_and_a_geopackage_all():
    people = saved(f"x,y,n,share,parcel\n{X},{Y},1,{0.1 + 0.2},1234567890123456789\n")
    answer(*(word.replace("=1m/s", "=3m/s") for word in escape(people)))
    [row], [(_, fields)] = read_table("out/people.csv"), read_features("out/routes.gpkg")
    assert (row["travel_s"], row["share"]) == ("0.666666666667", "0.3")
    assert (fields["travel_s"], fields["share"]) == (2 / 3, 0.1 + 0.2)
    assert row["parcel"] == fields["parcel"] == "1234567890123456789"


def test_more_columns_than_a_geopackage_holds():
    more = "".join(f",c{i}" for i in range(2100))
    people = saved(f"x,y,n{more}\n{X},{Y},1{more}\n")
    assert "2111 columns, and a GeoPackage holds 1998" in refusal(*escape(people))
    answer(*escape(people), "--no-routes")
