import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import simulated
from processes import environment, output_of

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


@pytest.mark.parametrize("link", ["symbolic", "dangling", "hard"])
def test_saving_writes_through_a_link(samples, tmp_path, link):
    path, target = tmp_path / "link", tmp_path / "target"
    if link != "dangling":
        target.write_text("old")
    path.hardlink_to(target) if link == "hard" else path.symlink_to("target")
    samples.save(path)
    assert path.samefile(target)
    assert sk.load(target).image == samples.image
    assert sorted(os.listdir(tmp_path)) == ["link", "target"]


def test_saving_keeps_the_permissions(samples, tmp_path):
    (path := tmp_path / "module").touch()
    path.chmod(0o640)
    samples.save(path)
    assert path.stat().st_mode & 0o777 == 0o640


def test_saving_to_a_pipe_and_to_standard_output(samples, tmp_path):
    samples.save(path := tmp_path / "module")
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = subprocess.Popen(["timeout", "20", "cat", pipe], stdout=subprocess.PIPE)
    with reader, ThreadPoolExecutor() as pool:
        received = pool.submit(reader.stdout.read)
        samples.save(pipe)
    assert received.result() == path.read_bytes()

    # A link of our own, as /dev/stdout is one: a wrong `save` would replace it.
    (stdout := tmp_path / "stdout").symlink_to("/proc/self/fd/1")
    code = f"import sycl_kernels as sk; sk.load({str(path)!r}).save({str(stdout)!r})"
    with open(tmp_path / "output", "w+b") as output:
        subprocess.run([sys.executable, "-c", code], stdout=output, env=environment(), check=True)
        assert output.read() == path.read_bytes()


@pytest.mark.parametrize("targets", [{"INTEL": []}, {"INTEL": [], "NVIDIA": ["sm_90"]}])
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
    option = "--cuda-arch=" + ",".join([*targets.get("NVIDIA", ()), "sm_86"])
    assert messages.count(f"needs NVIDIA sm_86; build it with --target=intel,cuda {option}") == 2
