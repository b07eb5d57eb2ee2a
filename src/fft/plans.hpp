// Keeps the plans that were used last, since making one costs far more than running it.
#pragma once

#include "libraries/fft.hpp"

namespace sk::fft {

/// The most plans that a device keeps.
inline constexpr int kMaxPlans = 32;

/// It is destroyed once nobody holds it and the work queued by then has ended.
std::shared_ptr<Plan> plan_for(Device& device, const Backend& backend, const Problem& problem);

int count_plans(Device& device);
/// Destroys the device's plans, and waits for it.
void release_plans(Device& device);

}  // namespace sk::fft
