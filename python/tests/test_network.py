"""`escape_network`, and the crowds of `escape`."""

import pickle

import geopandas as gpd
import mulbul
import numpy as np
import pytest
import rioxarray  # noqa: F401
import shapely
import xarray as xr
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import Delaunay


@pytest.mark.filterwarnings("ignore:nobody queues here")
@pytest.mark.parametrize("seed", range(5))
def test_times_equal_scipys_dijkstra(seed):
    dice = np.random.default_rng(seed)
    lattice = np.argwhere(np.ones((12, 12))) * 100 + [3e5, 4e6]
    corners = lattice + dice.uniform(-20, 20, lattice.shape)
    triangles = Delaunay(lattice).simplices
    links = np.unique(np.sort(np.vstack([triangles[:, :2], triangles[:, 1:]])), axis=0)
    links = links[dice.random(len(links)) < 0.7]
    fields = {"maxspeed": dice.choice([30, 50], len(links))}
    fields["oneway"] = dice.choice(["yes", "no", "-1"], len(links))
    roads = gpd.GeoDataFrame(fields, geometry=shapely.linestrings(corners[links]), crs=32652)
    seconds = roads.length.to_numpy() / (fields["maxspeed"] / 3.6)
    on, back = fields["oneway"] != "-1", fields["oneway"] != "yes"
    inward = np.vstack([links[on, ::-1], links[back]])
    graph = csr_array((np.hstack([seconds[on], seconds[back]]), tuple(inward.T)), (144, 144))
    homes = np.unique(links)
    exits = dice.choice(homes, 3)
    with pytest.warns(mulbul.Note, match="lead to no exit"):
        found = mulbul.escape_network(
            roads, mulbul.xy(*corners[exits].T), by="car", people=mulbul.xy(*corners[homes].T)
        )
    expected = dijkstra(graph, indices=exits, min_only=True)[homes]
    np.testing.assert_allclose(found.people["travel"].fillna(np.inf), expected, rtol=1e-12)


def test_tables_keep_the_callers_rows_and_survive_pickling():
    lines = shapely.linestrings([[(3e5, 4e6), (3e5 + 100, 4e6)]])
    roads = gpd.GeoDataFrame({"bridge": [True]}, ["high street"], geometry=lines, crs=32652)
    points = shapely.points([(3e5, 4e6), (3e5 + 90, 4e6)])
    homes = gpd.GeoDataFrame({"delay_min": [1, None]}, ["a", "b"], geometry=points, crs=32652)
    wave = gpd.GeoDataFrame({"arrival_s": [50]}, geometry=roads.buffer(5).values)
    scene = {"people": homes.to_crs(4326), "person_delay": "delay_min", "hazard": wave}
    with pytest.warns(mulbul.Note, match="rank leaves queues out"):
        found = mulbul.escape_network(roads, mulbul.xy(3e5 + 100, 4e6), rank="bridges", **scene)
    found = pickle.loads(pickle.dumps(found))
    assert found.people["outcome"].to_dict() == {"a": "too_late", "b": "escapes"}
    assert found.people_routes.length.to_dict() == pytest.approx({"b": 10})
    assert found.ranking["people_lost"].tolist() == [1]
    assert set(found.roads.index) == {"high street"}
    assert found.lengths["escapes"] == pytest.approx(50 * 1.22)
    with pytest.raises(AttributeError, match="needs queues=True"):
        found.queues  # noqa: B018
    with pytest.raises(TypeError, match="map coordinates"):
        mulbul.escape_network(roads, (0, 1))


def street():
    lines = shapely.linestrings([[(3e5, 4e6), (3e5 + 100, 4e6)]])
    return gpd.GeoDataFrame(geometry=lines, crs=32652), mulbul.xy(3e5 + 100, 4e6)


@pytest.mark.parametrize("heading", ["arrival_hr", "Arrival (hours)", "arrival-h"])
def test_the_heading_of_an_arrival_is_read_as_the_command_reads_it(heading):
    roads, gate = street()
    wave = gpd.GeoDataFrame({heading: [0.01]}, geometry=roads.buffer(5).values)
    found = mulbul.escape_network(roads, gate, hazard=wave)
    assert found.lengths["escapes"] == pytest.approx(36 * 1.22)


def test_never_needs_a_grid_of_arrivals():
    roads, gate = street()
    with pytest.raises(ValueError, match="never describes hazard"):
        mulbul.escape_network(roads, gate, never=0)
    with pytest.raises(ValueError, match="never is for a grid"):
        mulbul.escape_network(roads, gate, hazard=roads.buffer(5), hazard_at=9, never=0)


def test_only_the_hazard_around_the_roads_is_checked():
    roads, gate = street()
    steps = np.arange(-4950, 5000, 100)
    times = xr.DataArray(np.zeros((100, 100)), {"y": 4e6 - steps, "x": 3e5 + steps}, ("y", "x"))
    times[40:60, 40:60], times[0, 0] = 36, -1
    hazard = times.assign_attrs(units="s").rio.write_crs(32652)
    found = mulbul.escape_network(roads, gate, hazard=hazard)
    assert found.lengths["escapes"] == pytest.approx(36 * 1.22)


@pytest.mark.filterwarnings("ignore::mulbul.Note")
def test_a_crowd_on_a_grid():
    floor, doors = np.ones((4, 9)), np.zeros((4, 9), bool)
    doors[:, [0, 8]] = True
    scene = {"people": [(1, 1), (2, 1)], "weight": 20, "capacities": [20, np.nan]}
    found = mulbul.escape(floor, doors, person_speed=[1, 2], queues=True, **scene)
    assert found.exits["people"].tolist() == [20, 20]
    assert [route.seconds for route in found.people_routes] == [1, 3.5]
    assert found.clearance == pytest.approx(3.5 + 19 / (1.3 * 3.7))
    assert found.load.sum() == 20 * (2 + 8)
    assert pickle.loads(pickle.dumps(found)).queues["people"].tolist() == [20, 20]
    with pytest.raises(ValueError, match=r"last share is 0\.5"):
        mulbul.escape(floor, doors, people=(1, 1), delays=mulbul.Series([0, 9], [0, 0.5]))
