"""dpctl's filter strings, such as "cuda:gpu:0" and "gpu,cpu".

dpctl's own reader would choose a device that cannot compute, and does not say why none matched.
"""

from typing import NamedTuple

from sycl_kernels._errors import DeviceError
from sycl_kernels._runtime import selector

_KINDS = ("cpu", "gpu", "accelerator")


class Filter(NamedTuple):
    backend: str | None = None
    kind: str | None = None
    number: int | None = None
    """The position among the devices that the other two fields match."""

    def admits(self, backend: str, kind: str) -> bool:
        return self.backend in (None, backend) and self.kind in (None, kind)


def parse(text: str) -> list[Filter]:
    """The alternatives of a filter string, in any letter case."""
    return [_parse_one(alternative, text) for alternative in text.lower().split(",")]


def _parse_one(alternative: str, text: str) -> Filter:
    backend = kind = number = None
    for field in map(str.strip, alternative.split(":")):
        if field in selector.BACKENDS and backend is None:
            backend = field
        elif field in _KINDS and kind is None:
            kind = field
        elif field.isdecimal() and len(field) < 10 and number is None:
            number = int(field)
        else:
            raise DeviceError(
                f"{text!r} does not name a device{_hint(field)}. Write backend:kind:number or "
                'any part of it, such as "cuda:gpu:0", "cuda:1" or "cpu"'
            )
    return Filter(backend, kind, number)


def _hint(field: str) -> str:
    if any(mark in field for mark in "*;!"):
        return f" ('*', ';' and '!' belong to {selector.VARIABLE}, which is another language)"
    nearest = selector.nearest_backend(field)
    return f" (did you mean {nearest!r}?)" if nearest not in (None, field, "*") else ""
