"""The state of SYCL in this process: it lists its devices once, and does not survive a fork."""

import dpctl

from sycl_kernels._devices import dpctl_bridge
from sycl_kernels._errors import DeviceError
from sycl_kernels._runtime import causes, code, forks, selector


def list_sycl_devices() -> list[dpctl.SyclDevice]:
    refuse_after_fork()
    if problem := code.limit_problem():
        raise DeviceError(str(problem))
    forks.sycl_in_use = True
    found: list[dpctl.SyclDevice] = dpctl.get_devices()
    if found:
        # SYCL's default device becomes the GPU once we load NVIDIA or AMD code, and dpnp cannot
        # compute there. So dpnp must have chosen beforehand.
        dpctl_bridge.settle_default_device()
    elif (chosen := selector.value()) is not None and (problem := selector.syntax_problem(chosen)):
        raise DeviceError(str(problem))
    elif causes.started_before_import:
        raise DeviceError(f"no device is visible: {causes.LISTED_TOO_EARLY}")
    return found


def refuse_after_fork() -> None:
    if forks.inherited_sycl:
        cause = "this process was forked from one that had used SYCL, whose drivers do not survive"
        raise DeviceError(f"{cause} a fork; {forks.ADVICE}")


selector.keep_partly_excluded_backends()
