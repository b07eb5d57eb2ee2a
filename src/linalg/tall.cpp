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
    const auto each_row = [&]<int kCount>(const Stack& x, int rows, auto body) SK_INLINE_LAMBDA {
      each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
        T* at = &element<T>(x, member, block * rows + part_, column);
        const int count = column < columns_ ? rows_before(rows) : 0;
#pragma unroll
        for (int i = 0; i < kCount; ++i, at += parts_ * x.row_stride) {
          if (i < count) body(*at, own, column, i);
        }
      });
    };
    each_row.template operator()<kLength>(job.a, job.height,
                                          [](T x, Column& own, int, int i) { own.at[i] = x; });
    scale_columns();
#pragma nounroll
    for (int k = 0; k < columns_; ++k) step<true>(k);
    each_row.template operator()<kTop>(job.r, columns_, [&](T& r, Column& own, int column, int i) {
      r = i < rows_before(column + 1) ? own.at[i] * own.unit : T{};
    });
    if (!job.q.data) return;
    // The same steps backwards, on the identity, give Q.
    sync();
#pragma nounroll
    for (int k = columns_ - 1; k >= 0; --k) step<false>(k);
    each_row.template operator()<kLength>(job.q, job.height,
                                          [](T& q, Column& own, int, int i) { q = own.at[i]; });
  }

 private:
  struct Column {
    T at[kLength] = {};
    RealOf<T> unit;  // which undoes its scaling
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
      own.unit = 1 / scale;
    });
  }

  template <bool kIsForward>
  SK_INLINE void step(int k) {
    // This part has `above` rows up to row k. The last of them is at `slot` if it is row k itself.
    const int above = rows_before(k + 1);
    const int slot = part_ + (above - 1) * parts_ == k ? above - 1 : -1;
    Part& shared_tail = shared_.tail[k % 2][part_];
    T* const heads = shared_.heads[k % 2];

    each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
      if (column == k) {
#pragma unroll
        for (int i = 0; i < kLength; ++i) {
          shared_tail.at[i] = i < kTop && i < above ? T{} : own.at[i];
          if (!kIsForward) own.at[i] = i < kTop && i == slot ? kOne<T> : T{};
        }
      }
      if (slot < 0) return;
      T head{};
#pragma unroll
      for (int i = 0; i < kTop; ++i) head = i == slot ? own.at[i] : head;
      heads[column] = head;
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

    const Reflector<T> h =
        kIsForward ? Reflector<T>::of(heads[k], real(total(k))) : shared_.reflectors[k];
    if (kIsForward && item_.get_local_id(0) == 0) shared_.reflectors[k] = h;
    each_column([&](Column& own, int column) SK_INLINE_LAMBDA {
      if (column < k) return;
      T head = convert<T>(h.beta);
      if (!kIsForward || column > k) {
        const T weight = (kIsForward ? h.adjoint() : h).weight(heads[column], total(column));
        const T factor = weight * h.scale;
#pragma unroll
        for (int i = 0; i < kLength; ++i) own.at[i] = own.at[i] - factor * tail.at[i];
        head = heads[column] - weight;
      }
      if (slot < 0) return;
#pragma unroll
      for (int i = 0; i < kTop; ++i) own.at[i] = i == slot ? head : own.at[i];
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
