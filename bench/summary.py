"""Rewrites the rows of docs/performance.md that have been measured here, and draws its chart."""

import re
from itertools import chain
from statistics import geometric_mean

import matplotlib.pyplot as plt
from measure import BENCH
from results import Result, load

DOCS = BENCH.parent / "docs"
GROUPS = {
    "fill": "`fill`, real terrain at 4096²",
    "fill_made": "`fill`, made-up terrain at 4096²",
    "fill_files": "`fill`, file to file at 4096², on two threads",
    "drainage": "`drainage`, heights to accumulation at 4096²",
    "drainage_made": "`drainage`, the same on made-up terrain",
    "drainage_counts": "`drainage`, directions to accumulation",
    "drainage_multiple": "`drainage`, multiple flow",
    "drainage_breach": "`fill --breach`",
    "flood": "`flood`, real terrain as it comes",
    "flood_large": "`flood`, real terrain at 4096²",
    "inundate": "`inundate`, in cell updates",
    "spread": "`spread`",
    "wildfire": "`wildfire`, in cells burnt",
    "fire": "`fire`, whole process, 100 plans of 1000²",
    "rain": "`rain`, 10⁷ heights",
}
HEADS = ("Input", "Mcells/s", "Fastest peer", "Its Mcells/s", "Lead", "Two threads", "Over a copy")
ALIGNMENTS = ("---", "--:", "---", "--:", "--:", "--:", "--:")
Rows = list[list[str]]


def times(ratio: float) -> str:
    return f"{ratio:.1f}×"


def speed(cells: int, seconds: float) -> str:
    rate = cells / seconds / 1e6
    return f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}"


def rows_of(title: str, results: list[Result]) -> Rows:
    mean = geometric_mean(result.lead for result in results)
    return [[f"**{title}**", "", "", "", f"**{times(mean)}**", "", ""]] + [
        [
            result.name,
            speed(result.cells, result.ours),
            result.peer,
            speed(result.cells, result.theirs),
            times(result.lead),
            times(result.ours / result.two_threads) if result.two_threads else "",
            times(result.ours / result.copy) if result.copy else "",
        ]
        for result in results
    ]


def groups_in(table: str) -> dict[str, Rows]:
    groups: dict[str, Rows] = {}
    for line in table.splitlines()[2:]:
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if cells[0].startswith("**"):
            rows = groups[cells[0].strip("*")] = []
        rows.append(cells)
    return groups


def draw(groups: dict[str, Rows]) -> None:
    figure, axes = plt.subplots(figsize=(8.5, 6.5), layout="constrained")
    for place, rows in enumerate(groups.values()):
        mean, *leads = (float(cells[HEADS.index("Lead")].strip("*×")) for cells in rows)
        axes.barh(place, mean - 1, 0.62, left=1, color="#a8d8f0")
        axes.plot(leads, [place] * len(leads), "o", color="#1860b0", markersize=4)
        axes.text(1.01, place, times(mean), transform=axes.get_yaxis_transform(), va="center")
    axes.set_yticks(range(len(groups)), [title.replace("`", "") for title in groups])
    axes.invert_yaxis()
    axes.set_xscale("log")
    ticks = [1, 2, 5, 10, 20, 50, 100]
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.minorticks_off()
    axes.axvline(1, color="#212126", linewidth=1)
    axes.set_xlabel("Speed over the fastest peer: each input, and their geometric mean")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    figure.savefig(DOCS / "performance.png", dpi=120)


def main() -> None:
    page = DOCS / "performance.md"
    before, table, after = re.split(r"(?m)(^\| Input \|.*\n(?:\|.*\n)*)", page.read_text())
    groups = groups_in(table)
    groups |= {title: rows_of(title, load(group)) for group, title in GROUPS.items() if load(group)}
    rows = [HEADS, ALIGNMENTS, *chain.from_iterable(groups.values())]
    page.write_text(before + "".join(f"| {' | '.join(row)} |\n" for row in rows) + after)
    draw(groups)


if __name__ == "__main__":
    main()
