// The LAPACK in OpenBLAS.
#include "libraries/fortran/lapack.hpp"

#include "libraries/openblas/build.hpp"

namespace sk::lapack {
namespace {

void open(const char* path) {
  const VendorLibrary library(path);
  const openblas::Build build = openblas::build_of(library, path);
  const auto symbol = [&](const std::string& name) { return build.symbol(name); };
  build.has_wide_integers ? fortran::bind<std::int64_t>(library, symbol)
                          : fortran::bind<std::int32_t>(library, symbol);
}

constexpr Backend kTable = fortran::table(open);

}  // namespace
}  // namespace sk::lapack

const sk::Table* sk_table() { return &sk::lapack::kTable; }
