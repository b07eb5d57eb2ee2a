"""Dask workers that each own one device, and our arrays as the chunks of `dask.array`.

`local_cluster` starts such workers here. On any machine, this starts one by hand:

    dask worker tcp://scheduler:8786 --nthreads 1 --preload sycl_kernels.dask --device cuda:1
"""

import asyncio
import logging
import math
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar, cast
from uuid import uuid4

try:
    import click
    import dask.array
    import distributed
    from dask.array import dispatch
    from dask.sizeof import sizeof
    from distributed.core import Status
    from distributed.spill import SpillBuffer
except ImportError as error:
    from sycl_kernels._runtime.installer import install_command

    _command = install_command(pip="'dask[array,distributed]'", conda="dask")
    raise ImportError(f"sycl_kernels.dask needs Dask ({error}); run {_command}") from error

from sycl_kernels._array.array import Array
from sycl_kernels._array.creation import asarray, asnumpy
from sycl_kernels._array.indexing import take
from sycl_kernels._devices import Device, DeviceLike, current_device, set_device
from sycl_kernels._devices.device import distinct_devices
from sycl_kernels._errors import DeviceError

__all__ = ["Broadcast", "dask_setup", "local_cluster", "to_device", "to_host"]

_LOOPBACK = "127.0.0.1"
_THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_POLL_SECONDS = 0.01

# Held while `os.environ` is a starting worker's. Each cluster has a thread of its own.
_spawning = threading.Lock()

_Value = TypeVar("_Value")


def local_cluster(
    devices: Iterable[DeviceLike] | str | None = None,
    *,
    dashboard_address: str | None = None,
    **worker_options: Any,
) -> distributed.SpecCluster:
    """Starts a cluster on the loopback interface, with one worker process for each device.

    A worker is named by its device's id, and restarted on that device if it dies.

    Args:
        devices: As for `DeviceGroup`. By default, all of the current device's back end and kind.
        dashboard_address: Where to serve Dask's dashboard. By default there is none.
        **worker_options: These go to `distributed.Nanny`. Without a `memory_limit`, the workers
            divide the host's memory equally.

    Returns:
        The cluster, for a `with` block and a `distributed.Client`.

    Raises:
        DeviceError: If a device is missing or not usable.
        TypeError: For the options `name`, `preload` and `preload_argv`, which this sets itself.

    Examples:
        >>> from distributed import Client
        >>> device = sk.current_device()
        >>> with sk.dask.local_cluster([device]) as cluster, Client(cluster) as client:
        ...     client.submit(sk.current_device).result() is device
        True
    """
    if devices is None:
        devices = _family(current_device())
    scheduler = {
        "host": _LOOPBACK,
        "port": 0,
        "dashboard": dashboard_address is not None,
        "dashboard_address": dashboard_address or f"{_LOOPBACK}:0",
    }
    members = distinct_devices(devices, "local_cluster")
    # Dask would give a worker with one thread the memory of one core.
    options = {"memory_limit": 1 / len(members)} | worker_options
    workers = {
        device.id: {"cls": _Nanny, "options": _nanny_options(device, options)} for device in members
    }
    return distributed.SpecCluster(
        workers, {"cls": distributed.Scheduler, "options": scheduler}, silence_logs=logging.WARNING
    )


class _Nanny(distributed.Nanny):
    """Starts its worker with `env`. Dask's sets it after OpenBLAS, for one, has read its own."""

    async def instantiate(self) -> Status:
        self.pre_spawn_env = {}  # `env` includes these, and Dask would leave them in this process.
        while not _spawning.acquire(blocking=False):
            await asyncio.sleep(_POLL_SECONDS)
        before = {name: os.environ.get(name) for name in self.env}
        try:
            os.environ.update(self.env)
            starting = asyncio.ensure_future(super().instantiate())
            # Only until the process exists, so that the workers start side by side.
            while not (starting.done() or self.pid):
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            for name, value in before.items():
                if value is None:
                    os.environ.pop(name, None)
                else:
                    os.environ[name] = value
            _spawning.release()
        return await starting


def _thread_limits(device: Device, chosen: Mapping[str, object]) -> dict[str, str]:
    """What the user has chosen, or else the cores of a CPU device, and 1 beside a GPU."""
    cores = device.sycl_device.max_compute_units if device.kind == "cpu" else 1
    default = chosen.get("OMP_NUM_THREADS", cores)  # The other two fall back on it.
    return {name: str(chosen.get(name, default)) for name in _THREAD_LIMITS}


def _users_environment() -> dict[str, str]:
    """This process's, less what a plain Dask nanny has left in it, which is known by its values."""
    dasks = dask.config.get("distributed.nanny.pre-spawn-environ")
    is_left = all(os.environ.get(name) == str(value) for name, value in dasks.items())
    return {name: value for name, value in os.environ.items() if not (is_left and name in dasks)}


def _nanny_options(device: Device, given: dict[str, Any]) -> dict[str, Any]:
    if taken := sorted({"name", "preload", "preload_argv"} & set(given)):
        raise TypeError(f"local_cluster sets {', '.join(taken)} itself; use a worker plugin")
    env = given.get("env") or {}
    with _spawning:
        limits = _thread_limits(device, _users_environment() | env)
    return {
        "host": _LOOPBACK,
        "nthreads": 1,
        "dashboard": False,
        "silence_logs": logging.WARNING,
        **given,
        "env": limits | env,
        "preload": [__name__],
        "preload_argv": [["--device", device.id]],
    }


def _usable_device(context: click.Context, option: click.Parameter, name: str | None) -> Device:
    # Dask only logs an error in `dask_setup`, but one in its options stops `dask worker`.
    try:
        device = current_device() if name is None else Device(name).require_usable()
    except DeviceError as error:
        raise click.BadParameter(str(error)) from error
    # `dask worker` checks our options while it reads its own, and so before its nanny exists.
    if command := click.get_current_context(silent=True):
        _fit_defaults(command, device)
    return device


def _fit_defaults(command: click.Context, device: Device) -> None:
    """Dask takes a worker with one thread for one core. This one stands for a whole device."""
    if command.params.get("nthreads") != 1 or command.params.get("n_workers") not in (None, "1"):
        return
    peers = distinct_devices(_family(device), "dask worker")
    units = sum(peer.sycl_device.max_compute_units for peer in peers)
    share = device.sycl_device.max_compute_units / units
    command.default_map = {"memory_limit": share, **(command.default_map or {})}
    os.environ.update(_thread_limits(device, os.environ))


def _family(device: Device) -> str:
    return f"{device.backend}:{device.kind}"


@click.command()
@click.option("--device", callback=_usable_device, help="The worker's device, such as cuda:1.")
def dask_setup(worker: distributed.Worker, device: Device) -> None:
    """Dask calls this in a starting worker. What the worker receives then lands on `device`."""
    set_device(device)
    # Dask spills by the sum of the chunks' sizes, which here are not host memory, and by the
    # process's real use. The sizes must stay true, since they also price transfers.
    spills_by_use = worker.memory_manager.memory_spill_fraction
    if device.kind != "cpu" and spills_by_use and isinstance(worker.data, SpillBuffer):
        worker.data.n = math.inf


class Broadcast(Generic[_Value]):
    """A value, such as a key, that every worker receives once. Tasks take it with `get()`.

    Workers that join or restart later receive it too. `Client.scatter` promises less: Dask drops
    the copies that it finds idle, and loses the value with the worker that holds the last.

    Args:
        client: A client of the cluster.
        value: Anything that pickles. Arrays and keys land on each worker's own device.

    Examples:
        >>> from distributed import Client
        >>> with sk.dask.local_cluster() as cluster, Client(cluster) as client:
        ...     table = sk.dask.Broadcast(client, sk.arange(3))
        ...     client.submit(lambda: int(table.get().sum())).result()
        3
    """

    def __init__(self, client: distributed.Client, value: _Value) -> None:
        self._name = f"sycl-kernels-broadcast-{uuid4().hex}"
        client.register_plugin(_Holder(value), name=self._name)

    def get(self) -> _Value:
        """Gives the copy on the worker that runs this task.

        Returns:
            The value. All of the worker's tasks share it, so do not change it.

        Raises:
            ValueError: Outside a task, after `release`, or on another cluster.

        Examples:
            >>> from distributed import Client
            >>> with sk.dask.local_cluster() as cluster, Client(cluster) as client:
            ...     table = sk.dask.Broadcast(client, sk.arange(3))
            ...     client.submit(table.get).result().tolist()
            [0, 1, 2]
        """
        holder = distributed.get_worker().plugins.get(self._name)
        if not isinstance(holder, _Holder):
            raise ValueError("this Broadcast has been released, or was made for another cluster")
        return cast(_Value, holder.value)

    def release(self, client: distributed.Client) -> None:
        """Frees the copies on all workers.

        Args:
            client: A client of the cluster.

        Examples:
            >>> from distributed import Client
            >>> with sk.dask.local_cluster() as cluster, Client(cluster) as client:
            ...     table = sk.dask.Broadcast(client, sk.arange(3))
            ...     table.release(client)
        """
        client.unregister_worker_plugin(self._name)


class _Holder(distributed.WorkerPlugin):
    def __init__(self, value: object) -> None:
        self.value = value


def to_device(array: dask.array.Array) -> dask.array.Array:
    """Moves each chunk to the device of the worker that holds it, when it is computed.

    Args:
        array: A Dask array with NumPy's chunks or ours.

    Returns:
        A Dask array whose chunks are our arrays.

    Examples:
        >>> import dask.array as da
        >>> x = sk.dask.to_device(da.arange(4, chunks=2))
        >>> isinstance(x.blocks[0].compute(scheduler="sync"), sk.Array)
        True
    """
    return _converted(array, asarray)


def to_host(array: dask.array.Array) -> dask.array.Array:
    """Copies each chunk to the host, when it is computed.

    Args:
        array: A Dask array with our chunks.

    Returns:
        A Dask array whose chunks are NumPy arrays.

    Examples:
        >>> import dask.array as da
        >>> x = sk.dask.to_device(da.arange(4, chunks=2))
        >>> sk.dask.to_host(x * x).compute(scheduler="sync")
        array([0, 1, 4, 9])
    """
    return _converted(array, asnumpy)


def _converted(array: dask.array.Array, convert: Callable[[Any], object]) -> dask.array.Array:
    return cast(dask.array.Array, array.map_blocks(convert, meta=convert(array._meta)))


def _count(chunk: Array, **options: Any) -> Array:
    """How many elements a reduction takes in, on the chunk's device. `mean` divides by it."""
    return asarray(dispatch.numel_lookup.dispatch(object)(chunk, **options), device=chunk.device)


def _take(chunk: Array, indices: object, axis: int = 0) -> Array:
    return take(chunk, asarray(indices, device=chunk.device), axis=axis)


def _stored_bytes(chunk: Array) -> int:
    """A broadcast view stores its repeated elements once."""
    axes = zip(chunk.shape, chunk.strides, strict=True)
    return chunk.itemsize * math.prod(extent for extent, stride in axes if stride or not extent)


dask.array.register_chunk_type(Array)
dispatch.numel_lookup.register(Array, _count)
dispatch.take_lookup.register(Array, _take)
sizeof.register(Array, _stored_bytes)
dispatch.to_numpy_dispatch.register(Array, asnumpy)
