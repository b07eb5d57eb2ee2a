"""The `sycl-kernels` command.

A command is a module of this package, named in `COMMANDS`. Its docstring is its help; it has
`run(args) -> Report` and, if it takes options, `add_arguments(parser)`. It imports what needs the
native module inside `run`, so that `doctor` works without that module.
"""

import argparse
import importlib
import json
import sys
from collections.abc import Sequence

from sycl_kernels._errors import Error

COMMANDS = ("devices", "doctor", "selftest", "build", "bench")


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        report = args.run(args)
    except (Error, ValueError, OSError, ArithmeticError, MemoryError) as error:
        if args.json:
            print(json.dumps({"error": str(error)}))
        print(f"sycl-kernels {args.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    print(json.dumps(report.data, indent=2) if args.json else report.text)
    return 0 if report.ok else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sycl-kernels", description="Arrays and your own SYCL kernels on every device."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="command")
    for name in COMMANDS:
        module = importlib.import_module(f"{__name__}.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(name, help=about.partition("\n")[0], description=about)
        command.add_argument("--json", action="store_true", help="print the result as JSON")
        command.set_defaults(run=module.run)
        if hasattr(module, "add_arguments"):
            module.add_arguments(command)
    return parser
