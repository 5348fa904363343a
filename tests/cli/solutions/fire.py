"""BOJ 5427 a second at a time. It is right, unless told "person-first"."""

import sys

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def advance(plan, front, letter, enters):
    """The next front, and whether a step of this one leaves the plan."""
    ahead, leaves = [], False
    for row, column in front:
        for down, right in STEPS:
            y, x = row + down, column + right
            if not (0 <= y < len(plan) and 0 <= x < len(plan[0])):
                leaves = True
            elif plan[y][x] in enters:
                plan[y][x] = letter
                ahead.append((y, x))
    return ahead, leaves


def find(plan, letter):
    return [(y, x) for y, row in enumerate(plan) for x, cell in enumerate(row) if cell == letter]


def solve(plan, person_first):
    fires, people, seconds = find(plan, "*"), find(plan, "@"), 0
    while people:
        seconds += 1
        if not person_first:
            fires, _ = advance(plan, fires, "*", ".")
        people, out = advance(plan, people, "@", ".")
        if out:
            return seconds
        if person_first:
            fires, _ = advance(plan, fires, "*", ".")
    return "IMPOSSIBLE"


for _ in range(int(input())):
    _, height = map(int, input().split())
    print(solve([list(input()) for _ in range(height)], "person-first" in sys.argv))
