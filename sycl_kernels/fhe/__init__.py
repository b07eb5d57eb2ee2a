"""TFHE keyswitches as exact matrix products, with the same bits as tfhe-rs on every device.

An LWE (learning with errors) ciphertext encrypts one number: it is a mask of `n` words and then a
body. A GLWE (generalised LWE) ciphertext encrypts a polynomial of `N` coefficients: it is `k` mask
polynomials and then a body.
"""

from sycl_kernels._pickling import publish as _publish
from sycl_kernels.fhe._key import KeyswitchKey, PackingKey
from sycl_kernels.fhe._operations import decompose, keyswitch, packing_keyswitch

__all__ = ["KeyswitchKey", "PackingKey", "decompose", "keyswitch", "packing_keyswitch"]

_publish(globals())
