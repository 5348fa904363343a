"""The figures that go into the table and the chart, kept from one benchmark's run to the next."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from measure import SCRATCH

FOLDER = SCRATCH / "results"


@dataclass
class Result:
    """Times are in seconds."""

    group: str
    name: str
    cells: int
    ours: float
    peer: str
    theirs: float
    two_threads: float | None
    copy: float | None

    @property
    def lead(self) -> float:
        return self.theirs / self.ours


def load(group: str) -> list[Result]:
    path = FOLDER / f"{group}.json"
    return [Result(**fields) for fields in json.loads(path.read_text())] if path.exists() else []


def record(group: str, name: str, cells: int, seconds: Mapping[str, float], *peers: str) -> Result:
    """`seconds` has "one" and the peers, and may have "two" and "copy"."""
    best = min(peers, key=seconds.__getitem__)
    result = Result(
        group,
        name,
        cells,
        seconds["one"],
        best,
        seconds[best],
        seconds.get("two"),
        seconds.get("copy"),
    )
    results = {known.name: asdict(known) for known in [*load(group), result]}
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{group}.json").write_text(json.dumps(list(results.values())))
    return result
