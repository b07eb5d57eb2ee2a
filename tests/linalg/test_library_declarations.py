"""Each LAPACK back end declares what it calls. Here that meets the vendors' own headers."""

import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

from headers import SIGNATURES, compile_only, folder_of, matching, renaming

ROOT = Path(__file__).parents[2]

# oneMKL's header leaves out the lengths of strings, which come last.
WITHOUT_LENGTHS = """
template <class... Ours, class... Theirs>
constexpr bool matches<std::tuple<Ours...>, std::tuple<Theirs...>> = std::is_same_v<
    decltype(std::tuple_cat(std::conditional_t<std::is_same_v<Ours, std::size_t>, std::tuple<>,
                                               std::tuple<Ours*>>()...)),
    std::tuple<Theirs*...>>;
"""
ELEMENTS = {"s": "float", "d": "double", "c": "std::complex<float>", "z": "std::complex<double>"}


def bindings(source, routines, symbol):
    """Each pointer that the source binds, with its symbol. `routines` is a template of a type."""
    for pointer, name in re.findall(r'\w\.bind\(([\w.]+), "(\w+)"\)', source):
        yield f"Api().{pointer}", name
    for pointer, arguments in re.findall(r"^ +bind\((?:this->)?(\w+), (.*)\);", source, re.M):
        words = re.findall(r'"(\w+)"', arguments)
        for letter, element in ELEMENTS.items():
            parts = list(words)
            if "kIsReal" in arguments:
                del parts[-1 if letter in "sd" else -2]
            yield f"{routines.format(element)}().{pointer}", symbol(letter, *parts)


def check(folder, prelude, include, symbol, names="", routines="Routines<{}>", rule="", absent=()):
    """`names` pairs our types and constants with theirs."""
    ours = ROOT / "src" / "libraries" / folder / "lapack_declarations.hpp"
    source = ours.read_text()
    program = [f'#include "{ours}"', prelude, f"using namespace sk::lapack::{folder};"]
    program += [SIGNATURES, rule]
    pairs = dict(zip(names.split()[::2], names.split()[1::2], strict=True))
    for name, theirs in pairs.items():
        if re.fullmatch(r"\w+::\w+", name):
            program.append(f"static_assert(int({name}) == int({theirs}));")
        else:
            program.append(renaming(name, theirs))
    for enum, body in re.findall(r"enum class (\w+) : int {(.*?)}", source, re.S):
        assert {f"{enum}::{name}" for name in re.findall(r"(\w+) =", body)} <= pairs.keys()
    bound = list(bindings(source, routines, symbol))
    assert len(bound) >= 36
    program += [matching(pointer, name) for pointer, name in bound if not name.startswith(absent)]
    compile_only(program, ROOT / "src", ROOT / "include", include)


def test_openblas():
    openblas = find_spec("scipy_openblas64")
    include = folder_of("lapack.h", openblas and Path(openblas.origin).parent)
    prelude = """
        #define LAPACK_ILP64
        #define lapack_complex_float std::complex<float>
        #define lapack_complex_double std::complex<double>
        #define LAPACK_GLOBAL(name, NAME) name##_
        #include <lapack.h>
    """
    routines = "Routines<{}, std::int64_t>"
    check("fortran", prelude, include, "{}{}_".format, routines=routines)


def test_onemkl():
    include = folder_of("mkl_lapack.h", os.getenv("MKLROOT"), sys.prefix)
    prelude = """
        #define MKL_Complex8 std::complex<float>
        #define MKL_Complex16 std::complex<double>
        #include <mkl_lapack.h>
    """
    routines = "Routines<{}, std::int64_t>"
    check("fortran", prelude, include, "{}{}_64".format, routines=routines, rule=WITHOUT_LENGTHS)


def test_the_constants_of_onemkl_for_sycl():
    """The loader checks its functions, whose symbols hold their types."""
    theirs = folder_of("oneapi/mkl/types.hpp", os.getenv("MKLROOT"), sys.prefix)
    header = (theirs / "oneapi/mkl/types.hpp").read_text()
    ours = (ROOT / "src/libraries/mkl_sycl/lapack_declarations.hpp").read_text()

    def constants(source):
        enums = re.findall(r"enum class (\w+) : (\w+) {(.*?)}", source, re.S)
        return {(*e[:2], *pair) for e in enums for pair in re.findall(r"(\w+) += (\d+)", e[2])}

    assert len(constants(ours)) == 9
    assert constants(ours) <= constants(header)


CUDA_NAMES = """
std::complex<float> cuComplex  std::complex<double> cuDoubleComplex
Status cusolverStatus_t  Status::success CUSOLVER_STATUS_SUCCESS
Status::out_of_memory CUSOLVER_STATUS_ALLOC_FAILED
BlasStatus cublasStatus_t  BlasStatus::success CUBLAS_STATUS_SUCCESS
DriverStatus CUresult  DriverStatus::success CUDA_SUCCESS
Type cudaDataType  Type::r32f CUDA_R_32F  Type::r64f CUDA_R_64F
Type::c32f CUDA_C_32F  Type::c64f CUDA_C_64F
Operation cublasOperation_t  Operation::none CUBLAS_OP_N  Operation::transpose CUBLAS_OP_T
Fill cublasFillMode_t  Fill::lower CUBLAS_FILL_MODE_LOWER  Fill::upper CUBLAS_FILL_MODE_UPPER
Diagonal cublasDiagType_t  Diagonal::non_unit CUBLAS_DIAG_NON_UNIT  Diagonal::unit CUBLAS_DIAG_UNIT
Side cublasSideMode_t  Side::left CUBLAS_SIDE_LEFT
Job cusolverEigMode_t  Job::values CUSOLVER_EIG_MODE_NOVECTOR  Job::vectors CUSOLVER_EIG_MODE_VECTOR
"""


def test_cusolver():
    roots = os.getenv("CUDA_HOME"), os.getenv("CUDA_PATH"), "/usr/local/cuda"
    include = folder_of("cusolverDn.h", *roots)
    header = (include / "cusolverDn.h").read_text()
    late = tuple(
        name for name in ("cusolverDnXgeev", "cusolverDnXsyevBatched") if name not in header
    )

    def symbol(letter, prefix, name):
        return prefix + letter.upper() + name

    prelude = "#include <cuda.h>\n#include <cusolverDn.h>"
    check("cuda", prelude, include, symbol, CUDA_NAMES, absent=late)


ROCM_NAMES = """
std::complex<float> rocblas_float_complex  std::complex<double> rocblas_double_complex
Status rocblas_status  Status::success rocblas_status_success
Status::degraded rocblas_status_perf_degraded  Status::size_increased rocblas_status_size_increased
Status::size_unchanged rocblas_status_size_unchanged
Status::out_of_memory rocblas_status_memory_error
RuntimeStatus hipError_t  RuntimeStatus::success hipSuccess
Atomics rocblas_atomics_mode  Atomics::not_allowed rocblas_atomics_not_allowed
Operation rocblas_operation  Operation::none rocblas_operation_none
Operation::transpose rocblas_operation_transpose
Fill rocblas_fill  Fill::upper rocblas_fill_upper  Fill::lower rocblas_fill_lower
Diagonal rocblas_diagonal  Diagonal::non_unit rocblas_diagonal_non_unit
Diagonal::unit rocblas_diagonal_unit  Side rocblas_side  Side::left rocblas_side_left
SingularVectors rocblas_svect  SingularVectors::all rocblas_svect_all
SingularVectors::thin rocblas_svect_singular  SingularVectors::none rocblas_svect_none
WorkMode rocblas_workmode  WorkMode::out_of_place rocblas_outofplace
Eigenvectors rocblas_evect  Eigenvectors::original rocblas_evect_original
Eigenvectors::none rocblas_evect_none
"""


def test_rocsolver():
    include = folder_of("rocsolver/rocsolver.h", os.getenv("ROCM_PATH"), "/opt/rocm")
    prelude = """
        #define __HIP_PLATFORM_AMD__
        #include <hip/hip_runtime_api.h>
        #include <rocsolver/rocsolver.h>
    """
    check("rocm", prelude, include, "{1}{0}{2}".format, ROCM_NAMES)
