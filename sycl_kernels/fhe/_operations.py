"""The keyswitches, and the choice between resident, streamed and shared-out batches."""

import math
from typing import cast

import numpy as np

from sycl_kernels._array.array import Array
from sycl_kernels._array.creation import asarray
from sycl_kernels._devices import Device
from sycl_kernels._native import fhe as native
from sycl_kernels.fhe._arguments import as_integer
from sycl_kernels.fhe._keys import Key, KeyswitchKey, PackingKey
from sycl_kernels.fhe._streaming import switch_from_host


def decompose(x: object, base_log: int, levels: int, *, preround: bool = False) -> Array:
    """The signed digits of uint32 or uint64 words, least significant first, on a new last axis.

    They lie in `[-2**base_log / 2, 2**base_log / 2]`, both ends included, and have the signed type
    of the words' size. `preround` is as in `packing_keyswitch`.
    """
    return native.decompose(
        asarray(x),
        as_integer(base_log, "base_log", "decompose"),
        as_integer(levels, "levels", "decompose"),
        bool(preround),
    )


def keyswitch(lwes: object, key: KeyswitchKey) -> Array:
    """Switches `(m, n + 1)` LWEs to the key's output secret, giving `(m, n_out + 1)`.

    The result has the key's type: uint64 LWEs and a uint32 key give uint32.
    """
    if not isinstance(key, KeyswitchKey):
        raise TypeError(f"keyswitch: expected a KeyswitchKey, got {type(key).__name__}")
    return _switch(lwes, key, 1, False)


def packing_keyswitch(
    lwes: object, key: PackingKey, *, lwes_per_glwe: int | None = None, preround: bool = False
) -> Array:
    """Packs `(m, n + 1)` LWEs into GLWEs, giving `(ceil(m / lwes_per_glwe), k + 1, N)`.

    The j-th LWE of each run of `lwes_per_glwe`, by default N, becomes coefficient j. The bits are
    those of tfhe-rs's CUDA back end or, with `preround`, of its CPU back end.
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
