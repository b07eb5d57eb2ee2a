import contextlib
import os
import signal
import tempfile
import threading
import time
from pathlib import Path

import pytest
from processes import command_json, python

import sycl_kernels as sk
from sycl_kernels import kernels

FILL = """\
#include <sycl_kernels/kernel.hpp>
#include "near.hpp"
#ifdef __SYCL_DEVICE_ONLY__
#include <far.hpp>
#else
#define FAR 0
#endif
static_assert(sizeof(TEXT) == sizeof("a 'b'; $(c)"));
void fill(sycl::queue& q, sk::Span<int> x) { q.single_task([=] { x[0] = NEAR + FAR + MORE; }); }
SK_EXPORT(fill);
"""


def test_headers_and_options_reach_the_kernel_and_edits_are_seen(compiler, tmp_path, monkeypatch):
    folder = tmp_path / "l'été $HOME; x"
    (folder / "far").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    source = folder / "fill é.cpp"
    source.write_text(FILL, encoding="utf-8-sig", newline="\r\n")
    (folder / "near.hpp").write_text("#define NEAR 1\n")

    def build():
        defines = {"TEXT": "\"a 'b'; $(c)\""}
        return sk.compile(source, defines=defines, include_dirs=folder / "far", flags="-DMORE=100")

    x = sk.empty(1, dtype=sk.int32)
    for far in (10, 20):
        (folder / "far" / "far.hpp").write_text(f"#define FAR {far}\n")
        module = build()
        module.fill(x)
        assert int(x[0]) == 101 + far
    # Each compilation gives other bytes, so equal ones came from the cache.
    assert build().image == module.image


def test_an_error_gives_the_users_line_and_a_wrong_signature_its_rule(compiler):
    source = (
        "#include <sycl_kernels/kernel.hpp>\n"
        "void f(sycl::queue&) { oops; }\n"
        "int g(float* p);\nSK_EXPORT(g);\n"
        "void h(sycl::queue&, float* p);\nSK_EXPORT(h);\n"
    )
    with pytest.raises(sk.CompileError) as caught:
        sk.compile(source)
    assert "<source>:2:24: error: use of undeclared identifier 'oops'" in str(caught.value)
    assert "returns void, and its first parameter is a sycl::queue&" in str(caught.value)
    assert "takes sk::Span<T>, sk::View<T, N> or T" in str(caught.value)


def processes_naming(text):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [path] * (os.fsencode(text) in path.read_bytes())
    return found


@pytest.fixture
def ctrl_c():
    """A shell's background job starts with SIGINT ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def test_ctrl_c_stops_the_compiler_and_leaves_nothing(compiler, ctrl_c, tmp_path, monkeypatch):
    work, never = tmp_path / "work", tmp_path / "never.hpp"
    work.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(work))
    os.mkfifo(never)  # The compiler waits for this header for as long as we hold it open.
    finished = threading.Event()

    def interrupt():
        with open(never, "w"):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            finished.wait(60)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        sk.compile("int a;", flags=["-imacros", str(never)])
    for _ in range(500):
        if not processes_naming(work):
            break
        time.sleep(0.01)
    assert not processes_naming(work)
    finished.set()
    assert os.listdir(work) == []
    assert int(sk.sum(sk.arange(4))) == 6


def test_a_daemon_threads_compiler_ends_with_python(compiler, tmp_path):
    work, never = tmp_path / "work", tmp_path / "never.hpp"
    work.mkdir()
    os.mkfifo(never)
    code = f"""if True:
        import threading, sycl_kernels as sk
        options = {{"flags": ["-imacros", {str(never)!r}]}}
        threading.Thread(target=sk.compile, args=["int a;"], kwargs=options, daemon=True).start()
        open({str(never)!r}, "w").close()  # This returns once the compiler is running.
    """
    done = python("-c", code, TMPDIR=work)
    left = processes_naming(work)
    for path in left:
        os.kill(int(path.parent.name), signal.SIGKILL)
    assert (done.returncode, done.stdout, done.stderr, left, os.listdir(work)) == (
        0,
        "",
        "",
        [],
        [],
    )


def test_with_downloads_forbidden_a_missing_compiler_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("SYCL_KERNELS_CACHE", str(tmp_path))
    monkeypatch.setenv("SYCL_KERNELS_OFFLINE", "1")
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("SYCL_KERNELS_CXX", raising=False)
    with pytest.raises(sk.CompileError, match="SYCL_KERNELS_OFFLINE forbids"):
        sk.compile("int a;")


def test_bad_requests_are_refused_before_compiling(tmp_path):
    (tmp_path / "wide.cpp").write_text("int a;", encoding="utf-16")
    with pytest.raises(ValueError, match=r"wide\.cpp is not UTF-8"):
        sk.compile(tmp_path / "wide.cpp")
    with pytest.raises(FileNotFoundError, match=r"absent\.cpp"):
        sk.compile("absent.cpp")
    with pytest.raises(TypeError, match="text or a path, not bytes"):
        sk.compile(b"int a;")
    with pytest.raises(ValueError, match="unknown back end 'metal'"):
        sk.compile("int a;", backends=["metal"])


def test_the_command_builds_one_file_for_every_vendor_of_this_build(compiler, tmp_path):
    backends = sk.build_info()["backends"]
    source, output = Path(__file__).with_name("checked.cpp"), tmp_path / "out.skmod"
    options = ["--target", ",".join(backends), "--check-bounds"]
    status, report = command_json("build", source, "-o", output, *options)
    assert (status, list(report["targets"])) == (0, backends)
    library = kernels.Image.read(output).libraries[0]
    assert (b"nvptx64" in library, b"amdgcn" in library) == (
        "NVIDIA" in backends,
        "AMD" in backends,
    )
    y = sk.ones(2, dtype=sk.float32)
    sk.load(output).axpy(3, y, y)
    assert sk.asnumpy(y).tolist() == [-2, -2]
