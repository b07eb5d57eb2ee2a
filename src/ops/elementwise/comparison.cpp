#include "ops/elementwise/family.hpp"

void sk::sk_apply(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, Function function,
                  DType type, const DType* sources) {
  using enum Family;
  apply_in<predicate, comparison, bounds, selection>(queue, device, plan, function, type, sources);
}
