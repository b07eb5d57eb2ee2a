"""Check the build, runtime, selector, drivers, adapters and libraries, and say how to fix them."""

import argparse

from sycl_kernels.cli.checks import examine
from sycl_kernels.cli.report import Report


def run(args: argparse.Namespace) -> Report:
    findings = list(examine())
    working = [f.subject for f in findings if f.area == "device" and f.status == "ok"]
    lines = []
    for finding in findings:
        subject = f"{finding.subject}: " if finding.subject else ""
        lines.append(f"{finding.status:<8}{finding.area:<9}{subject}{finding.detail}")
        if finding.fix:
            lines.append(f"{'':<17}fix: {finding.fix}")
    lines.append(f"\nCan compute on {', '.join(working)}." if working else "\nNothing can compute.")
    data = {"ok": bool(working), "findings": [finding._asdict() for finding in findings]}
    return Report(data, "\n".join(lines), ok=bool(working))
