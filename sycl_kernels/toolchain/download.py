"""Solves and installs conda packages. Its imports are slow, so only a download imports this."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import rattler
from rattler.install import InstallerReporter
from tqdm import tqdm

from . import pins


class _Progress(InstallerReporter):
    """rattler's own bar shows only on a terminal, which a build's processes do not have."""

    def __init__(self, bar: "tqdm[Any]") -> None:
        self._bar = bar
        self._received: list[int] = []

    def on_download_start(self, cache_entry: int) -> int:
        self._received.append(0)
        return len(self._received) - 1

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._bar.update(progress - self._received[download_idx])
        self._received[download_idx] = progress


async def _solve_and_install(component: pins.Component, prefix: Path) -> None:
    records = await rattler.solve(
        [os.environ.get("SYCL_KERNELS_CHANNEL", pins.CHANNEL)],
        component.specs,
        gateway=rattler.Gateway(cache_dir=prefix.parent / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    if not component.with_dependencies:
        records = [record for record in records if record.name.normalized in component.packages]
    size = sum(record.size or 0 for record in records)
    with tqdm(total=size, desc=component.name, unit="B", unit_scale=True, mininterval=1) as bar:
        cache = prefix.parent / "packages"
        progress = _Progress(bar)  # type: ignore[abstract]  # The other callbacks do nothing.
        await rattler.install(records, prefix, cache_dir=cache, reporter=progress)
        bar.update(size - bar.n)  # Packages that were in the cache report nothing.


def install(component: pins.Component, prefix: Path) -> None:
    # A thread of its own, because the caller's may be running an event loop, as a notebook's does.
    loop = asyncio.new_event_loop()
    task = loop.create_task(_solve_and_install(component, prefix))
    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)
    loop.close()
    for name, folder in component.links:
        (prefix / name).symlink_to(folder)
