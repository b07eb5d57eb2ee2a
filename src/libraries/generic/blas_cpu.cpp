// The generic kernels for CPUs. A work-item is a thread's worth of work, in explicit vectors.
#include "libraries/generic/vectors.hpp"

namespace sk::blas::generic {
namespace {

/// The results [top, bottom) x [left, right) of one matrix, over the depths [start, end).
struct Block {
  Int slice, member, top, bottom, left, right, start, end;
};

/// Cuts the product into blocks of `rows` x `columns` results and shares them among the cores.
template <class P, class Body>
void for_each_block(Device& device, const Gemm& product, const P& p, Int rows, Int columns,
                    Body body) {
  const Int down = divide_up(p.m, rows), across = divide_up(p.n, columns);
  const Int blocks = p.slices * p.batch * down * across, depth = divide_up(p.k, p.slices * 64) * 64;
  const double worth = std::min(product.work() / (1 << 15), 16.0 * device.info().compute_units);
  const Int share = divide_up(blocks, std::max<Int>(worth, 1));
  const auto kernel = [=](sycl::nd_item<1> item) [[sycl::reqd_work_group_size(1)]] {
    // Given a work-item's own id, the device would spend a second widening these vectors further.
    const Int first = item.get_group(0) * share;
    Int j = first % across, i = first / across % down;
    Int member = first / across / down % p.batch, slice = first / across / down / p.batch;
    for (Int left = std::min(share, blocks - first); left > 0; --left) {
      body(Block{slice, member, i * rows, std::min(i * rows + rows, p.m), j * columns,
                 std::min(j * columns + columns, p.n), slice * depth,
                 std::min(slice * depth + depth, p.k)});
      // Counting on is far cheaper than dividing, for a batch of tiny matrices.
      if (++j < across) continue;
      j = 0;
      if (++i < down) continue;
      i = 0;
      if (++member < p.batch) continue;
      member = 0;
      ++slice;
    }
  };
  device.stream().submit(product.uses, product.cost(), [&](sycl::queue& queue) {
    sycl::ext::oneapi::experimental::nd_launch(
        queue, sycl::nd_range<1>(divide_up(blocks, share), 1), kernel);
  });
}

template <class P>
void add_up_slices(Device& device, const Gemm& product, const P& p) {
  P whole = p;
  whole.slices = 1;
  for_each_block(device, product, whole, 1, 1024, [=](const Block& block) SK_INLINE_LAMBDA {
    for (Int j = block.left; j < block.right; ++j) {
      typename P::Sum sum{};
      for (Int slice = 0; slice < p.slices; ++slice)
        sum = add(sum, p.partial_sum(slice, block.member, block.top, j));
      p.store(block.member, block.top, j, sum);
    }
  });
}

/// As `for_each_block`, cutting the depth too where there are too few blocks or a float's sum would
/// drift.
template <class P, class Body>
void for_each_slice(Device& device, const Gemm& product, P p, Int rows, Int columns, Body body) {
  const Int blocks = p.batch * divide_up(p.m, rows) * divide_up(p.n, columns);
  const Int to_share = std::min(2 * device.info().compute_units / blocks, p.k / 512);
  const Int for_accuracy = std::min(p.k >> 15, (1 << 16) / p.results());
  const Array scratch =
      p.cut(device, product.work() < 1 << 17 ? 1 : std::max(to_share, for_accuracy));
  for_each_block(device, product, p, rows, columns,
                 [=](const Block& block) SK_INLINE_LAMBDA { body(p, block); });
  if (p.slices > 1) add_up_slices(device, product, p);
}

/// Rows whose elements can also be reached one by one.
template <class Sum, int Count>
union Rows {
  Row<Sum> rows[Count];
  Sum elements[Count * kWidth<Sum>];
};

template <class P, class Sum, int Count>
SK_INLINE void store_row(const P& p, const Block& block, Int i, const Rows<Sum, Count>& totals) {
  const Int columns = block.right - block.left;
  Int j = 0;
  if (!p.partial && !p.has_alpha && !p.has_beta && p.c.column_stride == 1) {
    for (; j + kWidth<Sum> <= columns; j += kWidth<Sum>) {
      store<Sum>(p.c.at(block.member, i, block.left + j), totals.rows[j / kWidth<Sum>]);
    }
  }
#pragma unroll 1
  for (; j < columns; ++j)
    p.store_slice(block.slice, block.member, i, block.left + j, totals.elements[j]);
}

/// Each result as a dot product: for tiny matrices, and operands contiguous along the depth.
struct Dots {
  template <class P>
  SK_INLINE void operator()(const P& p, const Block& block) const {
    using Sum = P::Sum;
    const Int depth = block.end - block.start;
    const bool vectors = p.a.column_stride == 1 && p.b.row_stride == 1 && depth >= kWidth<Sum>;
    for (Int j = block.left; j < block.right; ++j) {
      for (Int i = block.top; i < block.bottom; ++i) {
        const auto* const a = p.a.at(block.member, i, block.start);
        const auto* const b = p.b.at(block.member, block.start, j);
        Sum sum{};
        Int d = 0;
        if (vectors) {
          Sums<Sum> even, odd;
          for (; d + 2 * kWidth<Sum> <= depth; d += 2 * kWidth<Sum>) {
            even.add(load<Sum>(a + d), load<Sum>(b + d));
            odd.add(load<Sum>(a + d + kWidth<Sum>), load<Sum>(b + d + kWidth<Sum>));
          }
          if (d + kWidth<Sum> <= depth) {
            even.add(load<Sum>(a + d), load<Sum>(b + d));
            d += kWidth<Sum>;
          }
          sum = add_lanes<Sum>(even.total() + odd.total());
        }
#pragma unroll 1
        for (; d < depth; ++d) {
          sum = multiply_add(convert<Sum>(a[d * p.a.column_stride]),
                             convert<Sum>(b[d * p.b.row_stride]), sum);
        }
        p.store_slice(block.slice, block.member, i, j, sum);
      }
    }
  }
};

/// One row of results as a combination of b's contiguous rows, which it reads once and in order.
struct Combination {
  static constexpr int kRows = 256;

  template <class P>
  SK_INLINE void operator()(const P& p, const Block& block) const {
    using Sum = P::Sum;
    const Int columns = block.right - block.left, whole = columns / kWidth<Sum>;
    Rows<Sum, kRows> totals;
    for (Int v = 0; v < divide_up(columns, kWidth<Sum>); ++v) totals.rows[v] = 0;

    const auto add_rows = [&]<int Count>(Int first) SK_INLINE_LAMBDA {
      const auto* const b = p.b.at(block.member, first, block.left);
      Sum a[Count];
#pragma unroll
      for (int r = 0; r < Count; ++r)
        a[r] = convert<Sum>(*p.a.at(block.member, block.top, first + r));
      for (Int v = 0; v < whole; ++v) {
        Sums<Sum> sums;
#pragma unroll
        for (int r = 0; r < Count; ++r)
          sums.add_scaled(a[r], load<Sum>(b + r * p.b.row_stride + v * kWidth<Sum>));
        totals.rows[v] += sums.total();
      }
#pragma unroll 1
      for (Int j = whole * kWidth<Sum>; j < columns; ++j) {
        Sum sum{};
#pragma unroll
        for (int r = 0; r < Count; ++r)
          sum = multiply_add(a[r], convert<Sum>(b[r * p.b.row_stride + j]), sum);
        totals.elements[j] = add(totals.elements[j], sum);
      }
    };
    Int d = block.start;
    for (; d + 4 <= block.end; d += 4) add_rows.template operator()<4>(d);
    for (; d < block.end; ++d) add_rows.template operator()<1>(d);

    store_row(p, block, block.top, totals);
  }
};

/// Packs both operands into the cache, and keeps a few rows of results in registers.
struct Tiles {
  static constexpr int kHeight = 192;
  static constexpr int kRowsAcross = 16;
  static constexpr int kDepth = 128;

  template <class P>
  SK_INLINE void operator()(const P& p, const Block& block) const {
    using Sum = P::Sum;
    constexpr int kResident = Sums<Sum>::kResident;
    const int height = block.bottom - block.top, columns = block.right - block.left;
    const int across = divide_up(columns, kWidth<Sum>);
    Rows<Sum, kRowsAcross> totals[kHeight];
    Rows<Sum, kRowsAcross * kDepth> packed_b;
    Sum packed_a[kDepth][kResident];

    Int start = block.start;
    do {
      const int depth = std::clamp<Int>(block.end - start, 0, kDepth);
      pack_b(p, block, start, depth, packed_b);
      for (int top = 0; top < height; top += kResident) {
        pack_a(p, block, block.top + top, start, depth, packed_a);
        for (int v = 0; v < across; ++v) {
          Sums<Sum> sums[kResident];
#pragma unroll 2
          for (int d = 0; d < depth; ++d) {
#pragma unroll
            for (int r = 0; r < kResident; ++r)
              sums[r].add_scaled(packed_a[d][r], packed_b.rows[v * kDepth + d]);
          }
#pragma unroll
          for (int r = 0; r < kResident; ++r) {
            Row<Sum>& total = totals[top + r].rows[v];
            total = start == block.start ? sums[r].total() : total + sums[r].total();
          }
        }
      }
    } while ((start += kDepth) < block.end);

    for (int i = 0; i < height; ++i) store_row(p, block, block.top + i, totals[i]);
  }

  /// Rows past the edge repeat the last one; their results are dropped.
  template <class P, class Sum, int Count>
  static SK_INLINE void pack_a(const P& p, const Block& block, Int top, Int start, int depth,
                               Sum (&packed)[kDepth][Count]) {
    const typename P::In* rows[Count];
#pragma unroll
    for (int r = 0; r < Count; ++r)
      rows[r] = p.a.at(block.member, std::min(top + r, block.bottom - 1), start);
    for (int d = 0; d < depth; ++d) {
#pragma unroll
      for (int r = 0; r < Count; ++r) packed[d][r] = convert<Sum>(rows[r][d * p.a.column_stride]);
    }
  }

  template <class P, class Sum, int Count>
  static SK_INLINE void pack_b(const P& p, const Block& block, Int start, int depth,
                               Rows<Sum, Count>& packed) {
    const int columns = block.right - block.left;
    const int whole = p.b.column_stride == 1 ? columns / kWidth<Sum> : 0;
    for (int d = 0; d < depth; ++d) {
      const auto* const row = p.b.at(block.member, start + d, block.left);
      for (int v = 0; v < whole; ++v)
        packed.rows[v * kDepth + d] = load<Sum>(row + v * kWidth<Sum>);
    }
    if (columns % kWidth<Sum> != 0) {
      for (int d = 0; d < depth; ++d) packed.rows[columns / kWidth<Sum> * kDepth + d] = 0;
    }
    // Column by column: many columns at once, a power of two apart, would evict each other.
    for (int j = whole * kWidth<Sum>; j < columns; ++j) {
      const auto* const column = p.b.at(block.member, start, block.left + j);
      Sum* const lane = packed.elements + j / kWidth<Sum> * kDepth * kWidth<Sum> + j % kWidth<Sum>;
      for (int d = 0; d < depth; ++d)
        lane[d * kWidth<Sum>] = convert<Sum>(column[d * p.b.row_stride]);
    }
  }
};

/// The vectors run along n, so that should be the long side or, if both are, the contiguous one.
bool is_better_transposed(const Gemm& p) {
  if (std::min(p.m, p.n) < 8) return p.m > p.n;
  return std::abs(p.c.row_stride) < std::abs(p.c.column_stride);
}

void multiply(Device& device, const Gemm& given) {
  const Gemm product = is_better_transposed(given) ? given.transposed() : given;
  with_problem(product, [&]<class P>(const P& p) {
    constexpr Int kVector = kWidth<typename P::Sum>;
    const bool along_depth = p.a.column_stride == 1 && p.b.row_stride == 1;
    if (p.m < 3 && p.b.column_stride == 1 && p.n > 1 && p.n * p.k >= 64) {
      for_each_slice(device, product, p, 1, Combination::kRows * kVector, Combination{});
    } else if (p.m < 3 || 1.0 * p.m * p.n * p.k < 200 ||
               (along_depth && p.m < 8 && p.k >= 4 * kVector)) {
      for_each_slice(device, product, p, p.m, 64, Dots{});
    } else {
      // Blocks of equal height, and lower ones where cores would otherwise idle.
      const Int columns = Tiles::kRowsAcross * kVector, across = p.batch * divide_up(p.n, columns);
      const Int down =
          std::max(divide_up(p.m, Tiles::kHeight),
                   std::min(divide_up(2 * device.info().compute_units, across), p.m / 48));
      for_each_slice(device, product, p, divide_up(p.m, 6 * down) * 6, columns, Tiles{});
    }
  });
}

}  // namespace
}  // namespace sk::blas::generic

const sk::Table* sk_table() {
  using namespace sk::blas::generic;
  return &kTable<multiply>;
}
