# The same sources make both adapters; only the file that binds the vendor's driver differs.
set(shared_sources
  binding.cpp clock.cpp commands.cpp context.cpp device.cpp device_info.cpp entry.cpp errors.cpp
  event.cpp kernel.cpp launch.cpp platform.cpp program.cpp queue.cpp tables.cpp)

function(sk_add_adapter api backend)
  sk_add_library(adapter_${api} SOURCES ${shared_sources} ${api}.cpp ONLY ${backend})
  if(NOT TARGET sk_adapter_${api})
    return()
  endif()
  # The runtime's loader opens adapters by this name. One translation unit builds several times
  # faster than many, and lets the launch path be inlined.
  set_target_properties(sk_adapter_${api} PROPERTIES
    OUTPUT_NAME ur_adapter_${api} SUFFIX .so.0 CXX_VISIBILITY_PRESET hidden
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(sk_adapter_${api} SYSTEM PRIVATE "${SK_SYCL_INCLUDE_DIR}")
  # The loader unloads adapters at teardown, when our exit and fork handlers must stay valid.
  target_link_options(sk_adapter_${api} PRIVATE
    "LINKER:-z,nodelete" "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endfunction()

sk_add_adapter(cuda NVIDIA)
sk_add_adapter(hip AMD)
