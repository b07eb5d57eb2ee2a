"""A compiled module as bytes, and its file: a first line, a JSON line, the library, a checksum."""

import hashlib
import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sycl_kernels._errors import DeviceError
from sycl_kernels.toolchain import Targets, pins

FORMAT = 1
"""Covers the file's layout and include/sycl_kernels/detail/module_abi.hpp."""

_MAGIC = b"sycl-kernels module "
_CHECKSUM_SIZE = hashlib.sha256().digest_size

StrPath = str | os.PathLike[str]


class Image(NamedTuple):
    library: bytes
    targets: Targets
    metadata: Mapping[str, Any] = {}
    """Anything that JSON can hold, for the caller's own use."""

    def save(self, path: StrPath) -> None:
        """Replaces the file in one step, so that no reader sees half of it."""
        header = {"runtime": pins.RELEASE, "targets": self.targets, "metadata": dict(self.metadata)}
        lines = b"%s%d\n%s\n" % (_MAGIC, FORMAT, json.dumps(header).encode())
        content = lines + zlib.compress(self.library)
        partial = Path(path).with_name(f".{os.urandom(8).hex()}.partial")
        try:
            partial.write_bytes(content + hashlib.sha256(content).digest())
            partial.replace(path)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        finally:
            if partial.exists():
                partial.unlink()

    @classmethod
    def read(cls, path: StrPath) -> "Image":
        """Raises DeviceError, with the reason, for a file that this package cannot run."""

        def refusal(reason: str) -> DeviceError:
            return DeviceError(
                f"cannot load {os.fspath(path)}: {reason}; "
                "build it with this version's `sycl-kernels build`"
            )

        with open(path, "rb") as file:
            first_line = file.readline(len(_MAGIC) + 10)
            if not first_line.startswith(_MAGIC):
                raise refusal("it is not a compiled module")
            version = first_line.removeprefix(_MAGIC).strip().decode(errors="replace")
            if version != str(FORMAT):
                raise refusal(f"its format is {version}, and this package reads {FORMAT}")
            rest = file.read()
        body, checksum = rest[:-_CHECKSUM_SIZE], rest[-_CHECKSUM_SIZE:]
        if hashlib.sha256(first_line + body).digest() != checksum:
            raise refusal("it is damaged or incomplete")
        line, _, library = body.partition(b"\n")
        header = json.loads(line)
        if header["runtime"] != pins.RELEASE:
            raise refusal(f"it is for SYCL runtime {header['runtime']}, and ours is {pins.RELEASE}")
        return cls(zlib.decompress(library), header["targets"], header["metadata"])
