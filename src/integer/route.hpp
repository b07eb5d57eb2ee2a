// Chooses the unit that multiplies, and prepares a factor for it.
#pragma once

#include <memory>
#include <optional>

#include "integer/factor.hpp"

namespace sk::exact {

enum class Route {
  hopper,   // our own tensor-core kernel
  avx512,   // host code, with VNNI
  avx2,     // host code
  library,  // the BLAS back end's int8 product, or its generic kernel
};

bool has_route(const Device& device, Route route);
/// The forced route if the device has it, and otherwise its fastest.
Route choose_route(const Device& device);
/// Lets tests and benchmarks reach every route, at any size. Applies to the whole process.
void force_route(std::optional<Route> route);
bool is_route_forced();

/// `base_log` is that of the left operands' digits, or zero if they are whole words like these.
std::unique_ptr<Factor> prepare(Device& device, Route route, const Operand& right, int base_log,
                                Uses uses);

}  // namespace sk::exact
