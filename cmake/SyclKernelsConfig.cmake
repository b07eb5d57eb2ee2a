# find_package(SyclKernels) gives a project the options BACKEND, CUDA_ARCH and HIP_ARCH, and
#
#   sycl_kernels_add_module(<name> <source> [DESTINATION <folder>] [CHECK_BOUNDS]
#                           [DEFINES <name>[=<value>]...] [INCLUDE_DIRS <folder>...]
#                           [FLAGS <flag>...])
#
# which builds <name>.skmod, a file for sycl_kernels.load, and installs it in DESTINATION.
# The compiler is provisioned, so the project may have any C++ compiler or none.

include("${CMAKE_CURRENT_LIST_DIR}/SyclKernelsOptions.cmake")
include(CMakeFindDependencyMacro)
find_dependency(Python 3.11 COMPONENTS Interpreter)

function(sycl_kernels_add_module name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "CHECK_BOUNDS" "DESTINATION" "DEFINES;INCLUDE_DIRS;FLAGS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sycl_kernels_add_module(${name}): unknown: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  list(TRANSFORM arg_DEFINES PREPEND "-D")
  list(TRANSFORM arg_INCLUDE_DIRS PREPEND "-I")
  list(TRANSFORM arg_FLAGS PREPEND "--flag=")
  if(arg_CHECK_BOUNDS)
    list(APPEND arg_FLAGS --check-bounds)
  endif()

  # This runs in every build: the command's own cache knows the headers and what has changed.
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.skmod")
  add_custom_target(${name} ALL VERBATIM USES_TERMINAL
    COMMAND "${Python_EXECUTABLE}" -m sycl_kernels build "${source}" "--output=${output}"
            "--target=${SK_GIVEN_BACKEND}"
            "--cuda-arch=${SK_GIVEN_CUDA_ARCH}" "--hip-arch=${SK_GIVEN_HIP_ARCH}"
            ${arg_DEFINES} ${arg_INCLUDE_DIRS} ${arg_FLAGS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    BYPRODUCTS "${output}")
  if(arg_DESTINATION)
    install(FILES "${output}" DESTINATION "${arg_DESTINATION}")
  endif()
endfunction()

function(_sycl_kernels_check_options)
  set(check "import sys, sycl_kernels.kernels as k; k.choose_targets(*sys.argv[1:])")
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c "${check}"
            "${SK_GIVEN_BACKEND}" "${SK_GIVEN_CUDA_ARCH}" "${SK_GIVEN_HIP_ARCH}"
    ERROR_VARIABLE trace ERROR_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
  if(failed)
    string(REGEX MATCH "[^\n]*$" reason "${trace}")
    message(FATAL_ERROR "SyclKernels: ${reason}")
  endif()
endfunction()

_sycl_kernels_check_options()
