"""Solves and installs conda packages. Its imports are slow, so only a download imports this."""

import asyncio
import os
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import rattler
from rattler.install import InstallerReporter
from tqdm import tqdm

from . import pins

# The client's own timeout is for a whole request, so it would also end a slow download that works.
_SILENT_SECONDS = 120
_INDEX_SECONDS = 600  # Reading the index reports no progress, so this is for all of it.

_T = TypeVar("_T")


class _Progress(InstallerReporter):
    """rattler's own bar shows only on a terminal, which a build's processes do not have."""

    def __init__(self, bar: "tqdm[Any]") -> None:
        self._bar = bar
        self._received: list[int] = []
        self._awaited: set[int] = set()

    def position(self) -> int | None:
        """The bytes received, or None once no package is awaited: linking takes its own time."""
        return sum(self._received) if self._awaited else None

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        self._awaited.add(operation)
        return operation

    def on_populate_cache_complete(self, cache_entry: int) -> None:
        self._awaited.discard(cache_entry)

    def on_download_start(self, cache_entry: int) -> int:
        self._received.append(0)
        return len(self._received) - 1

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._bar.update(progress - self._received[download_idx])
        self._received[download_idx] = progress


async def _unless_stalled(
    work: Coroutine[Any, Any, _T], seconds: int, position: Callable[[], int | None] = lambda: 0
) -> _T:
    """Gives up when `position` stands still for `seconds`, since others wait for our lock."""
    task = asyncio.create_task(work)
    try:
        while not task.done():
            before = position()
            await asyncio.wait([task], timeout=seconds)
            if not task.done() and before is not None and position() == before:
                raise TimeoutError(f"the download made no progress in {seconds} seconds")
        return task.result()
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _solve_and_install(component: pins.Component, prefix: Path) -> None:
    # Without a client, rattler neither retries nor sends stored credentials.
    client = rattler.Client.default_client()
    solving = rattler.solve(
        [os.environ.get("SYCL_KERNELS_CHANNEL", pins.CHANNEL)],
        component.specs,
        gateway=rattler.Gateway(cache_dir=prefix.parent / "index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    records = await _unless_stalled(solving, _INDEX_SECONDS)
    if not component.with_dependencies:
        records = [record for record in records if record.name.normalized in component.packages]
    size = sum(record.size or 0 for record in records)
    with tqdm(total=size, desc=component.name, unit="B", unit_scale=True, mininterval=1) as bar:
        cache = prefix.parent / "packages"
        progress = _Progress(bar)  # type: ignore[abstract]  # The other callbacks do nothing.
        work = rattler.install(records, prefix, cache_dir=cache, client=client, reporter=progress)
        await _unless_stalled(work, _SILENT_SECONDS, progress.position)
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
