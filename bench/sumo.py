"""SUMO, on one thread: cars that leave their homes for the exits of an OpenStreetMap network.

Its drivers, junctions and time step are its defaults. It validates no XML, and writes only the
arrivals and its totals. It needs Debian's `sumo` and `osmium-tool`.
"""

import math
import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The classes of `highway` that cars use. Each gives way to those after it.
ROADS = (
    *("service", "living_street", "residential", "unclassified", "tertiary_link", "tertiary"),
    *("secondary_link", "secondary", "primary_link", "primary", "trunk_link", "trunk"),
    *("motorway_link", "motorway"),
)
EARTH_RADIUS = 6_371_000
NO_VALIDATION = ("--xml-validation=never", "--xml-validation.net=never")
QUIET = (*NO_VALIDATION, "--xml-validation.routes=never", "--no-step-log", "--no-warnings")


class Car(NamedTuple):
    """`departure` is in seconds. With no `exit`, it takes the one that it can reach soonest."""

    lon: float
    lat: float
    departure: float
    exit: str | None = None


@dataclass
class Edge:
    """One direction of a road between two junctions, in metres and m/s."""

    length: float
    speed: float
    shape: NDArray[np.float64]


@dataclass
class Network:
    """`exits` gives each exit's junction, and `latitude` is where the map's scale is true."""

    folder: Path
    latitude: float
    edges: dict[str, Edge]
    exits: dict[str, str]


@dataclass
class Drive:
    """Times are in seconds. A car with no route has no exit, and its `arrival` is infinite.

    SUMO teleports a car that has stood for 300 s or has collided: many make the arrivals suspect.
    """

    arrival: NDArray[np.float64]
    exits: list[str | None]
    teleports: int
    routing_seconds: float
    simulation_seconds: float


class Route(NamedTuple):
    """It begins `start` metres along its first edge, and takes `seconds` on empty roads."""

    seconds: float
    start: float
    edges: str
    exit: str


def run(folder: Path, *command: str) -> float:
    """The seconds that it took."""
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def write(path: Path, root: str, tag: str, rows: Iterable[Mapping[str, object]]) -> None:
    tree = Element(root)
    for row in rows:
        SubElement(tree, tag, {name: str(value) for name, value in row.items()})
    ElementTree.ElementTree(tree).write(path)


def read(path: Path, tag: str) -> list[Element]:
    return ElementTree.parse(path).findall(tag)


def in_metres(lon_lat: ArrayLike, latitude: float) -> NDArray[np.float64]:
    """The equirectangular projection, which is within 0.5% over a town."""
    scale = EARTH_RADIUS * np.array([math.cos(math.radians(latitude)), 1])
    return np.asarray(np.radians(lon_lat) * scale, np.float64)


def keep_roads(osm: Element) -> None:
    for way in osm.findall("way"):
        tags = {tag.attrib["k"]: tag.attrib["v"] for tag in way.iter("tag")}
        closed = "no" in (tags.get("access"), tags.get("motor_vehicle"))
        if closed or tags.get("highway") not in ROADS:
            osm.remove(way)
        # Residents drive on private roads, which later versions of netconvert close.
        for private in way.findall("tag[@v='private']"):
            way.remove(private)


def junction_near(osm: Element, place: tuple[float, float]) -> str:
    """The roads' nearest vertex. A way that runs through is split, so that a trip can end there."""
    ways = osm.findall("way")
    used = {vertex.attrib["ref"] for way in ways for vertex in way.iter("nd")}
    nodes = [node.attrib for node in osm.iter("node") if node.attrib["id"] in used]
    lon_lat = np.array([(node["lon"], node["lat"]) for node in nodes], float)
    nearest: str = nodes[np.hypot(*in_metres(lon_lat - place, place[1]).T).argmin()]["id"]
    spare = max(int(way.attrib["id"]) for way in ways) + 1
    for way in ways:
        vertices = way.findall("nd")
        for index in range(1, len(vertices) - 1):
            if vertices[index].attrib["ref"] == nearest:
                rest = Element("way", id=str(spare))
                rest.extend(vertices[index:] + way.findall("tag"))
                way[:] = vertices[: index + 1] + way.findall("tag")
                osm.insert(list(osm).index(ways[-1]) + 1, rest)
                return nearest
    return nearest


def prepare(
    folder: Path,
    roads: Path,
    exits: Mapping[str, tuple[float, float]],
    speeds: Mapping[str, float],
) -> Network:
    """`roads` is an `.osm.pbf`, and each exit a longitude and a latitude.

    `speeds` has one for each of `ROADS`, in m/s, which holds where there is no `maxspeed`. Where
    there is no `lanes`, a road has one each way.
    """
    folder.mkdir(parents=True, exist_ok=True)
    run(folder, "osmium", "cat", str(roads.resolve()), "--overwrite", "--output=roads.osm")
    osm = ElementTree.parse(folder / "roads.osm").getroot()
    keep_roads(osm)
    junctions = {name: junction_near(osm, place) for name, place in exits.items()}
    ElementTree.ElementTree(osm).write(folder / "roads.osm")

    types = (
        {"id": f"highway.{name}", "speed": speeds[name], "priority": rank, "numLanes": 1}
        | {"oneway": name.startswith("motorway"), "allow": "passenger"}
        for rank, name in enumerate(ROADS)
    )
    write(folder / "types.xml", "types", "type", types)
    latitude = sum(lat for _, lat in exits.values()) / len(exits)
    run(
        folder,
        *("netconvert", "--osm-files=roads.osm", "--type-files=types.xml", *NO_VALIDATION),
        *("--proj", f"+proj=eqc +lat_ts={latitude} +R={EARTH_RADIUS}"),
        *("--offset.disable-normalization", "--output-file=net.xml"),
    )
    edges = {}
    # Only the edges inside junctions have no type.
    for edge in read(folder / "net.xml", "edge[@type]"):
        lane = edge.findall("lane")[0].attrib
        shape = np.array([point.split(",") for point in lane["shape"].split()], float)
        edges[edge.attrib["id"]] = Edge(float(lane["length"]), float(lane["speed"]), shape)
    return Network(folder, latitude, edges, junctions)


def starts_of(network: Network, cars: Sequence[Car]) -> list[dict[str, float]]:
    """For each car, the metres along each direction of its nearest road at which it joins."""
    shapes = [edge.shape for edge in network.edges.values()]
    names = [name for name, edge in network.edges.items() for _ in edge.shape[1:]]
    tails = np.concatenate([shape[:-1] for shape in shapes])
    steps = np.concatenate([np.diff(shape, axis=0) for shape in shapes])
    squares = np.maximum((steps**2).sum(axis=1), 1e-9)
    starts = []
    for car in cars:
        offsets = in_metres((car.lon, car.lat), network.latitude) - tails
        along = ((offsets * steps).sum(axis=1) / squares).clip(0, 1)
        nearest = int(np.hypot(*(offsets - along[:, None] * steps).T).argmin())
        name = names[nearest]
        first = names.index(name)
        lengths = np.sqrt(squares[first : first + len(network.edges[name].shape) - 1])
        behind = lengths[: nearest - first].sum() + along[nearest] * lengths[nearest - first]
        share = min(float(behind / lengths.sum()), 1)
        opposite = name[1:] if name.startswith("-") else "-" + name
        both = {name: share, opposite: 1 - share}
        starts.append({e: both[e] * network.edges[e].length for e in both if e in network.edges})
    return starts


def route(network: Network, cars: Sequence[Car]) -> tuple[list[Route | None], float]:
    """Each car's fastest route on empty roads, and the seconds that duarouter took.

    It charges for all of the first edge wherever a car joins, so it is asked about both directions
    of the road, once for all the cars on it, and the choice between them is made here.
    """
    choices = [
        [(edge, goal, start) for edge, start in starts.items() for goal in goals]
        for car, starts in zip(cars, starts_of(network, cars), strict=True)
        for goals in [list(network.exits) if car.exit is None else [car.exit]]
    ]
    pairs = sorted({(edge, goal) for choice in choices for edge, goal, _ in choice})
    trips = (
        {"id": number, "depart": 0, "from": edge, "toJunction": network.exits[goal]}
        for number, (edge, goal) in enumerate(pairs)
    )
    write(network.folder / "trips.xml", "routes", "trip", trips)
    seconds = run(
        network.folder,
        *("duarouter", "--net-file=net.xml", "--route-files=trips.xml", "--junction-taz", *QUIET),
        *("--output-file=found.xml", "--alternatives-output=/dev/null", "--write-costs"),
        *("--weights.minor-penalty=0", "--ignore-errors"),
    )
    found = {
        pairs[int(vehicle.attrib["id"])]: vehicle.findall("route")[0].attrib
        for vehicle in read(network.folder / "found.xml", "vehicle")
    }

    def joining(edge: str, goal: str, start: float) -> Route:
        whole = found[edge, goal]
        saved = start / network.edges[edge].speed
        return Route(float(whole["cost"]) - saved, start, whole["edges"], goal)

    options = ([joining(*way) for way in choice if way[:2] in found] for choice in choices)
    return [min(routes, default=None) for routes in options], seconds


def by_sumo(network: Network, cars: Sequence[Car], *, mesoscopic: bool = False) -> Drive:
    """A car starts from rest on its nearest road, as soon after its departure as there is a gap.

    It keeps to its route. The seconds are those of SUMO's two processes, and none of this file's.
    """
    folder = network.folder
    routes, routing_seconds = route(network, cars)
    demand = Element("routes")
    # SUMO ignores a car that is out of order.
    for number in sorted(range(len(cars)), key=lambda number: cars[number].departure):
        if way := routes[number]:
            leaving = {"depart": f"{cars[number].departure:.3f}", "departPos": f"{way.start:.2f}"}
            vehicle = SubElement(demand, "vehicle", leaving, id=str(number), departLane="best")
            SubElement(vehicle, "route", edges=way.edges)
    ElementTree.ElementTree(demand).write(folder / "routes.xml")
    simulation_seconds = run(
        folder,
        *("sumo", "--net-file=net.xml", "--route-files=routes.xml", "--threads=1", *QUIET),
        *("--tripinfo-output=arrivals.xml", "--statistic-output=totals.xml"),
        f"--mesosim={mesoscopic}",
    )
    arrival = np.full(len(cars), np.inf)
    for trip in read(folder / "arrivals.xml", "tripinfo"):
        arrival[int(trip.attrib["id"])] = float(trip.attrib["arrival"])
    teleports = int(read(folder / "totals.xml", "teleports")[0].attrib["total"])
    exits = [way.exit if way else None for way in routes]
    return Drive(arrival, exits, teleports, routing_seconds, simulation_seconds)
