"""`--explain`, checked against the puzzles' rules."""

import contextlib
import itertools
import json
import math
import os
import pty
import random
import re
import subprocess

import pytest
from program import EXAMPLES, MULBUL, answer, run


def distances(rows, starts, may_enter=lambda cell, second: True):
    """A plain breadth-first search."""
    seconds = dict.fromkeys(starts, 0)
    queue = list(starts)
    for r, c in queue:
        for cell in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
            inside = 0 <= cell[0] < len(rows) and 0 <= cell[1] < len(rows[0])
            is_new = inside and rows[cell[0]][cell[1]] != "#" and cell not in seconds
            if is_new and may_enter(cell, seconds[r, c] + 1):
                seconds[cell] = seconds[r, c] + 1
                queue.append(cell)
    return seconds


def cells_of(rows, letter):
    return [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == letter]


def on_edge(rows, cell):
    return cell[0] in (0, len(rows) - 1) or cell[1] in (0, len(rows[0]) - 1)


def random_plan(rng, sides):
    width, height = rng.choice(sides), rng.choice(sides)
    weights = [75, rng.choice([0, 25, 40]), rng.choice([0, 0.2, 3])]
    rows = [rng.choices(".#*", weights, k=width) for _ in range(height)]
    for r, c in itertools.product(range(height), range(width)):
        if on_edge(rows, (r, c)) and rng.random() < 0.85:
            rows[r][c] = "#"
    rows[rng.randrange(height)][rng.randrange(width)] = "@"
    return ["".join(row) for row in rows]


def as_input(plans):
    return "".join(f"{len(rows[0])} {len(rows)}\n" + "\n".join(rows) + "\n" for rows in plans)


def outcome_checked(rows, case):
    start = cells_of(rows, "@")
    fire = distances(rows, cells_of(rows, "*"))
    safely = distances(rows, start, lambda cell, second: second < fire.get(cell, math.inf))
    freely = distances(rows, start)
    route = [tuple(cell) for cell in case["route"]]
    assert [safely[cell] for cell in route] == list(range(len(route)))
    assert all(math.dist(a, b) == 1 for a, b in itertools.pairwise(route))

    if exits := [second for cell, second in safely.items() if on_edge(rows, cell)]:
        assert case["seconds"] == len(route) == min(exits) + 1
        assert on_edge(rows, route[-1])
        assert case["cut_off"] is None
        return "out"
    if exits := [cell for cell in freely if on_edge(rows, cell)]:
        cell = tuple(case["cut_off"]["cell"])
        assert case["seconds"] is None
        assert math.dist(route[-1], cell) == 1
        assert case["cut_off"]["fire_arrival"] == fire[cell] <= len(route)
        assert case["cut_off"]["second"] == len(route)
        onward = distances(rows, [cell])
        assert len(route) + min(map(onward.get, exits)) == min(map(freely.get, exits))
        return "cut off"
    assert case == {"seconds": None, "route": [list(start[0])], "cut_off": None}
    return "walled in"


@pytest.mark.parametrize("threads", [1, 4])
def test_routes_are_safe_and_shortest(threads):
    rng = random.Random(threads)
    plans = [random_plan(rng, [1, 2, 3, 7, 12, 29, 31, 45]) for _ in range(600)]
    printed = answer("fire", "--explain", "--json", "--threads", threads, stdin=as_input(plans))
    cases = json.loads(printed)["cases"]
    outcomes = {outcome_checked(*pair) for pair in zip(plans, cases, strict=True)}
    assert outcomes == {"out", "cut off", "walled in"}


def test_the_drawing_shows_the_arrivals_and_arrows_that_lead_to_the_end():
    rng = random.Random(5)
    plans = [random_plan(rng, [1, 2, 5, 12]) for _ in range(300)]
    drawings = answer("fire", "--explain", stdin=as_input(plans)).split("\n\n")
    for rows, drawing in zip(plans, drawings, strict=True):
        *_, ruler = drawing.splitlines()[: -len(rows) - 1]
        assert ruler.split() == [str(column) for column in range(len(rows[0]))]
        indent = len(ruler) - 3 * len(rows[0])
        tiles = {
            (r, c): line[indent + 3 * c :][:3].strip()
            for r, line in enumerate(drawing.splitlines()[-len(rows) - 1 : -1])
            for c in range(len(rows[0]))
        }
        fire = distances(rows, cells_of(rows, "*"))
        steps = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}
        walk = distances(rows, cells_of(rows, "@"))
        for (r, c), tile in tiles.items():
            if tile in steps:
                ahead = r + steps[tile][0], c + steps[tile][1]
                assert ahead not in tiles or walk[ahead] == walk[r, c] + 1
                assert tiles.get(ahead, "out") in [*steps, "X", "out"]
            elif tile == "X":
                assert f"row {r}, column {c} at second {fire[r, c]}." in drawing
            else:
                floor = str(fire.get((r, c), "."))
                assert tile == {"#": "###", ".": floor}.get(rows[r][c], rows[r][c])


def test_a_large_plan_is_cropped_to_the_start_and_the_exit():
    rows = ["*" + "." * 999] + ["." * 1000] * 999
    rows[700] = "." * 600 + "@" + "." * 399
    lines = answer("fire", "--explain", stdin="\n".join(rows)).splitlines()
    assert lines[:2] == ["300", "Out at second 300, by the exit at row 999, column 600."]
    crops = [line for line in lines if line.startswith("Cropped to 30 of 1000 rows")]
    assert [line.split("around ")[1] for line in crops] == ["the start:", "the exit:"]
    assert any(re.match(r"700 .* 1299 +@ 1301 ", line) for line in lines)
    assert re.match(r"999 .* 1598 +v 1600 ", lines[-2])
    assert max(map(len, lines)) <= 80


def test_a_short_route_in_a_large_plan_takes_one_window():
    rows = ["." * 200] * 190 + ["." * 100 + "@" + "." * 99] + ["." * 200] * 9
    drawing = answer("fire", "--explain", stdin="\n".join(rows))
    assert re.findall("around (.*):", drawing) == ["the route"]
    assert drawing.count(" v") == 9


def test_a_plan_too_large_to_explain_leaves_the_answers_before_it():
    large = ["@" + "." * 5000] + ["." * 5001] * 4999
    done = run("fire", "--explain", "--json", stdin=as_input([["@"], large]))
    assert done.returncode == 2
    assert "case 2 has 25005000 cells" in done.stderr
    assert [case["seconds"] for case in json.loads(done.stdout)["cases"]] == [1]


def depths_of(heights):
    return [min(max(heights[: i + 1]), max(heights[i:])) - h for i, h in enumerate(heights)]


@pytest.mark.parametrize("seed", range(20))
def test_the_water_drawn_and_listed_is_the_definitions(seed):
    rng = random.Random(seed)
    low = rng.choice([0, 3, -9, 2**62])
    heights = [low + rng.randint(0, 12) for _ in range(rng.choice([1, 2, 9, 50]))]
    depths = depths_of(heights)
    printed = json.loads(answer("rain", "--explain", "--json", stdin=str(heights)))
    assert printed == {"water": sum(depths), "depths": depths}

    drawing = answer("rain", "--explain", stdin=str(heights))
    width = len(re.search(r"\+(-+)", drawing)[1]) // len(heights)
    lines = [(int(y), row.ljust(80)) for y, row in re.findall(r"(-?\d+) \|(.*)", drawing)]
    for i, (height, depth) in enumerate(zip(heights, depths, strict=True)):
        wet = [y for y, row in lines if row[i * width] == "~"]
        assert wet == list(range(height + depth, height, -1))
        assert all((row[i * width] == "#") == (y <= height) for y, row in lines)


def test_many_columns_are_cropped_to_the_water_and_shallow_water_shows():
    heights = [0] * 300 + [500, 499, 500] + [0] * 197
    drawing = answer("rain", "--explain", stdin=str(heights))
    assert "of 500 columns, which hold 1:\nEach line is 25 high.\n" in drawing
    assert re.search(r" 500 \| {30,}#~#\n 475 \| +###\n", drawing)


@pytest.mark.parametrize(
    ("heights", "top"),
    [
        ([9] + [0] * 300 + [9], "#:~+:#"),
        ([9] + [0] * 73 + [9], "#:~+:#"),
        ([9] + [0] * 30 + [8] * 200 + [9], "#~+:#"),
        ([9] + [8] * 200 + [0] * 30 + [9], "#:~+#"),
    ],
)
def test_a_pond_wider_than_the_screen_keeps_its_banks(heights, top):
    drawing = answer("rain", "--explain", stdin=str(heights))
    assert f"The ends are columns 0 and {len(heights) - 1};" in drawing
    assert re.search(rf" 9 \|{top}\n", drawing)
    assert max(map(len, drawing.splitlines())) <= 80


@pytest.mark.parametrize("heights", [[], [0], [-(2**63), 2**63 - 1], [2**63 - 1, 0, 2**63 - 1]])
def test_extreme_heights_fit_a_screen(heights):
    lines = answer("rain", "--explain", stdin=str(heights)).splitlines()
    assert int(lines[0]) == sum(depths_of(heights))
    assert 1 < len(lines) <= 25
    assert max(map(len, lines)) <= 80


def test_a_terrains_depths_keep_its_shape():
    terrain = "[[5,5,5,5],[5,1,2,4],[5,5,5,5]]"
    printed = json.loads(answer("rain", "--explain", "--json", stdin=terrain))
    assert printed == {"water": 5, "depths": [[0] * 4, [0, 3, 2, 0], [0] * 4]}
    assert "1   .  3  2  .\n" in answer("rain", "--explain", stdin=terrain)


def on_a_terminal(*arguments, **variables):
    screen, terminal = pty.openpty()
    env = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"} | variables
    with subprocess.Popen([MULBUL, *arguments], stdout=terminal, env=env):
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux says that the program has ended
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")


@pytest.mark.parametrize(("command", "file"), [("fire", "office.txt"), ("rain", "skyline.txt")])
def test_colour_is_only_for_a_terminal_that_wants_it(command, file):
    arguments = command, "--explain", EXAMPLES / file
    plain, coloured = answer(*arguments), on_a_terminal(*arguments)
    assert coloured != plain
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain
    assert on_a_terminal(*arguments, NO_COLOR="") == coloured
    assert on_a_terminal(*arguments, NO_COLOR="1") == plain
    assert on_a_terminal(*arguments, TERM="dumb") == plain
    assert on_a_terminal(*arguments, "--json") == answer(*arguments, "--json")
