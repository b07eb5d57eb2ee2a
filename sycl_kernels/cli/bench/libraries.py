"""The libraries that can compute on a device, each behind the same few calls."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import sycl_kernels as sk


class Library(NamedTuple):
    name: str
    namespace: Any
    to_device: Callable[[NDArray[Any]], Any]
    to_host: Callable[[Any], NDArray[Any]]
    wait: Callable[[], object]
    device: Any = None
    """What its creation functions take as `device=`, if they need it."""


def _ordinal(device: "sk.Device") -> int:
    return sk.empty(0, device=device).__dlpack_device__()[1]


def _numpy(device: "sk.Device") -> Library:
    return Library("numpy", np, np.array, np.array, lambda: None)


def _dpnp(device: "sk.Device") -> Library:
    dpnp = import_module("dpnp")
    queue = dpnp.empty(0, device=device.sycl_device).sycl_queue
    order = import_module("dpctl.utils").SequentialOrderManager[queue]
    return Library("dpnp", dpnp, partial(dpnp.asarray, sycl_queue=queue), dpnp.asnumpy, order.wait)


def _cupy(device: "sk.Device") -> Library:
    cupy = import_module("cupy")
    gpu = cupy.cuda.Device(_ordinal(device))
    gpu.use()
    return Library("cupy", cupy, cupy.asarray, cupy.asnumpy, gpu.synchronize)


def _torch(device: "sk.Device") -> Library:
    torch = import_module("torch")
    on_gpu = device.kind == "gpu"
    place = torch.device(f"cuda:{_ordinal(device)}" if on_gpu else "cpu")
    return Library(
        "torch",
        torch,
        lambda host: torch.from_numpy(host).to(place, copy=True),
        lambda tensor: tensor.to("cpu", copy=True).numpy(),
        partial(torch.cuda.synchronize, place) if on_gpu else lambda: None,
        place,
    )


def libraries_for(device: "sk.Device") -> list[Library]:
    """This library first, then the installed peers."""
    adapters = {"numpy": _numpy, "dpnp": _dpnp, "cupy": _cupy, "torch": _torch}
    peers = {*device._vendor.peers, *(("numpy", "torch") if device.kind == "cpu" else ())}
    ours = Library("ours", sk, partial(sk.asarray, device=device), sk.asnumpy, device.engine.wait)
    return [
        ours,
        *(make(device) for name, make in adapters.items() if name in peers and find_spec(name)),
    ]
