"""Keys, prepared once and kept on their devices."""

from typing import Any, ClassVar

import numpy as np

from sycl_kernels._array.creation import asarray, asnumpy
from sycl_kernels._devices import Device, DeviceLike
from sycl_kernels._devices.grouping import Group
from sycl_kernels._native import fhe as native
from sycl_kernels._pickling import reduced, restores
from sycl_kernels.fhe._arguments import as_integer


class Key:
    """What both kinds of key have in common."""

    _is_packing: ClassVar[bool]

    def __init__(
        self, words: object, base_log: int, *, device: DeviceLike | Group | None = None
    ) -> None:
        self._base_log = as_integer(base_log, "base_log", type(self).__name__)
        self._group = device if isinstance(device, Group) else None
        self._copies: dict[Device, native.Key] = {}
        for member in device.devices if isinstance(device, Group) else [device]:
            array = asarray(words, device=member)
            self._copies[array.device] = native.Key(array, self._base_log, self._is_packing)
        self._shape, self._dtype = array.shape, array.dtype
        self._first_device, self._first = next(iter(self._copies.items()))

    @property
    def base_log(self) -> int:
        """The number of bits in a digit."""
        return self._base_log

    @property
    def levels(self) -> int:
        """The number of digits that a word is cut into."""
        return self._shape[1]

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the words that the key was made from."""
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of its words, and of the results."""
        return self._dtype

    @property
    def device(self) -> Device | Group:
        """The `Device` or the `DeviceGroup` that holds it."""
        return self._first_device if self._group is None else self._group

    @property
    def nbytes(self) -> int:
        """The memory that it takes on a device."""
        return max(copy.nbytes for copy in self._copies.values())

    def __reduce__(self) -> tuple[object, ...]:
        # Each kind of device has its own layout, so the plain words travel.
        words = asnumpy(self._first.words())
        return reduced("fhe.Key", type(self), words, self._base_log)

    def __repr__(self) -> str:
        place = self._first_device.id if self._group is None else self._group
        return (
            f"{type(self).__name__}(shape={self._shape}, dtype={self._dtype}, "
            f"base_log={self._base_log}, device={place!r})"
        )


class KeyswitchKey(Key):
    """A key for `keyswitch`, which switches LWE (learning with errors) ciphertexts.

    Args:
        words: uint32 or uint64 words of shape `(n, levels, n_out + 1)`. `words[i, t]` is an LWE
            encryption of `secret[i] << (bits - base_log * (levels - t))`.
        base_log: The number of bits in a digit of the decomposition.
        device: Where the key stays: by default with `words`, or on the current device. In a
            `DeviceGroup`, every member gets a copy and a share of each batch.

    Raises:
        TypeError: The words are of another type.
        ValueError: Their shape or `base_log` does not fit.

    Examples:
        >>> key = sk.fhe.KeyswitchKey(np.zeros((8, 2, 5), np.uint64), base_log=4)
        >>> key.levels, key.base_log
        (2, 4)
    """

    __module__ = "sycl_kernels.fhe"
    _is_packing = False


class PackingKey(Key):
    """A key for `packing_keyswitch`, into GLWE (generalised learning with errors) ciphertexts.

    Args:
        words: uint32 or uint64 words of shape `(n, levels, k + 1, N)`. `words[i, t]` is a GLWE
            encryption of `secret[i] << (bits - base_log * (levels - t))`.
        base_log: The number of bits in a digit of the decomposition.
        device: Where the key stays: by default with `words`, or on the current device. In a
            `DeviceGroup`, every member gets a copy and a share of each batch.

    Raises:
        TypeError: The words are of another type.
        ValueError: Their shape or `base_log` does not fit.

    Examples:
        >>> key = sk.fhe.PackingKey(np.zeros((8, 2, 2, 4), np.uint64), base_log=4)
        >>> key.levels, key.base_log
        (2, 4)
    """

    __module__ = "sycl_kernels.fhe"
    _is_packing = True


@restores("fhe.Key")
def _restore(kind: type[Key], words: object, base_log: int) -> Key:
    return kind(words, base_log)
