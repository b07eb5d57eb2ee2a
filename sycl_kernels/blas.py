"""Matrix products, and the choice of the library that computes them on each device."""

from contextlib import AbstractContextManager

from sycl_kernels import _native
from sycl_kernels._array.array import Array
from sycl_kernels._array.products import matmul
from sycl_kernels._devices import DeviceLike, resolve
from sycl_kernels._libraries import Domain, Problem

__all__ = ["Problem", "backend", "backends", "gemm", "matmul", "problems", "use"]

_BLAS = Domain("blas")


def gemm(
    a: Array, b: Array, alpha: complex = 1, beta: complex = 0, out: Array | None = None
) -> Array:
    """`alpha * (a @ b) + beta * out`, in one pass.

    As in BLAS, a term whose coefficient is zero is not read, so its NaNs do not spread.

    Args:
        a: The left vector, matrix or stack of matrices.
        b: The right one.
        alpha: The product's coefficient: real for a real product, an integer for an integer one.
        beta: The coefficient of `out`.
        out: Where the result goes. It may overlap `a` or `b`.

    Returns:
        `out`, or a new array without one.

    Raises:
        ValueError: If the shapes or devices do not fit, or `beta` is given without `out`.
        TypeError: If a coefficient or `out` is of a kind that the product cannot take.

    Examples:
        >>> c = sk.ones((2, 2))
        >>> sk.blas.gemm(sk.eye(2), sk.eye(2), alpha=3, beta=1, out=c).tolist()
        [[4.0, 1.0], [1.0, 4.0]]
    """
    return _native.blas.gemm(a, b, alpha, beta, out)


def backend(device: DeviceLike | None = None) -> str:
    """The back end that a device uses here and now.

    Args:
        device: By default the current one.

    Returns:
        A name such as "cublas" or "generic".

    Raises:
        DeviceError: Inside `use`, if the device lacks the back end asked for.

    Examples:
        >>> sk.blas.backend() == sk.blas.backends()[0]
        True
    """
    return _BLAS.current(resolve(device))


def backends(device: DeviceLike | None = None) -> tuple[str, ...]:
    """The back ends that a device has. Asking loads their libraries.

    Args:
        device: By default the current one.

    Returns:
        Their names, fastest first.

    Examples:
        >>> sk.blas.backends()[-1]
        'generic'
    """
    return tuple(_BLAS.available(resolve(device)))


def problems(device: DeviceLike | None = None) -> tuple[Problem, ...]:
    """The back ends that a device should have but lacks.

    Args:
        device: By default the current one.

    Returns:
        For each, its name, the cause and the remedy.

    Examples:
        >>> any(problem.backend in sk.blas.backends() for problem in sk.blas.problems())
        False
    """
    return _BLAS.problems(resolve(device))


def use(name: str) -> AbstractContextManager[None]:
    """Sends every product of this thread or asyncio task to one back end, within a `with` block.

    Types that the back end lacks still go to the generic kernels.

    Args:
        name: One of `backends()`, in any letter case.

    Returns:
        A context manager. Blocks may nest.

    Raises:
        ValueError: If there is no such back end.
        DeviceError: If its library is missing; or, from a product, if that device lacks it.

    Examples:
        >>> with sk.blas.use("generic"):
        ...     sk.blas.backend()
        'generic'
    """
    return _BLAS.use(name)
