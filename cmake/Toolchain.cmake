# Asks sycl_kernels/toolchain for the compiler, targets and flags. Include this before project().

include("${CMAKE_CURRENT_LIST_DIR}/SyclKernelsOptions.cmake")
set(CMAKE_BUILD_TYPE Release CACHE STRING "")

# Not find_package(Python): ahead of project() it gets the suffix of extension modules wrong.
find_program(Python_EXECUTABLE NAMES python3 python REQUIRED)
set(SK_DRIVER "${Python_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/driver.py")
set(SK_TARGET_ARGUMENTS
    "--build-type=${CMAKE_BUILD_TYPE}"
    "--backend=${SK_GIVEN_BACKEND}"
    "--cuda-arch=${SK_GIVEN_CUDA_ARCH}"
    "--hip-arch=${SK_GIVEN_HIP_ARCH}")

function(sk_ask_driver result)
  execute_process(COMMAND ${SK_DRIVER} ${ARGN} OUTPUT_VARIABLE answer RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "The build cannot be set up; the reason is above.")
  endif()
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

# sk_find_folder(<variable> <distribution> <file name>): the folder where a wheel put that file.
function(sk_find_folder result distribution name)
  sk_ask_driver(path find "${distribution}" "${name}")
  cmake_path(GET path PARENT_PATH folder)
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Joins words into a command line, for the settings that CMake does not take as lists.
function(sk_quote result)
  list(TRANSFORM ARGN REPLACE "^(.+)$" "\"\\1\"" OUTPUT_VARIABLE words)
  list(JOIN words " " line)
  set(${result} "${line}" PARENT_SCOPE)
endfunction()

sk_ask_driver(settings settings ${SK_TARGET_ARGUMENTS})
cmake_language(EVAL CODE "${settings}")

file(GLOB toolchain_sources "${CMAKE_CURRENT_LIST_DIR}/../sycl_kernels/toolchain/*.py"
                            "${CMAKE_CURRENT_LIST_DIR}/../sycl_kernels/_vendors.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${toolchain_sources})

set(CMAKE_CXX_COMPILER "${SK_COMPILER}")
# CMake's own probes of the compiler need the flags too, so they are not target options. They come
# after the user's and stay out of the cache, where replacing them would bring fast-math back.
set(CMAKE_CXX_FLAGS "$ENV{CXXFLAGS}" CACHE STRING "Flags for the compiler, besides the build's own")
sk_quote(host_flags ${SK_HOST_FLAGS})
string(STRIP "${CMAKE_CXX_FLAGS} ${host_flags}" CMAKE_CXX_FLAGS)
set(CMAKE_CXX_FLAGS_DEBUG_INIT -O0)
