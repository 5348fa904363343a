"""Tables, findings and pickles, on plain arrays."""

import copy
import pickle

import mulbul
import numpy as np
import pytest
from grids import between, rough, same

INF = np.inf
STEPS = between(9, [9, 5.5, 6, 1, 4, 3])


def again(result):
    return pickle.loads(pickle.dumps(result))


def test_ponds_have_their_fields_in_order_and_then_those_of_each_rain():
    names = (
        "id area capacity deepest deepest_row deepest_column spill_height spill_row spill_column "
        "catchment spills_into full_at upstream touches_edge"
    )
    fields = list(zip(names.split(), "qdddqqdqqdqddq", strict=True))
    assert mulbul.flood(STEPS).ponds.dtype == np.dtype(fields)
    ponds = mulbul.flood(STEPS, rains=0.75).ponds
    of_rain = [("volume_750mm", "d"), ("spilled_in_750mm", "d")]
    assert ponds.dtype == np.dtype([*fields[:-2], *of_rain, *fields[-2:]])
    assert ponds[["volume_750mm", "spilled_in_750mm"]].tolist() == [(0.5, 0), (2.5, 0.25)]
    assert not ponds.flags.writeable


@pytest.mark.parametrize("least", [{"min_depth": 1}, {"min_volume": 1}])
def test_a_small_pond_is_not_listed_but_stores_water(least):
    model = mulbul.flood(STEPS, **least)
    water = model.balance(0.75)
    assert model.ponds["id"].tolist() == [2]
    assert (water.stored, water.volume.tolist(), water.spilled_in.tolist()) == (3, [2.5], [0.25])


def test_balances_and_outflows_have_every_rain():
    model = mulbul.flood(STEPS, rains=[0.25, 0.75])
    assert model.balances().tolist() == [(0.25, 4.5, 0, 1, 3.5, 2), (0.75, 13.5, 0, 3, 10.5, 2)]
    assert model.outflows["outflow_750mm"].sum() == 10.5


def test_several_depths_are_stacked():
    for dem in STEPS, np.ma.masked_equal(STEPS, 3):
        model = mulbul.flood(dem)
        assert model.depth([0.25, 1]).tolist() == [model.depth(r).tolist() for r in (0.25, 1)]


def test_buildings_that_touch_are_one():
    dem = np.pad(np.full((3, 7), 5.0), 1, constant_values=9)
    dem[2, 1] = 0
    cells = [(1, 2), (2, 2), (2, 6)]
    mask = np.zeros(dem.shape, bool)
    mask[tuple(np.transpose(cells))] = True
    for buildings in cells, mask:
        model = mulbul.flood(dem, buildings=buildings, rains=[0.5])
        table = model.buildings(deeper_than=4.5)
        assert table[["row", "column"]].tolist() == [(1, 2), (2, 6)]
        assert table["depth_500mm"][0] == model.depth(0.5)[2, 1]
        assert table["onset"][0] == model.onset(4.5)[2, 1]
        same(table["rank"], [1, np.nan])


def test_an_unlikely_rain_gets_a_note_at_the_callers_line():
    model = mulbul.flood(STEPS)
    for kind, size, call in [
        ("unlikely_rain", 50, lambda: model.depth(50)),
        ("unlikely_rain", 50, lambda: model.depth([0.1, 50])),
        ("unlikely_rain", 50, lambda: model.balance(50)),
        ("unlikely_rain", 50, lambda: mulbul.flood(STEPS, rains=[50])),
        ("unlikely_intensity", 40, lambda: model.arrival(40)),
    ]:
        with pytest.warns(mulbul.Note, match="check its unit") as notes:
            call()
        (note,) = notes
        assert note.filename == __file__
        assert (note.message.finding.kind, note.message.finding.size) == (kind, size)
        assert again(note.message).finding == note.message.finding


def test_a_refusal_is_in_the_callers_terms():
    with pytest.raises(ValueError, match="nodata=-2") as refused:
        mulbul.spread([[1, -2]], (0, 0))
    assert again(refused.value).finding.cells == ((0, 1),)


@pytest.mark.parametrize("dtype", ["i2", "i8", "f4"])
def test_a_fill_is_summed_up_in_metres(dtype):
    dem = between(9, [9, 1, 7, 2, 4], dtype)
    found = mulbul.summarise_fill(dem, mulbul.fill(dem), cell_size=2, height_unit=0.5)
    assert found == mulbul.FillSummary(15, 2, 2, 16, 3)
    assert mulbul.summarise_fill(dem, mulbul.fill(dem, slope=0.25)).volume == 8.5


def test_a_spread_to_places():
    with pytest.warns(mulbul.Note, match="not placed"):
        found = mulbul.spread([[1, 1, 0, 1]], (0, 0), to=[(0, 1), (0, 2), (0, 3)], snap=0)
    same(found.arrival, [[0, 1, INF, INF]])
    assert found.to.tolist() == [(0, 1, 1), (-1, -1, INF), (0, 3, INF)]
    assert [way and way.cells.tolist() for way in found.routes] == [[[0, 0], [0, 1]], None, None]
    assert found.reach == mulbul.Reach(2, 2, 1)
    twin = again(found)
    assert (twin.findings, twin.reach, twin.routes[0].seconds) == (found.findings, found.reach, 1)
    assert mulbul.spread([[2, 4]], (0, 0), to=(0, 1), cost=True).to["cost"] == [3]


def test_each_open_cell_of_a_grid_of_sources_has_its_own_start():
    sources = np.array([[1, 1, 0, 0, 0, 1]], bool)
    with pytest.warns(mulbul.Note, match="moved"):
        found = mulbul.spread([[1, 1, 1, 1, 1, 0]], sources, start=[5, 9, 1])
    same(found, [[5, 4, 3, 2, 1, INF]])


def test_one_typed_place_on_a_wall_is_refused_among_good_ones():
    places, floor = [(0, 0), (0, 1)], [[1, 0]]
    for call in (
        lambda: mulbul.spread(floor, places, snap=0),
        lambda: mulbul.escape(floor, places, snap=0),
        lambda: mulbul.escape(floor, "edge", fire=places, fire_speed=1, snap=0),
        lambda: mulbul.escape(floor, "edge", snap=0).routes(places),
    ):
        with pytest.raises(ValueError, match="on a wall"):
            call()
    found = mulbul.escape(floor, "edge").routes(np.ones((1, 2), bool))
    assert [route.cells.tolist() for route in found] == [[[0, 0]]]
    same(mulbul.escape([[0, 0]], "edge").outcome, [[0, 0]])


def corridor(**options):
    hazard = [[1, 3, 9, 9, INF, INF]]
    return mulbul.escape(1, [(0, 5)], hazard=hazard, delay=2, **options)


def test_people_and_exits():
    with pytest.warns(mulbul.Note, match="nobody queues here"):
        found = corridor(people=[(0, 0), (0, 1), (0, 4)], weight=[2, 3, 5])
    assert found.people[["outcome", "latest_departure", "margin", "exit"]].tolist() == [
        ("too_late", 1, -1, ""),
        ("escapes", 3, 1, "1"),
        ("safe", INF, INF, "1"),
    ]
    same(found.people["travel"], [np.nan, 4, 1])
    assert [route and route.seconds for route in found.people_routes] == [None, 4, 1]
    assert found.exits.tolist() == [("1", 0, 5, 8, 6)]
    assert found.heads == {"safe": 5, "escapes": 3, "too_late": 2, "cut_off": 0, "unplaced": 0}
    assert found.areas == {"safe": 2, "escapes": 3, "too_late": 1, "cut_off": 0}
    assert corridor(people=np.ones((1, 6), bool)).heads["escapes"] == 3
    assert (len(corridor().people), corridor().people_routes) == (0, [])


def test_speeds_stand_in_for_the_base_speed():
    options = {"exits": (0, 2), "hazard": [[9, 9, 1.5]], "speeds": [2, 0.5, 1]}
    for speed, base in (1.22, None), ([[1, 1, 1]], None), ([[1, 1, 1]], 1.22):
        same(mulbul.escape(speed, base_speed=base, **options).speed_needed, [[2, 1, 0.5]])
    with pytest.raises(ValueError, match="fastest cell is 1.22 m/s"):
        mulbul.escape(np.full((1, 3), 1.22), **options)
    same(mulbul.spread([[2, 2]], (0, 0), base_speed=4), [[0, 0.125]])


@pytest.mark.parametrize("clone", [again, copy.deepcopy])
@pytest.mark.parametrize("hazard", [None, "fire", "hazard"])
@pytest.mark.filterwarnings("ignore::mulbul.Note")
def test_an_escape_pickles(clone, hazard):
    shape = (33, 40)
    speed = np.ma.masked_less(rough(shape) / 50, 0.2)
    hazards = {
        None: {},
        "fire": {"fire": (9, 9), "fire_speed": 0.5},
        "hazard": {"hazard": rough(shape, seed=3) + 20},
    }
    people = [(row, row) for row in range(0, 33, 3)]
    options = {"people": people, "speeds": [1, 2], "base_speed": 1.3, "cell_size": (1, 2)}
    options |= {"open": np.eye(*shape, dtype=bool), "block": (5, 6), "delay": 3}
    found = mulbul.escape(
        speed, ["edge", (20, 20)], dem=rough(shape, seed=2) / 200, **options, **hazards[hazard]
    )
    twin = clone(found)
    for field in "walk_time", "latest_departure", "outcome", "speed_needed":
        assert getattr(twin, field).tolist() == getattr(found, field).tolist()
    assert twin.people.tobytes() + twin.exits.tobytes() == (
        found.people.tobytes() + found.exits.tobytes()
    )
    assert (twin.heads, twin.areas, twin.findings) == (found.heads, found.areas, found.findings)
    ours, theirs = (
        [way and (way.cells.tolist(), way.seconds) for way in each.routes([*people, (5, 6)])]
        for each in (found, twin)
    )
    assert any(ours)
    assert ours == theirs


@pytest.mark.filterwarnings("ignore::mulbul.Note")
def test_a_flood_pickles():
    dem = np.ma.masked_less(rough((33, 40)), 2)
    options = {"buildings": [(5, 5)], "culverts": [[(2, 2), (9, 20)]], "outlets": (20, 20)}
    model = mulbul.flood(dem, runoff=rough(dem.shape) / 100, rains=[1], min_depth=9, **options)
    twin = again(model)
    assert twin.depth(1).tolist() == model.depth(1).tolist()
    assert twin.ponds.tobytes() == model.ponds.tobytes()
    assert twin.buildings().tobytes() == model.buildings().tobytes()
    same(again(twin.balance(1)).volume, model.balance(1).volume)


@pytest.mark.parametrize("changed", [0, 1])
@pytest.mark.parametrize("cell", [(0, 0), (8, 6)])
def test_a_flood_whose_input_has_changed_does_not_pickle(changed, cell):
    grids = [rough((9, 7)), np.ones((9, 7))]
    model = mulbul.flood(grids[0], runoff=grids[1])
    grids[changed][cell] = 0.5
    with pytest.raises(pickle.PicklingError, match="changed in place"):
        pickle.dumps(model)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: mulbul.flood(STEPS, rains=[1, 1]), ValueError, "twice"),
        (lambda: mulbul.flood(STEPS, rains="60mm"), TypeError, "in metres"),
        (lambda: mulbul.flood(STEPS).balances(), ValueError, "rains="),
        (lambda: mulbul.flood(STEPS).pond_outlines(), ValueError, "plain array"),
        (lambda: mulbul.spread(STEPS, mulbul.xy(1, 1)), ValueError, "plain array"),
        (lambda: mulbul.spread(STEPS, (0, 0), width=2), ValueError, "for roads"),
        (lambda: mulbul.escape(STEPS, "edge", fire=[], fire_speed=1), ValueError, "no place"),
        (lambda: mulbul.xy([1, 2], [1]), ValueError, "one length"),
        (lambda: corridor(base_speed=2), ValueError, "leave out base_speed"),
        (lambda: corridor(weight=2), ValueError, "people, which is not given"),
        (lambda: corridor(people=(0, 0), weight="age"), ValueError, "no field 'age'"),
        (lambda: corridor(people=(0, 0), weight=[1, 2]), ValueError, "one number for each"),
        (lambda: corridor(people=(0, 0), weight=-1), ValueError, "negative"),
        (lambda: corridor(speeds=[]), ValueError, "empty"),
        (lambda: corridor().speed_needed, AttributeError, "speeds="),
    ],
)
def test_a_refusal_gives_the_remedy(call, error, words):
    with pytest.raises(error, match=words):
        call()
