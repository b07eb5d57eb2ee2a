sk_add_library(libraries SOURCES gemm.cpp loader.cpp LINK sk_core)

# A back end is libsk_<domain>_<folder>.so, from <folder>/<domain>.cpp.
function(sk_add_backend domain folder)
  sk_add_library(${domain}_${folder} SOURCES ${folder}/${domain}.cpp LINK sk_core ${ARGN})
endfunction()

sk_add_backend(blas openblas)
sk_add_backend(blas cuda SYCL ONLY NVIDIA)
sk_add_backend(blas rocm SYCL ONLY AMD)

sk_add_backend(lapack openblas)
sk_add_backend(lapack mkl)
sk_add_backend(lapack cuda SYCL ONLY NVIDIA)
sk_add_backend(lapack rocm SYCL ONLY AMD)
foreach(code IN LISTS SK_CODES)
  if(code MATCHES "^sm_")
    sk_add_kernels(lapack_pivots CODE ${code} SOURCES cuda/lapack_kernels.cpp)
  endif()
endforeach()

sk_add_backend(fft mkl LINK tbb)
sk_add_backend(fft cuda SYCL ONLY NVIDIA)
sk_add_backend(fft rocm SYCL ONLY AMD)

sk_add_kernels(blas_generic_gpu SOURCES generic/blas_gpu.cpp LINK sk_core)
sk_add_kernels(blas_generic_cpu CODE spirv SOURCES generic/blas_cpu.cpp LINK sk_core)
# Its wide vectors are only ever passed inside kernels.
set_property(SOURCE generic/blas_cpu.cpp PROPERTY COMPILE_OPTIONS -Wno-psabi)

# Building needs nothing of oneMKL's. Empty libraries with its sonames make the loader bind ours
# to the real ones.
set(empty "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
file(CONFIGURE OUTPUT "${empty}" CONTENT "")
function(sk_link_to_mkl target)
  foreach(soname ${ARGN})
    if(NOT TARGET ${soname})
      add_library(${soname} SHARED "${empty}")
      set_target_properties(${soname} PROPERTIES SUFFIX "")
    endif()
    target_link_libraries(${target} PRIVATE -Wl,--push-state,--no-as-needed ${soname} -Wl,--pop-state)
  endforeach()
endfunction()

sk_add_backend(blas mkl_sycl SYCL)
sk_link_to_mkl(sk_blas_mkl_sycl mkl_sycl_blas.so.5)
sk_add_backend(lapack mkl_sycl SYCL)
sk_link_to_mkl(sk_lapack_mkl_sycl mkl_sycl_lapack.so.5)
sk_add_backend(fft mkl_sycl SYCL)
sk_link_to_mkl(sk_fft_mkl_sycl mkl_sycl_dft.so.5)

# Loads one of oneMKL's interfaces with its layers, as one group. sycl_kernels/_libraries/mkl.py
# says why, and writes over the first name and the search path.
sk_add_library(mkl_layers SOURCES "${empty}")
sk_link_to_mkl(sk_mkl_layers mkl_room_for_the_name_of_the_interface.so
  mkl_intel_ilp64.so.2 mkl_tbb_thread.so.2 mkl_core.so.2)
string(REPEAT "@" 4096 room_for_folder)
set_target_properties(sk_mkl_layers PROPERTIES INSTALL_RPATH "$ORIGIN/${room_for_folder}")
# Unlike a RUNPATH, an RPATH also serves the layers' own search for oneTBB.
target_link_options(sk_mkl_layers PRIVATE LINKER:--disable-new-dtags)
