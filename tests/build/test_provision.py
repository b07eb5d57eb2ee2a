"""Provisioning, from a conda channel of one tiny package in a temporary folder or on loopback."""

import asyncio
import base64
import hashlib
import io
import json
import tarfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sycl_kernels.toolchain import ToolchainError, find_compiler, has_toolchain, pins
from sycl_kernels.toolchain.provision import provision

pytest.importorskip("rattler")

TOOL = pins.Component("tool", "the tool", {"tool": "1"}, False, "the Tool Licence")


@pytest.fixture
def package(tmp_path, monkeypatch):
    index = {"name": "tool", "version": "1", "build": "0", "build_number": 0, "subdir": "noarch"}
    paths = {"paths": [{"_path": "bin/tool", "path_type": "hardlink"}], "paths_version": 1}
    files = {"info/index.json": index, "info/paths.json": paths, "bin/tool": "works"}
    path = tmp_path / "channel" / "noarch" / "tool-1-0.tar.bz2"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:bz2") as archive:
        for name, value in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content := json.dumps(value).encode())
            archive.addfile(member, io.BytesIO(content))
    record = {
        **index,
        "size": path.stat().st_size,
        "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
    }
    path.with_name("repodata.json").write_text(json.dumps({"packages": {path.name: record}}))
    monkeypatch.setenv("SYCL_KERNELS_CHANNEL", path.parents[1].as_uri())
    monkeypatch.setenv("SYCL_KERNELS_CACHE", str(tmp_path / "le cache é"))
    monkeypatch.delenv("SYCL_KERNELS_OFFLINE", raising=False)
    return path


class Mirror(ThreadingHTTPServer):
    """Serves a folder. `faults` maps a file's name to what happens to its next requests."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Request)
        self.folder, self.faults, self.login = folder, {}, None
        self.closing, self.was_outwaited = threading.Event(), False


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        path = mirror.folder / self.path.lstrip("/")
        if mirror.login and self.headers["Authorization"] != mirror.login:
            self.send_error(401)
        elif not path.is_file():
            self.send_error(404)
        else:
            fault = next(mirror.faults.get(path.name, iter(())), Request.answer)
            fault(self, path.read_bytes())

    def do_HEAD(self):
        self.send_error(404)  # Asks for a compressed index.

    def answer(self, content, length=None):
        self.send_response(200)
        self.send_header("Content-Length", length or len(content))
        self.end_headers()
        self.wfile.write(content)

    def refuse(self, _):
        self.send_error(503)

    def say_nothing(self, _):
        self.server.was_outwaited = not self.server.closing.wait(20)

    def stop_halfway(self, content):
        self.answer(content[: len(content) // 2], len(content))
        self.say_nothing(content)

    def trickle(self, content):
        self.answer(b"", len(content))
        for start in range(0, len(content), step := len(content) // 12):
            time.sleep(0.25)
            self.wfile.write(content[start : start + step])

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(package, monkeypatch):
    with Mirror(package.parents[2]) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("SYCL_KERNELS_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def impatient(monkeypatch):
    for limit in ("_INDEX_SECONDS", "_SILENT_SECONDS"):
        monkeypatch.setattr(f"sycl_kernels.toolchain.download.{limit}", 1)


def install():
    prefix = provision(TOOL, download=True)
    assert (prefix / "bin" / "tool").read_text() == '"works"'
    return prefix


def test_parallel_builds_install_once_privately_and_name_the_licence(package, capsys):
    with ThreadPoolExecutor(4) as pool:
        (prefix,) = set(pool.map(lambda _: install(), range(4)))
    shown = capsys.readouterr().err
    assert shown.count("subject to the Tool Licence") == 1
    assert "tool: 100%" in shown
    assert prefix.parent.stat().st_mode & 0o777 == 0o700


def test_an_interrupted_install_is_never_used_and_is_redone(package):
    prefix = install()
    (prefix / ".complete").unlink()
    (prefix / "bin" / "tool").unlink()
    with pytest.raises(ToolchainError, match="not installed"):
        provision(TOOL, download=False)
    install()


def test_a_download_that_breaks_off_says_so_and_the_next_one_works(package):
    whole = package.read_bytes()
    package.write_bytes(whole[:100])
    with pytest.raises(ToolchainError, match="cannot install the tool"):
        install()
    package.write_bytes(whole)
    install()


@pytest.mark.parametrize("name", ["repodata.json", "tool-1-0.tar.bz2"])
def test_a_busy_mirror_is_asked_again(mirror, name):
    mirror.faults[name] = iter([Request.refuse])
    install()


def test_a_private_mirror_gets_the_login_in_netrc(mirror, tmp_path, monkeypatch):
    mirror.login = "Basic " + base64.b64encode(b"ada:secret").decode()
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login ada password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    install()


@pytest.mark.parametrize("fault", [Request.say_nothing, Request.stop_halfway])
@pytest.mark.parametrize("name", ["repodata.json", "tool-1-0.tar.bz2"])
def test_a_stalled_download_ends_and_the_next_one_works(mirror, impatient, name, fault):
    mirror.faults[name] = iter([fault])
    with pytest.raises(ToolchainError, match=r"cannot install the tool.* 1 seconds"):
        install()
    install()
    assert not mirror.was_outwaited


def test_a_slow_download_is_not_taken_for_a_stalled_one(mirror, impatient, package):
    mirror.faults[package.name] = iter([Request.trickle])
    install()


def test_a_cache_that_cannot_be_written_names_the_way_out(package, tmp_path):
    (tmp_path / "le cache é").touch()
    with pytest.raises(ToolchainError, match="SYCL_KERNELS_CACHE chooses another folder"):
        install()


def test_forbidding_downloads_still_uses_what_is_there(package, monkeypatch):
    monkeypatch.setenv("SYCL_KERNELS_OFFLINE", "1")
    with pytest.raises(ToolchainError, match="forbids downloads"):
        install()
    monkeypatch.setenv("SYCL_KERNELS_OFFLINE", "False")
    install()
    monkeypatch.setenv("SYCL_KERNELS_OFFLINE", "yes")
    install()


def test_it_works_inside_an_event_loop_as_in_a_notebook(package):
    async def cell():
        return install()

    assert asyncio.run(cell()).is_dir()


@pytest.mark.parametrize("release", [pins.RELEASE, "2024.2"])
def test_an_icpx_on_the_path_is_used_only_if_it_matches(package, tmp_path, monkeypatch, release):
    icpx = tmp_path / "icpx"
    icpx.write_text(f"#!/bin/sh\necho 'Intel(R) oneAPI DPC++/C++ Compiler {release}.1'\n")
    icpx.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SYCL_KERNELS_CXX", raising=False)
    assert has_toolchain({"INTEL": ""}) == (release == pins.RELEASE)
    monkeypatch.setenv("SYCL_KERNELS_CXX", "icpx")
    if release == pins.RELEASE:
        assert find_compiler().path == icpx
    else:
        with pytest.raises(ToolchainError, match=f"is release {release}"):
            find_compiler()
