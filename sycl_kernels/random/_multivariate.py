"""The multivariate normal distribution."""

import warnings
from typing import Literal

from numpy.typing import ArrayLike

from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import to_integers
from sycl_kernels._array.types import Array, Shape
from sycl_kernels._native.random import Standard
from sycl_kernels.random._call import Call, Draws


def _factor(cov: Array, method: str, tol: float | None) -> tuple[Array, bool]:
    """An R for which R.T @ R is `cov`, and whether that is valid. With no `tol` it counts as so."""
    from sycl_kernels import linalg  # Most programs that draw never need it.

    if method == "cholesky":
        return linalg.cholesky(cov).T, True
    if method == "svd":
        _, values, rows = linalg.svd(cov)
    else:
        values, columns = linalg.eigh(cov)
        rows = columns.T
    # The symmetric root, which does not depend on the signs that a library gives its vectors.
    root = (rows.T * functions.sqrt(abs(values))) @ rows
    if tol is None:
        return root, True
    slack = tol + 8 * len(cov) * dtypes.finfo(cov).eps * abs(values).max()
    if method == "svd":
        return root, bool((abs(root @ root - cov) <= slack + tol * abs(cov)).all())
    return root, not (values < -slack).any()


class MultivariateDraws(Draws):
    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Shape | None = None,
        check_valid: Literal["warn", "raise", "ignore"] = "warn",
        tol: float = 1e-8,
        *,
        method: Literal["svd", "eigh", "cholesky"] = "svd",
    ) -> Array:
        """Draws vectors from a multivariate normal distribution.

        Args:
            mean: The mean, of shape `(n,)`.
            cov: The covariance, of shape `(n, n)`: symmetric and positive semidefinite.
            size: The shape of the sample. By default it is one vector.
            check_valid: What to do if `cov` is not such a matrix.
            tol: How far it may be from one, besides rounding.
            method: How `cov` is factored. "cholesky" is fastest, but needs it positive definite.

        Returns:
            A new array of shape `(*size, n)`.

        Raises:
            ValueError: The shapes do not fit, or `cov` is invalid and `check_valid` is "raise".
            numpy.linalg.LinAlgError: It cannot be factored.

        Examples:
            >>> sk.random.default_rng(0).multivariate_normal([0, 5], [[2, 1], [1, 2]], 4).shape
            (4, 2)
        """
        call = Call(self, "multivariate_normal", mean, cov)
        for name, value, allowed in (
            ("method", method, ("svd", "eigh", "cholesky")),
            ("check_valid", check_valid, ("warn", "raise", "ignore")),
        ):
            if value not in allowed:
                raise ValueError(f"{call.name}: {name} is one of {allowed}, not {value!r}")
        centre, matrix = call.real_array(mean, "mean"), call.real_array(cov, "cov")
        if centre.ndim != 1 or matrix.shape != 2 * centre.shape:
            raise ValueError(
                f"{call.name}: mean and cov must have the shapes (n,) and (n, n), "
                f"not {centre.shape} and {matrix.shape}"
            )
        shape = () if size is None else to_integers(size, f"{call.name}: size")

        is_checked = check_valid != "ignore" and centre.size > 0
        factor, is_valid = _factor(matrix, method, tol if is_checked else None)
        if not is_valid:
            message = f"{call.name}: the covariance is not symmetric positive-semidefinite"
            if check_valid == "raise":
                raise ValueError(message)
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        result = call.standard(Standard.normal, (*shape, centre.size)) @ factor
        result += centre
        return result
