// Householder's QR on the blocks of a tall matrix. A group holds a block in its registers. Each
// work-item has one part, whose rows are `parts` apart, of two columns, so that both share what it
// reads from local memory.
#include <sycl_kernels/detail/launch.hpp>

#include "linalg/numbers.hpp"

namespace sk::linalg {
namespace {

/// Only this many elements of a part can lie on or above the diagonal. Registers have no index, so
/// reaching one of them means going through them all.
constexpr int kTop = 8;

template <class T>
class Block {
 public:
  static constexpr int kLength = tall_part_length(sizeof(T));

  struct alignas(16) Part {
    T at[kLength];
    char other_banks[16];
  };
  struct alignas(16) Quad {
    T at[kTallQuad];
  };
  /// What is written before a step's first barrier comes twice, as the step before may still run.
  struct Shared {
    Part tail[2][kMaxTallParts];
    T heads[2][kMaxTallColumns];
    Quad sums[2 * kGroupSize / kTallQuad];
    Reflector<T> reflectors[kMaxTallColumns];
    RealOf<T> units[kMaxTallColumns];  // which undo the columns' scaling
  };

  SK_INLINE Block(sycl::nd_item<1> item, Shared& shared, int columns)
      : item_(item),
        shared_(shared),
        columns_(columns),
        width_((columns + 1) / 2),
        parts_(int(item.get_local_range(0)) / width_),
        part_(int(item.get_local_id(0)) / width_),
        first_column_(int(item.get_local_id(0)) - part_ * width_),
        per_part_(1.0f / parts_) {}

  SK_INLINE void factor(const TallJob& job, Index member, Index block) {
    const auto each_row = [&](const Stack& x, auto body) SK_INLINE_LAMBDA {
      each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
        T* at = &element<T>(x, member, block * job.height + part_, column);
        const int count = column < columns_ ? rows_before(job.height) : 0;
#pragma unroll
        for (int i = 0; i < kLength; ++i, at += parts_ * x.row_stride) {
          if (i < count) body(*at, own.at[i]);
        }
      });
    };
    each_row(job.a, [](T given, T& own) { own = given; });
    scale_columns();
#pragma nounroll
    for (int k = 0; k < columns_; ++k) {
      reduce(k, [&](int column) -> T& {
        return element<T>(job.r, member, block * columns_ + k, column);
      });
    }
    if (!job.q.data) return;
    sync();
#pragma nounroll
    for (int k = columns_ - 1; k >= 0; --k) expand(k);
    each_row(job.q, [](T& q, T own) { q = own; });
  }

 private:
  struct Column {
    T at[kLength] = {};
  };

  /// If their number is odd, one more column holds zeros.
  SK_INLINE void each_column(auto body) {
    body(own_[0], first_column_);
    body(own_[1], first_column_ + width_);
  }
  /// How many of this part's rows lie before that one. Exact, and much quicker than dividing.
  SK_INLINE int rows_before(int row) const { return (row - part_ + parts_ - 0.5f) * per_part_; }
  SK_INLINE void sync() const { sycl::group_barrier(item_.get_group()); }

  SK_INLINE T& sum_of(unsigned part, int column) const {
    return shared_.sums[part / kTallQuad * 2 * width_ + column].at[part % kTallQuad];
  }
  SK_INLINE T total(int column) const {
    const auto sum_of_quad = [&](int i) {
      const Quad quad = shared_.sums[i * 2 * width_ + column];
      return (quad.at[0] + quad.at[1]) + (quad.at[2] + quad.at[3]);
    };
    T sum = sum_of_quad(0) + sum_of_quad(1);
#pragma nounroll
    for (int i = 2; i < parts_ / kTallQuad; ++i) sum = sum + sum_of_quad(i);
    return sum;
  }

  SK_INLINE void scale_columns() {
    each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
      RealOf<T> most = 0;
#pragma unroll
      for (const T& x : own.at) most = sycl::fmax(most, magnitude(x));
      sum_of(part_, column) = convert<T>(most);
    });
    sync();
    each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
      RealOf<T> most = 0;
#pragma nounroll
      for (int part = 0; part < parts_; ++part) most = larger(most, real(sum_of(part, column)));
      const auto scale = scale_for(most);
#pragma unroll
      for (T& x : own.at) x = x * scale;
      if (part_ == 0) shared_.units[column] = 1 / scale;
    });
  }

  /// Where this part has row k, or -1.
  SK_INLINE int slot_of(int k) const {
    const int slot = rows_before(k);
    return part_ + slot * parts_ == k ? slot : -1;
  }

  /// Hands round column k, which is zero down to row k, and sums its products with the later ones.
  SK_INLINE Part share_column(int k) {
    Part& shared_tail = shared_.tail[k % 2][part_];
    each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
      if (column != k) return;
#pragma unroll
      for (int i = 0; i < kLength; ++i) shared_tail.at[i] = own.at[i];
    });
    sync();
    const Part tail = shared_tail;
    each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
      if (column < k) return;
      T sums[2] = {};
#pragma unroll
      for (int i = 0; i < kLength; ++i) sums[i % 2] = sums[i % 2] + conj(tail.at[i]) * own.at[i];
      sum_of(part_, column) = sums[0] + sums[1];
    });
    sync();
    return tail;
  }

  SK_INLINE static void subtract(Column& own, T factor, const Part& tail) {
#pragma unroll
    for (int i = 0; i < kLength; ++i) own.at[i] = own.at[i] - factor * tail.at[i];
  }

  /// Makes and applies reflector k. Row k leaves the registers, for `r(column)`.
  SK_INLINE void reduce(int k, auto r) {
    const int slot = slot_of(k);
    T* const heads = shared_.heads[k % 2];
    if (slot >= 0) {
      each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
        T head{};
#pragma unroll
        for (int i = 0; i < kTop; ++i) {
          if (i == slot && column >= k) head = std::exchange(own.at[i], T{});
        }
        heads[column] = head;
      });
    }
    const Part tail = share_column(k);
    const auto h = Reflector<T>::of(heads[k], real(total(k)));
    if (item_.get_local_id(0) == 0) shared_.reflectors[k] = h;
    each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
      T head = column == k ? convert<T>(h.beta) : T{};
      if (column > k) {
        const T weight = h.adjoint().weight(heads[column], total(column));
        subtract(own, weight * h.scale, tail);
        head = heads[column] - weight;
      }
      if (slot >= 0 && column < columns_) r(column) = head * shared_.units[column];
    });
  }

  /// The steps, taken backwards on the identity, give Q. Row k of the later columns is still zero.
  SK_INLINE void expand(int k) {
    const Part tail = share_column(k);
    const Reflector<T> h = shared_.reflectors[k];
    const int slot = slot_of(k);
    each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
      if (column < k) return;
      const T head = column == k ? kOne<T> : T{};
      const T weight = column == k ? h.tau : h.weight({}, total(column));
      // Column k holds the tail itself, which must go first.
      if (column == k) own = {};
      subtract(own, weight * h.scale, tail);
      if (slot < 0) return;
#pragma unroll
      for (int i = 0; i < kTop; ++i) own.at[i] = i == slot ? head - weight : own.at[i];
    });
  }

  const sycl::nd_item<1> item_;
  Shared& shared_;
  const int columns_, width_, parts_, part_, first_column_;
  const float per_part_;
  Column own_[2];
};

template <class T>
struct Tall {
  TallJob job;
  Index first_group = 0;

#ifdef __NVPTX__
  // Left alone, the compiler takes so many registers for float32 that only one group is resident.
  [[intel::max_work_group_size(1, 1, sizeof(T) == 4 ? 2 * kGroupSize : kGroupSize)]]
#endif
      void operator()(sycl::nd_item<1> item) const {
    using Shared = typename Block<T>::Shared;
    Shared& shared = *sycl::ext::oneapi::group_local_memory_for_overwrite<Shared>(item.get_group());
    const Index group = group_index(item, first_group);
    Block<T>(item, shared, job.a.columns).factor(job, group / job.blocks, group % job.blocks);
  }
};

}  // namespace

void sk_tall(sycl::queue& queue, const TallJob& job, DType type) {
  dispatch_inexact(type, [&]<class T>() {
    const Index needed = ceil_div(job.height, Block<T>::kLength);
    const Index parts = round_up(std::max<Index>(needed, kMaxTallColumns / kTop), kTallQuad);
    const Index items = ceil_div(job.a.columns, 2) * parts;
    launch_in_parts(queue, covering(job.count * job.blocks * items, items), Tall<T>{job});
  });
}

}  // namespace sk::linalg
