"""Hard matrices, and the ratios by which LAPACK's own tests judge a factorisation."""

import numpy as np
from arrays import random

import sycl_kernels as sk

TYPES = ["float32", "float64", "complex64", "complex128"]
BOUND = 30


def adjoint(a):
    return a.conj().mT


def wide(x):
    """On the host, with digits and range to spare."""
    x = sk.asnumpy(x)
    is_single = x.dtype.char in "fF"
    return x.astype(np.promote_types(x.dtype, np.float64 if is_single else np.longdouble))


def with_values(values, m, n, dtype, seed=0, hermitian=False):
    """A random matrix with these singular values, or eigenvalues."""
    kind = np.promote_types(dtype, "float64")
    u, v = (
        np.linalg.qr(random((rows, len(values)), kind, seed + i)).Q for i, rows in enumerate((m, n))
    )
    return (u * values) @ adjoint(u if hermitian else v)


def hard(m, n, dtype, hermitian=False, regular=False):
    """A stack, after LAPACK's test generator. `regular` ones are also definite, if Hermitian."""
    limits, k = np.finfo(dtype), min(m, n)
    small = float(limits.eps) * (1000 if regular else 1)
    spectra = [
        np.linspace(1, 0.5, k),
        np.geomspace(1, small, k),
        np.where(np.arange(k) < 1, 1, small),
        np.where(np.arange(k) < k - 1, 1, small),
        np.ones(k),
    ]
    if not regular:
        spectra += [np.arange(k) % 2, np.arange(k) == 0, np.zeros(k), (-1.0) ** np.arange(k)]
    stack = [with_values(s, m, n, dtype, seed, hermitian) for seed, s in enumerate(spectra)]
    easy = stack[0]
    stack += [easy * float(limits.max) * small, easy * (float(limits.tiny) / small), np.eye(m, n)]
    if not regular:
        down, across = (np.geomspace(1, small**2, side) for side in (m, n))
        band = np.eye(m, n, 1) + np.eye(m, n, -1) * hermitian
        stack += [easy * down[:, None] * across, easy * down[::-1, None] * across[::-1]]
        stack += [np.ones((m, n)), band, band + np.eye(m, n) * abs(np.arange(n) - n // 2)]
        stack += [easy * (np.arange(m) != 1)[:, None] * (np.arange(n) != 1)]
    stack = np.array(stack)
    return ((stack + adjoint(stack)) / 2 if hermitian else stack).astype(dtype)


def norm(a):
    return np.abs(a).sum(-2).max(-1)


def assert_small(residual, scale, dtype):
    """`residual` is within the bound of `scale` times the type's rounding error."""
    allowed = scale * np.longdouble(np.finfo(dtype).eps) / 2
    ratios = norm(residual) / np.where(allowed > 0, allowed, np.finfo(np.longdouble).tiny * 1e9)
    assert (ratios < BOUND).all(), ratios.astype(float).round(1)


def assert_product(a, product):
    assert_small(wide(a) - product, max(a.shape[-2:]) * norm(wide(a)), a.dtype)


def assert_orthonormal(q):
    x = wide(q)
    assert_small(adjoint(x) @ x - np.eye(q.shape[-1]), q.shape[-2], q.dtype)


def assert_solves(a, x, b):
    scale = a.shape[-1] * norm(wide(a)) * norm(wide(x))
    assert_small(wide(a) @ wide(x) - wide(b), scale, x.dtype)
