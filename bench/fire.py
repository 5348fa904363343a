"""`mulbul fire` against the flat queue of fire_queue.cpp: whole processes, file to answer."""

import sys
from statistics import geometric_mean

from buildings import FAMILIES
from measure import (
    BENCH,
    BUILD,
    MULBUL,
    SCRATCH,
    agree,
    heading,
    output_of,
    peak_megabytes,
    race,
    row,
)
from results import record


def time_family(family: str) -> tuple[float, float]:
    cases = SCRATCH / f"{family}.in"
    if not cases.exists():
        cases.write_bytes(output_of(sys.executable, BENCH / "buildings.py", family))
    from_file = (MULBUL, "fire", "--threads", 1, cases)
    from_pipe = ("sh", "-c", 'cat "$1" | "$0" fire --threads 1', MULBUL, cases)
    seconds, answers = race(
        {
            "A flat queue": lambda: output_of(BUILD / "bench/fire_queue", stdin=cases),
            "one": lambda: output_of(*from_file),
            "pipe": lambda: output_of(*from_pipe),
            "two": lambda: output_of(MULBUL, "fire", "--threads", 2, cases),
            "copy": lambda: output_of("dd", f"if={cases}", "of=/dev/null", "bs=1M", "status=none"),
        },
        rounds=7,
        patience=10,
    )
    del answers["copy"]
    agree(family, len(set(answers.values())) == 1)
    result = record("fire", family.capitalize(), 100 * 1000**2, seconds, "A flat queue")
    one, two = result.lead, result.theirs / seconds["two"]
    peak = max(peak_megabytes(*from_file), peak_megabytes(*from_pipe))
    times = [f"{taken * 1e3:.0f}" for taken in seconds.values()]
    row([family, *times, f"{one:.1f}×", f"{two:.1f}×", f"{peak:.0f}"])
    return one, two


def main() -> None:
    heading(
        "Family",
        "Queue, ms",
        "1 thread, ms",
        "From a pipe, ms",
        "2 threads, ms",
        "Reading alone, ms",
        "1 thread",
        "2 threads",
        "Peak MB",
    )
    ratios = zip(*map(time_family, FAMILIES), strict=True)
    means = [f"**{geometric_mean(column):.1f}×**" for column in ratios]
    row(["Geometric mean", *[""] * 5, *means, ""])

    small = BENCH.parent / "examples/office.txt"
    seconds, _ = race({"small": lambda: output_of(MULBUL, "fire", small)}, rounds=101)
    print(f"\nA small input, whole process: {seconds['small'] * 1e3:.1f} ms")


if __name__ == "__main__":
    main()
