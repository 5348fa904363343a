"""RiMEA's test 9 in JuPedSim: a hall empties by four doors, everyone making for the nearest.

Its model, the collision-free speed model, and its time step are its defaults. It writes no
trajectories.
"""

import math
import random
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import jupedsim

Point = tuple[float, float]
LENGTH, BREADTH, DOOR = 30.0, 20.0, 1.0
DOORS = [(x, y) for y in (0.0, BREADTH) for x in (LENGTH / 4, LENGTH * 3 / 4)]
SPEED = 1.22
# JuPedSim removes whoever enters an exit, so the exit lies beyond a doorway that must be passed.
WALL, BEYOND = 0.3, 0.3
# After this many seconds with nobody out, a door is taken to be wedged.
PATIENCE = 30.0


@dataclass
class Clearance:
    """In seconds: on the hall's clock, and on the computer's.

    Three people can wedge in a door, and the model has no noise to free them. Then `last_out` is
    infinite, and the remedy is to start from slightly different places.
    """

    last_out: float
    simulation_seconds: float


def evenly(seed: int = 0) -> list[Point]:
    """The test's 1000 people, each moved up to 0.1 m each way from a lattice of 40 by 25."""
    draw = random.Random(seed).uniform
    xs = [(column + 0.5) * LENGTH / 40 for column in range(40)]
    ys = [(row + 0.5) * BREADTH / 25 for row in range(25)]
    return [(x + draw(-0.1, 0.1), y + draw(-0.1, 0.1)) for y in ys for x in xs]


def doorway(door: Point, near: float, far: float) -> list[Point]:
    """The part from `near` to `far` metres outside the hall, anticlockwise."""
    x, y = door
    outward = 1 if y else -1
    first, last = x + outward * DOOR / 2, x - outward * DOOR / 2
    inner, outer = y + outward * near, y + outward * far
    return [(first, inner), (first, outer), (last, outer), (last, inner)]


def outline() -> list[Point]:
    south_west, south_east, north_west, north_east = (
        doorway(door, 0, WALL + BEYOND) for door in DOORS
    )
    south = [(0.0, 0.0), *south_west, *south_east, (LENGTH, 0.0)]
    return [*south, (LENGTH, BREADTH), *north_east, *north_west, (0.0, BREADTH)]


def by_jupedsim(people: Iterable[Sequence[float]]) -> Clearance:
    """Each person is x and y, in metres from a corner, with x along the hall.

    JuPedSim refuses people within 0.4 m of each other or 0.2 m of a wall. Only its steps are timed.
    """
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=outline())
    ways_out = {}
    for door in DOORS:
        stage = simulation.add_exit_stage(doorway(door, WALL, WALL + BEYOND))
        ways_out[door] = simulation.add_journey(jupedsim.JourneyDescription([stage])), stage
    for x, y in people:
        _, nearest = min((math.dist((x, y), door), door) for door in DOORS)
        journey, stage = ways_out[nearest]
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                position=(x, y), desired_speed=SPEED, journey_id=journey, stage_id=stage
            )
        )

    start = time.perf_counter()
    inside, last_out = simulation.agent_count(), 0.0
    while inside:
        simulation.iterate()
        if simulation.agent_count() < inside:
            inside, last_out = simulation.agent_count(), simulation.elapsed_time()
        elif simulation.elapsed_time() > last_out + PATIENCE:
            last_out = math.inf
            break
    return Clearance(last_out, time.perf_counter() - start)
