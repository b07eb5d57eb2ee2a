import pytest
import simulated
from processes import output_of

import sycl_kernels as sk
from sycl_kernels._modules import image
from sycl_kernels.toolchain import pins


def test_a_saved_module_runs_with_no_compiler_and_no_cache(samples, tmp_path):
    path = tmp_path / "mes noyaux é.skmod"
    samples.save(path)
    code = f"""
        import sycl_kernels as sk
        y = sk.ones(3, dtype=sk.float32)
        sk.load({str(path)!r}).axpy(2, y, y)
        print(sk.asnumpy(y).tolist())
    """
    bare = {"SYCL_KERNELS_CACHE": tmp_path / "none", "SYCL_KERNELS_OFFLINE": 1, "PATH": ""}
    assert output_of(code, **bare) == "[3.0, 3.0, 3.0]"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda content: b"", "not a compiled module"),
        (lambda content: b"void f() {}\n", "not a compiled module"),
        (lambda content: content[: len(content) // 2], "damaged or incomplete"),
        (lambda content: content[:999] + bytes([content[999] ^ 1]) + content[1000:], "damaged"),
    ],
)
def test_a_damaged_file_is_refused(samples, tmp_path, damage, reason):
    path = tmp_path / "module"
    samples.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(sk.DeviceError, match=reason):
        sk.load(path)


@pytest.mark.parametrize(
    ("owner", "name", "value", "reason"),
    [(image, "FORMAT", 99, "format is 99"), (pins, "RELEASE", "2031.1", "SYCL runtime 2031.1")],
)
def test_a_file_of_another_version_is_refused(samples, tmp_path, owner, name, value, reason):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, value)
        samples.save(tmp_path / "module")
    with pytest.raises(sk.DeviceError, match=reason):
        sk.load(tmp_path / "module")


def test_saving_into_a_missing_folder_names_the_file(samples, tmp_path):
    with pytest.raises(FileNotFoundError, match="missing/module"):
        samples.save(tmp_path / "missing" / "module")


@pytest.mark.parametrize("targets", [{"INTEL": ""}, {"INTEL": "", "NVIDIA": "sm_90"}])
def test_a_module_without_code_for_the_device_says_how_to_build_it(samples, tmp_path, targets):
    samples.image._replace(targets=targets).save(tmp_path / "module")
    code = f"""
        import sycl_kernels as sk
        from sycl_kernels.kernels import Image, Module
        path, x = {str(tmp_path / "module")!r}, sk.empty(3, dtype=sk.float32)
        for attempt in (lambda: sk.load(path), lambda: Module(Image.read(path)).axpy(1, x, x)):
            try:
                attempt()
            except sk.DeviceError as error:
                print(error)
    """
    messages = simulated.run(code, "cuda", devices=1, architecture="8.6")
    assert messages.count("needs NVIDIA sm_86; build it with --target=cuda --cuda-arch=sm_86") == 2
