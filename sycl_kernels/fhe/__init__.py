"""TFHE keyswitches as exact matrix products, with the same bits as tfhe-rs on every device."""

from sycl_kernels.fhe._keys import KeyswitchKey, PackingKey
from sycl_kernels.fhe._operations import decompose, keyswitch, packing_keyswitch

__all__ = ["KeyswitchKey", "PackingKey", "decompose", "keyswitch", "packing_keyswitch"]
