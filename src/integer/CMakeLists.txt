target_sources(sk_ops PRIVATE factor.cpp limb_factors.cpp matmul.cpp route.cpp)

sk_add_kernels(limbs SOURCES limbs/launch.cpp)
sk_add_kernels(hopper CODE sm_90a SOURCES hopper/launch.cpp)
# The compiler lists only the headers that its host pass reads.
set_property(SOURCE hopper/launch.cpp PROPERTY OBJECT_DEPENDS
  "${CMAKE_CURRENT_SOURCE_DIR}/hopper/kernel.hpp" "${CMAKE_CURRENT_SOURCE_DIR}/hopper/ptx.hpp")

function(add_cpu_library instruction_set)
  set(name exact_${instruction_set})
  sk_add_library(${name} FOLDER spirv SOURCES cpu/cpu.cpp LINK sk_core tbb)
  # Hidden, so that one instruction set's inline functions never stand in for another's.
  target_compile_options(sk_${name} PRIVATE -fvisibility=hidden ${ARGN})
endfunction()

add_cpu_library(avx2 -mavx2)
add_cpu_library(avx512 -mavx512bw -mavx512vnni)
