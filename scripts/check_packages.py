"""Installs the package the ways that users do, each into a new environment, and tests it there.

Run it with the Python of .venv, which scripts/run makes. SYCL_KERNELS_BACKEND chooses the vendors.
The wheel, bundle and editable routes reuse the last build; the others compile everything.
CONDA_VARIANT lists the variants for the conda route, and CONDA_BLD_PATH keeps their packages.
"""

import argparse
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WHEEL_LIMIT = 40e6
BARE = {"PATH": "/usr/bin:/bin", "SYCL_KERNELS_OFFLINE": "1"}

# Rules out a hidden reliance on the checkout, its build folders or the compiler's libraries.
SELF_CONTAINED = """
import sys, sycl_kernels as sk
assert float(sk.sum(sk.arange(5.0) @ sk.ones((5, 2)))) == 20
# The self-test would skip these two without their libraries.
sk.set_device("cpu")
assert float(sk.linalg.solve(2 * sk.eye(300), sk.ones(300))[0]) == 0.5
assert complex(sk.fft.fft(sk.ones(8))[0]) == 8
strays = [path for path in sk._runtime.loaded_libraries("") if path.startswith(tuple(sys.argv[1:]))]
assert not strays, strays
"""

CONDA_PACKAGE = """
import json, sys, sycl_kernels as sk
info, wanted = sk.build_info(), json.loads(sys.argv[1])
assert {name: info["architectures"].get(name, []) for name in info["backends"]} == wanted, info
assert "openblas" in sk.blas.backends("cpu")
assert sk._libraries.Domain("lapack").problems(sk.Device("cpu")) == ()
"""


def run(*command, cwd, env=None):
    print("+", *(str(word).strip().partition("\n")[0] for word in command), flush=True)
    if env is None:
        hidden = ("PYTHONPATH", "SYCL_KERNELS_NATIVE")
        env = {name: value for name, value in os.environ.items() if name not in hidden}
        env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env["PATH"]])
    subprocess.run(command, cwd=cwd, env=env, check=True)


def pip(python, *arguments, cwd):
    run(python, "-m", "pip", "--quiet", *arguments, cwd=cwd)


def install(folder, base_python, *arguments):
    """The Python of a new environment that holds `arguments`."""
    run(base_python, "-m", "venv", folder / "venv", cwd=folder)
    python = folder / "venv" / "bin" / "python"
    pip(python, "install", "--no-compile", *arguments, cwd=folder)
    return python


def verify(python, folder, *forbidden, **settings):
    from sycl_kernels.toolchain import cache_folder

    env = BARE | settings
    run(python, "-m", "sycl_kernels", "selftest", cwd=folder, env=env)
    outside = [ROOT / "build", ROOT / "sycl_kernels", ROOT / ".venv", cache_folder(), *forbidden]
    run(python, "-c", SELF_CONTAINED, *outside, cwd=folder, env=env)


@functools.cache
def wheel_environment(folder):
    """The Python of a new environment with a new wheel in it, which several routes share."""
    pip(sys.executable, "wheel", "--no-build-isolation", "--no-deps", ROOT, cwd=folder)
    (wheel,) = folder.glob("*.whl")
    print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")
    if wheel.stat().st_size > WHEEL_LIMIT:
        sys.exit(f"the wheel is over {WHEEL_LIMIT / 1e6:.0f} MB")
    return install(folder, sys.executable, wheel, "scikit-build-core")


def check_wheel(folder, _):
    python = wheel_environment(folder.parent)
    verify(python, folder)
    run(python.with_name("sycl-kernels"), "doctor", cwd=folder, env=BARE)
    (package,) = python.parents[1].glob("lib/*/site-packages/sycl_kernels")
    tests = ["tests/architectures/test_built_code.py", "tests/build/test_contents.py"]
    in_wheel = os.environ | {"SYCL_KERNELS_NATIVE": str(package)}
    run(sys.executable, "-m", "pytest", "-q", *tests, cwd=ROOT, env=in_wheel)
    example = shutil.copytree(ROOT / "examples" / "package", folder / "example")
    pip(python, "install", "--no-build-isolation", example, cwd=folder)
    run(python, "-m", "heat", cwd=folder, env=BARE)


def check_bundle(folder, _):
    packer = wheel_environment(folder.parent)
    run(packer, ROOT / "scripts" / "bundle.py", "cpu", "-o", "bundle.tar", cwd=folder)
    run("tar", "xf", "bundle.tar", cwd=folder)
    run(sys.executable, "-m", "venv", "--without-pip", "empty", cwd=folder)
    python, bundle = folder / "empty" / "bin" / "python", folder / "sycl-kernels-bundle"
    verify(python, folder, packer.parents[1], PYTHONPATH=str(bundle))


def check_sdist(folder, base_python):
    run(sys.executable, "setup.py", "--quiet", "sdist", "--dist-dir", folder, cwd=ROOT)
    verify(install(folder, base_python, *folder.glob("*.tar.gz")), folder)


def check_git(folder, base_python):
    verify(install(folder, base_python, f"git+{ROOT.as_uri()}"), folder)


def check_editable(folder, base_python):
    python = install(folder, base_python, "--editable", ROOT)
    run(python.with_name("sycl-kernels"), "selftest", cwd=folder, env=BARE)


def check_conda(folder, _):
    from sycl_kernels._vendors import SPIRV
    from sycl_kernels.toolchain import pins

    # Lets the cuda variant install where there is no driver.
    os.environ.setdefault("CONDA_OVERRIDE_CUDA", pins.CUDA_RELEASE)
    stand_in = folder / "channel"
    run(sys.executable, ROOT / "scripts" / "conda_channel.py", stand_in, cwd=folder)
    channels = ["-c", stand_in.as_uri()] if stand_in.exists() else []
    channels += ["-c", pins.CHANNEL]
    output = Path(os.environ.get("CONDA_BLD_PATH") or folder / "output").absolute()
    for variant in os.environ.get("CONDA_VARIANT", SPIRV.target).split(","):
        recipe = ["--recipe", ROOT / "conda-recipe", "--variant", f"backend={variant}"]
        run("rattler-build", "build", *recipe, *channels, "--output-dir", output, cwd=folder)
        verify_conda_package(variant, ["-c", output.as_uri(), *channels], folder)
        print(f"The {variant} variant works.", flush=True)


def verify_conda_package(variant: str, channels: list[str], folder: Path) -> None:
    from sycl_kernels._vendors import ARCHITECTURES
    from sycl_kernels.toolchain import select_targets

    conda, prefix = shutil.which("micromamba") or "conda", folder / variant
    wanted = ["--override-channels", *channels, f"sycl-kernels=*={variant}_*"]
    run(conda, "create", "--quiet", "-y", "-p", prefix, *wanted, cwd=folder)
    python = prefix / "bin" / "python"
    verify(python, folder)
    lists = {k.parameter: os.getenv(f"SYCL_KERNELS_{k.option}") for k in ARCHITECTURES.values()}
    run(
        python,
        "-c",
        CONDA_PACKAGE,
        json.dumps(select_targets(variant, **lists)),
        cwd=folder,
        env=BARE,
    )
    run(python.with_name("sycl-kernels"), "doctor", cwd=folder, env=BARE)
    shutil.rmtree(prefix)


ROUTES = {
    "wheel": check_wheel,
    "bundle": check_bundle,
    "sdist": check_sdist,
    "git": check_git,
    "editable": check_editable,
    "conda": check_conda,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("routes", nargs="+", choices=[*ROUTES, "all"])
    parser.add_argument("--python", default=sys.executable, help="for sdist, git and editable")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="sycl-kernels-") as shared:
        for route in ROUTES if "all" in options.routes else options.routes:
            with tempfile.TemporaryDirectory(dir=shared) as folder:
                try:
                    ROUTES[route](Path(folder), options.python)
                except subprocess.CalledProcessError as error:
                    sys.exit(f"The {route} route failed: {error.cmd[0]} gave {error.returncode}.")
            print(f"The {route} route works.", flush=True)


if __name__ == "__main__":
    main()
