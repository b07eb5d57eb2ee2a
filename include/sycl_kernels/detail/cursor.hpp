// A work-item's place in a grid, and the loads and stores that it makes there.
#pragma once

#include <sycl_kernels/detail/launch.hpp>
#include <sycl_kernels/detail/types.hpp>

namespace sk {

#if defined(__NVPTX__) || defined(__AMDGCN__)
inline constexpr bool kChunked = true;
#else
inline constexpr bool kChunked = false;
#endif

/// Tells the compiler the address space. SYCL's own cast would test it at run time.
template <class T>
SK_INLINE T* global(void* pointer) {
  return (T*)(__attribute__((opencl_global)) T*)pointer;
}

template <class T>
SK_INLINE T immediate(const Operand& operand) {
  T value;
  __builtin_memcpy(&value, operand.value, sizeof value);
  return value;
}

struct Position {
  Index inner = 0;
  Index outer[kOuterAxes] = {};

  Position() = default;
  SK_INLINE Position(const Grid& grid, std::uint64_t plane, Index row, Index column) {
    inner = column;
    outer[0] = row;
#pragma unroll
    for (int axis = 0; axis < kOuterAxes - 2; ++axis) {
      // A GPU skips the division if it can. The CPU compiler moves it out of its loop over
      // work-items, along with every offset that follows from it, but only if it is unconditional.
      const std::uint64_t extent = grid.plane_extent[axis];
      const std::uint64_t rest = kChunked && plane < extent ? 0 : plane / extent;
      outer[axis + 1] = plane - rest * extent;
      plane = rest;
    }
    outer[kOuterAxes - 1] = plane;
  }

  SK_INLINE char* row_of(const Operand& operand) const {
    Index offset = 0;
#pragma unroll
    for (int axis = 0; axis < kOuterAxes; ++axis) offset += outer[axis] * operand.outer[axis];
    return operand.data + offset;
  }
};

/// One element of operands with any strides.
template <int Count>
struct StridedCursor {
  static constexpr int kWidth = 1;
  const Layout<Count>& layout;
  Position position;

  template <class T>
  SK_INLINE Pack<T, 1> load(int which) const {
    const Operand& operand = layout.operands[which];
    using Stored = InMemory<T>;
    return {convert<T>(operand.data ? *address<Stored>(operand) : immediate<Stored>(operand))};
  }
  template <class T>
  SK_INLINE void store(int which, const Pack<T, 1>& pack) const {
    *address<T>(layout.operands[which]) = pack.at[0];
  }
  SK_INLINE bool holds(int) const { return true; }

 private:
  template <class T>
  SK_INLINE T* address(const Operand& operand) const {
    return global<T>(position.row_of(operand) + position.inner * operand.inner);
  }
};

/// One element of a dense layout. The CPU compiler emits vector loads only if no branch guards
/// them, so a constant operand reads the filler as well, and discards it.
template <int Count>
struct DenseCursor {
  static constexpr int kWidth = 1;
  const Layout<Count>& layout;
  Position position;

  template <class T>
  SK_INLINE Pack<T, 1> load(int which) const {
    using Stored = InMemory<T>;
    const Operand& operand = layout.operands[which];
    char* const row = position.row_of(operand);
    char* const filler = position.row_of(layout.filler);
    const Stored first = *global<Stored>(operand.data ? row : filler);
    const Stored own = global<Stored>(operand.inner ? row : filler)[position.inner];
    const Stored given = immediate<Stored>(operand);
    return {convert<T>(pick(operand.inner, own, pick(operand.data, first, given)))};
  }
  template <class T>
  SK_INLINE void store(int which, const Pack<T, 1>& pack) const {
    global<T>(position.row_of(layout.operands[which]))[position.inner] = pack.at[0];
  }
  SK_INLINE bool holds(int) const { return true; }

 private:
  template <class T>
  SK_INLINE static T pick(bool first, T a, T b) {
    return first ? a : b;
  }
  template <class T>
  SK_INLINE static Complex<T> pick(bool first, Complex<T> a, Complex<T> b) {
    return {pick(first, a.re, b.re), pick(first, a.im, b.im)};
  }
};

/// SPIR-V has a kernel for each of these. In one kernel, the CPU compiler would vectorize neither.
template <int Count, bool kDense>
using ElementCursor = std::conditional_t<kDense, DenseCursor<Count>, StridedCursor<Count>>;

/// Up to `Width` neighbours along the inner axis, moved in one access where they are aligned.
template <int Count, int Width>
struct ChunkCursor {
  static constexpr int kWidth = Width;
  const Layout<Count>& layout;
  Position position;
  int length;

  SK_INLINE ChunkCursor(const Layout<Count>& layout, Index plane, Index row, Index column,
                        int length)
      : layout(layout), length(length) {
    position.inner = column;
#pragma unroll
    for (int which = 0; which < Count; ++which) in_first_row_[which] = layout.operands[which].data;
    if (layout.grid.planes > 1) {
      position = Position(layout.grid, plane, 0, column);
#pragma unroll
      for (int which = 0; which < Count; ++which) {
        in_first_row_[which] = position.row_of(layout.operands[which]);
      }
    }
#pragma unroll
    for (int which = 0; which < Count; ++which) {
      in_first_row_[which] += column * layout.operands[which].inner;
    }
    position.outer[0] = row;
  }

  template <class T>
  SK_INLINE Pack<T, Width> load(int which) const {
    const Operand& operand = layout.operands[which];
    if (is_whole<T>(which)) return load_whole<T>(which);
    using Stored = InMemory<T>;
    Pack<Stored, Width> pack;
#pragma unroll
    for (int i = 0; i < Width; ++i) {
      pack.at[i] = immediate<Stored>(operand);
      if (operand.data && holds(i))
        pack.at[i] = *global<Stored>(address(which) + i * operand.inner);
    }
    return convert_each<T>(pack);
  }
  template <class T>
  SK_INLINE void store(int which, const Pack<T, Width>& pack) const {
    if (is_whole<T>(which)) {
      *global<Whole<T>>(address(which)) = __builtin_bit_cast(Whole<T>, pack);
      return;
    }
#pragma unroll
    for (int i = 0; i < Width; ++i) {
      if (holds(i)) *global<T>(address(which) + i * layout.operands[which].inner) = pack.at[i];
    }
  }
  SK_INLINE bool holds(int i) const { return i < length; }
  SK_INLINE char* address(int which) const {
    return in_first_row_[which] + position.outer[0] * layout.operands[which].outer[0];
  }

  /// Whether a WholeCursor may stand for this one, in every row.
  SK_INLINE bool is_whole_in_every_row() const {
    std::uint32_t misalignment = 0;
#pragma unroll
    for (int which = 0; which < Count; ++which) {
      const Operand& operand = layout.operands[which];
      const auto bits = reinterpret_cast<std::uintptr_t>(in_first_row_[which]) | operand.outer[0];
      misalignment |= operand.inner ? bits & (operand.inner * Width - 1) : !operand.data;
    }
    return layout.dense && length == Width && misalignment == 0;
  }

 protected:
  template <int Bytes>
  struct Vector {
    typedef Bits<std::min(Bytes, 4)> Type __attribute__((vector_size(Bytes)));
  };
  template <class T>
  using Whole = typename Vector<sizeof(T) * Width>::Type;

  template <class T>
  SK_INLINE Pack<T, Width> load_whole(int which) const {
    Whole<T> words = *global<Whole<T>>(address(which));
    if constexpr (std::is_same_v<T, bool>) {
      // Every nonzero byte becomes 1, four at a time: the sum carries its low bits into its top
      // one.
      using Word = Bits<std::min(Width, 4)>;
      constexpr Word kLowBits = Word(0x7f7f7f7f), kOnes = Word(0x01010101);
      words = (((words & kLowBits) + kLowBits) | words) >> 7 & kOnes;
    }
    return __builtin_bit_cast(Pack<T, Width>, words);
  }

 private:
  template <class T>
  SK_INLINE bool is_whole(int which) const {
    return length == Width && layout.operands[which].inner == sizeof(T) &&
           reinterpret_cast<std::uintptr_t>(address(which)) % sizeof(Whole<T>) == 0;
  }

  char* in_first_row_[Count];
};

/// A ChunkCursor without its checks, for the loop of a reduction.
template <int Count, int Width>
struct WholeCursor : ChunkCursor<Count, Width> {
  template <class T>
  SK_INLINE Pack<T, Width> load(int which) const {
    // A lone operand cannot be constant in a dense layout.
    if (Count == 1 || this->layout.operands[which].inner)
      return this->template load_whole<T>(which);
    return splat<Width>(convert<T>(*global<InMemory<T>>(this->address(which))));
  }
};

/// With AVX2 the CPU compiler would take 8 work-items at a time: half a cache line of floats, and
/// half the speed. Shorter rows than this would be all remainder, which is slow.
inline constexpr int kDenseLanes = 16;

template <class Kernel>
struct InDenseLanes : Kernel {
#ifdef __SPIR__
  [[sycl::reqd_sub_group_size(kDenseLanes)]]
#endif
  void operator()(sycl::nd_item<3> item) const {
    if constexpr (!kChunked) Kernel::operator()(item);
  }
};

/// Launches `Kernel<Body, dense>{layout, parts...}`, in the form that suits the device and plan.
template <template <class, bool> class Kernel, class Body, class... Parts>
void launch_plan(sycl::queue& queue, const DeviceInfo& device, const Plan& plan,
                 sycl::nd_range<3> range, const Parts&... parts) {
  const auto layout = plan.fixed<Body::kOperands>();
  const Kernel<Body, false> general{layout, parts...};
  if constexpr (kMayRunSpirv) {
    if (device.runs_spirv()) {
      if (!plan.dense || plan.grid.inner < kDenseLanes) return launch(queue, range, general);
      return launch(queue, range, InDenseLanes<Kernel<Body, true>>{{layout, parts...}});
    }
  }
  launch_in_parts(queue, range, general);
}

/// The range of a SPIR-V kernel, in groups of about `most` work-items and at most `widest` across.
inline sycl::nd_range<3> covering(Index planes, Index rows, Index inner, Index most, Index widest) {
  const Index across =
      std::min(inner < kDenseLanes ? inner : round_up(inner, kDenseLanes), std::min(most, widest));
  const Index down = std::min(rows, most / across);
  const Index deep = std::min(planes, most / (across * down));
  const auto range = [](Index a, Index b, Index c) { return sycl::range<3>(a, b, c); };
  return {range(round_up(planes, deep), round_up(rows, down), round_up(inner, across)),
          range(deep, down, across)};
}

/// On a CPU a group is one task of the thread pool, so it should be large.
inline Index group_size(const DeviceInfo& device) {
  return std::min(device.max_group_size, device.is_cpu ? 8192 : kGroupSize);
}

}  // namespace sk
