"""List each device with its memory, code and BLAS back end, and whether this build can use it."""

import argparse
from typing import Any

import sycl_kernels as sk
from sycl_kernels.cli.report import Report, table


def run(args: argparse.Namespace) -> Report:
    visible = sk.devices()
    # With no device at all, this raises the error that says why.
    default = sk.current_device() if not visible or any(d.usable for d in visible) else None
    records = [_record(device, device is default) for device in visible]
    rows = [
        (
            record["id"],
            record["name"],
            f"{record['memory'] / 2**30:.1f} GiB",
            ",".join(record["code"]) or "-",
            record["blas"] or "-",
            "yes (default)" if record["default"] else "yes" if record["usable"] else "no",
        )
        for record in records
    ]
    lines = [table(("id", "name", "memory", "code", "blas", "usable"), rows)]
    lines += [f"\n{device}: {device.problem}" for device in visible if not device.usable]
    return Report(records, "\n".join(lines), ok=default is not None)


def _record(device: "sk.Device", default: bool) -> dict[str, Any]:
    return {
        "id": device.id,
        "name": device.name,
        "backend": device.backend,
        "kind": device.kind,
        "memory": device.memory,
        "driver": device.driver_version,
        "code": device.code,
        "blas": sk.blas.backend(device) if device.usable else None,
        "usable": device.usable,
        "default": default,
        "problem": device.problem and device.problem._asdict(),
    }
