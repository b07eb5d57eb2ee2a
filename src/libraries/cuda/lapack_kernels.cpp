#include "libraries/cuda/lapack_kernels.hpp"

#include <sycl_kernels/detail/launch.hpp>

namespace sk::lapack {
namespace {

/// Follows each row back through the exchanges. None after its own touches it.
struct FindOrigins : RowExchanges {
  Index first_group = 0;

  void operator()(sycl::nd_item<1> item) const {
    const Index index = item_index(item, first_group);
    if (index >= batch * rows) return;
    const int row = index % rows;
    const std::int32_t* const own = pivots + (index - row) * pivot_words;
    int origin = own[row * pivot_words] - 1;
#pragma unroll 16
    for (int earlier = row - 1; earlier >= 0; --earlier) {
      origin = own[earlier * pivot_words] - 1 == origin ? earlier : origin;
    }
    origins[index] = origin;
  }
};

struct GatherRows : RowExchanges {
  Index first_group = 0;

  void operator()(sycl::nd_item<1> item) const {
    const Index index = item_index(item, first_group);
    if (index >= batch * rows * columns) return;
    const Index row = index % rows, matrix = index / (rows * columns);
    const Index from = index - row + origins[matrix * rows + row];
    for (int word = 0; word < element_words; ++word) {
      target[index * element_words + word] = source[from * element_words + word];
    }
  }
};

}  // namespace

void sk_exchange_rows(sycl::queue& queue, const RowExchanges& task) {
  launch_in_parts(queue, covering(task.batch * task.rows, 64), FindOrigins{task});
  launch_in_parts(queue, covering(task.batch * task.rows * task.columns, 256), GatherRows{task});
}

}  // namespace sk::lapack
