sk_add_library(libraries SOURCES gemm.cpp LINK sk_core)

sk_add_library(blas_generic_cpu KERNELS ONLY INTEL SOURCES generic/blas_cpu.cpp LINK sk_core)
# Its wide vectors are only ever passed inside kernels.
target_compile_options(sk_blas_generic_cpu PRIVATE -Wno-psabi)
sk_add_library(blas_generic_gpu KERNELS SOURCES generic/blas_gpu.cpp LINK sk_core)
sk_add_library(blas_openblas SOURCES openblas/blas.cpp LINK sk_core)
sk_add_library(blas_cublas SYCL ONLY NVIDIA SOURCES cuda/blas.cpp LINK sk_core)
sk_add_library(blas_rocblas SYCL ONLY AMD SOURCES rocm/blas.cpp LINK sk_core)

# Building needs only oneMKL's headers. An empty library with its soname makes the loader bind the
# back end to the real one, which the Python side has loaded by then.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(mkl_sycl_blas SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
set_target_properties(mkl_sycl_blas PROPERTIES SUFFIX .so.5)
sk_add_library(blas_mkl SYCL SOURCES mkl/blas.cpp
  LINK sk_core -Wl,--push-state,--no-as-needed mkl_sycl_blas -Wl,--pop-state)
target_compile_options(sk_blas_mkl PRIVATE "-idirafter${SK_MKL_INCLUDE_DIR}")
