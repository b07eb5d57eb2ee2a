// Kernel and BLAS libraries are opened on first use, so that importing loads no device code.
#pragma once

#include <string>
#include <string_view>

namespace sk {

/// Whether this build holds libsk_<library>.so.
bool has_library(const std::string& library);

/// Opens libsk_<library>.so, for good. Throws DeviceError with the loader's message.
void* library_symbol(const std::string& library, const char* symbol);

/// Opens a library from its bytes, for good, since the folders that we can write to may be full or
/// may forbid running code. Throws DeviceError, which calls it `what`.
void* open_in_memory(std::string_view content, const char* what);

}  // namespace sk

/// The `extern "C"` function `entry` of a library: `SK_ENTRY("sort", sk_sort)(queue, ...)`.
#define SK_ENTRY(library, entry)                                                   \
  ([] {                                                                            \
    static const auto function =                                                   \
        reinterpret_cast<decltype(&entry)>(::sk::library_symbol(library, #entry)); \
    return function;                                                               \
  }())
