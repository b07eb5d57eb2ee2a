"""`python setup.py build --target=cuda` and pip both come through here to CMakeLists.txt."""

import atexit
import json
import os
import runpy
import shlex
import shutil
import sys
import tomllib
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TABLE = runpy.run_path(str(ROOT / "sycl_kernels" / "_vendors.py"))
ARCHITECTURES = TABLE["ARCHITECTURES"].values()


def check_requirements():
    """Without scikit-build-core, setuptools would build nothing and report success."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    project, to_build = settings["project"], settings["build-system"]["requires"]
    extras = project["optional-dependencies"]
    # A build in place is made to be tested, so one command installs all that pytest needs too.
    to_test = [*project["dependencies"], *extras["test"], *extras["dask"], *extras["charts"]]
    wanted = dict.fromkeys(text for text in to_build + to_test if project["name"] not in text)
    missing = [text for text in wanted if not is_met(text)]
    command = shlex.join([sys.executable, "-m", "pip", "install", *missing])
    if set(missing) & set(to_build):
        sys.exit(f"The build needs more packages. Install them with:\n\n    {command}\n")
    if missing and "--quiet" not in sys.argv:
        atexit.register(print, f"\nTo run and test this build, first:\n\n    {command}\n")


def is_met(text):
    try:
        from packaging.requirements import Requirement

        requirement = Requirement(text)
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except ImportError:  # PackageNotFoundError is one too.
        return False


# A build front end, such as pip, has seen to the requirements itself.
if not any(name.endswith(".build_meta") for name in sys.modules):
    check_requirements()

from setuptools import setup  # noqa: E402
from setuptools.command.bdist_wheel import bdist_wheel  # noqa: E402
from setuptools.command.build import build  # noqa: E402


class Build(build):
    user_options = [  # noqa: RUF012
        *build.user_options,
        ("target=", None, f"{TABLE['TARGET_CHOICES']} (default: {TABLE['SPIRV'].target})"),
        *(
            (f"{known.flag[2:]}=", None, f"{known.meaning} (default: {','.join(known.defaults)})")
            for known in ARCHITECTURES
        ),
    ]

    def initialize_options(self):
        super().initialize_options()
        for name in ("target", *(known.parameter for known in ARCHITECTURES)):
            setattr(self, name, None)

    def run(self):
        chosen = {known.option: getattr(self, known.parameter) for known in ARCHITECTURES}
        chosen["BACKEND"] = self.target
        self.distribution.cmake_args = [f"-D{k}={v}" for k, v in chosen.items() if v is not None]
        if self.parallel:  # -j itself would reach only the CMake that hands over.
            os.environ["CMAKE_BUILD_PARALLEL_LEVEL"] = str(self.parallel)
        # setuptools keeps what it staged before, which may have been for other targets.
        shutil.rmtree(Path(self.build_lib, "sycl_kernels"), ignore_errors=True)
        super().run()


class Wheel(bdist_wheel):
    def get_tag(self):
        python, abi, platform = super().get_tag()
        info = Path(self.get_finalized_command("build").build_lib, "sycl_kernels/build_info.json")
        return python, abi, (info.exists() and json.loads(info.read_text())["platform"]) or platform


setup(cmdclass={"build": Build, "bdist_wheel": Wheel})
