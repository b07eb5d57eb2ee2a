"""Building matrices."""

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array.arguments import to_integer
from sycl_kernels._array.creation.from_shape import zeros
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels._devices import DeviceLike

__all__ = ["eye", "tril", "triu"]


@implements(np.eye)
def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
) -> Array:
    """A matrix with ones on a diagonal, and zeros elsewhere.

    Args:
        N: The number of rows.
        M: The number of columns. By default `N`.
        k: The diagonal: 0 is the main one, and those above it are positive.
        dtype: By default `float64`, or `float32` on a device without it.
        device: By default the current device.

    Returns:
        A new array of shape `(N, M)`.

    Examples:
        >>> sk.eye(2, 3, k=1, dtype=sk.int8).tolist()
        [[0, 1, 0], [0, 0, 1]]
    """
    k = to_integer(k, "eye: k")
    result = zeros((N, N if M is None else M), dtype, device=device)
    rows, columns = result.shape
    row, column = max(-k, 0), max(k, 0)
    length = max(min(rows - row, columns - column), 0)
    _native.reshape(result, -1, False)[row * columns + column :: columns + 1][:length] = 1
    return result


def _triangle(x: Array, k: int, lower: bool) -> Array:
    name = "tril" if lower else "triu"
    x, k = _native.to_array(x, name), to_integer(k, f"{name}: k")
    if x.ndim == 0:
        raise ValueError(f"{name}: a 0-dimensional array has no diagonals")
    if x.ndim == 1:
        x = _native.broadcast_to(x, (x.size, x.size))
    return _native.triangle(x, max(-x.size, min(k, x.size)), lower)


@implements(np.tril)
def tril(m: Array, k: int = 0) -> Array:
    """The lower triangle of each matrix.

    Args:
        m: A matrix or a stack of them. A vector stands for a square matrix with it in each row.
        k: The last diagonal to keep: 0 is the main one, and those above it are positive.

    Returns:
        A copy with zeros above diagonal `k`.

    Raises:
        ValueError: `m` has no dimensions.

    Examples:
        >>> sk.tril(sk.asarray([[1, 2], [3, 4]])).tolist()
        [[1, 0], [3, 4]]
    """
    return _triangle(m, k, lower=True)


@implements(np.triu)
def triu(m: Array, k: int = 0) -> Array:
    """The upper triangle of each matrix.

    Args:
        m: A matrix or a stack of them. A vector stands for a square matrix with it in each row.
        k: The first diagonal to keep: 0 is the main one, and those above it are positive.

    Returns:
        A copy with zeros below diagonal `k`.

    Raises:
        ValueError: `m` has no dimensions.

    Examples:
        >>> sk.triu(sk.asarray([[1, 2], [3, 4]]), 1).tolist()
        [[0, 2], [0, 0]]
    """
    return _triangle(m, k, lower=False)
