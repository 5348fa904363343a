"""The text beside a dialog, and the summary in its log."""

from collections.abc import Iterator
from html import escape
from typing import Any

from .description import Command

MOST_ROWS = 10


def help_of(command: Command) -> str:
    """QGIS makes a paragraph of each line."""
    lines = [
        "A quantity carries its unit, as in 60mm, 10min or 5km/h. What is left empty has its "
        "default. Where an option has several boxes, fill in the one that suits your data.",
    ]
    for paragraph in command.footer.split("\n\n"):
        if paragraph.startswith("Examples:"):
            examples = paragraph.replace("\\\n", "").splitlines()[1:]
            lines.append("<b>The same at a terminal</b>")
            lines += [f"<code>{escape(' '.join(line.split()))}</code>" for line in examples]
        else:
            lines.append(escape(paragraph.replace("\n", " ")))
    return "\n".join(lines)


def readable(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {readable(each)}" for key, each in value.items())
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "none" if value is None else str(value)


def summary_lines(summary: dict[str, Any]) -> Iterator[str]:
    for key, value in summary.items():
        rows = value if isinstance(value, list) else [value]
        for row in rows[:MOST_ROWS]:
            yield f"{key}: {readable(row)}"
        if len(rows) > MOST_ROWS:
            yield f"{key}: and {len(rows) - MOST_ROWS} more"
