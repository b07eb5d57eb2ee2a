from collections.abc import Callable

from sycl_kernels._devices import Device
from sycl_kernels._native import Engine

class Function:
    """An exported function. Its `repr` is its signature."""

    def __call__(self, *arguments: object) -> None: ...
    @property
    def address(self) -> int: ...

def open(
    content: bytes, version_for: Callable[[str, Device], Function], current: Callable[[], Engine], /
) -> dict[str, Function]: ...
