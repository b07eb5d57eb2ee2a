// Householder's QR on the blocks of a tall matrix. A group holds a block in its registers: each
// work-item has one part of one column, whose rows are `parts` apart.
#include <sycl_kernels/detail/launch.hpp>

#include "linalg/kernels.hpp"
#include "linalg/numbers.hpp"

namespace sk::linalg {
namespace {

/// Only this many elements of a part can lie on or above the diagonal. Registers have no index, so
/// reaching one of them means going through them all.
constexpr int kTop = kMaxTallColumns * kMaxTallColumns / kGroupSize;

template <class T>
class Block {
 public:
  static constexpr int kLength = tall_part_length(sizeof(T));

  struct alignas(16) Part {
    T at[kLength];
    char other_banks[16];
  };
  /// What is written before a step's first barrier comes twice, as the step before may still run.
  struct Shared {
    Part tail[2][kMaxTallParts];
    T heads[2][kMaxTallColumns];
    T sums[kGroupSize];
    Reflector<T> reflectors[kMaxTallColumns];
  };

  SK_INLINE Block(sycl::nd_item<1> item, Shared& shared, int columns)
      : item_(item),
        shared_(shared),
        columns_(columns),
        parts_(int(item.get_local_range(0)) / columns),
        part_(int(item.get_local_id(0)) / columns),
        column_(int(item.get_local_id(0)) - part_ * columns) {}

  SK_INLINE void factor(const TallJob& job, Index member, Index block) {
    const auto each_row = [&]<int kCount>(const Stack& x, int rows, auto body) SK_INLINE_LAMBDA {
      T* element = &x.at<T>(member, block * rows + part_, column_);
#pragma unroll
      for (int i = 0; i < kCount; ++i, element += parts_ * x.row_stride) {
        if (part_ + i * parts_ < rows) body(*element, i);
      }
    };
    each_row.template operator()<kLength>(job.a, job.height, [&](T x, int i) { values_[i] = x; });
    const auto unit = 1 / scale_column();

    // The steps are made, and then taken again backwards, on the identity.
    for (int turn = 0; turn < 2 * columns_; ++turn) {
      if (turn == columns_) {
        each_row.template operator()<kTop>(job.r, columns_, [&](T& r, int i) {
          r = part_ + i * parts_ <= column_ ? values_[i] * unit : T{};
        });
        if (!job.q.data) return;
      }
      const bool is_forward = turn < columns_;
      step(is_forward ? turn : 2 * columns_ - 1 - turn, is_forward, turn % 2);
    }
    each_row.template operator()<kLength>(job.q, job.height, [&](T& q, int i) { q = values_[i]; });
  }

 private:
  SK_INLINE void sync() const { sycl::group_barrier(item_.get_group()); }
  SK_INLINE T& sum_of(int part, int column) const { return shared_.sums[part * columns_ + column]; }

  SK_INLINE T total(int column) const {
    T sum = sum_of(0, column);
#pragma unroll 4
    for (int part = 1; part < parts_; ++part) sum = sum + sum_of(part, column);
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

  SK_INLINE void step(int k, bool is_forward, int buffer) {
    // This part has `above` rows up to row k. The last of them is at `slot` if it is row k itself.
    const int above = (k - part_ + parts_) / parts_;
    const int slot = part_ + (above - 1) * parts_ == k ? above - 1 : -1;
    Part& tail = shared_.tail[buffer][part_];
    T* const heads = shared_.heads[buffer];

    if (column_ == k) {
#pragma unroll
      for (int i = 0; i < kLength; ++i) {
        tail.at[i] = i < kTop && i < above ? T{} : values_[i];
        if (!is_forward) values_[i] = i < kTop && i == slot ? kOne<T> : T{};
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
        is_forward ? Reflector<T>::of(heads[k], real(total(k))) : shared_.reflectors[k];
    if (is_forward && column_ == k) {
      if (part_ == 0) shared_.reflectors[k] = h;
      head = convert<T>(h.beta);
    } else {
      const T weight = (is_forward ? h.adjoint() : h).weight(heads[column_], total(column_));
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
  T values_[kLength] = {};
};

template <class T>
struct Tall {
  TallJob job;
  Index first_group = 0;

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
    const Index items = n * std::max(ceil_div(job.height, Block<T>::kLength), ceil_div(n, kTop));
    launch_in_parts(queue, covering(job.count * job.blocks * items, items), Tall<T>{job});
  });
}

}  // namespace sk::linalg
