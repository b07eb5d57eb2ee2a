#include "integer/factor.hpp"

namespace sk::exact {

void multiply(const Operand& left, const Factor& right, Target target, Uses uses) {
  const std::int64_t sums_per_pass =
      std::max<std::int64_t>(right.rows_per_pass() / target.rows_per_sum, 1);
  const std::int64_t step = sums_per_pass * target.rows_per_sum;
  const Operand bodies = target.bodies;
  for (std::int64_t first = 0; first < left.rows; first += step) {
    target.rows = std::min(step, left.rows - first);
    if (bodies.data) target.bodies = bodies.slice(first, target.rows);
    right.multiply_once(left.slice(first, target.rows), target, uses);
    target.data = static_cast<char*>(target.data) +
                  std::int64_t{target.sums()} * target.columns * target.word_size;
  }
}

}  // namespace sk::exact
