#include "libraries/loader.hpp"

#include "core/errors.hpp"

namespace sk::libraries {
namespace {

Policy embedders;

const Table& table_of(const std::string& path) {
  const Table& table = *reinterpret_cast<decltype(&sk_table)>(library_symbol(path, "sk_table"))();
  if (table.version != kTableVersion) {
    throw DeviceError("", path, " has a table of version ", table.version,
                      ", but this build needs ", kTableVersion, "; install sycl-kernels again");
  }
  return table;
}

}  // namespace

const Table& load(const std::string& domain, const std::string& folder,
                  const std::string& library) {
  const Table& table = table_of(library_path(domain + "_" + folder));
  table.open(library.c_str());
  return table;
}

const Table& load_generic(const std::string& domain, const Device& device, bool as_gpu) {
  const char* const kind = device.info().is_cpu && !as_gpu ? "_generic_cpu" : "_generic_gpu";
  return table_of(library_path(domain + kind, device));
}

void set_policy(Policy policy) { embedders = policy; }
const Policy& policy() { return embedders; }

}  // namespace sk::libraries
