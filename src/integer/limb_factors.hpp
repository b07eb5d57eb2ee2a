// The routes that multiply signed bytes on a device's matrix units.
#pragma once

#include "integer/factor.hpp"

namespace sk::exact {

std::unique_ptr<Factor> prepare_for_hopper(Device& device, const Operand& right, int base_log,
                                           Uses uses);
std::unique_ptr<Factor> prepare_for_library(Device& device, const Operand& right, int base_log,
                                            Uses uses);

}  // namespace sk::exact
