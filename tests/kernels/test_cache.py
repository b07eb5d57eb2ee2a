"""The cache of modules, with made-up entries so that nothing is compiled."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from sycl_kernels._modules import cache
from sycl_kernels._modules.building import Build
from sycl_kernels.kernels import Image

INTEL = {"INTEL": []}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SYCL_KERNELS_CACHE", str(tmp_path / "le cache é"))
    return tmp_path / "le cache é" / "modules"


def entry(size=1000):
    return Image((os.urandom(size),), INTEL)


def test_an_entry_lasts_as_long_as_its_headers_are_the_same(folder, tmp_path):
    header, image = tmp_path / "a.hpp", entry()
    header.write_text("one")
    cache.store("key", image, [str(header)])
    for text, expected in [("one", image), ("two", None), ("one", image)]:
        header.write_text(text)
        assert cache.find("key") == expected
    header.unlink()
    assert cache.find("key") is None


def test_a_truncated_entry_is_a_miss_and_is_replaced(folder):
    image = entry()
    cache.store("key", image, [])
    os.truncate(folder / "key", 500)
    assert cache.find("key") is None
    cache.store("key", image, [])
    assert cache.find("key") == image


def test_readers_among_parallel_writers_see_whole_entries(folder):
    images = [entry(200_000) for _ in range(4)]

    def write_and_read(image):
        cache.store("key", image, [])
        return cache.find("key")

    with ThreadPoolExecutor(4) as pool:
        assert all(found in images for found in pool.map(write_and_read, images * 5))
    assert os.listdir(folder) == ["key"]


def test_the_entries_unused_for_longest_go_first(folder, monkeypatch):
    monkeypatch.setattr(cache, "LIMIT", 35_000)
    for age, key in enumerate("abc"):
        cache.store(key, entry(10_000), [])
        os.utime(folder / key, (age, age))
    assert cache.find("a")
    cache.store("d", entry(10_000), [])
    assert sorted(os.listdir(folder)) == ["a", "c", "d"]


def test_the_folder_is_private_and_a_shared_one_is_not_trusted(folder):
    cache.store("key", entry(), [])
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o777)
    assert cache.find("key") is None
    with pytest.warns(RuntimeWarning, match="other users can write"):
        cache.store("key", entry(), [])


def test_a_folder_that_cannot_be_made_is_only_a_warning(folder):
    folder.parent.touch()
    with pytest.warns(RuntimeWarning, match="could not be cached.*SYCL_KERNELS_CACHE"):
        cache.store("key", entry(), [])
    assert cache.find("key") is None


def test_a_full_disk_leaves_no_part_of_an_entry(folder, monkeypatch):
    def fill_up(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(folder), "write_bytes", fill_up)
    with pytest.warns(RuntimeWarning, match="No space left"):
        cache.store("key", entry(), [])
    assert os.listdir(folder) == []


def test_everything_that_affects_the_result_is_in_the_key(folder, tmp_path, monkeypatch):
    image = entry()
    cache.store(Build("int a;", INTEL, ["-Irelative"])._key, image, [])
    assert Build("int a;", INTEL, ["-Irelative"]).cached() == image
    assert not Build("int b;", INTEL, ["-Irelative"]).cached()
    assert not Build("int a;", INTEL, ["-Irelative", "-DA"]).cached()
    assert not Build("int a;", {**INTEL, "NVIDIA": ["sm_80"]}, ["-Irelative"]).cached()
    with monkeypatch.context() as patch:
        patch.setenv("CPATH", str(tmp_path))
        assert not Build("int a;", INTEL, ["-Irelative"]).cached()
    monkeypatch.chdir(tmp_path)
    assert not Build("int a;", INTEL, ["-Irelative"]).cached()
