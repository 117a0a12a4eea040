#!/usr/bin/python3
"""Draws every function with its derivative, from the output of the function_table example.

tools/plot_functions.py build/examples/examples/function_table docs/images/functions.png
"""

import argparse
import subprocess

import matplotlib.pyplot as plt
import numpy as np

COLUMNS = 7
# Most of the shapes are plainest near zero. These ones have a second kink further out.
X_LIMIT = {"relu6": 7.0}
DEFAULT_X_LIMIT = 4.0
NOTES = {"leaky_relu": "slope 0.1", "softmax": "first of [x, 0, 1]"}


def mask_discontinuities(values: np.ndarray) -> np.ndarray:
    """Replaces the value after each jump with NaN, so that no line is drawn across it."""
    return np.where(np.abs(np.diff(values, prepend=values[0])) > 0.1, np.nan, values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("function_table", help="the built example")
    parser.add_argument("image_path", help="the file to write")
    arguments = parser.parse_args()

    lines = subprocess.check_output([arguments.function_table], text=True).splitlines()
    table = np.genfromtxt(lines, delimiter=",", names=True, dtype=None, encoding="utf-8")
    names = list(dict.fromkeys(table["function"]))

    rows = -(-len(names) // COLUMNS)
    figure, panels = plt.subplots(rows, COLUMNS, figsize=(13, 1.9 * rows + 0.3), layout="constrained")
    for panel, name in zip(panels.flat, names, strict=False):
        curve = table[(table["function"] == name) & (np.abs(table["x"]) <= X_LIMIT.get(name, DEFAULT_X_LIMIT))]
        panel.axhline(0, color="0.85", linewidth=0.8)
        panel.axvline(0, color="0.85", linewidth=0.8)
        panel.plot(curve["x"], mask_discontinuities(curve["value"]), linewidth=2.2, label="value")
        panel.plot(curve["x"], mask_discontinuities(curve["derivative"]), linewidth=1.4, label="derivative")
        panel.set_title(name, family="monospace", size=11)
        panel.text(0.03, 0.97, NOTES.get(name, ""), transform=panel.transAxes, size=8, va="top")
        panel.locator_params(axis="x", nbins=4, integer=True)
        panel.tick_params(labelsize=8)
        panel.spines[["top", "right"]].set_visible(False)
    for panel in panels.flat[len(names) :]:
        panel.set_axis_off()
    panels.flat[0].legend(frameon=False, fontsize=8, loc="center left", handlelength=1)
    figure.savefig(arguments.image_path, dpi=100)


if __name__ == "__main__":
    main()
