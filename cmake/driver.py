"""What CMakeLists.txt asks of Python: the toolchain's settings, and the lasting build folder."""

import argparse
import hashlib
import itertools
import json
import os
import subprocess
import sys
import types
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).resolve().parent.parent

# The package cannot be imported before it is built, so its __init__ is stepped over.
sys.modules["sycl_kernels"] = types.ModuleType("sycl_kernels")
sys.modules["sycl_kernels"].__path__ = [str(ROOT / "sycl_kernels")]

from sycl_kernels import _runtime, toolchain  # noqa: E402
from sycl_kernels._vendors import ARCHITECTURES, SPIRV, SPIRV_CODE  # noqa: E402
from sycl_kernels.toolchain import pins  # noqa: E402


def chosen_targets(options: argparse.Namespace) -> toolchain.Targets:
    given = {known.parameter: getattr(options, known.parameter) for known in ARCHITECTURES.values()}
    return toolchain.select_targets(options.backend, **given)


def architecture_options(targets: toolchain.Targets) -> dict[str, str]:
    return {known.option: ",".join(targets.get(name, ())) for name, known in ARCHITECTURES.items()}


def print_settings(options: argparse.Namespace) -> None:
    """Provisions what the targets need, and prints the settings as CMake code."""
    targets = chosen_targets(options)
    compiler = toolchain.find_compiler()
    portable = toolchain.portable_libraries(compiler)
    settings = {
        "SK_BACKENDS": list(targets),
        "SK_ARCHITECTURES_JSON": [json.dumps({k: v for k, v in targets.items() if v})],
        "SK_CODES": [SPIRV_CODE, *itertools.chain(*targets.values())],
        "SK_COMPILER": [str(compiler.path)],
        "SK_SYCL_INCLUDE_DIR": [str(compiler.prefix / "include")],
        "SK_HOST_FLAGS": compiler.host_flags,
        "SK_LAST_LIBRARIES": portable,
        "SK_PLATFORM": [pins.PLATFORM if portable else ""],
        f"SK_KERNEL_FLAGS_{SPIRV_CODE}": toolchain.target_flags({SPIRV.name: []}),
        "SK_LASTING_DIR": [str(lasting_folder(options))],
    }
    for name in targets.keys() & ARCHITECTURES.keys():
        for code in (*targets[name], *ARCHITECTURES[name].specialised):
            settings[f"SK_KERNEL_FLAGS_{code}"] = toolchain.target_flags({name: [code]})
    for name, values in settings.items():
        print(f"set({name} [==[{';'.join(values)}]==])")


def print_path(options: argparse.Namespace) -> None:
    # conda's packages of headers leave no record that Python can read.
    headers = Path(sys.prefix, "include").rglob(options.name)
    path = _runtime.find_library(options.distribution, options.name) or next(headers, None)
    if path is None:
        raise ValueError(f"{options.name} is missing; run: pip install {options.distribution}")
    print(path, end="")


def lasting_folder(options: argparse.Namespace) -> Path:
    """One folder for each choice of targets, build type and compiler, so none disturbs another."""
    targets = chosen_targets(options)
    words = ["-".join(architectures) or vendor for vendor, architectures in targets.items()]
    if options.build_type not in ("", "Release"):
        words.append(options.build_type)
    words.append(hashlib.sha256(bytes(toolchain.find_compiler().path)).hexdigest()[:8])
    return ROOT / "build" / "-".join(words).lower()


def configure(options: argparse.Namespace, folder: Path) -> None:
    targets = chosen_targets(options)
    command = [options.cmake, "--fresh", "-G", "Ninja", "-S", str(ROOT), "-B", str(folder)]
    command += [
        *options.options.read_text().splitlines(),
        f"-DCMAKE_MAKE_PROGRAM={options.ninja}",
        f"-DPython_EXECUTABLE={sys.executable}",
        f"-DBACKEND={','.join(targets)}",
        *(f"-D{option}={value}" for option, value in architecture_options(targets).items()),
    ]
    # pip's build environment is new each time, and with it the paths of the headers.
    settings = [os.environ.get(name) for name in ("CXXFLAGS", "LDFLAGS", *toolchain.SETTINGS)]
    state = json.dumps([command, sys.path, settings])
    record = folder / "configured.json"
    if not record.exists() or record.read_text() != state:
        record.unlink(missing_ok=True)
        subprocess.run(command, check=True)
        record.write_text(state)


def run_quietly(command: list[str]) -> None:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as process:
        for line in toolchain.without_noise(process.stdout or ()):
            print(line, end="", flush=True)
    if process.returncode != 0:
        sys.exit(process.returncode)


def build(options: argparse.Namespace) -> None:
    """Builds in the lasting folder, and makes the result the one that the source tree imports."""
    folder = lasting_folder(options)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        configure(options, folder)
        run_quietly([options.cmake, "--build", str(folder)])
        link = folder / "current"
        link.unlink(missing_ok=True)
        link.symlink_to(os.path.relpath(folder / "package", ROOT / "build"))
        link.replace(ROOT / "build" / "current")


def main() -> None:
    targets = argparse.ArgumentParser(add_help=False)
    for option in ("--build-type", "--backend", *(known.flag for known in ARCHITECTURES.values())):
        targets.add_argument(option, default="")
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    commands.add_parser("settings", parents=[targets]).set_defaults(run=print_settings)
    finder = commands.add_parser("find")
    finder.add_argument("distribution")
    finder.add_argument("name")
    finder.set_defaults(run=print_path)
    builder = commands.add_parser("build", parents=[targets])
    builder.add_argument("--cmake", required=True)
    builder.add_argument("--ninja", required=True)
    builder.add_argument("--options", type=Path, required=True, help="CMake's, one on each line")
    builder.set_defaults(run=build)

    options = parser.parse_args()
    try:
        options.run(options)
    except (ValueError, toolchain.ToolchainError) as error:
        sys.exit(f"error: {error}")
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)


if __name__ == "__main__":
    main()
