"""Each FFT back end declares what it calls. Here that meets the vendors' own headers."""

import os
import re
import sys
from pathlib import Path

import pytest
from headers import SIGNATURES, compile_only, folder_of, matching, renaming

from sycl_kernels import toolchain

SOURCES = Path(__file__).parents[2] / "src" / "libraries"


def constants_of(source):
    for enum, body in re.findall(r"enum class (\w+)[^{]*{(.*?)}", source, re.S):
        yield from ((enum, name) for name in re.findall(r"(\w+) =", body))


def check(backend, header, include, enums, renamed, prelude=""):
    """`enums` gives their type and prefix for each of ours. A constant's name follows from its
    own, in the prefix's letter case, unless it is in `renamed`."""
    source = (SOURCES / backend / "fft.cpp").read_text()
    declarations = re.search(r"\nnamespace {\n(.*?} api;)", source, re.S)[1]
    lines = [f"#include <{header}>", prelude, declarations, SIGNATURES]
    for ours, (theirs, _) in enums.items():
        lines.append(renaming(ours, theirs))
    for enum, name in constants_of(declarations):
        prefix, word = enums[enum][1], renamed.get(name, name)
        theirs = prefix + (word.upper() if prefix.isupper() else word)
        lines.append(f"static_assert(int({enum}::{name}) == int({theirs}));")
    bindings = re.findall(r'library\.bind\(([\w.]+), "(\w+)"\)', source)
    assert len(bindings) == declarations.count("(*") > 0
    lines += [matching(ours, theirs) for ours, theirs in bindings]
    compile_only(lines, include)


def test_cufft():
    roots = os.getenv("CUDA_HOME"), os.getenv("CUDA_PATH"), "/usr/local/cuda"
    enums = {
        "Status": ("cufftResult", "CUFFT_"),
        "Type": ("cufftType", "CUFFT_"),
        "Direction": ("int", "CUFFT_"),
    }
    prelude = "using CUstream = CUstream_st*;"  # as SYCL declares it
    check("cuda", "cufftXt.h", folder_of("cufftXt.h", *roots), enums, {}, prelude)


def test_rocfft():
    header = "rocfft/rocfft.h"
    enums = {
        ours: (f"rocfft_{theirs}", f"rocfft_{theirs.removeprefix('result_')}_")
        for ours, theirs in [
            ("Status", "status"),
            ("Type", "transform_type"),
            ("Precision", "precision"),
            ("Placement", "result_placement"),
            ("ArrayType", "array_type"),
        ]
    }
    renamed = {"f32": "single", "f64": "double", "not_in_place": "notinplace"}
    check("rocm", header, folder_of(header, os.getenv("ROCM_PATH"), "/opt/rocm"), enums, renamed)


def test_onemkl():
    enums = {
        "Status": ("MKL_LONG", "DFTI_"),
        "Parameter": ("DFTI_CONFIG_PARAM", "DFTI_"),
        "Value": ("DFTI_CONFIG_VALUE", "DFTI_"),
    }
    renamed = {
        "success": "no_error",
        "f32": "single",
        "f64": "double",
        "in_place": "inplace",
        "not_in_place": "not_inplace",
    }
    include = folder_of("mkl_dfti.h", os.getenv("MKLROOT"), sys.prefix)
    check("mkl", "mkl_dfti.h", include, enums, renamed)


def test_onemkl_for_sycl():
    """Its constants, and the size of a descriptor. The loader checks the functions."""
    include = folder_of("oneapi/mkl/dft.hpp", os.getenv("MKLROOT"), sys.prefix)
    try:
        sycl = toolchain.find_compiler(download=False).prefix / "include"
    except toolchain.ToolchainError:
        pytest.skip("needs SYCL's headers")
    ours = SOURCES / "mkl_sycl" / "fft_declarations.hpp"
    lines = [
        "#include <oneapi/mkl/dft.hpp>",
        "#define dft ours",
        f'#include "{ours}"',
        "#undef dft",
    ]
    lines.append("using namespace oneapi::mkl;")
    values = [f"int(N::{enum}::{name})" for enum, name in constants_of(ours.read_text())]
    assert len(values) == 16
    descriptor = "N::descriptor<N::precision::SINGLE, N::domain::REAL>"
    for value in *values, f"sizeof({descriptor})", f"alignof({descriptor})":
        lines.append(
            f"static_assert({value.replace('N::', 'ours::')} == {value.replace('N::', 'dft::')});"
        )
    compile_only(lines, include, sycl)
