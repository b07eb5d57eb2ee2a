# sk_add_library(<name> SOURCES <file>... [LINK <library>...] [SYCL] [ONLY <vendor>]
#                [FOLDER <folder>])
#
# Adds the target sk_<name>, a shared library of host code in sycl_kernels/lib.
#   SYCL    It calls the SYCL runtime.
#   ONLY    For that vendor alone. If the build lacks the vendor, no target is added.
#   FOLDER  Puts it in a folder of lib.
function(sk_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SYCL" "ONLY;FOLDER" "SOURCES;LINK")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sk_add_library(${name}): unknown arguments ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(arg_ONLY AND NOT arg_ONLY IN_LIST SK_BACKENDS)
    return()
  endif()

  set(target sk_${name})
  add_library(${target} SHARED ${arg_SOURCES})
  if(arg_FOLDER)
    sk_set_up_target(${target} "lib/${arg_FOLDER}" "$ORIGIN/..")
  else()
    sk_set_up_target(${target} "lib" "$ORIGIN")
  endif()
  target_link_libraries(${target} PRIVATE ${arg_LINK} ${CMAKE_DL_LIBS} pthread)

  if(arg_SYCL)
    # Without -fsycl a file is compiled once, not once more for a device.
    target_include_directories(${target} SYSTEM PRIVATE "${SK_SYCL_INCLUDE_DIR}")
    target_compile_definitions(${target} PRIVATE SYCL_DISABLE_FSYCL_SYCLHPP_WARNING)
    target_link_libraries(${target} PRIVATE sycl)
  endif()
endfunction()

# sk_add_kernels(<name> SOURCES <file>... [LINK <library>...] [CODE <code>])
#
# Adds lib/<code>/libsk_<name>.so for each kind of code in the build: spirv, sm_70 and so on. One
# library cannot hold two architectures of a vendor, since the SYCL runtime would not choose.
#   CODE  For that kind alone, if the build has its vendor.
function(sk_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CODE" "")
  set(codes ${SK_CODES})
  if(arg_CODE)
    set(codes ${arg_CODE})
  endif()
  foreach(code IN LISTS codes)
    if(NOT SK_KERNEL_FLAGS_${code})
      continue()
    endif()
    sk_add_library(${name}_${code} FOLDER ${code} ${arg_UNPARSED_ARGUMENTS})
    set(target sk_${name}_${code})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME sk_${name})
    target_compile_options(${target} PRIVATE ${SK_KERNEL_FLAGS_${code}})
    target_link_options(${target} PRIVATE ${SK_KERNEL_FLAGS_${code}})
    if(NOT code STREQUAL "spirv")
      target_compile_definitions(${target} PRIVATE SK_ARCHITECTURE=${code})
      # Our kernels take no global offset, for which each would otherwise be compiled twice.
      target_link_options(${target} PRIVATE "SHELL:-mllvm -enable-global-offset=false")
    endif()
  endforeach()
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
