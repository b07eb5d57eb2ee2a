target_sources(sk_ops PRIVATE factor.cpp limb_factors.cpp matmul.cpp route.cpp)

sk_add_kernels(limbs SOURCES limbs/launch.cpp)
sk_add_kernels(hopper CODE sm_90a SOURCES hopper/launch.cpp)
# The compiler lists only the headers that its host pass reads.
set_property(SOURCE hopper/launch.cpp PROPERTY OBJECT_DEPENDS
  "${CMAKE_CURRENT_SOURCE_DIR}/hopper/kernel.hpp" "${CMAKE_CURRENT_SOURCE_DIR}/hopper/ptx.hpp")

# The CPU device runs on oneTBB, so that library is loaded before these, and they share its threads.
sk_find_folder(tbb_include tbb-devel tbb.h)
cmake_path(GET tbb_include PARENT_PATH tbb_include)
sk_find_folder(tbb_lib tbb libtbb.so.12)

function(add_cpu_library instruction_set)
  set(name exact_${instruction_set})
  sk_add_library(${name} FOLDER spirv SOURCES cpu/cpu.cpp LINK sk_core -L${tbb_lib} -l:libtbb.so.12)
  target_include_directories(sk_${name} SYSTEM PRIVATE "${tbb_include}")
  # Hidden, so that one instruction set's inline functions never stand in for another's.
  target_compile_options(sk_${name} PRIVATE -fvisibility=hidden ${ARGN})
endfunction()

add_cpu_library(avx2 -mavx2)
add_cpu_library(avx512 -mavx512bw -mavx512vnni)
