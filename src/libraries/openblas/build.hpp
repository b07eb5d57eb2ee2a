// OpenBLAS's builds differ in their symbols' names and in the width of their integers.
#pragma once

#include <cstring>

#include "libraries/vendor_library.hpp"

namespace sk::openblas {

struct Build {
  /// What it puts around the name of each symbol.
  const char *prefix, *suffix;
  bool has_wide_integers = false;

  std::string symbol(const auto&... name) const { return concat(prefix, name..., suffix); }
};

inline Build build_of(const VendorLibrary& library, const char* path) {
  // NumPy's wheels and scipy-openblas64; conda-forge's libopenblas-ilp64; most others.
  for (Build build : {Build{"scipy_", "64_"}, Build{"", "64_"}, Build{"", ""}}) {
    const std::string symbol = build.symbol("openblas_get_config");
    if (!library.has(symbol.c_str())) continue;
    // The names do not tell the width: Debian's 64-bit build has the plain ones.
    const char* (*configuration)();
    library.bind(configuration, symbol.c_str());
    build.has_wide_integers = std::strstr(configuration(), "USE64BITINT");
    return build;
  }
  throw DeviceError(path, " is not OpenBLAS: it has no openblas_get_config");
}

}  // namespace sk::openblas
