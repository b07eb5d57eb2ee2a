"""Encrypts messages, packs them into GLWEs at tfhe-rs's compression parameters, and decrypts them.

The keys here come from a seeded generator that is not cryptographic. NOT FOR REAL SECRETS.
"""

import numpy as np

import sycl_kernels as sk

LWE_DIMENSION = 2048
GLWE_DIMENSION = 4
POLYNOMIAL_SIZE = 256
BASE_LOG = 4
LEVELS = 3
LWE_NOISE_BITS = 17
KEY_NOISE_BITS = 43
MESSAGE_BITS = 4
SCALE_BITS = 64 - MESSAGE_BITS - 1  # The top bit is padding.

rng = np.random.default_rng(1)


def uniform(*shape):
    return rng.integers(0, 2**64, shape, np.uint64)


def noise(bits, *shape):
    return rng.integers(-(2**bits), 2**bits, shape, endpoint=True).astype(np.uint64)


def mask_times_secret(masks, secret):
    """The sum over k of masks[..., k, :] * secret[k], as polynomials modulo X^N + 1."""
    power = np.arange(POLYNOMIAL_SIZE)
    lag = power - power[:, None]
    matrix = np.where(lag >= 0, secret[:, lag], -secret[:, lag]).reshape(-1, POLYNOMIAL_SIZE)
    product = sk.asarray(masks.reshape(-1, len(matrix))) @ sk.asarray(matrix)
    return sk.asnumpy(product).reshape(*masks.shape[:-2], POLYNOMIAL_SIZE)


def encrypt(messages, secret):
    masks = uniform(len(messages), LWE_DIMENSION)
    bodies = masks @ secret + (messages << SCALE_BITS) + noise(LWE_NOISE_BITS, len(messages))
    return np.column_stack([masks, bodies])


def packing_key_words(lwe_secret, glwe_secret):
    """A GLWE encryption of each bit of the LWE secret, at the weight of each digit."""
    masks = uniform(LWE_DIMENSION, LEVELS, GLWE_DIMENSION, POLYNOMIAL_SIZE)
    bodies = mask_times_secret(masks, glwe_secret)
    bodies += noise(KEY_NOISE_BITS, *bodies.shape)
    weights = 2 ** np.arange(64 - BASE_LOG * LEVELS, 64, BASE_LOG, dtype=np.uint64)
    bodies[:, :, 0] += np.outer(lwe_secret, weights)
    return np.concatenate([masks, bodies[:, :, None]], axis=2)


def decrypt(glwes, secret):
    noisy = glwes[:, -1] - mask_times_secret(glwes[:, :-1], secret)
    return (noisy + 2 ** (SCALE_BITS - 1)).ravel() >> SCALE_BITS


def main():
    lwe_secret = rng.integers(0, 2, LWE_DIMENSION, np.uint64)
    glwe_secret = rng.integers(0, 2, (GLWE_DIMENSION, POLYNOMIAL_SIZE), np.uint64)
    key = sk.fhe.PackingKey(packing_key_words(lwe_secret, glwe_secret), base_log=BASE_LOG)

    messages = rng.integers(0, 2**MESSAGE_BITS, 600, np.uint64)
    lwes = encrypt(messages, lwe_secret)
    glwes = sk.asnumpy(sk.fhe.packing_keyswitch(lwes, key))
    recovered = np.count_nonzero(decrypt(glwes, glwe_secret)[: len(messages)] == messages)

    print(f"{key.device.name}: packed {lwes.nbytes:,} bytes of LWEs into {glwes.nbytes:,}")
    print(f"recovered {recovered} of {len(messages)} messages")
    if recovered != len(messages):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
