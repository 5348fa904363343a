"""Runs of every map command: the parameters, and the command line that means the same."""

from running import command, example

DEM, ROADS, HOMES = example("valley.asc"), example("roads.geojson"), example("homes.csv")
HOUSES, SHELTERS = example("houses.geojson"), example("shelters.csv")

ARRIVAL = example("arrival.tif")
command("spread", example("grass.asc"), ARRIVAL, "--from", "300150,4100200", "--speed", "1m/s")

FLOOD = {"DEM": DEM, "DIR": "out", "RAIN": "20mm; 60mm", "BUILDINGS": HOUSES}
DAM = {"DEM": DEM, "DIR": "out", "WATER": example("reservoir.asc"), "UNTIL": "5min"}
FIRE = {
    "FUEL": example("fuel.asc"),
    "DIR": "out",
    "FROM_POINT": "300150,4100200",
    "WIND": "25km/h",
    "WIND_FROM": 250.0,
    "MOISTURE": "6,7,8,60,90",
}
WALK = {"GROUND_VECTOR": ROADS, "DIR": "out", "CELL_SIZE": "2m", "EXITS": SHELTERS}
CHASE = WALK | {"HAZARD": ARRIVAL, "DELAY": "5min"}

STUDIES = {
    "fill": (
        {"DEM": DEM, "OUT": "filled.tif", "DEPTH": "depth.tif", "PICTURE": "water.png"}
        | {"NEIGHBOURS": "4", "OUTLETS_TEXT": "300598,4100322; 300146,4100350"},
        [DEM, "filled.tif", "--depth", "depth.tif", "--picture", "water.png", "--neighbours", "4"]
        + ["--outlets", "300598,4100322", "--outlets", "300146,4100350"],
    ),
    "drainage": (
        {"DEM": DEM, "DIR": "out", "STREAMS": "1ha", "POUR_POINTS_POINT": "300700,4100270"}
        | {"CODES": "taudem"},
        [DEM, "out", "--streams", "1ha", "--pour-points", "300700,4100270", "--codes", "taudem"],
    ),
    "flood": (
        FLOOD | {"INTENSITY": "40mm/h", "CULVERTS": example("culverts.geojson")},
        [DEM, "out", "--rain", "20mm", "--rain", "60mm", "--buildings", HOUSES]
        + ["--intensity", "40mm/h", "--culverts", example("culverts.geojson")],
    ),
    "inundate": (
        DAM | {"EVERY": "1min", "MANNING": 0.035, "OPEN_EDGES": "east", "BUILDINGS": HOUSES},
        [DEM, "out", "--water", example("reservoir.asc"), "--until", "5min", "--every", "1min"]
        + ["--manning", "0.035", "--open-edges", "east", "--buildings", HOUSES],
    ),
    "spread": (
        {"GROUND_WORD": "open", "DEM": DEM, "OUT": "walk.tif", "FROM": SHELTERS, "TO": HOMES}
        | {"ROUTES": "routes.gpkg", "CUT_CORNERS": True},
        ["open", "walk.tif", "--dem", DEM, "--from", SHELTERS, "--to", HOMES]
        + ["--routes", "routes.gpkg", "--cut-corners"],
    ),
    "wildfire": (
        FIRE | {"DEM": DEM, "PROTECT": HOMES, "TRIGGER": "5min"},
        [example("fuel.asc"), "out", "--from", "300150,4100200", "--wind", "25km/h"]
        + ["--wind-from", "250", "--moisture", "6,7,8,60,90", "--dem", DEM]
        + ["--protect", HOMES, "--trigger", "5min"],
    ),
    "escape": (
        CHASE | {"PEOPLE": HOMES, "WEIGHT": "residents", "ADD_EXITS": 1.0, "SPEEDS": "1m/s,2m/s"},
        [ROADS, "out", "--cell-size", "2m", "--exits", SHELTERS, "--hazard", ARRIVAL]
        + ["--delay", "5min", "--people", HOMES]
        + ["--weight", "residents", "--add-exits", "1", "--speeds", "1m/s,2m/s"],
    ),
}
