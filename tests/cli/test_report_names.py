"""Whatever the user calls things, a report shows it as text and a spreadsheet does not run it."""

import csv
import os
import re
from pathlib import Path

import numpy as np
import pytest
from browser import Report
from maps import at, osr, read_table, summary, write, write_features
from program import answer
from studies import Town, each_study

AS_TYPED = [
    "</script><script>document.title=1</script>",
    "<img src=x onerror='document.title=1'>&amp;",
    "<!-- data --> @script@ {0} ${x} {{y}} %s",
    '=HYPERLINK("a";1)',
    "+1",
    "-2+3",
    "@SUM(A1)",
    "שער\u200f\t물불 🔥\nend",
]
CHANGED = {
    "W" * 300: "W" * 100 + "…",
    "the \u202eright\u2028way": "the right way",
    "e" + "\u0301" * 40: "e" + "\u0301" * 4,
}
NAMES = [*CHANGED, *AS_TYPED]
ENDING = " <b>'\"&{0}<!--물🔥\u2028" + "w" * 90 + "\u202ez"
TABLES = {
    "flood": {"buildings": "buildings.csv"},
    "drainage": {"watersheds": "watersheds.csv"},
    "inundate": {"buildings": "buildings.csv", "gauges": "gauges.csv"},
    "wildfire": {"protected": None},
    "escape": {"people": "people.csv", "exits": "exits.csv"},
    "crowd": {"people": "people.csv", "closures": "ranking.csv"},
    "network": {"people": "people.csv", "exits": "exits.csv"},
    "traffic": {"people": "people.csv", "queues": "queues.csv", "closures": "ranking.csv"},
}
# The right edges of the page's contents and of each table's first result, and the map's labels.
LAYOUT = """
const page = document.documentElement, map = document.getElementById("map"), labels = [];
const context = map.getContext("2d");
context.fillText = (text, x, y) => labels.push([x, x + context.measureText(text).width, y]);
document.getElementById("zoom-all").click();
const results = [...document.querySelectorAll("th:nth-child(2)")];
const figures = document.getElementById("figures");
if (figures.scrollWidth > figures.clientWidth) throw new Error("a figure overflows");
const rights = [page.scrollWidth, ...results.map((cell) => cell.getBoundingClientRect().right)];
return [rights, labels, map.clientWidth];
"""


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    os.chdir(folder)
    reference = osr.SpatialReference()
    reference.SetProjCS("\u202e</script><b>" + "W" * 300)
    reference.SetWellKnownGeogCS("WGS84")
    reference.SetTM(0, 129.1, 1, 500_000, 0)
    reference.SetLinearUnits("<i>" + "u" * 300, 1)
    return folder, Town(41, NAMES, ENDING, reference)


def is_number(text):
    return re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?|-?inf", text)


def assert_no_formulas(path):
    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))
    assert len({len(row) for row in rows}) == 1
    for text in (text for row in rows for text in row):
        assert is_number(text) or not text.startswith(tuple("=+-@\t\r")), path


def without_number(name):
    return re.sub(r" \d+$", "", name)


@each_study("flood", "drainage", "inundate", "wildfire", "crowd", "traffic", among=TABLES)
def test_awkward_names_in_every_field(browser, town, study):
    os.chdir(town[0])
    answer(*(study if word == "out" else word for word in town[1].command(study)))
    for path in Path(study).glob("*.csv"):
        assert_no_formulas(path)

    report = Report(browser, study, width=1400)
    assert "<b>'\"&{0}<!--물🔥 w" in browser.title
    assert report.texts("img, b, i:not(#legend i), main script") == []
    assert "</script><b>WWW" in report.text("#crs")
    assert not re.search("[\u202e\u2028]", report.text("header") + report.text("main"))
    for table, file in TABLES[study].items():
        shown = set(map(without_number, report.texts(f"#{table} td:first-child")))
        given = NAMES
        if file:
            rows = read_table(Path(study, file))
            given = [row.get("name", row.get("gauge")).removeprefix("'") for row in rows]
            given = set(map(without_number, given))
            assert given <= set(NAMES)
        assert shown
        assert shown <= {CHANGED.get(name, name) for name in given}
        assert len(shown) == len(NAMES) or table not in {"buildings", "people", "protected"}
    for width in (1400, 360):
        report.resize(width)
        rights, labels, across = browser.execute_script(LAYOUT)
        assert max(rights) <= width
        assert labels or study in {"flood", "drainage", "wildfire"}
        for i, (left, right, y) in enumerate(labels):
            assert 0 <= left < right <= across
            assert not any(left < r and right > x and abs(y - at) < 13 for x, r, at in labels[:i])


def test_a_heading_is_no_formula_either():
    Path("p.csv").write_text(f"=1+1,x,y\n-5,{at(1, 1)}\n")
    dem = write("dem.tif", np.ones((3, 3)))
    summary("drainage", dem, "out", "--pour-points", "p.csv", "--only", "watersheds")
    assert read_table("out/watersheds.csv")[0]["'=1+1"] == "-5"


def test_an_endless_name_in_a_note_leaves_the_report_small(browser):
    name = np.random.default_rng(1).bytes(200_000).hex(" ")
    ends = ",".join(at(column, 0).replace(",", " ") for column in (0, 99))
    roads = write_features(Path("roads.geojson"), [(f"LINESTRING ({ends})", {"name": name})])
    scene = ("--network", "--exits", at(0, 0), "--block", at(50, 0), "--only", "report")
    answer("escape", roads, "out", *scene)
    assert Path("out/report.html").stat().st_size < 200_000
    notes = Report(browser, "out").text("#assumptions")
    assert f"Closed: {name[:99]}" in notes
    assert f"{name[-99:]}." in notes
