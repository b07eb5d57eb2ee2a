import pickle

import numpy as np
import pytest

import sycl_kernels as sk


def floats(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, dtype=np.float32)


@pytest.mark.parametrize("size", [0, 1, 100_003])
def test_a_product_and_a_sum_are_rounded_separately(samples, device, size):
    a, b = floats(2, size)
    y = sk.asarray(b)
    samples.axpy(1.1, sk.asarray(a), y)
    np.testing.assert_array_equal(sk.asnumpy(y), b + np.float32(1.1) * a)


def test_division_and_roots_are_correctly_rounded_down_to_subnormals(samples, device):
    a, b = np.abs(floats(2, 50_000))
    a[:1000] *= np.float32(1e-40)
    out = sk.empty((2, a.size), dtype=sk.float32)
    samples.quotient_and_root(sk.asarray(a), sk.asarray(b), out)
    np.testing.assert_array_equal(sk.asnumpy(out), [a / b, np.sqrt(a)])


@pytest.mark.parametrize("dtype", ["int32", "complex64"])
def test_views_take_any_strides(samples, device, dtype):
    host = np.arange(60).reshape(6, 10).astype(dtype)
    out = sk.zeros((6, 4), dtype=dtype)
    samples[f"copy_{dtype}"](sk.asarray(host)[::-1, ::3].T, out.T)
    np.testing.assert_array_equal(sk.asnumpy(out), host[::-1, ::3])


def test_local_memory_and_atomics(samples, device):
    data = np.random.default_rng(1).integers(0, 256, 100_001, dtype=np.uint8)
    counts = sk.zeros(256, dtype=sk.uint32)
    samples.histogram(sk.asarray(data), counts)
    np.testing.assert_array_equal(sk.asnumpy(counts), np.bincount(data))


def test_group_algorithms_and_reductions(samples, device):
    host = np.random.default_rng(2).integers(-99, 99, (7, 96), dtype=np.int32)
    x, totals, total = sk.asarray(host), sk.empty(7, dtype=sk.int32), sk.zeros((), dtype=sk.int32)
    samples.scan_rows(x, totals)
    samples.total(totals, total)
    np.testing.assert_array_equal(sk.asnumpy(x), host.cumsum(axis=1))
    assert int(total) == host.sum()


def test_scalars_of_every_kind(samples, device):
    out = sk.empty(6, dtype=sk.float32)
    samples.echo(True, np.int64(-128), 2**64 - 1, 0.1, 1 + 2j, out)
    assert sk.asnumpy(out).tolist() == [1, -128, 615, np.float16(0.1), 2, device.kind == "cpu"]


def test_dpnp_arrays_are_read_and_written_in_order(samples, device):
    if device.backend not in ("opencl", "level_zero"):
        pytest.skip("dpnp computes on Intel devices only")
    dpnp = pytest.importorskip("dpnp")
    x = dpnp.arange(100_000, dtype="float32", device=device.sycl_device) * 2
    y = dpnp.ones_like(x)
    samples.axpy(2, x, y)
    np.testing.assert_array_equal((y - 1).asnumpy(), np.arange(100_000) * 4)


def test_wrong_arguments_are_refused(samples, device):
    x = sk.ones(4, dtype=sk.float32)
    grid = sk.ones((2, 2), dtype=sk.int32)
    cases = [
        (TypeError, r"axpy\(float32, Span<const float32>, Span<float32>\) takes 3", (1, x)),
        (TypeError, "argument 1 .* not str", ("1", x, x)),
        (TypeError, "argument 1 .* not complex", (1j, x, x)),
        (TypeError, "argument 2 .* holds int32", (1, grid, x)),
        (TypeError, "argument 3: expected an array on a device", (1, x, [1.0])),
        (ValueError, "argument 2 .* not contiguous", (1, x[::2], x)),
    ]
    for error, message, arguments in cases:
        with pytest.raises(error, match=message):
            samples.axpy(*arguments)
    with pytest.raises(TypeError, match="keywords"):
        samples.axpy(1, x, y=x)
    with pytest.raises(ValueError, match=r"View<const int32, 2>.* has 1 dimensions"):
        samples.copy_int32(grid[0], grid)
    with pytest.raises(ValueError, match=r"argument 2 .* read-only"):
        samples.copy_int32(grid, sk.broadcast_to(grid[0], (2, 2)))
    with pytest.raises(OverflowError, match=r"argument 2 .* 128 does not fit"):
        samples.echo(True, 128, 0, 0, 0, x)
    with pytest.raises(TypeError, match=r"argument 2 .* not float"):
        samples.echo(True, 1.0, 0, 0, 0, x)


def test_arrays_on_two_devices_are_refused(samples):
    usable = [device for device in sk.devices() if device.usable]
    cpus = [device for device in usable if device.sycl_device.partition_max_sub_devices > 1]
    if len(usable) < 2 and not cpus:
        pytest.skip("there is only one device")
    pair = usable[:2] if len(usable) > 1 else cpus[0].partition(2)
    x, y = (sk.ones(4, dtype=sk.float32, device=device) for device in pair)
    with pytest.raises(ValueError, match=f"{pair[0].id}.*{pair[1].id}"):
        samples.axpy(1, x, y)


def test_cpp_exceptions_become_python_ones(samples, device):
    with pytest.raises(ValueError, match="x and y differ in size"):
        samples.axpy(1, sk.ones(1, dtype=sk.float32), sk.ones(2, dtype=sk.float32))
    for how, error, message in [
        (0, RuntimeError, "it went wrong"),
        (1, sk.DeviceError, "SYCL says no"),
        (2, RuntimeError, "fail threw"),
    ]:
        with pytest.raises(error, match=message):
            samples.fail(how)


def test_an_unknown_function_lists_the_known_ones(samples):
    with pytest.raises(AttributeError, match=r"no SK_EXPORT\(saxpy\); it exports axpy, "):
        samples.saxpy()


def test_modules_with_one_kernel_name_run_their_own_bodies(samples, checked, device):
    x, y = sk.ones(3, dtype=sk.float32), sk.zeros(3, dtype=sk.float32)
    for module, expected in [(samples, 5), (checked, 0), (checked, -5), (samples, 0)]:
        module.axpy(5, x, y)
        assert sk.asnumpy(y).tolist() == [expected] * 3


def test_check_bounds_names_the_index_and_touches_nothing(checked, device):
    whole = sk.zeros((4, 4), dtype=sk.int32)
    for row, column, message in [(0, 2, "index 2 .* axis 1 of argument 1"), (-1, 0, "index -1")]:
        with pytest.raises(IndexError, match=message):
            checked.mark(whole[1:3, 1:3], row, column)
    checked.mark(whole[1:3, 1:3], 1, 1)
    assert np.argwhere(sk.asnumpy(whole)).tolist() == [[2, 2]]
    with pytest.raises(
        IndexError, match="index 3 is out of bounds for argument 2, whose size is 3"
    ):
        checked.axpy(1, sk.ones(3, dtype=sk.float32), sk.ones(4, dtype=sk.float32))


def test_a_module_pickles(samples):
    assert pickle.loads(pickle.dumps(samples)).axpy is samples.axpy
