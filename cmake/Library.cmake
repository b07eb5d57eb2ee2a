# sk_add_library(<name> SOURCES <file>... [LINK <library>...]
#                [SYCL | KERNELS] [ONLY <vendor>] [CUDA_ARCH <architecture>])
#
# Adds the target sk_<name>, a shared library in sycl_kernels/lib.
#   SYCL       Host code that calls the SYCL runtime.
#   KERNELS    Device code too, for all the build's targets.
#   ONLY       For that vendor alone. If the build lacks the vendor, no target is added.
#   CUDA_ARCH  With KERNELS and ONLY NVIDIA: replaces the build's architecture.
function(sk_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SYCL;KERNELS" "ONLY;CUDA_ARCH" "SOURCES;LINK")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sk_add_library(${name}): unknown arguments ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(arg_ONLY AND NOT arg_ONLY IN_LIST SK_BACKENDS)
    return()
  endif()

  set(target sk_${name})
  add_library(${target} SHARED ${arg_SOURCES})
  sk_set_up_target(${target} "lib" "$ORIGIN")
  target_link_libraries(${target} PRIVATE ${arg_LINK} ${CMAKE_DL_LIBS} pthread)

  if(arg_KERNELS)
    set(flags ${SK_KERNEL_FLAGS})
    if(arg_ONLY)
      set(flags ${SK_KERNEL_FLAGS_${arg_ONLY}})
    endif()
    if(arg_CUDA_ARCH)
      list(TRANSFORM flags REPLACE "_gpu_${SK_CUDA_ARCH}" "_gpu_${arg_CUDA_ARCH}")
    endif()
    target_compile_options(${target} PRIVATE ${flags})
    target_link_options(${target} PRIVATE ${flags})
    if(flags MATCHES "nvidia_gpu|amd_gpu")
      # Our kernels take no global offset, for which each would otherwise be compiled twice.
      target_link_options(${target} PRIVATE "SHELL:-mllvm -enable-global-offset=false")
    endif()
  elseif(arg_SYCL)
    # Without -fsycl a file is compiled once, not once more for a device.
    target_include_directories(${target} SYSTEM PRIVATE "${SK_SYCL_INCLUDE_DIR}")
    target_compile_definitions(${target} PRIVATE SYCL_DISABLE_FSYCL_SYCLHPP_WARNING)
    target_link_libraries(${target} PRIVATE sycl)
  endif()
endfunction()

# Builds a target straight into the package's layout, so that the source tree can import it.
function(sk_set_up_target target folder search_path)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${SK_PACKAGE_DIR}/${folder}"
    INSTALL_RPATH "${search_path}"
    BUILD_WITH_INSTALL_RPATH ON
    # Linking compiles the device code, so it must not follow every change to another library.
    LINK_DEPENDS_NO_SHARED ON)
  install(TARGETS ${target} LIBRARY DESTINATION "sycl_kernels/${folder}" NAMELINK_SKIP)
endfunction()
