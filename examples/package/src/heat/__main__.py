"""Runs the kernel on each device, and compares it with NumPy."""

import numpy as np

import sycl_kernels as sk
from heat import diffuse

plate = np.random.default_rng(0).random((200, 300), dtype=np.float32)
expected = plate.astype(np.float64)
for _ in range(50):
    around = expected[:-2, 1:-1] + expected[2:, 1:-1] + expected[1:-1, :-2] + expected[1:-1, 2:]
    expected[1:-1, 1:-1] += 0.2 * (around - 4 * expected[1:-1, 1:-1])

for device in [device for device in sk.devices() if device.usable] or [sk.current_device()]:
    result = diffuse(sk.asarray(plate, device=device), steps=50)
    np.testing.assert_allclose(sk.asnumpy(result), expected, rtol=1e-5)
    print(f"{device.id} agrees with NumPy")
