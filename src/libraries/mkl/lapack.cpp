// The LAPACK in oneMKL's C interface.
#include "libraries/fortran/lapack.hpp"

namespace sk::lapack {
namespace {

void open(const char* path) {
  // These symbols take 64-bit integers in each of oneMKL's interface layers.
  const auto symbol = [](const std::string& name) { return name + "64"; };
  fortran::bind<std::int64_t>(VendorLibrary(path), symbol);
}

constexpr Backend kTable = fortran::table(open);

}  // namespace
}  // namespace sk::lapack

const sk::Table* sk_table() { return &sk::lapack::kTable; }
