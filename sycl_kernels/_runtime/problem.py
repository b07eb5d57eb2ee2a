"""The form of every explanation."""

from typing import NamedTuple

from sycl_kernels._pickling import record


@record("Device.problem")
class Problem(NamedTuple):
    """Why something does not work, and what to do about it."""

    cause: str
    fix: str

    def __str__(self) -> str:
        return f"{self.cause}. To fix it: {self.fix}"
