"""Arguments, errors, the helpers, and NumPy's own functions on our arrays."""

import numpy as np
import pytest
import simulated
from arrays import assert_close, assert_same, both
from processes import output_of
from spectra import ALONG_ANY_AXES, ALONG_ONE_AXIS, ALONG_TWO_AXES, input_type

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")


def test_it_has_all_of_numpys_names():
    assert set(np.fft.__all__) <= set(sk.fft.__all__)
    assert sk.ones(1).__array_namespace__().fft is sk.fft


@pytest.mark.usefixtures("backend")
def test_numpys_functions_run_on_the_device():
    for name in *ALONG_ONE_AXIS, *ALONG_TWO_AXES, *ALONG_ANY_AXES, "fftshift", "ifftshift":
        x, host = both((4, 6), input_type(name))
        assert_close(getattr(np.fft, name)(x), getattr(np.fft, name)(host), scale=10)
    out = sk.empty((3, 6), np.complex64)
    assert np.fft.fft(x, np.int8(3), 0, "ortho", out) is out
    assert_close(out, np.fft.fft(host, 3, 0, "ortho"), scale=10)


def test_numpy_finds_them_before_the_module_is_imported():
    code = "import numpy as np, sycl_kernels as sk; print(type(np.fft.fftshift(sk.ones(4))))"
    assert "sycl_kernels" in output_of(code)


@pytest.mark.usefixtures("backend")
def test_forms_of_s_and_axes():
    x, host = both((3, 4, 6), "complex64")
    expected = np.fft.irfftn(host, (5, 10), (1, 2))
    for options in (
        {"s": (5, 10)},
        {"s": [5, None]},
        {"s": np.array([5, 10]), "axes": range(1, 3)},
    ):
        assert_close(sk.fft.irfftn(x, **options), expected, scale=1)
    assert_same(sk.fft.fftn(x, axes=()), host)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda f, x: f.fft(x, n=0), ValueError, r"fft: Invalid number of FFT data points \(0\)"),
        (lambda f, x: f.ifft(x, n=-1), ValueError, r"points \(-1\)"),
        (lambda f, x: f.fft(x[:, :0]), ValueError, "of extent 0"),
        (lambda f, x: f.irfft(x[:, :1]), ValueError, "of extent 1"),
        (lambda f, x: f.fftn(x, (0, 2), (0, 1)), ValueError, "along axis 0"),
        (lambda f, x: f.fft(x, n=2.0), TypeError, "a length must be an integer, not 2.0"),
        (lambda f, x: f.fft(x, axis=None), TypeError, "an axis must be an integer"),
        (lambda f, x: f.fft(x, axis=2), IndexError, "fft: axis 2 is out of range"),
        (lambda f, x: f.fft(x[0, 0]), IndexError, "0 dimensions"),
        (lambda f, x: f.fft2(x[0]), IndexError, "fft2: axis -2"),
        (lambda f, x: f.fft(x, norm="none"), ValueError, "Invalid norm value 'none'"),
        (lambda f, x: f.fftn(x, (2, 2), (0,)), ValueError, "different lengths, 2 and 1"),
        (lambda f, x: f.fftn(x, 2, (0,)), TypeError, "s must be a sequence"),
        (lambda f, x: f.rfft(x + 1j), TypeError, "rfft takes real data, not complex64"),
        (lambda f, x: f.ihfft(x + 1j), TypeError, "ihfft takes real data"),
        (lambda f, x: f.irfftn(x, axes=()), (ValueError, IndexError), "at least one axis"),
        (lambda f, x: f.rfft(x, out=x + 1j), ValueError, r"shape \(4, 4\) but its target \(4, 6\)"),
        (lambda f, x: f.fft(x, out=x), TypeError, "cannot store"),
        (lambda f, x: f.fft(x, n=2**62), ValueError, "exceed"),
        (lambda f, x: f.fftshift(x, 2), IndexError, "fftshift: axis 2"),
        (lambda f, x: f.fftfreq(4.0), ValueError, "n should be an integer"),
        (lambda f, x: f.fftfreq(-1), ValueError, "not -1"),
        (lambda f, x: f.rfftfreq(0), ZeroDivisionError, "neither n nor d"),
        (lambda f, x: f.fftfreq(4, dtype=int), TypeError, "real floating type"),
    ],
)
def test_errors_are_of_numpys_types(call, error, words):
    x, host = both((4, 6))
    with pytest.raises(error, match=words):
        call(sk.fft, x)
    with pytest.raises(error):
        call(np.fft, host)


def test_out_must_be_writable():
    x = sk.ones((2, 4), np.complex64)
    with pytest.raises(ValueError, match="fft: the array is read-only"):
        sk.fft.fft(x, out=sk.broadcast_to(x[0], (2, 4)))


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_frequencies(name, device, real):
    for n in 1, 2, 7, np.uint8(200), 1001:
        result = getattr(sk.fft, name)(n, 0.3, device, dtype=real)
        assert_close(result, getattr(np.fft, name)(int(n), 0.3).astype(real), ulps=1)
    assert getattr(sk.fft, name)(4).dtype == sk.zeros(1).dtype


@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
def test_shifts(name):
    x, host = both((3, 4, 5), "int16")
    for axes in None, 0, -1, (0, 2), (2, 2), ():
        assert_same(getattr(sk.fft, name)(x, axes), getattr(np.fft, name)(host, axes))


def test_a_device_without_double_precision(device):
    if device.kind != "cpu":
        pytest.skip("only the CPU device can be made to hide it")
    code = f"""
        import numpy as np, sycl_kernels as sk
        sk.set_device({device.id!r})
        back = sk.fft.irfft(sk.fft.rfft(sk.arange(8)))
        np.testing.assert_allclose(sk.asnumpy(back), range(8), atol=1e-5)
        print(back.dtype, sk.fft.fftfreq(8).dtype)
    """
    hider = simulated.build("libno_float64.so", ["no_float64.cpp"]) / "libno_float64.so"
    assert output_of(code, LD_PRELOAD=hider) == "float32 float32"
