"""Our kernels for stacks of small matrices. The functions match those of `_library`."""

from collections.abc import Sequence
from contextvars import ContextVar

from numpy.linalg import LinAlgError

from sycl_kernels._array.types import Array
from sycl_kernels._native.linalg import Outcome, Task, run_small
from sycl_kernels.linalg._operands import new, real_type

AS_GPU = ContextVar("sycl_kernels.linalg.as_gpu", default=False)
"""Has the CPU device run the kernels of GPUs, so that they can be tested on any machine."""

_FAILURES = {
    Task.solve: "Singular matrix",
    Task.substitute: "Singular matrix",
    Task.cholesky: "Matrix is not positive definite",
    Task.eigh: "Eigenvalues did not converge",
    Task.svd: "SVD did not converge",
}


class TooLargeError(Exception):
    """Nothing was done."""


def _run(task: Task, a: Array, b: Array | None, results: Sequence[Array]) -> None:
    outcome = run_small(task, a, b, results, AS_GPU.get())
    if outcome is Outcome.failed:
        raise LinAlgError(_FAILURES[task])
    if outcome is Outcome.too_large:
        raise TooLargeError


def solve(a: Array, b: Array) -> Array:
    x = new(a, b.shape)
    _run(Task.solve, a, b, [x])
    return x


def inv(a: Array) -> Array:
    x = new(a, a.shape)
    _run(Task.solve, a, None, [x])
    return x


def solve_triangular(a: Array, b: Array, lower: bool, unit_diagonal: bool) -> Array:
    x = new(a, b.shape)
    task = Task.substitute_unit if unit_diagonal else Task.substitute
    if lower:  # Read backwards, it is upper.
        _run(task, a[:, ::-1, ::-1], b[:, ::-1], [x[:, ::-1]])
    else:
        _run(task, a, b, [x])
    return x


def det(a: Array) -> Array:
    value = new(a, (len(a),))
    _run(Task.determinant, a, None, [value])
    return value


def slogdet(a: Array) -> tuple[Array, Array]:
    results = new(a, (len(a),)), new(a, (len(a),), real_type(a))
    _run(Task.determinant, a, None, results)
    return results


def cholesky(a: Array) -> Array:
    factor = new(a, a.shape)
    _run(Task.cholesky, a, None, [factor])
    return factor


def qr(a: Array, columns: int) -> tuple[Array | None, Array]:
    count, m, n = a.shape
    r = new(a, (count, columns or min(m, n), n))
    q = new(a, (count, m, columns)) if columns else None
    _run(Task.qr, a, None, [r] if q is None else [r, q])
    return q, r


def reflectors(a: Array) -> tuple[Array, Array]:
    count, m, n = a.shape
    results = new(a, a.shape), new(a, (count, min(m, n)))
    _run(Task.reflectors, a, None, results)
    return results


def eigh(a: Array, vectors: bool) -> tuple[Array, Array | None]:
    w = new(a, a.shape[:2], real_type(a))
    v = new(a, a.shape) if vectors else None
    _run(Task.eigh, a, None, [w] if v is None else [w, v])
    return w, v


def svd(a: Array, columns: int) -> tuple[Array | None, Array, Array | None]:
    count, m, n = a.shape
    s = new(a, (count, n), real_type(a))
    if not columns:
        _run(Task.svd, a, None, [s])
        return None, s, None
    u, vh = new(a, (count, m, columns)), new(a, (count, n, n))
    _run(Task.svd, a, None, [s, u, vh])
    return u, s, vh
