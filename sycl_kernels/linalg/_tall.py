"""The QR factors of a tall matrix, from those of its blocks of rows, all at once (TSQR).

The top rows stay as they are, and the others are replaced by their blocks' R, until one block is
left. Householder's reflectors do not notice that change, so R has the signs that LAPACK gives it.
"""

from sycl_kernels import _native
from sycl_kernels._array.products import matmul
from sycl_kernels._array.types import Array
from sycl_kernels._native.linalg import factor_blocks, max_block_height
from sycl_kernels.linalg._operands import new


def suits(a: Array) -> bool:
    """Whether each block would have several times the rows of its R."""
    _, m, n = a.shape
    return m > max(n + 16, 100) and max_block_height(a) >= 3 * n


class Factors:
    """R, and if `with_q`, the blocks' own Q, whose product is that of the matrix."""

    def __init__(self, a: Array, with_q: bool) -> None:
        count, m, n = a.shape
        self._levels: list[Array] = []
        while m > n:
            # The last block takes the top rows too.
            most = max_block_height(a)
            blocks = 1 if m <= most else -((n - m) // most)
            top = 0 if m <= most else n + (m - n) % blocks
            short = new(a, (count, top + blocks * n, n))
            short[:, :top] = a[:, :top]
            q = new(a, (count, blocks, (m - top) // blocks, n)) if with_q else None
            factor_blocks(a[:, top:], None if q is None else _joined(q), short[:, top:])
            self._levels += [] if q is None else [q]
            a, m = short, top + blocks * n
        self.r = a

    def q(self, times: Array | None = None) -> Array:
        """Q, or its product with square matrices, which costs next to nothing more."""
        *levels, last = self._levels
        x = _joined(last) if times is None else _joined(last) @ times
        for q in reversed(levels):
            count, blocks, height, n = q.shape
            top = x.shape[1] - blocks * n
            longer = new(q, (count, top + blocks * height, n))
            longer[:, :top] = x[:, :top]
            matmul(q, _in_blocks(x[:, top:], blocks), _in_blocks(longer[:, top:], blocks))
            x = longer
        return x


def _joined(q: Array) -> Array:
    return _native.reshape(q, (len(q), -1, q.shape[3]), False)


def _in_blocks(x: Array, blocks: int) -> Array:
    return _native.reshape(x, (len(x), blocks, -1, x.shape[2]), False)
