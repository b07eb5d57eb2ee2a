from collections.abc import Callable
from contextvars import ContextVar

from sycl_kernels._devices import Device
from sycl_kernels._native import Engine

class Table:
    def attach(self, engine: Engine, /) -> None: ...

def load(domain: str, folder: str, library: str, /) -> Table: ...
def load_generic(domain: str, engine: Engine, as_gpu: bool = False) -> Table: ...
def open_in_memory(content: bytes, what: str, /) -> None: ...
def set_policy(
    requests: ContextVar[dict[str, str] | None],
    attached: Callable[[str, Device, str | None], Table],
    /,
) -> None: ...
