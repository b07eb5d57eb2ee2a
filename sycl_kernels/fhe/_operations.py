"""The keyswitches, and the choice between resident, streamed and shared-out batches."""

import math
from typing import cast

import numpy as np

from sycl_kernels._array.array import Array
from sycl_kernels._array.creation import asarray
from sycl_kernels._devices import Device
from sycl_kernels._native import fhe as native
from sycl_kernels.fhe._arguments import as_integer
from sycl_kernels.fhe._key import Key, KeyswitchKey, PackingKey
from sycl_kernels.fhe._streaming import switch_from_host


def decompose(x: object, base_log: int, levels: int, *, preround: bool = False) -> Array:
    """Cuts the top bits of each word into signed digits, as the keyswitches do.

    Args:
        x: uint32 or uint64 words.
        base_log: The number of bits in a digit.
        levels: The number of digits.
        preround: As in `packing_keyswitch`.

    Returns:
        The digits, least significant first, on a new last axis. They have the signed type of the
        words' size, and lie in `[-2**base_log / 2, 2**base_log / 2]`, both ends included.

    Raises:
        TypeError: The words are of another type.
        ValueError: `base_log * levels` is not below the words' size.

    Examples:
        >>> sk.fhe.decompose(np.array([0x1F000000], np.uint32), base_log=4, levels=2).tolist()
        [[-1, 2]]
    """
    return native.decompose(
        asarray(x),
        as_integer(base_log, "base_log", "decompose"),
        as_integer(levels, "levels", "decompose"),
        bool(preround),
    )


def keyswitch(lwes: object, key: KeyswitchKey) -> Array:
    """Switches LWE (learning with errors) ciphertexts to the key's output secret.

    Args:
        lwes: uint32 or uint64 words of shape `(m, n + 1)`, on the host or on the key's device.
        key: The key.

    Returns:
        Words of shape `(m, n_out + 1)` and of the key's type, even from uint64 with a uint32 key.

    Raises:
        TypeError: The key is of the other kind, or the words' type does not fit it.
        ValueError: The shape or the device does not fit the key.

    Examples:
        >>> key = sk.fhe.KeyswitchKey(np.zeros((2, 1, 2), np.uint64), base_log=4)
        >>> sk.fhe.keyswitch(np.array([[1, 2, 7]], np.uint64), key).tolist()
        [[0, 7]]
    """
    if not isinstance(key, KeyswitchKey):
        raise TypeError(f"keyswitch: expected a KeyswitchKey, got {type(key).__name__}")
    return _switch(lwes, key, 1, False)


def packing_keyswitch(
    lwes: object, key: PackingKey, *, lwes_per_glwe: int | None = None, preround: bool = False
) -> Array:
    """Packs LWE (learning with errors) ciphertexts into GLWE (generalised LWE) ones.

    Args:
        lwes: uint32 or uint64 words of shape `(m, n + 1)`, on the host or on the key's device.
        key: The key.
        lwes_per_glwe: The length of a run, by default N. The j-th LWE of each run becomes
            coefficient j of that run's GLWE.
        preround: Gives the bits of tfhe-rs's CPU back end, instead of those of its CUDA one.

    Returns:
        Words of shape `(ceil(m / lwes_per_glwe), k + 1, N)` and of the key's type.

    Raises:
        TypeError: The key is of the other kind, or the words' type does not fit it.
        ValueError: The shape, the device or `lwes_per_glwe` does not fit the key.

    Examples:
        >>> key = sk.fhe.PackingKey(np.zeros((1, 1, 2, 2), np.uint64), base_log=4)
        >>> sk.fhe.packing_keyswitch(np.array([[1, 7], [2, 8]], np.uint64), key).tolist()
        [[[0, 0], [7, 8]]]
    """
    if not isinstance(key, PackingKey):
        raise TypeError(f"packing_keyswitch: expected a PackingKey, got {type(key).__name__}")
    if lwes_per_glwe is None:
        return _switch(lwes, key, key._shape[3], bool(preround))
    count = as_integer(lwes_per_glwe, "lwes_per_glwe", "packing_keyswitch")
    return _switch(lwes, key, count, bool(preround))


def _switch(lwes: object, key: Key, lwes_per_glwe: int, preround: bool) -> Array:
    if isinstance(lwes, Array) and key._group is None:
        return key._first.apply(lwes, lwes_per_glwe, preround)

    if isinstance(lwes, list | tuple):
        lwes = np.asarray(lwes)
    batch = lwes if isinstance(lwes, np.ndarray) else asarray(lwes)
    key._first.result_shape(batch.shape, batch.dtype.newbyteorder("="), lwes_per_glwe)

    def work(member: Device, part: object) -> Array:
        if isinstance(part, np.ndarray):
            return switch_from_host(part, key, member, lwes_per_glwe, preround)
        return key._copies[member].apply(cast(Array, part), lwes_per_glwe, preround)

    if key._group is None:
        return work(key._first_device, batch)
    job = (key.shape, key.dtype, key.base_log)
    cost = math.prod(key.shape)
    return cast(
        Array, key._group.split(work, [batch], job=job, granule=lwes_per_glwe, row_cost=cost)
    )
