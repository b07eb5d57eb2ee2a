// Our own kernels for stacks of small matrices, and for tall ones. Every array has one leading axis
// and some elements, and the results are the caller's, of the right shapes and types.
#pragma once

#include <optional>
#include <vector>

#include "core/array.hpp"
#include "linalg/kernels.hpp"

namespace sk::linalg {

enum class Outcome { done, failed, too_large };

/// Waits only for a task that can fail. `in_teams` has a CPU run the kernels of GPUs.
Outcome run_small(Task task, const Array& a, const std::optional<Array>& b,
                  const std::vector<Array>& results, bool in_teams);

/// The most rows that a block of `a` may have. Zero if it has too many columns.
int max_block_height(const Array& a);
/// Cuts `a` into blocks of equal height, one for each square of `r`, and factors them.
void factor_blocks(const Array& a, const std::optional<Array>& q, const Array& r);

/// A view of the main diagonals of the last two axes, of any array that has them.
Array diagonal(const Array& x);

}  // namespace sk::linalg
