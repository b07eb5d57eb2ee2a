from collections.abc import Callable

from sycl_kernels._devices import Device

class Function:
    """An exported function. Its `repr` is its signature."""

    def __call__(self, *arguments: object) -> None: ...

def open(content: bytes, admit: Callable[[Device], None]) -> dict[str, Function]: ...
