cmake_minimum_required(VERSION 3.27...4.1)

include(cmake/GivenOptions.cmake)
include(cmake/Toolchain.cmake)

file(STRINGS pyproject.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(sycl_kernels VERSION ${version} LANGUAGES NONE)
message(STATUS "Back ends: ${SK_BACKENDS}; compiler: ${SK_COMPILER}")

if(SKBUILD)
  # scikit-build-core deletes its CMake folder before every build. So this one only hands over to
  # a folder that lasts, where the rest of this file is read.
  cmake_path(GET Python_EXECUTABLE PARENT_PATH python_folder)
  find_program(SK_NINJA ninja HINTS "${python_folder}" REQUIRED)
  file(WRITE "${PROJECT_BINARY_DIR}/options.txt" "${SK_GIVEN_OPTIONS}")
  add_custom_target(lasting ALL USES_TERMINAL VERBATIM
    COMMAND ${SK_DRIVER} build ${SK_TARGET_ARGUMENTS} "--options=${PROJECT_BINARY_DIR}/options.txt"
            "--cmake=${CMAKE_COMMAND}" "--ninja=${SK_NINJA}")
  # An editable install copies nothing: the source tree imports the latest build where it lies.
  file(REAL_PATH "${PROJECT_SOURCE_DIR}" source_folder)
  if(NOT CMAKE_INSTALL_PREFIX PATH_EQUAL source_folder)
    install(CODE "include([==[${SK_LASTING_DIR}/cmake_install.cmake]==])")
  endif()
  return()
endif()

enable_language(CXX)
sk_quote(CMAKE_CXX_STANDARD_LIBRARIES ${SK_LAST_LIBRARIES})
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(SK_PACKAGE_DIR "${PROJECT_BINARY_DIR}/package")
include(cmake/Library.cmake)

# The CPU device runs on oneTBB, so that library is loaded before ours, and they share its threads.
sk_find_folder(tbb_include tbb-devel tbb.h)
sk_find_folder(tbb_lib tbb libtbb.so.12)
add_library(tbb INTERFACE)
target_include_directories(tbb SYSTEM INTERFACE "${tbb_include}/..")
target_link_libraries(tbb INTERFACE -L${tbb_lib} -l:libtbb.so.12)

foreach(folder adapter core libraries ops integer fhe linalg fft random bindings)
  add_subdirectory(src/${folder})
endforeach()

list(JOIN SK_BACKENDS "\", \"" SK_BACKENDS_JSON)
configure_file(cmake/build_info.json.in "${SK_PACKAGE_DIR}/build_info.json" @ONLY)
install(FILES "${SK_PACKAGE_DIR}/build_info.json" DESTINATION sycl_kernels)
install(DIRECTORY include/ DESTINATION sycl_kernels/include)
install(DIRECTORY cmake/ DESTINATION sycl_kernels/cmake FILES_MATCHING PATTERN "SyclKernels*"
        PATTERN "__pycache__" EXCLUDE)
