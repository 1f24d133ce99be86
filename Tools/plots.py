"""Draws the plots of docs/benchmarks.md from its tables. It needs Matplotlib."""

import re
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parents[1] / "docs"
OURS, THEIRS = "#1f6fb2", "#a8a8a8"
Axes = Any


def table_after(heading: str) -> list[list[str]]:
    """The cells of the first table under a heading, with its header as the first row."""
    lines = (DOCS / "benchmarks.md").read_text().split(f"## {heading}")[1].splitlines()
    rows = takewhile(bool, dropwhile(lambda line: not line.startswith("|"), lines))
    cells = [[cell.strip().replace("`", "") for cell in row.split("|")[1:-1]] for row in rows]
    return [cells[0], *cells[2:]]


def numbers(cell: str) -> list[float]:
    return [float(text) for text in re.findall(r"\d+\.?\d*", cell)]


def bars(axes: Axes, rows: list[tuple[str, float, str]], title: str) -> None:
    names, seconds, colours = zip(*reversed(rows), strict=True)
    axes.bar_label(axes.barh(names, seconds, color=colours), fmt="%.3g s", padding=3)
    axes.set(title=title, xticks=[], xlim=(0, 1.15 * max(seconds)))
    axes.spines[["top", "right", "bottom"]].set_visible(False)


def in_memory(axes: Axes) -> None:
    rows = {}
    for work, ours, peer, *_ in table_after("In memory")[1:]:
        if ours.endswith(" s"):
            work = work.split(" of ")[0]
            rows[f"{work}: Sluice"] = numbers(ours)[0], OURS
            rows[f"{work}: {peer.split(',')[0]}"] = numbers(peer)[0], THEIRS
    bars(axes, [(name, *bar) for name, bar in rows.items()], "In memory, on one thread")


def from_disk(axes: Axes) -> None:
    rows = [
        (name, numbers(time)[0], THEIRS if "plain" in name else OURS)
        for name, time, *_ in table_after("Files in place")[1:]
    ]
    bars(axes, rows, "A streak surface through 13 GB, cold")


def codecs(axes: Axes) -> None:
    header, *volumes = table_after("Patches")
    for column, name in enumerate(header[1:], 1):
        ratios, speeds = zip(*(numbers(row[column]) for row in volumes), strict=True)
        colour = OURS if name in ("WaveletZFP", "Predictive") else THEIRS
        axes.scatter(speeds, ratios, label=name, color=colour, marker="so^Dv"[column - 1])
    axes.set(title="Compressing three volumes", xlabel="MB/s", ylabel="Ratio", ylim=0, xlim=0)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    for draw in (in_memory, from_disk, codecs):
        figure = Figure(figsize=(7.5, 2.8), layout="constrained")
        draw(figure.add_subplot())
        figure.savefig(DOCS / f"pictures/plot_{draw.__name__}.png", metadata={"Software": None})


if __name__ == "__main__":
    main()
