"""Solving equations and inverting matrices."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.linalg import LinAlgError

from sycl_kernels import _native
from sycl_kernels._array import functions, logic
from sycl_kernels._array.arguments import to_integer
from sycl_kernels._array.creation.from_data import asarray
from sycl_kernels._array.manipulation.transposition import moveaxis
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels.linalg import _routes
from sycl_kernels.linalg._operands import (
    adjoint,
    arrays,
    conjugated,
    matrices,
    new,
    stacked,
    system,
    unstacked,
)


@implements(np.linalg.solve)
def solve(a: Array, b: Array) -> Array:
    """The solution of `a @ x = b`, by elimination with partial pivoting.

    Args:
        a: Square matrices.
        b: One vector, or matrices whose leading axes broadcast with those of `a`.

    Returns:
        A vector for each matrix, or matrices like those of `b`.

    Raises:
        LinAlgError: A matrix is exactly singular, or is not square.
        ValueError: The shapes or devices do not fit.

    Examples:
        >>> sk.linalg.solve(sk.asarray([[2.0, 0.0], [1.0, 1.0]]), sk.asarray([2.0, 3.0])).tolist()
        [1.0, 2.0]
    """
    return _solve_each(_routes.solve, *system(a, b, "solve"), "solve")


def _solve_each(solver: Callable[[Array, Array], Array], a: Array, b: Array, name: str) -> Array:
    n = a.shape[-1]
    if b.ndim == 0 or b.shape[-2:][0] != n:
        hint = "; a stack of vectors needs b[..., None]" if b.shape[-1:] == (n,) else ""
        raise ValueError(f"{name}: b has shape {b.shape}, but a is {n} by {n}{hint}")
    if b.ndim == 1:
        return _solve_each(solver, a, b[:, None], name)[..., 0]
    if a.shape[:-2] != b.shape[:-2]:
        try:
            leading = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
        except ValueError:
            raise ValueError(f"{name}: stacks {a.shape} and {b.shape} do not broadcast") from None
        b = _native.broadcast_to(b, leading + b.shape[-2:])
        if a.size == n * n and b.size:  # One matrix is factored once.
            columns = moveaxis(b, -2, 0)
            x = solver(stacked(a), _native.reshape(columns, (1, n, -1), None))
            return moveaxis(_native.reshape(x, columns.shape, None), 0, -2)
        a = _native.broadcast_to(a, (*leading, n, n))
    return unstacked(solver(stacked(a), stacked(b)), b) if b.size else new(a, b.shape)


def solve_triangular(
    a: Array,
    b: Array,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = False,
) -> Array:
    """The solution of `a @ x = b` for a triangular `a`, as in `scipy.linalg`.

    Args:
        a: Square matrices, of which one triangle is read.
        b: As in `solve`.
        trans: 0 or "N" to solve with `a`, 1 or "T" with its transpose, 2 or "C" with its adjoint.
        lower: Whether the triangle is the lower one.
        unit_diagonal: Whether to take the diagonal for ones.
        overwrite_b: Has no effect.
        check_finite: Whether to refuse NaN and infinity, as SciPy does by default.

    Returns:
        As `solve` does.

    Raises:
        LinAlgError: The diagonal has a zero.

    Examples:
        >>> a = sk.asarray([[2.0, 0.0], [1.0, 1.0]])
        >>> sk.linalg.solve_triangular(a, sk.asarray([2.0, 3.0]), lower=True).tolist()
        [1.0, 2.0]
    """
    name = "solve_triangular"
    a, b = system(a, b, name)
    if (letter := {0: "N", 1: "T", 2: "C"}.get(trans, str(trans).upper())) not in ("N", "T", "C"):  # type: ignore[arg-type]
        raise ValueError(f"{name}: trans must be 0, 1, 2, 'N', 'T' or 'C', not {trans!r}")
    if check_finite:
        _require_finite(name, a, b)
    if letter != "N":
        a, lower = (conjugated(a) if letter == "C" else a).mT, not lower
    solver = partial(_routes.solve_triangular, lower=bool(lower), unit_diagonal=bool(unit_diagonal))
    return _solve_each(solver, a, b, name)


def cho_solve(
    c_and_lower: tuple[Array, bool], b: Array, overwrite_b: bool = False, check_finite: bool = False
) -> Array:
    """The solution of `a @ x = b`, given Cholesky's factor of `a`, as in `scipy.linalg`.

    Args:
        c_and_lower: The factors, and whether they are lower triangular.
        b: As in `solve`.
        overwrite_b: Has no effect.
        check_finite: Whether to refuse NaN and infinity, as SciPy does by default.

    Returns:
        As `solve` does.

    Raises:
        LinAlgError: A factor's diagonal has a zero.

    Examples:
        >>> factor = sk.linalg.cholesky(sk.asarray([[4.0, 2.0], [2.0, 5.0]]))
        >>> sk.linalg.cho_solve((factor, True), sk.asarray([8.0, 12.0])).tolist()
        [1.0, 2.0]
    """
    if not isinstance(c_and_lower, tuple | list) or len(c_and_lower) != 2:
        raise TypeError("cho_solve: give the factor as a pair, such as (cholesky(a), True)")
    factor, b = system(c_and_lower[0], b, "cho_solve")
    if check_finite:
        _require_finite("cho_solve", factor, b)

    def solver(c: Array, b: Array) -> Array:
        lower, upper = (c, adjoint(c)) if c_and_lower[1] else (adjoint(c), c)
        halfway = _routes.solve_triangular(lower, b, lower=True, unit_diagonal=False)
        return _routes.solve_triangular(upper, halfway, lower=False, unit_diagonal=False)

    return _solve_each(solver, factor, b, "cho_solve")


def _require_finite(name: str, *operands: Array) -> None:
    if not all(logic.all(functions.isfinite(x)) for x in operands):
        raise ValueError(f"{name}: array must not contain infs or NaNs")


@implements(np.linalg.inv)
def inv(a: Array) -> Array:
    """The inverse.

    Args:
        a: Square matrices.

    Returns:
        Their inverses.

    Raises:
        LinAlgError: A matrix is exactly singular, or is not square.

    Examples:
        >>> sk.linalg.inv(sk.asarray([[2.0, 0.0], [2.0, 1.0]])).tolist()
        [[0.5, 0.0], [-1.0, 1.0]]
    """
    a = matrices(a, "inv", square=True)
    return unstacked(_routes.inv(stacked(a)), a) if a.size else new(a, a.shape)


@implements(np.linalg.tensorsolve)
def tensorsolve(a: Array, b: Array, axes: Sequence[int] | None = None) -> Array:
    """The solution of `tensordot(a, x, x.ndim) = b`.

    Args:
        a: An array of shape `b.shape + x.shape`, where both parts have one size.
        b: The right-hand side.
        axes: Axes of `a` to move to the end first.

    Returns:
        x.

    Raises:
        LinAlgError: `a` is singular, or the two parts differ in size.

    Examples:
        >>> sk.linalg.tensorsolve(sk.eye(6).reshape(6, 2, 3), sk.ones(6)).shape
        (2, 3)
    """
    a, b = arrays(a, b)
    if axes is not None:
        a = moveaxis(a, axes, range(-len(axes), 0))
    shape = a.shape[b.ndim :]
    size = math.prod(shape)
    if a.size != size * size:
        raise LinAlgError(
            f"tensorsolve: the first {b.ndim} axes of {a.shape} must have the size of the others"
        )
    return solve(a.reshape(size, size), b.ravel()).reshape(shape)


@implements(np.linalg.tensorinv)
def tensorinv(a: Array, ind: int = 2) -> Array:
    """The inverse of an array under `tensordot(inverse, a, ind)`.

    Args:
        a: An array whose first `ind` axes have the size of the others.
        ind: A positive count.

    Returns:
        An array of shape `a.shape[ind:] + a.shape[:ind]`.

    Raises:
        LinAlgError: `a` is singular, or the two parts differ in size.

    Examples:
        >>> sk.linalg.tensorinv(sk.eye(6).reshape(2, 3, 6)).shape
        (6, 2, 3)
    """
    a = asarray(a)
    if to_integer(ind, "tensorinv: ind") <= 0:
        raise ValueError(f"tensorinv: Invalid ind argument, {ind}; it must be positive")
    first, last = a.shape[:ind], a.shape[ind:]
    square = matrices(a.reshape(math.prod(first), math.prod(last)), "tensorinv", square=True)
    return inv(square).reshape(last + first)
