// The built-in elementwise kernels: one per family of functions, operand type and result type.
#pragma once

#include <sycl_kernels/detail/functions.hpp>
#include <sycl_kernels/detail/map.hpp>

#include "ops/elementwise/kernels.hpp"

namespace sk {

struct Members {
  Function at[kFunctionCount];
  int count = 0;
};

constexpr Members members_of(Family family, DType type, Result result) {
  Members members{};
  for (int i = 0; i < kFunctionCount; ++i) {
    const FunctionInfo& info = kFunctions[i];
    if (info.family == family && info.takes(type) && info.result_kind(type) == result) {
      members.at[members.count++] = static_cast<Function>(i);
    }
  }
  return members;
}

template <Family family, DType type, Result result>
struct FamilyBody {
  static constexpr Members kMembers = members_of(family, type, result);
  static constexpr int kArity = info_of(kMembers.at[0]).arity;
  static constexpr int kOperands = kArity + 1;
  static constexpr int kWidth = chunk_width(size_of(type), family < Family::exponential ? 8 : 4);
  using T = Element<type>;
  using First = std::conditional_t<family == Family::selection, bool, T>;
  using Out = Element<info_of(kMembers.at[0]).result_for(type)>;

  int member;

  template <class Cursor>
  SK_INLINE void operator()(const Cursor& cursor) const {
    const auto first = cursor.template load<First>(0);
    if constexpr (kArity == 1) {
      compute(cursor, first);
    } else if constexpr (kArity == 2) {
      compute(cursor, first, cursor.template load<T>(1));
    } else {
      compute(cursor, first, cursor.template load<T>(1), cursor.template load<T>(2));
    }
  }

  template <class Cursor, class... Packs>
  SK_INLINE void compute(const Cursor& cursor, const Packs&... packs) const {
    Pack<Out, Cursor::kWidth> out{};
    dispatch<kMembers.count>(
        member, [&]<int i>() SK_INLINE_LAMBDA { out = evaluate_each<kMembers.at[i]>(packs...); });
    cursor.store(kArity, out);
  }
};

template <Family family, DType type, Result result>
struct MixedBody : FamilyBody<family, type, result> {
  DType sources[2];

  template <class Cursor>
  SK_INLINE void operator()(const Cursor& cursor) const {
    this->compute(cursor, load(cursor, 0), load(cursor, 1));
  }

  template <class Cursor>
  SK_INLINE auto load(const Cursor& cursor, int which) const {
    Pack<Element<type>, Cursor::kWidth> pack{};
    dispatch_dtype(sources[which], [&]<DType from>() SK_INLINE_LAMBDA {
      if constexpr (converts_on_load(family, from, type)) {
        pack = convert_each<Element<type>>(cursor.template load<Element<from>>(which));
      }
    });
    return pack;
  }
};

template <Family... families>
void apply_in(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, Function function,
              DType operand_type, const DType* sources) {
  const FunctionInfo& info = info_of(function);
  const auto launch_family = [&]<Family family>() {
    dispatch_dtype(operand_type, [&]<DType type>() {
      dispatch<3>(static_cast<int>(info.result_kind(type)), [&]<int kind>() {
        constexpr Result result = static_cast<Result>(kind);
        static constexpr Members members = members_of(family, type, result);
        if constexpr (members.count > 0) {
          const int member =
              std::find(members.at, members.at + members.count, function) - members.at;
          if constexpr (converts_on_load(family, type, type)) {
            using Mixed = MixedBody<family, type, result>;
            if (sources)
              return launch_map(queue, device, plan, Mixed{{member}, {sources[0], sources[1]}});
          }
          launch_map(queue, device, plan, FamilyBody<family, type, result>{member});
        }
      });
    });
  };
  ((info.family == families ? launch_family.template operator()<families>() : void()), ...);
}

}  // namespace sk
