#include "integer/route.hpp"

#include <atomic>

#include "core/library.hpp"
#include "integer/cpu/cpu.hpp"
#include "integer/limb_factors.hpp"

namespace sk::exact {
namespace {

std::atomic<std::optional<Route>> forced_route;

bool has_avx512_vnni() {
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni");
}

}  // namespace

bool has_route(const Device& device, Route route) {
  const DeviceInfo& info = device.info();
  if (route == Route::hopper) return device.code().front() == "sm_90a";
  if (route == Route::avx512) return info.is_cpu && has_avx512_vnni();
  if (route == Route::avx2) return info.is_cpu && __builtin_cpu_supports("avx2");
  return true;
}

Route choose_route(const Device& device) {
  const std::optional<Route> forced = forced_route;
  if (forced && has_route(device, *forced)) return *forced;
  for (Route route : {Route::hopper, Route::avx512, Route::avx2}) {
    if (has_route(device, route)) return route;
  }
  return Route::library;
}

void force_route(std::optional<Route> route) { forced_route = route; }

bool is_route_forced() { return forced_route.load().has_value(); }

std::unique_ptr<Factor> prepare(Device& device, Route route, const Operand& right, int base_log,
                                Uses uses) {
  if (route == Route::hopper) return prepare_for_hopper(device, right, base_log, uses);
  if (route == Route::library) return prepare_for_library(device, right, base_log, uses);
  const auto entry = route == Route::avx512 ? SK_ENTRY(device, "exact_avx512", sk_prepare_on_cpu)
                                            : SK_ENTRY(device, "exact_avx2", sk_prepare_on_cpu);
  return std::unique_ptr<Factor>(entry(device, right, base_log, uses));
}

}  // namespace sk::exact
