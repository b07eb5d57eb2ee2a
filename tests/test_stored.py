"""What version 1 wrote still opens, and what we pickle names nothing that may move."""

import io
import pickle
import runpy
from pathlib import Path
from types import FunctionType, SimpleNamespace

import numpy as np
import pytest
import tfhe_model as model
from arrays import assert_same
from processes import output_of

import sycl_kernels as sk
from sycl_kernels import toolchain
from sycl_kernels._modules.module import why_not

DATA = Path(__file__).parent / "data" / "version1"
made = SimpleNamespace(**runpy.run_path(str(DATA / "make.py")))


def unpickled(name):
    return pickle.loads((DATA / f"{name}.pickle").read_bytes())


@pytest.fixture
def cpu():
    if "opencl:cpu:0" not in map(str, sk.devices()):
        pytest.skip("these pickles name the CPU device")
    return sk.Device("opencl:cpu:0")


@pytest.fixture
def device_with_code(device):
    if reason := why_not(sk.kernels.Image.read(DATA / "module.skmod"), device):
        pytest.skip(reason)
    return device


def test_arrays(device):
    arrays = unpickled("arrays")
    assert len(arrays) == 18
    for (dtype, usm_type), x in arrays.items():
        assert (type(x), x.usm_type, x.device) == (sk.Array, usm_type, device)
        assert_same(x, made.host_array(dtype).T)


def test_a_device_and_a_group(cpu):
    assert unpickled("device") is cpu
    group = unpickled("group")
    assert (type(group), group.devices, group.weights) == (sk.DeviceGroup, (cpu,), (2.0,))


def test_keys(device):
    key, packing = unpickled("keys")
    lwes = made.words((6, 5), "uint64")
    expected = model.keyswitch(lwes, made.words((4, 2, 3), "uint32"), 5)
    assert_same(sk.fhe.keyswitch(lwes, key), expected)
    expected = model.packing_keyswitch(lwes, made.words((4, 2, 2, 4), "uint64"), 7)
    assert_same(sk.fhe.packing_keyswitch(lwes, packing), expected)


def test_named_results_and_errors(device):
    every, counts, inverse, floats, integers, lost, wrong = unpickled("results")
    assert [part.tolist() for part in every] == [[1, 3], [1, 0], [1, 0, 1], [1, 2]]
    assert (counts.counts.tolist(), inverse.inverse_indices.tolist()) == ([1, 2], [1, 0, 1])
    assert (floats, integers) == (sk.finfo(sk.float16), sk.iinfo(sk.int8))
    assert (type(lost), str(lost), type(wrong)) == (sk.DeviceError, "lost", sk.CompileError)


@pytest.mark.parametrize("stored", ["pickled", "saved"])
def test_a_module_reads_the_same_device_info(device_with_code, stored):
    device, about = device_with_code, device_with_code.sycl_device
    module = unpickled("module") if stored == "pickled" else sk.load(DATA / "module.skmod")
    module.describe(fields := sk.zeros(8, dtype=sk.int64))
    assert fields.tolist() == [
        {"cuda": 20, "hip": 30}.get(device.backend, 10),
        device.kind == "cpu",
        about.has_aspect_fp64,
        about.max_compute_units,
        about.max_work_group_size,
        int(device._version.replace(".", "")) if device.backend == "cuda" else 0,
        about.local_mem_size,
        about.global_mem_size,
    ]
    host, out = made.host_array("float32"), sk.empty((3, 2), dtype=sk.float32)
    module.scale(2, sk.asarray(host).T, out)
    assert_same(out, 2 * host.T)


@pytest.fixture
def no_compiler(monkeypatch, tmp_path):
    monkeypatch.setenv("SYCL_KERNELS_CACHE", str(tmp_path))
    monkeypatch.setattr(toolchain, "has_toolchain", lambda targets: False)


@pytest.mark.parametrize("stored", ["pickled", "saved"])
def test_an_elementwise_fused_kernel(device_with_code, no_compiler, stored):
    module = unpickled("fused_module") if stored == "pickled" else sk.load(DATA / "blend.skmod")
    host_x, host_y = np.arange(-500, 500, dtype="float32") / 64, np.ones((3, 1), "float32")
    args = sk.asarray(host_x), sk.asarray(host_y), 0.75, 2
    expected = np.clip(host_x / 4, -1, 1) + host_y + 0.25 + 0.25
    function = sk.fuse(made.blend)
    assert function.is_fused(*args)
    assert_same(function(*args), expected)
    assert_same(module.blend(*args), expected)


@pytest.mark.parametrize("shape", [(5,), (300, 7), (3, 5001)], ids=str)
def test_a_fused_reduction(device_with_code, no_compiler, shape):
    module, function = sk.load(DATA / "spread.skmod"), sk.fuse(made.spread)
    host = (np.arange(np.prod(shape)).reshape(shape) % 3).astype("float16")
    args = sk.asarray(host), sk.ones(shape[-1], dtype=sk.float16)
    expected = (abs(host - 1) * 2).sum(-1, "float64").astype("float16")
    assert function.is_fused(*args)
    assert_same(function(*args), expected)
    assert_same(module.spread(*args), expected)


def test_a_fused_function(device, no_compiler):
    assert unpickled("fused_function")(sk.asarray([-2])).tolist() == [2]


def everything():
    x, group = sk.asarray([3, 1, 3]), sk.DeviceGroup([sk.current_device()])
    module = sk.load(DATA / "blend.skmod")
    namespaces = [sk, sk.blas, sk.fft, sk.fhe, sk.kernels, sk.linalg, sk.random]
    members = [
        getattr(space, name)
        for space in namespaces
        for name in getattr(space, "__all__", dir(space))
        if name[0] != "_"
    ]
    return [
        *(x, x.device, x.sum, x.__dlpack_device__(), group, group.replicate(x)),
        *(module, module.image, sk.fuse(sk.exp), *unpickled("keys"), *unpickled("results")),
        *(sk.memory.stats(), sk.blas.Problem("a", "b", "c"), sk.__array_namespace_info__()),
        *(sk.linalg.svd(sk.eye(2)), sk.random.default_rng(0), sk.random.Philox4x32(0)),
        *(member for member in members if type(member) is FunctionType),
    ]


def test_pickles_name_only_what_is_public(device_with_code):
    class Strict(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("sycl_kernels"):
                assert "._" not in f"{module}.{name}".replace(".__", ""), (module, name)
            return super().find_class(module, name)

    for value in everything():
        assert type(Strict(io.BytesIO(pickle.dumps(value))).load()) is type(value)


def test_old_and_new_pickles_open_before_anything_is_imported(cpu, tmp_path):
    (tmp_path / "new.pickle").write_bytes(pickle.dumps(everything()))
    for paths in [tmp_path / "new.pickle"], sorted(DATA.glob("*.pickle"), reverse=True):
        output_of(f"""
            import pickle
            for path in {list(map(str, paths))}:
                pickle.load(open(path, "rb"))
        """)


def test_a_later_pickle_is_refused_by_name(device_with_code):
    for value in everything():
        call = None if type(value) is FunctionType else value.__reduce_ex__(5)
        if call and call[0] is sk.unpickle:
            kind, version, *state = call[1]
            with pytest.raises(ValueError, match=f"{kind} .* format {version + 1}.*upgrade"):
                sk.unpickle(kind, version + 1, *state)
    with pytest.raises(ValueError, match=r"Tensor .* no such thing; upgrade"):
        sk.unpickle("Tensor", 1)
