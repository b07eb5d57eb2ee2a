// Householder's QR on the blocks of a tall matrix. A group holds a block in its registers: each
// work-item has one part of one column, whose rows are `parts` apart.
#include <sycl_kernels/detail/launch.hpp>

#include "linalg/numbers.hpp"

namespace sk::linalg {
namespace {

/// Only this many elements of a part can lie on or above the diagonal. Registers have no index, so
/// reaching one of them means going through them all.
constexpr int kTop = kMaxTallColumns / kTallQuad;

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
    Quad sums[kGroupSize / kTallQuad];
    Reflector<T> reflectors[kMaxTallColumns];
  };

  SK_INLINE Block(sycl::nd_item<1> item, Shared& shared, int columns)
      : item_(item),
        shared_(shared),
        columns_(columns),
        parts_(int(item.get_local_range(0)) / columns),
        part_(int(item.get_local_id(0)) / columns),
        column_(int(item.get_local_id(0)) - part_ * columns),
        per_part_(1.0f / parts_) {}

  SK_INLINE void factor(const TallJob& job, Index member, Index block) {
    const auto each_row = [&]<int kCount>(const Stack& x, int rows, auto body) SK_INLINE_LAMBDA {
      T* at = &element<T>(x, member, block * rows + part_, column_);
      const int own = rows_before(rows);
#pragma unroll
      for (int i = 0; i < kCount; ++i, at += parts_ * x.row_stride) {
        if (i < own) body(*at, i);
      }
    };
    each_row.template operator()<kLength>(job.a, job.height, [&](T x, int i) { values_[i] = x; });
    const auto unit = 1 / scale_column();
#pragma nounroll
    for (int k = 0; k < columns_; ++k) step<true>(k);
    const int upper = rows_before(column_ + 1);
    each_row.template operator()<kTop>(job.r, columns_, [&](T& r, int i) {
      r = i < upper ? values_[i] * unit : T{};
    });
    if (!job.q.data) return;
    // The same steps backwards, on the identity, give Q.
    sync();
#pragma nounroll
    for (int k = columns_ - 1; k >= 0; --k) step<false>(k);
    each_row.template operator()<kLength>(job.q, job.height, [&](T& q, int i) { q = values_[i]; });
  }

 private:
  /// How many of this part's rows lie before that one. Exact, and much quicker than dividing.
  SK_INLINE int rows_before(int row) const { return (row - part_ + parts_ - 0.5f) * per_part_; }

  SK_INLINE void sync() const { sycl::group_barrier(item_.get_group()); }
  SK_INLINE T& sum_of(unsigned part, int column) const {
    return shared_.sums[part / kTallQuad * columns_ + column].at[part % kTallQuad];
  }

  SK_INLINE T total(int column) const {
    T sum{};
#pragma nounroll
    for (int i = 0; i < parts_ / kTallQuad; ++i) {
      const Quad quad = shared_.sums[i * columns_ + column];
      sum = sum + ((quad.at[0] + quad.at[1]) + (quad.at[2] + quad.at[3]));
    }
    return sum;
  }

  SK_INLINE RealOf<T> scale_column() {
    RealOf<T> most = 0;
#pragma unroll
    for (int i = 0; i < kLength; ++i) most = sycl::fmax(most, magnitude(values_[i]));
    sum_of(part_, column_) = convert<T>(most);
    sync();
#pragma nounroll
    for (int part = 0; part < parts_; ++part) most = larger(most, real(sum_of(part, column_)));
    const auto scale = scale_for(most);
#pragma unroll
    for (int i = 0; i < kLength; ++i) values_[i] = values_[i] * scale;
    return scale;
  }

  template <bool kIsForward>
  SK_INLINE void step(int k) {
    // This part has `above` rows up to row k. The last of them is at `slot` if it is row k itself.
    const int above = rows_before(k + 1);
    const int slot = part_ + (above - 1) * parts_ == k ? above - 1 : -1;
    Part& tail = shared_.tail[k % 2][part_];
    T* const heads = shared_.heads[k % 2];

    if (column_ == k) {
#pragma unroll
      for (int i = 0; i < kLength; ++i) {
        tail.at[i] = i < kTop && i < above ? T{} : values_[i];
        if (!kIsForward) values_[i] = i < kTop && i == slot ? kOne<T> : T{};
      }
    }
    T head{};
#pragma unroll
    for (int i = 0; i < kTop; ++i) head = i == slot ? values_[i] : head;
    if (slot >= 0) heads[column_] = head;
    sync();

    if (column_ >= k) {
      T sums[4] = {};
#pragma unroll
      for (int i = 0; i < kLength; ++i) sums[i % 4] = sums[i % 4] + conj(tail.at[i]) * values_[i];
      sum_of(part_, column_) = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    sync();
    if (column_ < k) return;

    Reflector<T> h =
        kIsForward ? Reflector<T>::of(heads[k], real(total(k))) : shared_.reflectors[k];
    if (kIsForward && column_ == k) {
      if (part_ == 0) shared_.reflectors[k] = h;
      head = convert<T>(h.beta);
    } else {
      const T weight = (kIsForward ? h.adjoint() : h).weight(heads[column_], total(column_));
      const T factor = weight * h.scale;
#pragma unroll
      for (int i = 0; i < kLength; ++i) values_[i] = values_[i] - factor * tail.at[i];
      head = head - weight;
    }
#pragma unroll
    for (int i = 0; i < kTop; ++i) values_[i] = i == slot ? head : values_[i];
  }

  const sycl::nd_item<1> item_;
  Shared& shared_;
  const int columns_, parts_, part_, column_;
  const float per_part_;
  T values_[kLength] = {};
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
    const Index n = job.a.columns;
    const Index items = n * round_up(ceil_div(job.height, Block<T>::kLength), kTallQuad);
    launch_in_parts(queue, covering(job.count * job.blocks * items, items), Tall<T>{job});
  });
}

}  // namespace sk::linalg
