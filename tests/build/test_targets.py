import re
import runpy
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from sycl_kernels._libraries import cuda
from sycl_kernels._vendors import VENDORS
from sycl_kernels.toolchain import pins, select_targets

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("given", "vendors"),
    [
        ("", "INTEL"),
        ("cuda", "INTEL NVIDIA"),
        ("AMD;nvidia", "INTEL NVIDIA AMD"),
        (" Hip, intel,", "INTEL AMD"),
        ("All", "INTEL NVIDIA AMD"),
        (["NVIDIA", "cuda"], "INTEL NVIDIA"),
    ],
)
def test_every_spelling_of_the_back_ends(given, vendors):
    assert list(select_targets(given)) == vendors.split()


@pytest.mark.parametrize(
    "given", ["sm_90", "SM_90", "sm90", "90", " 9.0", "90-real", "compute_90", "9.0+PTX"]
)
def test_every_spelling_of_an_architecture(given):
    assert select_targets("cuda", cuda_arch=given)["NVIDIA"] == ["sm_90"]


@pytest.mark.parametrize("given", ["sm_75,sm_90", "90;75", " 9.0 SM_75, 90,", ["sm_90", 75]])
def test_every_spelling_of_a_list(given):
    assert select_targets("cuda", cuda_arch=given)["NVIDIA"] == ["sm_75", "sm_90"]


def test_an_architecture_stands_for_its_vendor_unless_back_ends_are_named():
    assert select_targets("", None, "gfx942:sramecc+:xnack-") == {"INTEL": [], "AMD": ["gfx942"]}
    assert select_targets("native", "80", find_gpus=lambda _: [])["NVIDIA"] == ["sm_80"]
    assert list(select_targets("rocm", "80")) == ["INTEL", "AMD"]


def test_the_defaults_reach_most_gpus():
    assert select_targets("all") == {
        "INTEL": [],
        "NVIDIA": ["sm_70", "sm_80", "sm_90"],
        "AMD": ["gfx90a", "gfx942", "gfx1100"],
    }


def test_native_means_the_gpus_found():
    def select(*arguments):
        found = {"NVIDIA": ["sm_120", "sm_52", "sm_75"], "AMD": ["gfx803"]}
        return select_targets(*arguments, find_gpus=found.get)

    assert select("Native") == {"INTEL": [], "NVIDIA": ["sm_75", "sm_90"]}
    assert select("cuda", "native,80")["NVIDIA"] == ["sm_75", "sm_80", "sm_90"]
    assert select("native", "80")["NVIDIA"] == ["sm_80"]
    assert select("native,hip")["AMD"] == ["gfx90a", "gfx942", "gfx1100"]
    assert select("intel", None, "native") == {"INTEL": []}
    with pytest.raises(ValueError, match="HIP_ARCH=native, but no AMD GPU was found"):
        select("hip", None, "native")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("cuda,metal",), r"'metal'.*NVIDIA \(or cuda\)"),
        (("cuda", "sm_35"), "CUDA_ARCH='sm_35'.*sm_80, sm_86"),
        (("cuda", "80;35"), "CUDA_ARCH='35'"),
        (("cuda", "sm_120"), "Code for sm_90 runs on that GPU"),
        (("cuda", "hopper"), "CUDA_ARCH='hopper'"),
        (("hip", None, "mi250"), "HIP_ARCH='mi250'.*gfx90a"),
    ],
)
def test_a_wrong_choice_lists_the_right_ones(arguments, message):
    with pytest.raises(ValueError, match=message):
        select_targets(*arguments)


def test_which_code_runs_where():
    nvidia, amd = VENDORS["NVIDIA"].architectures, VENDORS["AMD"].architectures
    assert nvidia.runs_on("sm_80", "sm_120") and nvidia.runs_on("sm_90a", "sm_90")
    assert not nvidia.runs_on("sm_80", "sm_75")
    assert not nvidia.runs_on("sm_90a", "sm_100")
    assert amd.runs_on("gfx942", "gfx942") and not amd.runs_on("gfx90a", "gfx942")


def test_the_dependencies_admit_only_the_compilers_runtime():
    ranges = {r.name: r.specifier for r in map(Requirement, PROJECT["dependencies"])}
    of_onemkl = "mkl", "onemkl-sycl-blas", "onemkl-sycl-dft", "onemkl-sycl-lapack"
    for name in ("intel-sycl-rt", "intel-opencl-rt", *of_onemkl):
        assert ranges[name] == f"=={pins.RELEASE}.*"
    # These releases moved to the next runtime.
    assert "0.22.0" not in ranges["dpctl"]
    assert "0.20.0" not in ranges["dpnp"]


def brought_by(extra):
    for requirement in map(Requirement, PROJECT["optional-dependencies"][extra]):
        if requirement.name == PROJECT["name"]:
            yield from (name for other in requirement.extras for name in brought_by(other))
        else:
            yield requirement.name


@pytest.mark.parametrize(("release", "blas_alone"), [(12, "cublas"), (13, "cublas13")])
def test_the_extras_bring_the_wheels_that_we_look_for(release, blas_alone):
    wheels = [each._wheel(release) for each in (cuda.CUBLAS, cuda.CUSOLVER, cuda.CUFFT)]
    assert list(brought_by(f"cuda{release}")) == wheels
    assert list(brought_by(blas_alone)) == wheels[:1]


def test_the_conda_recipe_follows_the_pins():
    recipe = (ROOT / "conda-recipe" / "recipe.yaml").read_text()
    assert f'version: "{PROJECT["version"]}"' in recipe
    recipe = recipe.replace("${{ oneapi }}", re.search('oneapi: "(.*)"', recipe)[1])
    for name, version in (pins.COMPILER.packages | pins.CUDA.packages | pins.ROCM.packages).items():
        assert f"{version}.".startswith(re.search(rf" {name} ([\d.]+)\*", recipe)[1])


def test_the_conda_recipe_has_the_ranges_of_pyproject():
    recipe = (ROOT / "conda-recipe" / "recipe.yaml").read_text()
    to_build = tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    ours = {r.name: r.specifier for r in map(Requirement, to_build + PROJECT["dependencies"])}
    shared = [pair for pair in re.findall(r"- (\S+) (>=\S+)", recipe) if pair[0] in ours]
    assert shared and all(ours[name] == versions for name, versions in shared), shared


def test_native_reads_the_gpus_architectures_without_sycl(tmp_path, monkeypatch):
    prepare = runpy.run_path(str(ROOT / "scripts" / "prepare.py"))
    monkeypatch.setenv("PATH", str(tmp_path))
    nvidia = VENDORS["NVIDIA"]
    assert nvidia.architectures.installed() == []
    for listing, expected in [("9.0 8.6", ["sm_86", "sm_90"]), ("12.0", ["sm_90"]), ("6.1", None)]:
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\nprintf '%s\\n' {listing}\n")
        (tmp_path / "nvidia-smi").chmod(0o755)
        assert select_targets("native").get("NVIDIA") == expected
        assert ("NVIDIA" in [v.name for v in prepare["vendors_found"]()]) == bool(expected)
    for node, version in enumerate([0, 90010]):
        (tmp_path / str(node)).mkdir()
        (tmp_path / str(node) / "properties").write_text(f"gfx_target_version {version}\n")
    amd = VENDORS["AMD"].architectures
    assert amd.suited_to(amd.installed(tmp_path)) == ["gfx90a"]
