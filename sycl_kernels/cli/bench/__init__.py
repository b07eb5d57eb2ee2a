"""Compare with NumPy, dpnp, CuPy and PyTorch, where installed, on this machine's devices."""

import argparse
from importlib.util import find_spec
from pathlib import Path

import sycl_kernels as sk
from sycl_kernels.cli.arguments import add_devices, chosen_devices
from sycl_kernels.cli.report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_devices(parser)
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the cases with TEXT in their name"
    )
    parser.add_argument(
        "--scale", type=float, default=1.0, help="multiplies the side of the large inputs"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE", help="save a chart, as .png or .svg")


def run(args: argparse.Namespace) -> Report:
    from tqdm import tqdm

    from sycl_kernels._libraries import Domain
    from sycl_kernels.cli.bench.cases import headline_cases
    from sycl_kernels.cli.bench.libraries import libraries_for
    from sycl_kernels.cli.bench.measure import measure
    from sycl_kernels.cli.bench.output import as_table, save_chart

    if not 0.01 <= args.scale <= 4:
        raise ValueError(f"--scale is from 0.01 to 4, not {args.scale}")
    if args.chart and not find_spec("matplotlib"):
        raise ValueError("--chart needs Matplotlib: pip install matplotlib")
    if args.chart and not (
        args.chart.parent.is_dir() and args.chart.suffix.lower() in (".png", ".svg")
    ):
        raise ValueError(
            f"--chart takes a .png or .svg file in an existing folder, not {args.chart}"
        )

    results, advice = {}, []
    for device in chosen_devices(args):
        cases, skipped = [], []
        for case in headline_cases(device, args.scale):
            if args.only.lower() not in case.name.lower():
                continue
            if case.domain and (reason := Domain(case.domain).shortfall(device)):
                skipped.append(f"Skipped {case.name}: {reason}")
            else:
                cases.append(case)
        if not cases and not skipped:
            raise ValueError(f"no case has {args.only!r} in its name")
        advice += skipped
        if not cases:
            continue
        with sk.use_device(device):
            libraries = libraries_for(device)
            progress = tqdm(cases, device.id, unit="case", leave=False, disable=None)
            results[f"{device.id} ({device.name})"] = [
                measure(case, libraries) for case in progress
            ]
    if not results:
        raise sk.DeviceError("\n".join(advice))
    if args.chart:
        save_chart(results, args.chart)
    tables = [f"{device}\n{as_table(rows)}" for device, rows in results.items()]
    return Report(
        {device: [result._asdict() for result in rows] for device, rows in results.items()},
        "\n\n".join(tables + advice),
    )
