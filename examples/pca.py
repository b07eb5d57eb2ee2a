"""The principal components of scikit-learn's digits, on each device, checked against NumPy."""

import numpy as np
from sklearn.datasets import load_digits

import sycl_kernels as sk

COMPONENTS = 5
# Iterating on more directions than are wanted separates close eigenvalues sooner.
DIRECTIONS = 16
ITERATIONS = 20


def orthonormalize(basis: sk.Array) -> sk.Array:
    """Newton-Schulz iteration, which needs nothing but matrix products."""
    basis = basis / sk.sqrt(sk.sum(basis * basis))
    for _ in range(30):
        sk.blas.gemm(basis, basis.T @ basis, alpha=-0.5, beta=1.5, out=basis)
    return basis


def principal_components(images: sk.Array) -> tuple[sk.Array, sk.Array]:
    """The largest variances and their directions, as columns, by subspace iteration."""
    centred = images - sk.mean(images, axis=0)
    covariance = sk.blas.gemm(centred.T, centred, alpha=1 / (images.shape[0] - 1))
    start = np.random.default_rng(0).standard_normal((images.shape[1], DIRECTIONS), np.float32)
    basis = sk.asarray(start, device=images.device)
    for _ in range(ITERATIONS):
        basis = orthonormalize(covariance @ basis)

    # What is left is a 16 x 16 eigenproblem, which suits the host.
    _, vectors = np.linalg.eigh(sk.asnumpy(basis.T @ covariance @ basis))
    rotation = sk.asarray(vectors[:, ::-1][:, :COMPONENTS], device=images.device)
    directions = basis @ rotation
    return sk.var(centred @ directions, axis=0, correction=1), directions


def main() -> None:
    digits = load_digits().data
    _, singular_values, rows = np.linalg.svd(digits - digits.mean(axis=0), full_matrices=False)
    expected_variances = singular_values[:COMPONENTS] ** 2 / (len(digits) - 1)

    for device in sk.devices():
        if not device.usable:
            continue
        images = sk.asarray(digits, dtype=sk.float32, device=device)
        variances, directions = map(sk.asnumpy, principal_components(images))
        np.testing.assert_allclose(variances, expected_variances, rtol=1e-4)
        # A direction's sign is arbitrary.
        cosines = np.abs(rows[:COMPONENTS] @ directions)
        np.testing.assert_allclose(cosines, np.eye(COMPONENTS), atol=1e-3)
        shown = ", ".join(f"{variance:.1f}" for variance in variances)
        print(f"{device} ({sk.blas.backend(device)}): variances {shown}; agrees with NumPy")


if __name__ == "__main__":
    main()
