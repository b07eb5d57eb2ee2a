# The options that choose the targets, for this project and for those that use it.

set(BACKEND "$ENV{SYCL_KERNELS_BACKEND}" CACHE STRING "INTEL (default), NVIDIA, AMD, a list, all or native")
set(CUDA_ARCH "$ENV{SYCL_KERNELS_CUDA_ARCH}" CACHE STRING "The NVIDIA architectures: a list, or native")
set(HIP_ARCH "$ENV{SYCL_KERNELS_HIP_ARCH}" CACHE STRING "The AMD architectures: a list, or native")

foreach(option BACKEND CUDA_ARCH HIP_ARCH)
  string(REPLACE ";" "," SK_GIVEN_${option} "${${option}}")
endforeach()
