"""`from_dlpack`: sharing another library's memory where that is possible, else copying it."""

from typing import Any

from sycl_kernels._array.creation.from_data import asarray
from sycl_kernels._array.exchange import dlpack, usm
from sycl_kernels._array.types import Array
from sycl_kernels._devices import Device, DeviceLike, resolve
from sycl_kernels._errors import DeviceError
from sycl_kernels._pickling import reduced, restores


@restores("from_dlpack.CopyNeeded")
class CopyNeeded(BufferError, ValueError):
    """The standard names each of these for a copy that `copy=False` forbids."""

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("from_dlpack.CopyNeeded", *self.args)


def from_dlpack(x: Any, /, *, device: DeviceLike | None = None, copy: bool | None = None) -> Array:
    """An array on the memory of another library's array.

    Host arrays are shared with the CPU device. If that is hidden, they go to the current device.

    Args:
        x: Anything with `__dlpack__`.
        device: Where the result must be. By default, where `x` is. Given one, an `x` that we
            cannot reach comes through the host, where its own library is asked to bring it.
        copy: True always copies, False never does, and None shares if it can.

    Returns:
        A view of `x`, or a copy.

    Raises:
        BufferError: If a copy is needed and forbidden, or arrays lack the type of `x`.
        DeviceError: If `x` is on a device that is not among our usable ones, and stays there.

    Examples:
        >>> sk.from_dlpack(np.arange(3)).tolist()
        [0, 1, 2]
    """
    if not hasattr(x, "__dlpack__"):
        raise AttributeError(f"from_dlpack: {type(x).__name__} has no __dlpack__; use asarray")
    target = None if device is None else resolve(device)
    try:
        view = _device_view(x, copy)
    except (BufferError, DeviceError):
        if target is None or (tensor := dlpack.request_on_host(x, copy)) is None:
            raise
        return _from_host(tensor, target, copy)
    if view is None:
        return _from_host(dlpack.request(x, copy), target, copy)
    if copy is False and target not in (None, view.device):
        raise CopyNeeded(f"from_dlpack: {view.device} to {target} needs a copy, but copy=False")
    return asarray(view, device=target, copy=copy)


def _device_view(x: Any, copy: bool | None) -> Array | None:
    """None for a host array."""
    view = x if isinstance(x, Array) else usm.view_of(x)
    return dlpack.view_of(x, copy) if view is None and not dlpack.is_on_host(x) else view


def _from_host(tensor: dlpack.Tensor, target: Device | None, copy: bool | None) -> Array:
    cpu = dlpack.cpu_device()
    if not copy and cpu and target in (None, cpu):
        try:
            return tensor.linked_view(cpu)
        except BufferError as misaligned:
            if copy is False:
                raise CopyNeeded(*misaligned.args) from None
    elif copy is False:
        raise CopyNeeded(f"from_dlpack: host memory cannot reach {resolve(target)} without a copy")
    return asarray(tensor.numpy_view(), device=target or cpu)
