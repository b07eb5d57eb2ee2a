"""Compile a SYCL source into a file that sycl_kernels.load runs with no compiler."""

import argparse
import os
import sys
from pathlib import Path

from sycl_kernels._vendors import ARCHITECTURES, TARGET_CHOICES
from sycl_kernels.cli.report import Report
from sycl_kernels.toolchain.targets import describe_targets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path)
    add("-o", "--output", type=Path, help="default: the source's name, with .skmod")
    add("--target", action="append", help=f"{TARGET_CHOICES} (default: the usable devices)")
    for known in ARCHITECTURES.values():
        add(
            known.flag, action="append", help=f"{known.meaning}, such as {','.join(known.defaults)}"
        )
    add("-D", dest="defines", action="append", default=[], metavar="NAME[=VALUE]")
    add("-I", dest="include_dirs", action="append", default=[], metavar="FOLDER")
    add("--flag", dest="flags", action="append", default=[], help="as in --flag=-ffast-math")
    add("--check-bounds", action="store_true", help="raise IndexError for a bad index")


def run(args: argparse.Namespace) -> Report:
    from sycl_kernels._modules import building

    given = {known.parameter: getattr(args, known.parameter) for known in ARCHITECTURES.values()}
    targets = building.choose_targets(args.target, **given)
    options = building.compiler_options(
        args.defines, args.include_dirs, args.flags, args.check_bounds
    )
    output = args.output or Path(args.source.name).with_suffix(".skmod")
    if output.resolve() == args.source.resolve():
        raise ValueError(f"the output would replace the source, {args.source}; choose another -o")
    building.Build(args.source, targets, options).image().save(output)
    if os.path.samestat(output.stat(), os.fstat(1)):  # The report must not follow the module.
        sys.stdout = sys.stderr
    data = {"output": str(output), "targets": targets}
    return Report(data, f"Wrote {output} for {describe_targets(targets)}.")
