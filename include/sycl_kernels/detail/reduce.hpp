// The one reduction kernel: a pass over a Fold. The host repeats it on the partial results.
#pragma once

#include <sycl_kernels/detail/cursor.hpp>
#include <sycl_kernels/detail/functions.hpp>
#include <sycl_kernels/detail/ordering.hpp>

namespace sk {

// A reducer has `Value`, `identity()`, `combine(a, b)` and `store(fold, at, value)`.

template <class T>
SK_INLINE void store_result(const Fold& fold, Index at, T value) {
  global<T>(fold.out)[at] = value;
  if (fold.echo) *global<T>(fold.echo) = value;
}

template <class T, bool kProduct>
struct Accumulator {
  using Value = T;
  static T identity() { return convert<T>(kProduct ? 1 : 0); }
  static T combine(T a, T b) {
    if constexpr (kProduct) {
      return fn::multiply(a, b);
    } else {
      return fn::add(a, b);
    }
  }
  void store(const Fold& fold, Index at, T value) const {
    if constexpr (Real<T>) {
      if (fold.divisor) value /= fold.divisor;
    } else if constexpr (ComplexNumber<T>) {
      if (fold.divisor) value = {value.re / fold.divisor, value.im / fold.divisor};
    }
    store_result(fold, at, value);
  }
};

/// The element with the largest key.
template <class Key>
struct Extreme {
  using Value = Key;
  Ordering ordering;
  static Key identity() { return 0; }
  static Key combine(Key a, Key b) { return a < b ? b : a; }
  template <class T, int Width>
  SK_INLINE Pack<Key, Width> keys(const Pack<T, Width>& pack) const {
    return each([this](T x) { return ordering.key(__builtin_bit_cast(Key, x)); }, pack);
  }
  void store(const Fold& fold, Index at, Key key) const {
    store_result(fold, at, ordering.bits(key));
  }
};

/// `Body` is a reducer with `kOperands`, `kWidth` and `terms(cursor, first_index, index_step)`,
/// which gives a Pack of values.
template <class Body, bool kDense>
struct ReduceKernel {
  static constexpr int kCount = Body::kOperands;
  using Value = typename Body::Value;
  Layout<kCount> layout;
  Fold fold;
  Body body;
  Index first_group = 0;

  SK_INLINE void operator()(sycl::nd_item<3> item) const {
    if constexpr (kChunked) {
      fold_in_group(item);
    } else {
      fold_alone(item);
    }
  }

 private:
  template <int Width>
  using Values = Pack<Value, Width>;

  template <int Width>
  SK_INLINE static Values<Width> identities() {
    return splat<Width>(Body::identity());
  }
  template <int Width>
  SK_INLINE static Values<Width> combine(const Values<Width>& a, const Values<Width>& b) {
    return each([](Value x, Value y) { return Body::combine(x, y); }, a, b);
  }

  template <int Width>
  SK_INLINE static Values<Width> first(int count, Values<Width> values) {
#pragma unroll
    for (int i = 0; i < Width; ++i) {
      if (i >= count) values.at[i] = Body::identity();
    }
    return values;
  }

  template <class Cursor>
  SK_INLINE auto terms(Cursor cursor, Index row) const {
    cursor.position.outer[0] = row;
    const Index index = fold.wrapped ? row * layout.grid.inner + cursor.position.inner : row;
    return body.terms(cursor, index, fold.wrapped ? 1 : 0);
  }

  /// Folds `Count` rows as a tree, so that their loads are in flight together.
  template <int Count, class Cursor>
  SK_INLINE auto fold_few(const Cursor& cursor, Index row, Index step) const {
    if constexpr (Count == 1) {
      return terms(cursor, row);
    } else {
      return combine(fold_few<Count / 2>(cursor, row, step),
                     fold_few<Count / 2>(cursor, row + Count / 2 * step, step));
    }
  }

  /// Short runs at two levels keep a float sum's error as small as a pairwise sum's.
  template <int AtOnce, class Cursor>
  SK_INLINE auto fold_rows(const Cursor& cursor, Index row, Index end, Index step) const {
    auto total = identities<Cursor::kWidth>();
    const Index last_start = end - (AtOnce - 1) * step;
    while (row < last_start) {
      auto run = identities<Cursor::kWidth>();
      const Index run_end = std::min(last_start, row + (AtOnce == 1 ? 16 : 32) * step);
#pragma nounroll
      for (; row < run_end; row += AtOnce * step)
        run = combine(run, fold_few<AtOnce>(cursor, row, step));
      total = combine(total, run);
    }
    if constexpr (AtOnce > 1) {
#pragma nounroll
      for (; row < end; row += step) total = combine(total, terms(cursor, row));
    }
    return total;
  }

  SK_INLINE void fold_alone(sycl::nd_item<3> item) const {
    const Grid& grid = layout.grid;
    const Index plane = item.get_global_id(0), segment = item.get_global_id(1);
    const Index column = item.get_global_id(2);
    if (column >= grid.inner || segment >= fold.segments || plane >= grid.planes) return;
    const Position position(grid, plane, 0, column);
    const StridedCursor<kCount> strided{layout, position};
    const Index row = segment * fold.segment, end = std::min(row + fold.segment, grid.rows);
    auto total = fold_rows<4>(ElementCursor<kCount, kDense>{layout, position}, row, end, 1);
    if (segment == 0 && fold.tail > 0) {
      if (column < fold.tail) total = combine(total, terms(strided, grid.rows));
    }
    body.store(fold, (plane * fold.segments + segment) * grid.inner + column, total.at[0]);
  }

  /// Folds the values of `count` work-items, `spacing` apart, into the one of rank 0.
  template <int Width>
  SK_INLINE static Values<Width> fold_team(sycl::nd_item<3> item, Value* shared, Values<Width> own,
                                           unsigned rank, unsigned count, unsigned spacing) {
    auto* const slots = reinterpret_cast<Values<Width>*>(shared) + item.get_local_id(2);
    for (unsigned half = count / 2; half > 0; half /= 2) {
      // Each work-item writes once, in the round in which it drops out.
      if (rank >= half && rank < 2 * half) *slots = own;
      sycl::group_barrier(item.get_group());
      if (rank < half) own = combine(own, slots[half * spacing]);
    }
    return own;
  }

  SK_INLINE void fold_in_group(sycl::nd_item<3> item) const {
    constexpr int kWidth = Body::kWidth;
    const Grid& grid = layout.grid;
    // A team of lanes x depth work-items takes one tile of columns of one segment.
    const int lane_bits = sycl::ctz(fold.lanes), team_bits = sycl::ctz(fold.lanes * fold.depth);
    const unsigned id = item.get_local_id(2);
    const unsigned lane = id & (fold.lanes - 1), level = (id >> lane_bits) & (fold.depth - 1);
    const std::uint64_t team = item_index(item, first_group) >> team_bits;
    const std::uint64_t tiles = (ceil_div(grid.inner, kWidth) + fold.lanes - 1) >> lane_bits;
    const std::uint64_t slot = team / tiles, plane = slot / fold.segments;
    const Index segment = slot - plane * fold.segments;
    const Index column = ((team - slot * tiles) * fold.lanes + lane) * kWidth;
    const auto length_within = [&](Index extent) -> int {
      return static_cast<Index>(plane) < grid.planes ? std::clamp<Index>(extent - column, 0, kWidth)
                                                     : 0;
    };

    ChunkCursor<kCount, kWidth> cursor(layout, plane, 0, column, length_within(grid.inner));
    auto total = identities<kWidth>();
    if (cursor.length > 0) {
      const Index row = segment * fold.segment, end = std::min(row + fold.segment, grid.rows);
      total = cursor.is_whole_in_every_row()
                  ? fold_rows<4>(WholeCursor<kCount, kWidth>{cursor}, row + level, end, fold.depth)
                  : fold_rows<1>(cursor, row + level, end, fold.depth);
    }
    const int length = cursor.length;
    cursor.length = segment == 0 ? length_within(fold.tail) : 0;
    if (cursor.length > 0) total = combine(total, first(cursor.length, terms(cursor, grid.rows)));
    total = first(length, total);

    Value* const shared =
        *sycl::ext::oneapi::group_local_memory_for_overwrite<Value[kWidth * kGroupSize]>(
             item.get_group())
             .get();
    if (fold.wrapped) {
      Values<1> one{total.at[0]};
#pragma unroll
      for (int i = 1; i < kWidth; ++i) one.at[0] = Body::combine(one.at[0], total.at[i]);
      one = fold_team(item, shared, one, lane, fold.lanes, 1);
      if (lane == 0 && length > 0) body.store(fold, slot, one.at[0]);
      return;
    }
    total = fold_team(item, shared, total, level, fold.depth, fold.lanes);
    if (level != 0) return;
#pragma unroll
    for (int i = 0; i < kWidth; ++i) {
      if (i < length) body.store(fold, slot * grid.inner + column + i, total.at[i]);
    }
  }
};

inline sycl::nd_range<3> reduce_range(const DeviceInfo& device, const Grid& grid, const Fold& fold,
                                      int width) {
  if (!device.runs_spirv()) {
    const Index tiles = ceil_div(grid.inner, fold.lanes * width);
    const Index items = grid.planes * fold.segments * tiles * fold.lanes * fold.depth;
    return {sycl::range<3>(1, 1, round_up(items, kGroupSize)), sycl::range<3>(1, 1, kGroupSize)};
  }
  const Index most = std::min<Index>(group_size(device), 2048);
  return covering(grid.planes, fold.segments, grid.inner, most, most);
}

template <class Body>
void launch_reduce(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, const Fold& fold,
                   Body body = {}) {
  const sycl::nd_range<3> range = reduce_range(device, plan.grid, fold, Body::kWidth);
  launch_plan<ReduceKernel, Body>(queue, device, plan, range, fold, body);
}

}  // namespace sk
