#include "libraries/loader.hpp"

#include "core/errors.hpp"
#include "core/library.hpp"

namespace sk::libraries {
namespace {

Policy embedders;

}  // namespace

const Table& load(const std::string& domain, const std::string& folder,
                  const std::string& library) {
  const std::string name = domain + "_" + folder;
  const Table& table = *reinterpret_cast<decltype(&sk_table)>(library_symbol(name, "sk_table"))();
  if (table.version != kTableVersion) {
    throw DeviceError("the ", name, " back end has a table of version ", table.version,
                      ", but this build needs ", kTableVersion, "; install sycl-kernels again");
  }
  table.open(library.c_str());
  return table;
}

void set_policy(Policy policy) { embedders = policy; }
const Policy& policy() { return embedders; }

}  // namespace sk::libraries
