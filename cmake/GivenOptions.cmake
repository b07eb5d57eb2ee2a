# Sets SK_GIVEN_OPTIONS to the options that this CMake was started with, one -D on each line, for
# the build in the lasting folder. Include this first, before the project adds to the cache.

# These describe scikit-build-core's own folder, or are settled by Toolchain.cmake.
set(kept_back "SKBUILD.*|PYTHON_.*|Python3_.*|Python_NumPy_.*"
              "CMAKE_(GENERATOR|INSTALL_PREFIX|MAKE_PROGRAM|CXX_COMPILER)")
list(JOIN kept_back "|" kept_back)

set(SK_GIVEN_OPTIONS "")
get_property(names DIRECTORY PROPERTY CACHE_VARIABLES)
foreach(name IN LISTS names)
  get_property(type CACHE ${name} PROPERTY TYPE)
  if(NOT type MATCHES "INTERNAL|STATIC" AND NOT name MATCHES "^(${kept_back})$")
    string(APPEND SK_GIVEN_OPTIONS "-D${name}:${type}=${${name}}\n")
  endif()
endforeach()
