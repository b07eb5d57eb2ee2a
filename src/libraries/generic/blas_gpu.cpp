// The generic kernels for GPUs: one with tiles in local memory, and one for products too small or
// too thin to fill a tile.
#include <sycl_kernels/detail/launch.hpp>

#include "libraries/generic/problem.hpp"

namespace sk::blas::generic {
namespace {

constexpr int kGroup = 256;
constexpr int kTile = 64;  // a group's results are kTile x kTile
constexpr int kPatch = 4;  // and a work-item's kPatch x kPatch
constexpr int kTileDepth = 16;
constexpr int kLoads = kTile * kTileDepth / kGroup;
constexpr double kSmallWork = 1 << 22;  // multiply-adds that make too few tiles to fill a GPU

/// Calls `body(item, task, local memory)` with a whole group for each of `tasks`.
template <class Local, class Body>
void for_each_group(sycl::queue& queue, Int tasks, Body body) {
  namespace oneapi = sycl::ext::oneapi;
  // HIP counts a launch's work-items in 32 bits.
  const Int groups = std::min<Int>(tasks, 1 << 22);
  launch(queue, covering(groups * kGroup, kGroup), [=](sycl::nd_item<1> item) {
    Local& local = *oneapi::group_local_memory_for_overwrite<Local>(item.get_group());
    for (Int task = item.get_group(0); task < tasks; task += groups) body(item, task, local);
  });
}

/// Splits off the fastest of the indices that `index` combines.
SK_INLINE Int take(Int& index, Int extent) {
  const Int quotient = static_cast<std::uint64_t>(index) / extent;
  return std::exchange(index, quotient) - quotient * extent;
}

/// Work-items enough to hide the latency of memory.
Int busy_items(const Device& device) { return Int{2048} * device.info().compute_units; }

template <class Sum>
struct alignas(16) Patch {
  Sum at[kPatch];
};

/// The extra patch moves each depth to other banks.
template <class Sum>
using Panel = Patch<Sum>[kTileDepth][kTile / kPatch + 1];

/// One work-item's share of bringing rows of a, or columns of b, into local memory.
template <class In, class Sum>
class PanelLoader {
 public:
  SK_INLINE PanelLoader(const In* corner, Int side_stride, Int depth_stride, Int side, int id)
      : depth_stride_(depth_stride), side_(std::min<Int>(side, kTile)) {
    // Neighbouring work-items read neighbouring elements.
    const bool by_depth = std::abs(depth_stride) < std::abs(side_stride);
    position_ = by_depth ? id / kTileDepth : id % kTile;
    depth_ = by_depth ? id % kTileDepth : id / kTile;
    position_step_ = by_depth ? kGroup / kTileDepth : 0;
    depth_step_ = by_depth ? 0 : kGroup / kTile;
    next_ = corner + position_ * side_stride + depth_ * depth_stride;
    step_ = position_step_ * side_stride + depth_step_ * depth_stride;
  }

  /// Reads the next panel into registers, with zeros past the edges.
  SK_INLINE void fetch(Int depth_left) {
    const int depth = std::min<Int>(depth_left, kTileDepth);
#pragma unroll
    for (int r = 0; r < kLoads; ++r) {
      const bool inside =
          position_ + r * position_step_ < side_ && depth_ + r * depth_step_ < depth;
      values_[r] = inside ? In(next_[r * step_]) : In{};
    }
    next_ += kTileDepth * depth_stride_;
  }

  SK_INLINE void store(Panel<Sum>& panel) const {
#pragma unroll
    for (int r = 0; r < kLoads; ++r) {
      const unsigned position = position_ + r * position_step_;
      panel[depth_ + r * depth_step_][position / kPatch].at[position % kPatch] =
          convert<Sum>(values_[r]);
    }
  }

 private:
  const In* next_;
  Int step_, depth_stride_;
  int side_, position_, depth_, position_step_, depth_step_;
  In values_[kLoads];
};

template <class Sum>
struct Panels {
  Panel<Sum> a, b;

  SK_INLINE void multiply(int row, int column, Patch<Sum> (&sums)[kPatch]) const {
#pragma unroll
    for (int depth = 0; depth < kTileDepth; ++depth) {
      const Patch<Sum> x = a[depth][row], y = b[depth][column];
#pragma unroll
      for (int i = 0; i < kPatch; ++i) {
#pragma unroll
        for (int j = 0; j < kPatch; ++j)
          sums[i].at[j] = multiply_add(x.at[i], y.at[j], sums[i].at[j]);
      }
    }
  }
};

template <class P>
void launch_tiles(sycl::queue& queue, const P& p) {
  using Sum = P::Sum;
  using Loader = PanelLoader<typename P::In, Sum>;
  const Int down = divide_up(p.m, kTile), across = divide_up(p.n, kTile);
  const Int slice_depth = divide_up(p.k, p.slices * kTileDepth) * kTileDepth;
  const Int tasks = p.slices * p.batch * down * across;
  for_each_group<Panels<Sum>>(
      queue, tasks, [=](sycl::nd_item<1> item, Int task, Panels<Sum>& panels) SK_INLINE_LAMBDA {
        const Int left = take(task, across) * kTile, top = take(task, down) * kTile;
        const Int member = take(task, p.batch), slice = task, start = slice * slice_depth;
        const int id = item.get_local_id(0), row = id / (kTile / kPatch),
                  column = id % (kTile / kPatch);
        Loader a(p.a.at(member, top, start), p.a.row_stride, p.a.column_stride, p.m - top, id);
        Loader b(p.b.at(member, start, left), p.b.column_stride, p.b.row_stride, p.n - left, id);

        Patch<Sum> sums[kPatch] = {};
        Int depth_left = std::min(slice_depth, p.k - start);
        a.fetch(depth_left);
        b.fetch(depth_left);
        while (depth_left > 0) {
          a.store(panels.a);
          b.store(panels.b);
          sycl::group_barrier(item.get_group());
          // These loads are in flight during the arithmetic.
          depth_left -= kTileDepth;
          a.fetch(std::max<Int>(depth_left, 0));
          b.fetch(std::max<Int>(depth_left, 0));
          panels.multiply(row, column, sums);
          sycl::group_barrier(item.get_group());
        }

#pragma unroll
        for (int r = 0; r < kPatch * kPatch; ++r) {
          const Int i = top + row * kPatch + r / kPatch, j = left + column * kPatch + r % kPatch;
          if (i < p.m && j < p.n)
            p.store_slice(slice, member, i, j, sums[r / kPatch].at[r % kPatch]);
        }
      });
}

/// The sum of `term(first)`, `term(first + step)`... below `end`, with many loads in flight.
template <class Sum>
SK_INLINE Sum sum_every(Int first, Int step, Int end, auto add_term) {
  constexpr int kUnroll = 8;
  Sum sum{};
  for (; first + (kUnroll - 1) * step < end; first += kUnroll * step) {
#pragma unroll
    for (int r = 0; r < kUnroll; ++r) sum = add_term(first + r * step, sum);
  }
#pragma unroll 1
  for (; first < end; first += step) sum = add_term(first, sum);
  return sum;
}

/// Gives each result of each slice to 2^`lane_bits` neighbouring work-items, which take turns along
/// the depth. With `gather`, they add up the slices' partial sums instead.
template <class P>
void launch_direct(sycl::queue& queue, const P& p, int lane_bits, bool gather) {
  using Sum = P::Sum;
  using Sums = Sum[kGroup];
  const int lanes = 1 << lane_bits;
  const Int count = p.results() * (gather ? 1 : p.slices);
  for_each_group<Sums>(
      queue, divide_up(count, kGroup / lanes),
      [=](sycl::nd_item<1> item, Int task, Sums& sums) SK_INLINE_LAMBDA {
        const int id = item.get_local_id(0), lane = id & (lanes - 1);
        Int index = (task * kGroup + id) >> lane_bits;
        const bool inside = index < count;
        const Int j = take(index, p.n), i = take(index, p.m), member = take(index, p.batch),
                  slice = index;

        Sum sum{};
        if (inside && gather) {
          sum = sum_every<Sum>(lane, lanes, p.slices, [&](Int s, Sum total) SK_INLINE_LAMBDA {
            return add(total, p.partial_sum(s, member, i, j));
          });
        } else if (inside) {
          const auto *const a = p.a.at(member, i, 0), *const b = p.b.at(member, 0, j);
          sum = sum_every<Sum>(slice * lanes + lane, p.slices * lanes, p.k,
                               [&](Int d, Sum total) SK_INLINE_LAMBDA {
                                 return multiply_add(convert<Sum>(a[d * p.a.column_stride]),
                                                     convert<Sum>(b[d * p.b.row_stride]), total);
                               });
        }

        // A work-item reads only slots that their owners have left for good.
        for (int half = lanes / 2; half > 0; half /= 2) {
          if (lane / half == 1) sums[id] = sum;
          sycl::group_barrier(item.get_group());
          if (lane < half) sum = add(sum, sums[id + half]);
        }
        if (lanes > 1) sycl::group_barrier(item.get_group());

        if (!inside || lane != 0) return;
        if (gather) return p.store(member, i, j, sum);
        p.store_slice(slice, member, i, j, sum);
      });
}

/// How many work-items share a sum of `depth` terms: at least `least`, at most `most`, and between
/// those as many as keep the device busy.
int choose_lane_bits(const Device& device, Int sums, Int depth, int least, int most) {
  int bits = 0;
  while ((1 << bits) < most && (Int{8} << bits) < depth &&
         ((1 << bits) < least || (sums << bits) < busy_items(device))) {
    ++bits;
  }
  return bits;
}

// Whether the larger operand is contiguous along the depth rather than along the results.
bool runs_along_depth(const Gemm& p) {
  if (p.m > p.n) return std::abs(p.a.column_stride) <= std::abs(p.a.row_stride);
  return p.n == 1 || std::abs(p.b.row_stride) <= std::abs(p.b.column_stride);
}

int choose_lane_bits(const Device& device, const Gemm& p) {
  const Int results = p.batch * p.m * p.n;
  if (runs_along_depth(p)) return choose_lane_bits(device, results, p.k, 32, kGroup);
  // Four lanes leave a warp whole 32-byte sectors to read. More pay only where the time goes to
  // the latency of a long sum, not to bandwidth.
  const bool is_latency_bound = results < 8 || (p.work() <= kSmallWork && p.k > 256);
  return choose_lane_bits(device, results, p.k, 1, is_latency_bound ? 32 : 4);
}

void multiply(Device& device, const Gemm& product) {
  const Int tiles_each = divide_up(product.m, kTile) * divide_up(product.n, kTile);
  const bool tiled =
      product.work() > kSmallWork && 12 * product.m * product.n > tiles_each * kTile * kTile;
  Stream& stream = device.stream();
  with_problem(product, [&](auto p) {
    Array scratch;
    if (tiled) {
      const Int wanted = 4 * device.info().compute_units / (tiles_each * p.batch);
      scratch = p.cut(device, p.k < 256 ? 1 : std::min(wanted, p.k / 64));
      stream.submit(product.uses, product.cost(),
                    [&](sycl::queue& queue) { launch_tiles(queue, p); });
    } else {
      const int bits = choose_lane_bits(device, product);
      const Int wanted = divide_up(busy_items(device), p.results() << bits);
      // A second launch pays only where each work-item would have a long way to go.
      scratch = p.cut(device, (p.k >> bits) > 256 ? std::min(wanted, (p.k >> bits) / 32) : 1);
      stream.submit(product.uses, product.cost(),
                    [&](sycl::queue& queue) { launch_direct(queue, p, bits, false); });
    }
    if (p.slices == 1) return;
    const int bits = choose_lane_bits(device, p.results(), p.slices, 1, kGroup);
    stream.submit(product.uses, 0,
                  [&](sycl::queue& queue) { launch_direct(queue, p, bits, true); });
  });
}

}  // namespace
}  // namespace sk::blas::generic

const sk::Table* sk_table() {
  using namespace sk::blas::generic;
  return &kTable<multiply>;
}
