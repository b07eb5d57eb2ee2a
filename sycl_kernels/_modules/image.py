"""A compiled module as bytes, and its file: a first line, a JSON line, libraries, a checksum."""

import hashlib
import io
import json
import os
import zlib
from collections.abc import Mapping
from typing import Any, BinaryIO, NamedTuple, cast

from sycl_kernels._errors import DeviceError
from sycl_kernels._modules.files import StrPath as StrPath
from sycl_kernels._modules.files import write_file
from sycl_kernels._pickling import reduced, restores
from sycl_kernels.toolchain import Targets, pins

FORMAT = 2
"""Covers the file's layout and include/sycl_kernels/detail/module_abi.hpp."""

_MAGIC = b"sycl-kernels module "
_CHECKSUM_SIZE = hashlib.sha256().digest_size


class Image(NamedTuple):
    """A module's compiled code, not loaded, with the `targets` that it was built for.

    Examples:
        >>> module = sk.compile("void idle(sycl::queue&, sk::Span<int>) {} SK_EXPORT(idle);")
        >>> "INTEL" in module.image.targets
        True
    """

    libraries: tuple[bytes, ...]
    """The first has SPIR-V and each vendor's first architecture, the next their second ones."""
    targets: Targets
    metadata: Mapping[str, Any] = {}
    """Anything that JSON can hold, for the caller's own use."""
    has_old_code: bool = False
    """Whether it was built for version 1 of the file, whose code needs newer drivers."""

    def save(self, path: StrPath) -> None:
        """Writes the file, as `Module.save` does.

        Args:
            path: Where to write.

        Raises:
            OSError: The file cannot be written.

        Examples:
            >>> sk.kernels.Image((b"",), {"INTEL": []}).save("/dev/null")
        """
        write_file(path, _encode(self))

    @classmethod
    def read(cls, path: StrPath) -> "Image":
        """Reads a saved module without running any of its code.

        Args:
            path: The file.

        Returns:
            What was saved.

        Raises:
            DeviceError: The file is damaged, or is of another format or SYCL runtime.

        Examples:
            >>> import tempfile
            >>> with tempfile.NamedTemporaryFile() as file:
            ...     sk.kernels.Image((b"",), {"INTEL": []}).save(file.name)
            ...     sk.kernels.Image.read(file.name).targets
            {'INTEL': []}
        """
        with open(path, "rb") as file:
            return _decode(file, os.fspath(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("kernels.Image", _encode(self))


@restores("kernels.Image")
def _restore(content: bytes) -> Image:
    return _decode(io.BytesIO(content), "the pickled module")


class Version1:
    """Makes an Image of that version's fields. A class, since its pickles call `__new__`."""

    def __new__(cls, library: bytes, targets: Mapping[str, str], metadata: Any) -> Any:
        lists = {name: one.split() for name, one in targets.items()}
        return Image((library,), lists, metadata, has_old_code=True)


def _encode(image: Image) -> bytes:
    header = {
        "runtime": pins.RELEASE,
        "targets": image.targets,
        "sizes": list(map(len, image.libraries)),
        "has_old_code": image.has_old_code,
        "metadata": dict(image.metadata),
    }
    lines = b"%s%d\n%s\n" % (_MAGIC, FORMAT, json.dumps(header).encode())
    content = lines + zlib.compress(b"".join(image.libraries))
    return content + hashlib.sha256(content).digest()


def _decode(file: BinaryIO, name: str) -> Image:
    def refusal(reason: str) -> DeviceError:
        return DeviceError(
            f"cannot load {name}: {reason}; build it with this version's `sycl-kernels build`"
        )

    first_line = file.readline(len(_MAGIC) + 10)
    if not first_line.startswith(_MAGIC):
        raise refusal("it is not a compiled module")
    version = first_line.removeprefix(_MAGIC).strip().decode(errors="replace")
    if version not in ("1", str(FORMAT)):
        raise refusal(f"its format is {version}, and this package reads up to {FORMAT}")
    rest = file.read()
    body, checksum = rest[:-_CHECKSUM_SIZE], rest[-_CHECKSUM_SIZE:]
    if hashlib.sha256(first_line + body).digest() != checksum:
        raise refusal("it is damaged or incomplete")
    line, _, packed = body.partition(b"\n")
    header = json.loads(line)
    if header["runtime"] != pins.RELEASE:
        raise refusal(f"it is for SYCL runtime {header['runtime']}, and ours is {pins.RELEASE}")
    joined = io.BytesIO(zlib.decompress(packed))
    if version == "1":
        return cast(Image, Version1(joined.read(), header["targets"], header["metadata"]))
    libraries = tuple(map(joined.read, header["sizes"]))
    return Image(libraries, header["targets"], header["metadata"], header["has_old_code"])
