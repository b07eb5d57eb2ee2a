"""Results as a table and as a chart."""

from collections.abc import Sequence
from pathlib import Path

from sycl_kernels.cli.bench.measure import Result
from sycl_kernels.cli.report import table


def as_table(results: Sequence[Result]) -> str:
    names = list({name: None for result in results for name in result.seconds})
    rows = [
        (
            result.case,
            *(f"{result.seconds[n] * 1e6:,.1f}" if n in result.seconds else "-" for n in names),
            f"{result.speedup:.2f}x {result.best_peer}" if result.speedup else "-",
        )
        for result in results
    ]
    return table(("microseconds a call", *names, "speed over the best peer"), rows)


def save_chart(results_by_device: dict[str, list[Result]], path: Path) -> None:
    from matplotlib.figure import Figure

    heights = [len(results) + 3 for results in results_by_device.values()]
    figure = Figure(figsize=(9, 0.28 * sum(heights)), layout="constrained")
    panels = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    for panel, (device, results) in zip(panels, results_by_device.items(), strict=True):
        compared = [(r, r.speedup) for r in reversed(results) if r.speedup]
        bars = panel.barh([r.case for r, _ in compared], [s - 1 for _, s in compared], left=1)
        panel.bar_label(bars, [f" {s:.2f}x {r.best_peer} " for r, s in compared], fontsize=8)
        panel.axvline(1, color="black", linewidth=0.8)
        panel.set(xscale="log", xmargin=0.2, title=device, xlabel="speed over the best peer")
        panel.use_sticky_edges = False
    figure.savefig(path)
