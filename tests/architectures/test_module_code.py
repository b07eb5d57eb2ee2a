"""A module holds a library for each architecture, and each device runs its own."""

import ast
from pathlib import Path

import device_code
import pytest
import simulated

import sycl_kernels as sk
from sycl_kernels import toolchain
from sycl_kernels._modules.building import Build
from sycl_kernels.cli import main
from sycl_kernels.kernels import Image

VERSION_1 = Path(__file__).parents[1] / "data" / "version1"

SOURCE = """
void fill(sycl::queue& q, sk::Span<int> x) {
  sk::parallel_for(q, x.size(), [=](sycl::id<1> i) { x[i] = 7; });
}
SK_EXPORT(fill);
"""
LISTS = {"backends": "all", "cuda_arch": "90, 7.5", "hip_arch": ["gfx1100", "gfx942", "gfx908"]}


def require_compiler():
    if not toolchain.has_toolchain(toolchain.select_targets("all")):
        pytest.skip("there is no compiler for all vendors here")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    require_compiler()
    path = tmp_path_factory.mktemp("lists") / "fill.skmod"
    sk.compile(SOURCE, **LISTS).save(path)
    return path


def code_loaded(statement, api, architectures, **options):
    code = f"""
        import sycl_kernels as sk
        from simulated_driver import Driver
        for gpu in [*sk.devices(), *sk.devices()]:
            x = sk.empty(9, sk.int32, device=gpu)
            {statement}
        print([Driver({api!r}).code_loaded(number) for number in range(len(sk.devices()))])
    """
    return ast.literal_eval(simulated.run(code, api, architecture=architectures, **options))


def test_the_file_has_code_that_the_oldest_drivers_load(saved):
    image = Image.read(saved)
    assert saved.read_bytes().startswith(b"sycl-kernels module 2\n")
    assert image.targets == {
        "INTEL": [],
        "NVIDIA": ["sm_75", "sm_90"],
        "AMD": ["gfx908", "gfx942", "gfx1100"],
    }
    whole = b"".join(image.libraries)
    assert {ptx for _, ptx in device_code.fatbin_parts(whole)} == {None, (8, 0)}
    assert device_code.code_object_versions(whole) == {5}


@pytest.mark.parametrize(
    ("api", "version", "architectures", "expected"),
    [
        ("cuda", "12.0", "9.0,7.5", [["sm_90"], ["sm_75"]]),
        ("cuda", "12.0", "8.6,12.0", [["compute_75"], ["compute_90"]]),
        ("hip", "6.0", "gfx1100,gfx942", [["gfx1100"], ["gfx942"]]),
    ],
)
def test_different_gpus_in_one_process(saved, api, version, architectures, expected):
    call = f"sk.load({str(saved)!r}).fill(x)"
    assert code_loaded(call, api, architectures, version=version) == expected


def test_a_gpu_that_it_lacks_is_refused_while_others_run(saved):
    code = f"""
        import pytest, sycl_kernels as sk
        module = sk.load({str(saved)!r})
        with pytest.raises(sk.DeviceError, match="hip --cuda-arch=sm_75,sm_90,sm_70 --hip"):
            module.fill(sk.empty(9, sk.int32, device="cuda:0"))
        module.fill(sk.empty(9, sk.int32, device="cuda:1"))
    """
    simulated.run(code, "cuda", architecture="7.0,9.0")


def test_by_default_fuse_compiles_for_the_gpus_that_are_there():
    require_compiler()
    call = "f = sk.fuse(lambda x: x * x + 1); assert f.is_fused(x); f(x)"
    assert code_loaded(call, "cuda", "7.5,8.6") == [["sm_75"], ["sm_86"]]


def test_a_saved_fused_kernel_runs_by_itself_on_each(tmp_path):
    require_compiler()

    @sk.fuse
    def square(x):
        return x * x

    square.build(sk.int32, "hip", hip_arch="gfx942,gfx1100").save(tmp_path / "square")
    call = f"sk.load({str(tmp_path / 'square')!r}).square(x)"
    assert code_loaded(call, "hip", "gfx1100,gfx942") == [["gfx1100"], ["gfx942"]]


@pytest.mark.parametrize(
    ("api", "architecture", "old", "new"),
    [("cuda", "9.0", "12.4", "12.8"), ("hip", "gfx90a", "6.2", "6.3")],
)
def test_a_module_of_version_1_still_needs_its_newer_driver(api, architecture, old, new):
    call = (
        f"sk.load({str(VERSION_1 / 'module.skmod')!r}).scale(2, *[x.view('f4').reshape(3, 3)] * 2)"
    )
    assert all(code_loaded(call, api, architecture, version=new))
    with pytest.raises(AssertionError, match=f"needs {new} or later where .* {old}; build it"):
        code_loaded(call, api, architecture, version=old)


def test_version_1_runs_under_an_old_driver_where_it_has_machine_code():
    call = f"sk.load({str(VERSION_1 / 'module.skmod')!r}).scale(2, *[x.view('f4')[None]] * 2)"
    assert code_loaded(call, "cuda", "8.0,8.9", version="12.0") == [["sm_80"], ["sm_80"]]


def test_version_1_is_saved_again_with_what_it_needs(tmp_path):
    old = Image.read(VERSION_1 / "blend.skmod")
    old.save(tmp_path / "again")
    assert Image.read(tmp_path / "again") == old and old.has_old_code


def test_the_command_takes_repeated_options(monkeypatch, tmp_path):
    built = []
    monkeypatch.setattr(Build, "image", lambda self: built.append(self.targets) or Image((), {}))
    (source := tmp_path / "fill.cpp").write_text(SOURCE)
    options = "--target=hip --target=cuda --cuda-arch=70 --cuda-arch=90 --hip-arch=gfx942"
    assert main(["build", str(source), "-o", str(tmp_path / "out"), *options.split()]) == 0
    assert built == [{"INTEL": [], "NVIDIA": ["sm_70", "sm_90"], "AMD": ["gfx942"]}]
