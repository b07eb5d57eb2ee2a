// Kernel and BLAS libraries are opened on first use, so that importing loads no device code.
#pragma once

#include <string>

namespace sk {

/// Whether this build holds libsk_<library>.so.
bool has_library(const std::string& library);

/// Opens libsk_<library>.so, for good. Throws DeviceError with the loader's message.
void* library_symbol(const std::string& library, const char* symbol);

}  // namespace sk

/// The `extern "C"` function `entry` of a library: `SK_ENTRY("sort", sk_sort)(queue, ...)`.
#define SK_ENTRY(library, entry)                                                   \
  ([] {                                                                            \
    static const auto function =                                                   \
        reinterpret_cast<decltype(&entry)>(::sk::library_symbol(library, #entry)); \
    return function;                                                               \
  }())
