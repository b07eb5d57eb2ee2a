"""Products and powers of vectors and matrices."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.linalg import LinAlgError

from sycl_kernels import _native
from sycl_kernels._array import products
from sycl_kernels._array.arguments import to_integer
from sycl_kernels._array.creation.from_data import asarray
from sycl_kernels._array.manipulation.joining import stack
from sycl_kernels._array.manipulation.transposition import matrix_transpose, moveaxis
from sycl_kernels._array.products import matmul, tensordot, vecdot
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels.linalg import _operands
from sycl_kernels.linalg._equations import inv

__all__ = ["cross", "matmul", "matrix_power", "multi_dot", "outer", "tensordot", "vecdot"]


def _are_on_devices(*operands: object, **_: object) -> bool:
    return all(isinstance(x, Array) for x in operands)


implements(np.linalg.matmul, when=_are_on_devices)(matmul)
implements(np.linalg.tensordot, when=_are_on_devices)(tensordot)
implements(np.linalg.vecdot, when=_are_on_devices)(vecdot)
implements(np.linalg.matrix_transpose)(matrix_transpose)


@implements(np.linalg.outer)
def outer(x1: Array, x2: Array, /) -> Array:
    """The product of every element of one vector with every element of another.

    Args:
        x1: A vector of m.
        x2: A vector of n.

    Returns:
        A matrix of shape (m, n).

    Examples:
        >>> sk.linalg.outer(sk.asarray([1, 2]), sk.asarray([1, 10])).tolist()
        [[1, 10], [2, 20]]
    """
    x1, x2 = _operands.arrays(x1, x2)
    if x1.ndim != 1 or x2.ndim != 1:
        raise ValueError(f"outer: arrays must be one-dimensional, not {x1.shape} and {x2.shape}")
    return x1[:, None] * x2


@implements(np.linalg.cross)
def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The cross products of vectors of three elements.

    Args:
        x1: An array.
        x2: Another. Their other axes broadcast together.
        axis: The axis of each, and of the result, that holds the vectors.

    Returns:
        A new array.

    Examples:
        >>> sk.linalg.cross(sk.asarray([1, 0, 0]), sk.asarray([0, 1, 0])).tolist()
        [0, 0, 1]
    """
    a, b = (moveaxis(x, axis, -1) for x in _operands.arrays(x1, x2))
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise ValueError(
            f"cross: vectors must have 3 elements, not {a.shape[-1]} and {b.shape[-1]}"
        )
    parts = [a[..., i] * b[..., j] - a[..., j] * b[..., i] for i, j in ((1, 2), (2, 0), (0, 1))]
    return stack(parts, axis)


@implements(np.linalg.matrix_power)
def matrix_power(a: Array, n: int) -> Array:
    """A power of each matrix, by repeated squaring.

    Args:
        a: Square matrices.
        n: An integer. A negative one gives a power of the inverse.

    Returns:
        A new array, of the type of `a` unless that had to be inverted.

    Examples:
        >>> sk.linalg.matrix_power(sk.asarray([[1, 1], [1, 0]]), 10).tolist()
        [[89, 55], [55, 34]]
    """
    a, n = asarray(a), to_integer(n, "matrix_power: the exponent")
    _operands.require_matrices(a, "matrix_power", square=True)
    if n == 0:
        return _operands.identities(a, *a.shape[-2:])
    result = base = inv(a) if n < 0 else a
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result @ base if bit == "1" else result @ result
    return _native.copy(a, a.dtype) if result is a else result


@implements(np.linalg.multi_dot)
def multi_dot(arrays: Iterable[Array], *, out: Array | None = None) -> Array:
    """The product of a chain of matrices, in the order that takes the fewest multiplications.

    Args:
        arrays: Two or more matrices. The first and the last may be vectors.
        out: An array to hold the result.

    Returns:
        A new array, or `out`.

    Examples:
        >>> float(sk.linalg.multi_dot([sk.ones(2), sk.ones((2, 3)), sk.ones(3)]))
        6.0
    """
    if len(given := list(arrays)) < 2:
        raise ValueError("multi_dot: Expecting at least two arrays.")
    chain = _operands.arrays(*given)
    if len(chain) == 2:
        return products.dot(chain[0], chain[1], out)
    first, *middle, last = chain
    if any(x.ndim != 2 for x in middle) or not {first.ndim, last.ndim} <= {1, 2}:
        shapes = ", ".join(str(x.shape) for x in chain)
        raise LinAlgError(f"multi_dot: {shapes} must be matrices, or vectors at the ends")
    sides = [math.prod(first.shape[:-1]), *map(len, chain[1:]), math.prod(last.shape[1:])]
    splits = _cheapest_splits(sides)

    def product(start: int, stop: int, out: Array | None = None) -> Array:
        if stop - start == 1:
            return chain[start]
        split = splits[start, stop]
        return matmul(product(start, split), product(split, stop), out)

    return product(0, len(chain), out)


def _cheapest_splits(sides: Sequence[int]) -> dict[tuple[int, int], int]:
    """For each run of matrices, where its last product joins two shorter runs."""
    count = len(sides) - 1
    costs = {(start, start + 1): 0 for start in range(count)}
    splits = {}
    for length in range(2, count + 1):
        for start, stop in enumerate(range(length, count + 1)):
            costs[start, stop], splits[start, stop] = min(
                (costs[start, k] + costs[k, stop] + sides[start] * sides[k] * sides[stop], k)
                for k in range(start + 1, stop)
            )
    return splits
