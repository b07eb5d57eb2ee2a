// The built-in reductions.
#include <sycl_kernels/detail/reduce.hpp>

#include "ops/reduce/kernels.hpp"

namespace sk {

template <class T, class Total, bool kProduct>
struct Accumulate : Accumulator<Total, kProduct> {
  static constexpr int kOperands = 1, kWidth = reduce_width(sizeof(T));
  SK_INLINE auto terms(const auto& cursor, Index, Index) const {
    return convert_each<Total>(cursor.template load<T>(0));
  }
};

template <class T>
struct SquaredDeviation : Accumulator<T, false> {
  static constexpr int kOperands = 2, kWidth = reduce_width(sizeof(T));
  SK_INLINE auto terms(const auto& cursor, Index, Index) const {
    return each([](T x, T centre) { return (x - centre) * (x - centre); },
                cursor.template load<T>(0), cursor.template load<T>(1));
  }
};

template <class Key>
struct FindExtreme : Extreme<Key> {
  static constexpr int kOperands = 1, kWidth = reduce_width(sizeof(Key));
  SK_INLINE auto terms(const auto& cursor, Index, Index) const {
    return this->keys(cursor.template load<Key>(0));
  }
};

/// The largest or smallest truth value.
template <class Word>
struct Test : Extreme<std::uint8_t> {
  static constexpr int kOperands = 1, kWidth = reduce_width(sizeof(Word));
  Word significant;  // all but a float's sign
  SK_INLINE auto terms(const auto& cursor, Index, Index) const {
    // What `keys` would give, without its steps for signs and for other bytes than 0 and 1.
    const auto key = [this](Word bits) -> std::uint8_t {
      return ((bits & significant) != 0) ^ ordering.reverse;
    };
    return each(key, cursor.template load<Word>(0));
  }
};

/// The first position of the largest key.
template <class Key, class Place>
struct BestPosition {
  struct Value {
    Key key;
    Place position;
  };
  static Value identity() { return {0, std::numeric_limits<Place>::max()}; }
  static Value combine(Value a, Value b) {
    const bool keep = (a.key > b.key) | ((a.key == b.key) & (a.position < b.position));
    return {keep ? a.key : b.key, keep ? a.position : b.position};
  }
  void store(const Fold& fold, Index at, Value best) const {
    store_result<Index>(fold, at, best.position);
    if (fold.out_keys) global<std::uint64_t>(fold.out_keys)[at] = best.key;
  }
};

template <class Key, class Place>
struct FindPosition : BestPosition<Key, Place> {
  static constexpr int kOperands = 1, kWidth = reduce_width(sizeof(Key));
  Ordering ordering;

  template <class Cursor>
  SK_INLINE auto terms(const Cursor& cursor, Index first, Index step) const {
    const auto bits = cursor.template load<Key>(0);
    Pack<typename BestPosition<Key, Place>::Value, Cursor::kWidth> values;
#pragma unroll
    for (int i = 0; i < Cursor::kWidth; ++i) {
      values.at[i] = {ordering.key(bits.at[i]), Place(first + i * step)};
    }
    return values;
  }
};

struct MergePositions : BestPosition<std::uint64_t, Index> {
  static constexpr int kOperands = 2, kWidth = reduce_width(8);
  SK_INLINE auto terms(const auto& cursor, Index, Index) const {
    return each([](Index position, std::uint64_t key) { return Value{key, position}; },
                cursor.template load<Index>(0), cursor.template load<std::uint64_t>(1));
  }
};

void sk_reduce(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, const Fold& fold,
               Reduction reduction, DType operand_type) {
  using enum Reduction;
  const auto run = [&](auto body) { launch_reduce(queue, device, plan, fold, body); };
  const Ordering ordering(operand_type, reduction == min || reduction == argmin,
                          reduction == argmax || reduction == argmin);
  switch (reduction) {
    case any:
    case all:
      return dispatch_size<8>(size_of(operand_type), [&]<class Word>() {
        const Word significant = ordering.magnitude ? ordering.magnitude : ~Word(0);
        run(Test<Word>{{Ordering(DType::bool_, reduction == all, false)}, significant});
      });
    case max:
    case min:
      return dispatch_size<8>(size_of(operand_type),
                              [&]<class Key>() { run(FindExtreme<Key>{{ordering}}); });
    case argmax:
    case argmin:
      return dispatch_size<8>(size_of(operand_type), [&]<class Key>() {
        // Narrow positions halve the work.
        const Index length = fold.wrapped ? (plan.grid.rows + 1) * plan.grid.inner : plan.grid.rows;
        if (length < INT32_MAX) return run(FindPosition<Key, std::int32_t>{{}, ordering});
        run(FindPosition<Key, Index>{{}, ordering});
      });
    case best_position:
      return run(MergePositions{});
    case squared_deviation:
      return operand_type == DType::float32 ? run(SquaredDeviation<float>{})
                                            : run(SquaredDeviation<double>{});
    case sum:
    case prod:
      // Wrapping arithmetic is the same for both signs.
      dispatch_dtype(
          operand_type == DType::uint64 ? DType::int64 : operand_type, [&]<DType type>() {
            using Total = Element<is_inexact(type) ? accumulator_of(type) : DType::int64>;
            if constexpr (type != DType::uint64) {
              if (reduction == sum) return run(Accumulate<Element<type>, Total, false>{});
              run(Accumulate<Total, Total, true>{});  // the host has converted the operand
            }
          });
  }
}

}  // namespace sk
