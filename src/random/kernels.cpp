// The kernels of random draws. An element's value depends on its index and the generator's state
// alone, never on the shape of the launch.
#include "random/kernels.hpp"

#include <sycl_kernels/detail/cursor.hpp>

#include "random/counts.hpp"
#include "random/gamma.hpp"

namespace sk::random {

/// How a body is launched, unless it says otherwise.
struct Launch {
  /// The work-items that SPIR-V devices take at once. Many hide the latency of Philox's rounds,
  /// but each waits for the slowest where a sampler rejects.
  static constexpr int kLanes = 32, kLanesIfRejecting = 16;
  /// On NVIDIA and AMD: the turns that are unrolled, and the indices that get the same counter.
  static constexpr int kUnroll = 1, kSharers = 1;
};

/// Calls `body(index, counter)` for each of a draw's counters.
template <class Body>
struct EachCounter {
  State state;
  Index count;
  Body body;
  /// On NVIDIA and AMD a work-item takes several counters, which share its round keys.
  int turns;
  Index first_group = 0;

#ifdef __SPIR__
  [[sycl::reqd_sub_group_size(Body::kLanes)]]
#endif
  SK_INLINE void operator()(sycl::nd_item<1> item) const {
    if constexpr (kChunked) {
      Index index = group_index(item, first_group) * turns * kGroupSize + item.get_local_id(0);
      const auto take_turn = [&]() SK_INLINE_LAMBDA {
        body(index, Counter(state, std::uint64_t(index) / Body::kSharers));
        index += kGroupSize;
      };
      int left = std::min<Index>(turns, ceil_div(count - index, kGroupSize));
#pragma nounroll
      for (; Body::kUnroll > 1 && left >= Body::kUnroll; left -= Body::kUnroll) {
#pragma unroll
        for (int turn = 0; turn < Body::kUnroll; ++turn) take_turn();
      }
#pragma nounroll
      for (; left > 0; --left) take_turn();
    } else if (const Index index = item_index(item, first_group); index < count) {
      body(index, Counter(state, index));
    }
  }
};

template <class Body>
void launch_counters(sycl::queue& queue, const DeviceInfo& device, const Draw& draw,
                     const Body& body) {
  Index count = draw.counters, group = kGroupSize;
  int turns = 1;
  if (device.runs_spirv()) {
    group = std::min({round_up(count, Launch::kLanes), Index{group_size(device)}, Index{2048}});
  } else {
    count *= Body::kSharers;
    // Enough groups that the last to end leave the device idle only briefly.
    turns = std::clamp<Index>(count / (64 * group * device.compute_units), 1, 8 * Body::kUnroll);
  }
  launch_in_parts(queue, covering(ceil_div(count, turns), group),
                  EachCounter<Body>{draw.state, count, body, turns});
}

/// Writes the elements of the counter at `index`, in one access.
template <class T, int Width>
SK_INLINE void store(void* out, Index index, const Pack<T, Width>& values) {
  typedef T Vector __attribute__((vector_size(sizeof values)));
  static_assert(kAlignment % sizeof values == 0);
  global<Vector>(out)[index] = __builtin_bit_cast(Vector, values);
}

template <Real T, Standard kind>
struct StandardBody : Launch {
  using Word = WordOf<T>;
  /// Each constant of a double's polynomial takes two instructions, which the turns then share.
  static constexpr int kUnroll = kind == Standard::normal && sizeof(T) == 8 ? 4 : 1;
  void* out;
  T offset, scale;

  SK_INLINE void operator()(Index index, Counter counter) const {
    const Block<Word> words = counter.next_page<Word>();
    Pack<T, kWordsInBlock<Word>> values;
#pragma unroll
    for (int i = 0; i < kWordsInBlock<Word>; ++i) {
      const Word word = words.at[i];
      if constexpr (kind == Standard::normal) {  // The compiler works each pair out once.
        values.at[i] = normal_pair(words.at[i & ~1], words.at[i | 1], offset, scale).at[i % 2];
      } else {
        const T x = kind == Standard::uniform ? uniform(word) : exponential(word);
        values.at[i] = sycl::fma(scale, x, offset);
      }
    }
    store(out, index, values);
  }
};

/// A rejected word gives way to the one in its place on the counter's next page.
template <class Word, class Out>
struct IntegersBody : Launch {
  static constexpr int kWidth = kWordsInBlock<Word>;
  /// A GPU's store is 16 bytes at most, and a warp's is slow if it leaves gaps.
  static constexpr int kSharers = sizeof(Out) > sizeof(Word) ? 2 : 1;
  void* out;
  Out low;
  Word reach, threshold = Scaled<Word>::threshold(reach);

  SK_INLINE void operator()(Index index, Counter counter) const {
    Block<Word> words = counter.next_page<Word>();
    while (has_rejected(words)) {
      words = each([&](Word old, Word fresh)
                       SK_INLINE_LAMBDA { return is_rejected(old) ? fresh : old; },
                   words, counter.next_page<Word>());
    }
    const auto value = [&](Word word)
                           SK_INLINE_LAMBDA { return Out(low + Scaled(word, reach).high); };
    if constexpr (kChunked && kSharers == 2) {
      const auto own = [&](int i) { return index % 2 ? words.at[2 + i] : words.at[i]; };
      store(out, index, Pack<Out, 2>{value(own(0)), value(own(1))});
    } else {
      store(out, index, each(value, words));
    }
  }

 private:
  SK_INLINE bool is_rejected(Word word) const { return Scaled(word, reach).low < threshold; }
  SK_INLINE bool has_rejected(const Block<Word>& words) const {
    bool any = false;
#pragma unroll
    for (int i = 0; i < kWidth; ++i) any |= is_rejected(words.at[i]);
    return any;
  }
};

template <class T>
SK_INLINE T value_at(const Parameter& parameter, Index index) {
  if (parameter.data) return global<T>(const_cast<void*>(parameter.data))[index];
  return __builtin_bit_cast(T, Bits<sizeof(T)>(parameter.value));
}

struct Arguments : Launch {
  static constexpr int kLanes = kLanesIfRejecting;
  void* out;
  Distribution distribution;
  Parameter first, second;
};

template <Real T>
struct GammaBody : Arguments {
  SK_INLINE void operator()(Index index, Counter counter) const {
    const T given = value_at<T>(first, index);
    const T shape = distribution == Distribution::student ? given / 2 : given;
    const Gamma<T> x(shape, counter);
    T& result = global<T>(out)[index];
    if (distribution == Distribution::gamma) {
      result = gamma_value(x, shape);
    } else if (distribution == Distribution::student) {
      result = student_value(x, shape);
    } else {
      const T other = value_at<T>(second, index);
      result = beta_value(x, shape, Gamma<T>(other, counter), other);
    }
  }
};

template <Real T>
struct CountBody : Arguments {
  SK_INLINE void operator()(Index index, Counter counter) const {
    const T given = value_at<T>(first, index);
    Count<T> count{distribution == Distribution::poisson, INT64_MAX, 0, given};
    const bool counts_failures = !count.is_poisson && given > T(0.5);
    if (!count.is_poisson) {
      count.trials = value_at<std::uint64_t>(second, index);
      count.p = counts_failures ? 1 - given : given;
      count.mean = T(count.trials) * count.p;
    }
    const std::uint64_t k = count.draw(counter);
    global<std::uint64_t>(out)[index] = counts_failures ? count.trials - k : k;
  }
};

struct UpToBody : Arguments {
  SK_INLINE void operator()(Index index, Counter counter) const {
    global<std::uint64_t>(out)[index] = up_to(value_at<std::uint64_t>(first, index), counter);
  }
};

/// The first work-item of each run of equal keys shuffles it, by Fisher and Yates's method.
struct ShuffleTiesBody : Launch {
  static constexpr int kLanes = kLanesIfRejecting;
  void* out;
  void* keys;
  int key_size;
  Index length;

  SK_INLINE void operator()(Index index, Counter counter) const {
    const std::uint32_t key = key_at(index);
    const Index column = std::uint64_t(index) % length;
    if (column > 0 && key_at(index - 1) == key) return;
    Index* const run = global<Index>(out) + index;
    for (Index i = 1; column + i < length && key_at(index + i) == key; ++i) {
      std::swap(run[i], run[up_to(i, counter)]);
    }
  }

 private:
  SK_INLINE std::uint32_t key_at(Index index) const {
    if (key_size == 1) return global<std::uint8_t>(keys)[index];
    return key_size == 2 ? global<std::uint16_t>(keys)[index] : global<std::uint32_t>(keys)[index];
  }
};

template <class Action>
void dispatch_real(DType type, Action action) {
  if (type == DType::float32) return action.template operator()<float>();
  action.template operator()<double>();
}

void sk_standard(sycl::queue& queue, const DeviceInfo& device, const Draw& draw, Standard kind,
                 double offset, double scale) {
  dispatch_real(draw.dtype, [&]<class T>() {
    dispatch<3>(int(kind), [&]<int known>() {
      using Body = StandardBody<T, Standard(known)>;
      launch_counters(queue, device, draw, Body{{}, draw.out, T(offset), T(scale)});
    });
  });
}

void sk_integers(sycl::queue& queue, const DeviceInfo& device, const Draw& draw, std::uint64_t low,
                 std::uint64_t reach, int word_size) {
  const auto run = [&]<class Out, class Word = std::uint32_t>() {
    launch_counters(queue, device, draw,
                    IntegersBody<Word, Out>{{}, draw.out, Out(low), Word(reach)});
  };
  if (word_size == 8) return run.operator()<std::uint64_t, std::uint64_t>();
  dispatch_size<8>(size_of(draw.dtype), run);
}

void sk_distribution(sycl::queue& queue, const DeviceInfo& device, const Draw& draw,
                     Distribution distribution, DType real, Parameter first, Parameter second) {
  const auto run = [&]<class Body>() {
    launch_counters(queue, device, draw, Body{{{}, draw.out, distribution, first, second}});
  };
  if (distribution == Distribution::integer) return run.operator()<UpToBody>();
  dispatch_real(real, [&]<class T>() {
    if (is_integer(draw.dtype)) return run.template operator()<CountBody<T>>();
    run.template operator()<GammaBody<T>>();
  });
}

void sk_shuffle_ties(sycl::queue& queue, const DeviceInfo& device, const Draw& draw,
                     const void* keys, int key_size, Index length) {
  launch_counters(queue, device, draw,
                  ShuffleTiesBody{{}, draw.out, const_cast<void*>(keys), key_size, length});
}

}  // namespace sk::random
