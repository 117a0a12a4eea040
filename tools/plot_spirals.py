#!/usr/bin/python3
"""Runs the two_spirals example, and draws its decision boundaries and learning curves.

tools/plot_spirals.py build/examples/examples/two_spirals docs/images
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes


def run(example: Path) -> np.ndarray:
    with tempfile.NamedTemporaryFile(suffix=".csv") as csv:
        subprocess.run([example.resolve(), csv.name], check=True)
        return np.genfromtxt(csv.name, delimiter=",", names=True, dtype=None, encoding="utf-8")


def group_by_activation(table: np.ndarray, series: str) -> Iterator[tuple[str, np.ndarray]]:
    rows = table[table["series"] == series]
    for name in dict.fromkeys(rows["activation"]):
        yield name, rows[rows["activation"] == name]


def draw_boundaries(table: np.ndarray, image_path: Path) -> None:
    points = table[table["series"] == "point"]
    maps = list(group_by_activation(table, "map"))
    figure, panels = plt.subplots(1, len(maps), figsize=(13, 2.2), layout="constrained")
    for panel, (name, grid) in zip(panels, maps, strict=True):
        xs, ys = np.unique(grid["x"]), np.unique(grid["y"])
        probability = grid["value"].reshape(len(ys), len(xs))
        panel.contourf(xs, ys, probability, levels=np.linspace(0, 1, 11), cmap="coolwarm", alpha=0.5, antialiased=True)
        panel.contour(xs, ys, probability, levels=[0.5], colors="0.2", linewidths=0.7)
        panel.scatter(points["x"], points["y"], c=points["value"], cmap="coolwarm", s=4)
        panel.set_title(name, family="monospace", size=11)
        panel.set(xticks=[], yticks=[], aspect="equal")
    figure.savefig(image_path, dpi=100)


def draw_curves(panel: Axes, table: np.ndarray, series: str, **labels: str) -> None:
    names = [name for name, _ in group_by_activation(table, "loss")]
    for name, curve in group_by_activation(table, series):
        panel.plot(curve["x"], curve["value"], color=f"C{names.index(name)}", label=name)
    panel.set(**labels)
    panel.spines[["top", "right"]].set_visible(False)
    panel.legend(frameon=False, fontsize=9, loc="center left", bbox_to_anchor=(1, 0.5))


def draw_learning(table: np.ndarray, image_path: Path) -> None:
    figure, panels = plt.subplots(2, 2, figsize=(12, 6), layout="constrained")
    loss, depth, dead, unstable_loss = panels.flat
    draw_curves(loss, table, "loss", title="Step and linear stall", xlabel="training step", ylabel="loss")
    draw_curves(
        depth,
        table,
        "gradient",
        title="Sigmoid's gradient vanishes",
        xlabel="layer",
        ylabel="gradient norm",
        yscale="log",
    )
    draw_curves(
        dead,
        table,
        "dead",
        title="A high learning rate kills ReLU units",
        xlabel="training step",
        ylabel="dead units, of 64",
    )
    draw_curves(
        unstable_loss,
        table,
        "unstable_loss",
        title="Leaky ReLU recovers",
        xlabel="training step",
        ylabel="loss",
        yscale="log",
    )
    figure.savefig(image_path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("two_spirals", type=Path, help="the built example")
    parser.add_argument("directory", type=Path, help="where to write the two images")
    arguments = parser.parse_args()

    table = run(arguments.two_spirals)
    draw_boundaries(table, arguments.directory / "spirals_boundaries.png")
    draw_learning(table, arguments.directory / "spirals_learning.png")


if __name__ == "__main__":
    main()
