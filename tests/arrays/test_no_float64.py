import pytest
import simulated
from processes import output_of


def test_a_device_without_double_precision(device):
    if device.kind != "cpu":
        pytest.skip("only the CPU device can be made to hide it")
    code = f"""
        import numpy as np, pytest, sycl_kernels as sk
        sk.set_device({device.id!r})

        x, i = sk.linspace(1, 2, 99), sk.arange(99)
        assert x.dtype == sk.zeros(1).dtype == sk.asarray([0.5]).dtype == (i / 2).dtype == "float32"
        names = "abs isnan exp sin atan sinh asinh mean var sum prod cumulative_sum".split()
        for z in x, x + 1j:
            host = sk.asnumpy(z)
            for name in names:
                expected = getattr(np, name)(host)
                np.testing.assert_allclose(sk.asnumpy(getattr(sk, name)(z)), expected, rtol=1e-4)
            np.testing.assert_allclose(sk.asnumpy(z**z / z), host ** (host - 1), 1e-5)
        assert int(sk.sum(sk.hypot(x, x) * (x > 1) > 0)) == 98
        assert sk.diff(x, prepend=0).dtype == np.rint(i).dtype == np.exp(i).dtype == x.dtype
        assert sk.linspace(0, 2**62, 4, dtype=int).tolist() == [n * 2**62 // 3 for n in range(4)]
        assert sk.sort(i.astype("float16"))[-1].item() == 98

        a = sk.random.default_rng(0).integers(-9, 9, (40, 3, 3)) + 30 * sk.eye(3, dtype=int)
        for name in "inv", "det", "svdvals", "eigvalsh", "pinv", "norm":
            result = getattr(sk.linalg, name)(a)
            assert result.dtype == x.dtype
            np.testing.assert_allclose(result, getattr(np.linalg, name)(sk.asnumpy(a)), 1e-4, 1e-6)
        assert sk.fft.fft(i).dtype == "complex64" and sk.fft.fftfreq(4).dtype == x.dtype

        for call in lambda: sk.zeros(1, "float64"), lambda: sk.asarray(np.ones(1)), lambda: x + i:
            with pytest.raises(TypeError, match="no double precision.*use float32"):
                call()
        print("ran")
    """
    hider = simulated.build("libno_float64.so", ["no_float64.cpp"]) / "libno_float64.so"
    assert output_of(code, LD_PRELOAD=hider) == "ran"
