"""Whatever would make the compiler give other code is a miss of the cache. One build serves all."""

import contextlib
import os
from pathlib import Path

import pytest

import sycl_kernels as sk
from sycl_kernels import toolchain

FILES = {
    "source/fill.cpp": """
        #include <late.hpp>
        #include <deep/er.hpp>
        #include "quoted.hpp"
        #if __has_include(<optional.hpp>) || __has_include(MAYBE)
        #error
        #endif
        void fill(sycl::queue& q, sk::Span<int> x) {
          q.single_task([=] { x[0] = OUTER + INNER + FORCED + CONFIGURED + LATE; });
        }
        SK_EXPORT(fill);
    """,
    "outer.txt": "-DOUTER=1 @inner.txt -Iearly -I absent",
    "inner.txt": "-DINNER=20 -Ilate '-DMAYBE=<maybe.hpp>'",
    "settings.cfg": "-DCONFIGURED=4000",
    "icpx.cfg": "-DUNUSED",
    "link.txt": "-O1",
    "script.ld": "INPUT(member.ld)",
    "member.ld": "/* empty */",
    "early/.keep": "",
    "on_cpath/.keep": "",
    "late/forced.hpp": "#define FORCED 300",
    "late/late.hpp": "#define LATE 50000",
    "late/quoted.hpp": "",
    "late/deep/er.hpp": '#include "sibling.hpp"',
    "late/sibling.hpp": "",
    "first/.keep": "",
    "second/libextra.a": "!<arch>\n",
}
FLAGS = "@outer.txt -include forced.hpp --config=./settings.cfg -Wl,@link.txt,script.ld"
FLAGS += " -Lfirst -L second -lextra"
NEW_FILES = [
    *("early/late.hpp", "early/deep/er.hpp", "early/vector", "early/forced.hpp", "forced.hpp"),
    *("absent/late.hpp", "source/quoted.hpp", "late/deep/sibling.hpp", "late/optional.hpp"),
    *("late/maybe.hpp", "on_cpath/vector", "first/libextra.a", "second/libextra.so"),
]


@contextlib.contextmanager
def inside(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("CPATH", "on_cpath")
        patch.setenv("ICPXCFG", str(folder / "icpx.cfg"))
        yield patch


def build():
    return sk.compile("source/fill.cpp", flags=FLAGS)


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text if name.endswith(".a") else f"{text}\n")
    with inside(folder):
        build().fill(x := sk.zeros(1, dtype=sk.int32))
    assert x.tolist() == [54321]
    return folder


@pytest.fixture
def is_cached(built):
    """Asks as a machine with no compiler would."""

    def no_compiler(**options):
        raise toolchain.ToolchainError("there is none")

    def ask():
        with contextlib.suppress(sk.CompileError):
            return bool(build())
        return False

    with inside(built) as patch:
        patch.setattr(toolchain, "find_compiler", no_compiler)
        assert ask()
        yield ask


@pytest.mark.parametrize("name", [name for name in FILES if not name.endswith(".keep")])
def test_an_edited_file(is_cached, name):
    content = Path(name).read_bytes()
    Path(name).write_bytes(content + b"\n")
    try:
        assert not is_cached()
    finally:
        Path(name).write_bytes(content)


@pytest.mark.parametrize("name", NEW_FILES)
def test_a_new_file_that_would_be_found_first(is_cached, name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).touch()
    try:
        assert not is_cached()
    finally:
        os.remove(name)
        with contextlib.suppress(OSError):
            Path(name).parent.rmdir()


@pytest.mark.parametrize("name", ["CCC_OVERRIDE_OPTIONS", "__INTEL_POST_CFLAGS", "COMPILER_PATH"])
def test_a_setting(is_cached, name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(name, "other")
        assert not is_cached()


def test_unrelated_files_do_not_matter(is_cached):
    for name in "notes.txt", "source/fill.skmod", "early/other.hpp":
        Path(name).touch()
    assert is_cached()
