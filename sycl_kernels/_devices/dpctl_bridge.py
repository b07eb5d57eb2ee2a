"""Every use of dpctl's private interface. Importing this checks that it is what we expect."""

from functools import reduce
from typing import Any

import dpctl

_PRIVATE_FUNCTIONS = (
    "SyclContext.addressof_ref",
    "SyclDevice.addressof_ref",
    "SyclQueue.addressof_ref",
    "SyclQueue._get_capsule",
    "_sycl_device_factory._cached_default_device",
)


def address_of(handle: dpctl.SyclDevice | dpctl.SyclContext | dpctl.SyclQueue) -> int:
    """The address of the `sycl::device`, `sycl::context` or `sycl::queue` that `handle` owns."""
    return int(handle.addressof_ref())


def capsule_of(holder: Any) -> Any:
    """The capsule of a queue or context, or of an object that poses as one. Else `holder` itself.

    A queue's is named "SyclQueueRef" and points to a `sycl::queue`; `Engine` checks the name.
    """
    return holder._get_capsule() if hasattr(holder, "_get_capsule") else holder


def is_context_capsule(capsule: object) -> bool:
    return not isinstance(capsule, str) and "SyclContextRef" in repr(capsule)


def settle_default_device() -> None:
    """Fills the cache, shared by all threads, from which dpnp takes its default device."""
    dpctl._sycl_device_factory._cached_default_device()


def _has_function(path: str) -> bool:
    return callable(reduce(lambda owner, name: getattr(owner, name, None), path.split("."), dpctl))


if _lacking := [path for path in _PRIVATE_FUNCTIONS if not _has_function(path)]:
    raise ImportError(
        f"dpctl {dpctl.__version__} lacks {', '.join(_lacking)}, which sycl_kernels relies on; "
        "install sycl-kernels again with its dependencies, which include a dpctl that fits"
    )
