"""List each device with its memory, code and maths libraries, and whether this build can use it."""

import argparse
from collections.abc import Iterable
from typing import Any

import sycl_kernels as sk
from sycl_kernels.cli.report import Report, table


def run(args: argparse.Namespace) -> Report:
    visible = sk.devices()
    from sycl_kernels._libraries.catalogue import DOMAINS  # Only once the native module loads.

    # With no device at all, this raises the error that says why.
    default = sk.current_device() if not visible or any(d.usable for d in visible) else None
    records = [_record(device, device is default, DOMAINS) for device in visible]
    rows = [
        (
            record["id"],
            record["name"],
            f"{record['memory'] / 2**30:.1f} GiB",
            ",".join(record["code"]) or "-",
            *(record[domain] or "-" for domain in DOMAINS),
            "yes (default)" if record["default"] else "yes" if record["usable"] else "no",
        )
        for record in records
    ]
    lines = [table(("id", "name", "memory", "code", *DOMAINS, "usable"), rows)]
    lines += [f"\n{device}: {device.problem}" for device in visible if not device.usable]
    return Report(records, "\n".join(lines), ok=default is not None)


def _record(device: "sk.Device", default: bool, domains: Iterable[str]) -> dict[str, Any]:
    return {
        "id": device.id,
        "name": device.name,
        "backend": device.backend,
        "kind": device.kind,
        "memory": device.memory,
        "driver": device.driver_version,
        "code": device.code,
        **(sk.libraries(device) if device.usable else dict.fromkeys(domains)),
        "usable": device.usable,
        "default": default,
        "problem": device.problem and device.problem._asdict(),
    }
