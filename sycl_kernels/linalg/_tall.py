"""Shortens a tall matrix by factoring its blocks of rows, all at once (TSQR).

The top rows stay as they are, and the others are replaced by their blocks' R. Householder's
reflectors do not notice that change, so R and its signs are those of the whole matrix.
"""

from collections.abc import Callable
from typing import TypeVar

from sycl_kernels import _native
from sycl_kernels._array.products import matmul
from sycl_kernels._array.types import Array
from sycl_kernels._native.linalg import factor_blocks, max_block_height
from sycl_kernels.linalg._operands import new

_Rest = TypeVar("_Rest")


def can_shorten(a: Array) -> bool:
    """Whether each block would have several times the rows of its R."""
    _, m, n = a.shape
    return m > max(3 * n, 128) and max_block_height(a) >= 3 * n


def factor(
    a: Array, wants_left: bool, finish: Callable[[Array], tuple[Array | None, _Rest]]
) -> tuple[Array | None, _Rest]:
    """`finish` splits a short matrix into one of its shape with orthonormal columns, and the rest."""
    if not can_shorten(a):
        return finish(a)
    count, m, n = a.shape
    blocks = -((n - m) // max_block_height(a))
    height = (m - n) // blocks
    top = m - blocks * height

    short = new(a, (count, top + blocks * n, n))
    short[:, :top] = a[:, :top]
    q = new(a, (count, blocks * height, n)) if wants_left else None
    factor_blocks(a[:, top:], q, short[:, top:])
    short_left, rest = factor(short, wants_left, finish)
    if q is None or short_left is None:
        return None, rest

    def in_blocks(x: Array) -> Array:
        return _native.reshape(x, (count, blocks, -1, n), False)

    left = new(a, a.shape)
    left[:, :top] = short_left[:, :top]
    matmul(in_blocks(q), in_blocks(short_left[:, top:]), in_blocks(left[:, top:]))
    return left, rest
