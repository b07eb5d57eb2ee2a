"""k-means on scikit-learn's digits, on each device. The same function runs on NumPy, as a check."""

import numpy as np
from sklearn.datasets import load_digits

import sycl_kernels as sk

CLUSTERS = 10


def kmeans(points, centres, most_steps=100):
    """Lloyd's algorithm, for any array API library. Returns the labels and the inertia."""
    xp = points.__array_namespace__()
    clusters = xp.arange(centres.shape[0], device=points.device)
    labels = None
    for _ in range(most_steps):
        # |p|^2 is the same for every centre, so it does not decide which is nearest.
        nearest = xp.argmin(xp.sum(centres * centres, axis=1) - 2 * points @ centres.T, axis=1)
        if labels is not None and xp.all(nearest == labels):
            break
        labels = nearest
        members = xp.astype(clusters[:, None] == labels, points.dtype)
        sizes = xp.sum(members, axis=1, keepdims=True)
        centres = xp.where(sizes > 0, members @ points / xp.maximum(sizes, 1), centres)
    return labels, float(xp.sum((points - centres[labels]) ** 2))


def main() -> None:
    digits = load_digits().data.astype(np.float32)
    start = digits[:CLUSTERS] + np.random.default_rng(0).random((CLUSTERS, 64), np.float32)
    expected_labels, expected_inertia = kmeans(digits, start)

    for device in sk.devices():
        if not device.usable:
            continue
        with sk.use_device(device):
            labels, inertia = kmeans(sk.asarray(digits), sk.asarray(start))
        np.testing.assert_array_equal(sk.asnumpy(labels), expected_labels)
        np.testing.assert_allclose(inertia, expected_inertia, rtol=1e-5)
        sizes = sk.unique_counts(labels).counts.tolist()
        print(f"{device}: inertia {inertia:,.0f}, clusters of {sizes}; agrees with NumPy")


if __name__ == "__main__":
    main()
