"""The state of SYCL in this process: it lists its devices once, and does not survive a fork."""

import os

import dpctl

from sycl_kernels._devices import dpctl_bridge
from sycl_kernels._errors import DeviceError
from sycl_kernels._runtime import causes, selector

_started = False
_forked = False


def list_sycl_devices() -> list[dpctl.SyclDevice]:
    global _started
    refuse_after_fork()
    _started = True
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
    if _forked:
        raise DeviceError(
            "this process was forked from one that had used SYCL, whose drivers do not survive a "
            "fork. Start processes with 'spawn': multiprocessing.get_context('spawn')"
        )


def _note_fork() -> None:
    global _forked
    _forked = _started or causes.sycl_has_started()


os.register_at_fork(after_in_child=_note_fork)
selector.keep_partly_excluded_backends()
