"""A town of any size, and for each command a run on it that writes every file that it can."""

import csv
import re
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from maps import NORTH, WEST, crs, gdal, ogr, write
from program import slow

CELL, BLOCK = 5, 10  # metres, and the cells from one street to the next
ESCAPE = (
    " --exits {exits} --people {people} --weight residents --hazard {hazard} --delay 1min"
    " --label {label}"
)
WHAT_IF = " --queues --delays {departures} --rank {closures} --add-exits 2"
ON_ROADS = "escape {roads} out --network --by car --speed 30km/h" + ESCAPE
STUDIES = {
    "flood": "flood {dem} out --rain 60mm --intensity 40mm/h --buildings {houses} --label {label}"
    " --culverts {culverts} --sea {sea} --sea-level 1m --curve-number 90 --basemap {ground}",
    "drainage": "drainage {dem} out --pour-points {gauges} --breach 1m --culverts {culverts}",
    "blocks": "drainage {dem} out --memory 1GiB",
    "inundate": "inundate {dem} out --intensity 900mm/h --until 2min --every 1min"
    " --buildings {houses} --label {label} --gauges {gauges}",
    "wildfire": "wildfire {fuel} out --dem {dem} --from {fires} --scenarios {scenarios}"
    " --moisture 6,7,8,60,90 --protect {people} --trigger 5min",
    "escape": "escape {ground} out" + ESCAPE,
    "crowd": "escape {ground} out" + ESCAPE + WHAT_IF,
    "network": ON_ROADS,
    "traffic": ON_ROADS + WHAT_IF + " --rank bridges --block {works}",
}


def each_study(*quick, among=STUDIES):
    """Those that are not named run only with the slow tests."""
    studies = [pytest.param(name, marks=() if name in quick else slow) for name in among]
    return pytest.mark.parametrize("study", studies)


class Town:
    """Written to the present folder. Its houses, people and roads grow in number with its cells."""

    def __init__(self, side, names=("plain",), ending="", reference=None):
        """Places take `names` in turn. Files, layers and the label's heading have the `ending`."""
        self.ending, self.reference = ending, reference or crs(32652)
        self.names = (f"{names[i % len(names)]} {i}" for i in count())
        self.words = {"label": "name" + ending.replace("\u202e", "")}  # as a reader sees it
        self.add_grids(side)
        self.add_places(side)
        self.add_table("departures", ["time_min", "share"], [(0, 0), (2, 1)])
        winds = [(next(self.names), 20, bearing) for bearing in (250, 290)]
        self.add_table("scenarios", ["name", "wind_km_h", "wind_from"], winds)

    def command(self, study):
        return [word.format(**self.words) for word in STUDIES[study].split()]

    def file(self, stem, extension):
        self.words[stem] = f"{stem}{self.ending}.{extension}"
        return self.words[stem]

    def add_grids(self, side):
        rows, columns = np.indices((side, side))
        noise = np.random.default_rng(1).normal(0, 0.05, rows.shape)
        heights = 0.02 * columns + np.sin(rows / 7) * np.cos(columns / 9) + noise
        streets = (rows % BLOCK == 0) | (columns % BLOCK == 0)
        arrival = np.where(columns < 0.8 * side, 30 + 6.0 * columns, np.nan)
        for stem, cells, band in (
            ("dem", heights.astype(np.float32), {"unit": "m"}),
            ("fuel", np.where(noise > 0.08, 91, 102).astype(np.uint8), {}),
            ("ground", streets.astype(np.uint8), {}),
            ("hazard", arrival.astype(np.float32), {"unit": "s"}),
        ):
            path = write(self.file(stem, "tif"), cells, size=CELL, **band)
            gdal.Open(path, gdal.GA_Update).SetSpatialRef(self.reference)

    def add_places(self, side):
        streets = range(0, side, BLOCK)
        corners = [(x, y) for x in streets[:-1] for y in streets[:-1]]
        last, middle = streets[-1], streets[len(streets) // 2]
        house = [(3, 3), (6, 3), (6, 6), (3, 6), (3, 3)]
        roads = [[(x, y), (x + BLOCK, y)] for x in streets[:-1] for y in streets]
        roads += [[(x, y), (x, y + BLOCK)] for x in streets for y in streets[:-1]]
        self.add_layer("roads", roads, bridge=lambda i: "yes" if i < 3 else "no")
        self.add_layer("houses", [[(x + i, y + j) for i, j in house] for x, y in corners])
        people = [[(x + 4, y)] for x, y in corners] + [[(-side * BLOCK, 0)]]
        self.add_layer("people", people, residents=lambda _: "30")
        self.add_layer("exits", [[(last, 0)], [(last, last)]])
        self.add_layer("closures", [[(last - 4, y)] for y in (0, middle, last)])
        self.add_layer("works", [[(middle + 4, middle)]])
        self.add_layer("gauges", [[(x, middle + 1)] for x in (1, middle + 1, last - 1, -side)])
        self.add_layer("culverts", [[(1, 8), (8, 8)]])
        self.add_layer("fires", [[(2, middle)]])
        self.add_layer("sea", [[(0, 0), (0, last)]])

    def add_layer(self, stem, shapes, **fields):
        """A shape is cells: one for a point, two for a line, and more for an area."""
        file = ogr.GetDriverByName("GPKG").CreateDataSource(self.file(stem, "gpkg"))
        layer = file.CreateLayer(stem + self.ending, self.reference, options=["SPATIAL_INDEX=NO"])
        fields |= dict.fromkeys(["name", self.words["label"]], lambda _: name)
        for heading in fields:
            layer.CreateField(ogr.FieldDefn(heading))
        layer.StartTransaction()
        for i, cells in enumerate(shapes):
            name, feature = next(self.names), ogr.Feature(layer.GetLayerDefn())
            for place, value in enumerate(fields.values()):
                feature.SetField(place, value(i))
            points = (f"{WEST + (x + 0.5) * CELL} {NORTH - (y + 0.5) * CELL}" for x, y in cells)
            form = {1: "POINT ({})", 2: "LINESTRING ({})"}.get(len(cells), "POLYGON (({}))")
            feature.SetGeometry(ogr.CreateGeometryFromWkt(form.format(",".join(points))))
            layer.CreateFeature(feature)
        layer.CommitTransaction()

    def add_table(self, stem, headings, rows):
        with open(self.file(stem, "csv"), "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([headings, *rows])


def held_in(path):
    """Without what differs between like runs: digests, a GeoPackage's times, and rarely packing."""
    if path.name == ".written-by-mulbul":
        return b"record"
    if path.suffix in (".tif", ".png"):
        dataset = gdal.Open(str(path))
        return gdal.Info(dataset).replace(str(path), ""), dataset.ReadRaster()
    return re.sub(rb"\d{4}-\d\d-\d\dT[\d:.]{12}Z", b"", path.read_bytes())


def contents(folder, *, but_hidden_folders=False):
    """By name."""
    found = {}
    for path in Path(folder).iterdir():
        if path.is_file():
            found[path.name] = held_in(path)
        elif not but_hidden_folders:
            found[path.name] = None
    return found
