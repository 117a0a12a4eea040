#!/usr/bin/python3
"""Turns the JSON of --benchmark_out into Markdown tables, or into the plot of the comparison with other libraries.

tools/report_benchmarks.py microbenchmarks.json
tools/report_benchmarks.py compare.json --plot docs/images/speed.png
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.ticker import LogLocator, NullFormatter

CASES = [
    "sigmoid f32 4,096",
    "tanh f32 4,096",
    "sigmoid f64 4,096",
    "softmax f32 1,024 x 10",
    "softmax f32 64 x 1,000",
    "silu f32 4,096",
    "gelu f32 4,096",
    "softplus f32 4,096",
]
COLUMNS = 4
TIERS = {"actfn": ("actfn", "crimson"), "fast": ("actfn::fast", "darkorange")}
PEERS = {
    "XNNPACK": ("o", "tab:blue"),
    "Eigen": ("s", "tab:green"),
    "xsimd": ("D", "tab:purple"),
    "Highway": ("^", "tab:cyan"),
    "Highway Fast": ("v", "tab:cyan"),
    "oneDNN": ("P", "navy"),
    "libtorch": ("X", "tab:brown"),
    "ONNX Runtime": ("p", "tab:olive"),
    "libmvec": ("<", "tab:gray"),
    "plain loop": (">", "black"),
}


def print_tables(results: list[dict[str, Any]]) -> None:
    """Prints the minimum time of each benchmark named TABLE/ROW/VARIANT, in nanoseconds per element."""
    tables: dict[str, dict[str, dict[str, float]]] = {}
    for result in results:
        if result["run_type"] == "iteration":
            table, row, variant = result["name"].split("/")[:3]
            times = tables.setdefault(table, {}).setdefault(row, {})
            times[variant] = min(times.get(variant, math.inf), result["seconds_per_element"] * 1e9)
    for table, rows in tables.items():
        variants = list(dict.fromkeys(variant for times in rows.values() for variant in times))
        print(f"\n### {table}\n\n| ns per element | {' | '.join(variants)} |\n|---|{'--:|' * len(variants)}")
        for row, times in rows.items():
            cells = (f"{times[variant]:.3g}" if variant in times else "" for variant in variants)
            print(f"| {row} | {' | '.join(cells)} |")


def plot_comparison(results: list[dict[str, Any]], image_path: Path) -> None:
    """Draws each library's time against its maximum error."""
    benchmarks = {result["name"].partition("/")[2]: result for result in results}
    styles = {name: {"label": label, "marker": "*", "color": color, "s": 200} for name, (label, color) in TIERS.items()}
    styles |= {name: {"label": name, "marker": mark, "color": color, "s": 40} for name, (mark, color) in PEERS.items()}

    figure, panels = plt.subplots(len(CASES) // COLUMNS, COLUMNS, figsize=(13, 6.4), layout="constrained")
    for panel, case in zip(panels.flat, CASES, strict=True):
        benchmark = benchmarks[case]
        for name, style in styles.items():
            if name in benchmark:
                panel.scatter(benchmark[f"{name} ULP"], benchmark[name], **style)
        panel.set(title=case, xscale="log", yscale="log")
        panel.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:g}")
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_minor_formatter(NullFormatter())
        panel.margins(0.1)
        panel.set_axisbelow(True)
        panel.grid(color="0.92")
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("maximum error, ULP (further left is more accurate)")
    figure.supylabel("ns per element (lower is faster)")
    figure.legend(
        *panels.flat[0].get_legend_handles_labels(), loc="upper left", bbox_to_anchor=(1, 0.96), frameon=False
    )
    figure.savefig(image_path, dpi=100, bbox_inches="tight")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path, help="the file that --benchmark_out wrote")
    parser.add_argument("--plot", type=Path, metavar="IMAGE", help="the file to draw the results of tools/compare in")
    arguments = parser.parse_args()
    results = json.loads(arguments.results.read_text())["benchmarks"]
    if arguments.plot:
        plot_comparison(results, arguments.plot)
    elif any("seconds_per_element" in result for result in results):
        print_tables(results)
    else:
        parser.error(f"{arguments.results} has no microbenchmark results; those of tools/compare need --plot")


if __name__ == "__main__":
    main()
