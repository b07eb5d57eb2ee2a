// Stable sorts of many rows at once: short rows whole, long ones by radix, a byte a pass.
// oneDPL has no sort by rows, and would cost dozens of kernels per type.
#include <bit>
#include <sycl_kernels/detail/map.hpp>

#include "ops/sort/kernels.hpp"
#include "ops/sub_groups.hpp"

namespace sk {

template <class T>
SK_INLINE T& local(sycl::nd_item<1> item) {
  return *sycl::ext::oneapi::group_local_memory_for_overwrite<T>(item.get_group());
}

/// The part of a row that one group takes in a radix pass.
template <class Key>
struct Tile {
  const SortPass& pass;
  Index tiles, row, index, first, length;
  const Key* keys;

  SK_INLINE Tile(const SortPass& pass, Index group)
      : pass(pass),
        tiles(ceil_div(pass.length, pass.tile)),
        row(group / tiles),
        index(group % tiles),
        first(index * pass.tile),
        length(std::min(pass.tile, pass.length - first)),
        keys(static_cast<const Key*>(pass.keys) + row * pass.length + first) {}

  SK_INLINE unsigned digit(Key bits) const { return pass.ordering.key(bits) >> pass.shift & 0xff; }
  SK_INLINE Index& count_of(int digit) const {
    return pass.counts[(row * kDigitValues + digit) * tiles + index];
  }
  /// Where in the whole array this tile's first element with the digit goes.
  SK_INLINE Index start_of(int digit) const {
    return row * pass.length + (digit == 0 && index == 0 ? 0 : (&count_of(digit))[-1]);
  }
  SK_INLINE void move(Key bits, Index from, Index to) const {
    static_cast<Key*>(pass.out_keys)[to] = bits;
    if (!pass.out_positions) return;
    const Index position = first + from;
    pass.out_positions[to] =
        pass.positions ? pass.positions[row * pass.length + position] : position;
  }
};

/// A tile to each work-item. `whole_rows` makes one pass over rows that are a single tile.
template <class Key>
struct RadixAlone {
  SortPass pass;

  /// The digits are worked out a batch at a time, in a loop that can be vectorized.
  SK_INLINE static void for_each_digit(const Tile<Key>& tile, auto visit) {
    constexpr int kBatch = 512;
    std::uint32_t digits[kBatch];
    for (Index first = 0; first < tile.length; first += kBatch) {
      const int count = std::min<Index>(kBatch, tile.length - first);
      for (int i = 0; i < count; ++i) digits[i] = tile.digit(tile.keys[first + i]);
      for (int i = 0; i < count; ++i) visit(first + i, digits[i]);
    }
  }

  [[sycl::reqd_work_group_size(1)]] void operator()(sycl::nd_item<1> item) const {
    const SortPass copy = pass;  // which the stores below cannot be taken to change
    const Tile<Key> tile(copy, item.get_group(0));
    Index next[kDigitValues] = {};
    if (copy.step != SortPass::scatter) {
      for_each_digit(tile, [&](Index, int digit) { ++next[digit]; });
    }
    Index start = tile.row * copy.length;
    for (int digit = 0; digit < kDigitValues; ++digit) {
      if (copy.step == SortPass::count) tile.count_of(digit) = next[digit];
      if (copy.step == SortPass::scatter) start = tile.start_of(digit);
      start += std::exchange(next[digit], start);
    }
    if (copy.step == SortPass::count) return;
    for_each_digit(tile, [&](Index i, int digit) { tile.move(tile.keys[i], i, next[digit]++); });
  }
};

/// For rows of a few elements: each goes where the count of those before it says.
template <class Key>
struct SortByRank {
  SortPass pass;

  void operator()(sycl::nd_item<2> item) const {
    const Index row = item.get_global_id(0);
    const int own = item.get_global_id(1), length = pass.length;
    if (row >= pass.rows) return;
    const Key* const keys = static_cast<const Key*>(pass.keys) + row * length;
    const Key key = pass.ordering.key(keys[own]);
    int rank = 0;
    for (int i = 0; i < length; ++i) {
      const Key other = pass.ordering.key(keys[i]);
      rank += (other < key) | ((other == key) & (i < own));
    }
    static_cast<Key*>(pass.out_keys)[row * length + rank] = keys[own];
    if (pass.out_positions) pass.out_positions[row * length + rank] = own;
  }
};

/// A bitonic network over rows padded to a power of two. Ties go by position, so it is stable.
template <class Key>
struct SortInLocalMemory {
  SortPass pass;
  int padded_bits;
  Index first_group = 0;

  void operator()(sycl::nd_item<1> item) const {
    struct Shared {
      Key keys[kGroupTile];
      std::uint16_t positions[kGroupTile];
    };
    auto& [keys, positions] = local<Shared>(item);
    const int id = item.get_local_id(0), tile = pass.tile, padded = 1 << padded_bits;
    const Key* const in = static_cast<const Key*>(pass.keys);
    const auto for_each_slot = [&](auto visit) {
      for (int slot = id; slot < tile; slot += kGroupSize) {
        const Index row = (group_index(item, first_group) * tile + slot) >> padded_bits;
        const int column = slot & (padded - 1);
        visit(slot, row * pass.length, column, row < pass.rows && column < pass.length);
      }
    };

    for_each_slot([&](int slot, Index row, int column, bool real) {
      keys[slot] = real ? pass.ordering.key(in[row + column]) : Key(~Key(0));
      positions[slot] = column;
    });
    for (int run = 2; run <= padded; run *= 2) {
      for (int gap = run / 2; gap > 0; gap /= 2) {
        sycl::group_barrier(item.get_group());
        for (int pair = id; pair < tile / 2; pair += kGroupSize) {
          const int a = 2 * pair - (pair & (gap - 1));
          const int b = a ^ (gap == run / 2 ? run - 1 : gap);
          if (keys[a] > keys[b] || (keys[a] == keys[b] && positions[a] > positions[b])) {
            std::swap(keys[a], keys[b]);
            std::swap(positions[a], positions[b]);
          }
        }
      }
    }
    sycl::group_barrier(item.get_group());
    for_each_slot([&](int slot, Index row, int column, bool real) {
      if (!real) return;
      static_cast<Key*>(pass.out_keys)[row + column] = in[row + positions[slot]];
      if (pass.out_positions) pass.out_positions[row + column] = positions[slot];
    });
  }
};

static_assert(kGroupSize == kDigitValues, "a work-item stands for a digit");
inline constexpr int kKeysPerItem = kGroupTile / kGroupSize;

template <class Key>
struct CountInGroups {
  SortPass pass;
  Index first_group = 0;

  void operator()(sycl::nd_item<1> item) const {
    using Counter =
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                         sycl::access::address_space::local_space>;
    const Tile<Key> tile(pass, group_index(item, first_group));
    auto& counts = local<int[kDigitValues]>(item);
    const int id = item.get_local_id(0), length = tile.length;
    counts[id] = 0;
    Key keys[kKeysPerItem];
#pragma unroll
    for (int i = 0; i < kKeysPerItem; ++i)
      keys[i] = tile.keys[std::min(i * kGroupSize + id, length - 1)];
    sycl::group_barrier(item.get_group());
#pragma unroll
    for (int i = 0; i < kKeysPerItem; ++i) {
      if (i * kGroupSize + id < length) Counter(counts[tile.digit(keys[i])]).fetch_add(1);
    }
    sycl::group_barrier(item.get_group());
    tile.count_of(id) = counts[id];
  }
};

/// Sorts the tile in local memory first, so that each digit's elements are written side by side.
template <class Key>
struct ScatterInGroups {
#ifdef __AMDGCN__
  using Lanes = std::uint64_t;
#else
  using Lanes = std::uint32_t;
#endif
  static constexpr int kSubGroups = kGroupSize / kMinSubGroupSize;
  SortPass pass;
  Index first_group = 0;

  SK_INLINE static Lanes lanes_with_same(sycl::sub_group group, unsigned digit) {
    Lanes same = ~Lanes(0);
#pragma unroll
    for (int bit = 0; bit < 8; ++bit) {
      const bool set = digit >> bit & 1;
#ifdef __NVPTX__
      const Lanes voted = __nvvm_vote_ballot_sync(~0u, set);
#else
      Lanes voted;
      sycl::ext::oneapi::group_ballot(group, set).extract_bits(voted);
#endif
      same &= set ? voted : ~voted;
    }
    return same & ~Lanes(0) >> (8 * sizeof(Lanes) - group.get_max_local_range()[0]);
  }

  SK_WIDE_SUB_GROUPS void operator()(sycl::nd_item<1> item) const {
    struct Shared {
      Index displacement[kDigitValues];
      Key keys[kGroupTile];
      std::uint16_t sources[kGroupTile];
      std::uint16_t next[kSubGroups][kDigitValues];
    };
    Shared& shared = local<Shared>(item);
    const Tile<Key> tile(pass, group_index(item, first_group));
    const sycl::sub_group group = item.get_sub_group();
    const int id = item.get_local_id(0), length = tile.length;
    const int lane = group.get_local_linear_id(), lanes = group.get_max_local_range()[0];
    const int first = (id - lane) * kKeysPerItem + lane;
    auto& next = shared.next[group.get_group_linear_id()];
    // Slots past the end take the last digit, and so stay at the end.
    const auto digit_at = [&](int i, Key bits) {
      return first + i * lanes < length ? tile.digit(bits) : kDigitValues - 1;
    };

    Key keys[kKeysPerItem];
    std::uint16_t ranks[kKeysPerItem];
#pragma unroll
    for (int i = 0; i < kKeysPerItem; ++i)
      keys[i] = tile.keys[std::min(first + i * lanes, length - 1)];
    const Index start = tile.start_of(id);
    for (auto& counters : shared.next) counters[id] = 0;
    sycl::group_barrier(item.get_group());
#pragma unroll
    for (int i = 0; i < kKeysPerItem; ++i) {
      const unsigned digit = digit_at(i, keys[i]);
      const Lanes same = lanes_with_same(group, digit);
      ranks[i] = next[digit] + sycl::popcount(same & ((Lanes(1) << lane) - 1));
      sycl::group_barrier(group);
      if (same >> lane == 1) next[digit] = ranks[i] + 1;
      sycl::group_barrier(group);
    }
    sycl::group_barrier(item.get_group());

    int count = 0;
    for (const auto& counters : shared.next) count += counters[id];
    int slot = sycl::exclusive_scan_over_group(item.get_group(), count, sycl::plus<int>());
    shared.displacement[id] = start - slot;
    for (auto& counters : shared.next) slot += std::exchange(counters[id], slot);
    sycl::group_barrier(item.get_group());
#pragma unroll
    for (int i = 0; i < kKeysPerItem; ++i) {
      const int place = next[digit_at(i, keys[i])] + ranks[i];
      shared.keys[place] = keys[i];
      shared.sources[place] = first + i * lanes;
    }
    sycl::group_barrier(item.get_group());
#pragma unroll 4
    for (int place = id; place < length; place += kGroupSize) {
      const Key bits = shared.keys[place];
      tile.move(bits, shared.sources[place], shared.displacement[tile.digit(bits)] + place);
    }
  }
};

template <class Key>
struct Search {
  static constexpr int kOperands = 2, kWidth = 1;
  const Key* sorted;
  Index length;
  Ordering ordering;
  bool right;

  SK_INLINE void operator()(const auto& cursor) const {
    const Key wanted = ordering.key(cursor.template load<Key>(0).at[0]);
    // Every work-item takes the same number of steps, so neighbours stay in lockstep.
    Index low = 0;
    for (Index span = length; span > 0; span /= 2) {
      const Key key = ordering.key(sorted[low + span / 2]);
      if ((key < wanted) | (right & (key == wanted))) low += span - span / 2;
    }
    cursor.store(1, Pack<Index, 1>{low});
  }
};

void sk_sort(sycl::queue& queue, const SortPass& given, int size) {
  dispatch_size<8>(size, [&]<class Key>() {
    SortPass pass = given;
    const Index tiles = pass.rows * ceil_div(pass.length, pass.tile);
    if (!pass.in_groups && pass.step == SortPass::whole_rows && pass.length <= kRankedRow) {
      const sycl::range<2> group(std::min<Index>(pass.rows, 128), pass.length);
      const sycl::range<2> all(round_up(pass.rows, group[0]), pass.length);
      launch(queue, sycl::nd_range(all, group), SortByRank<Key>{pass});
    } else if (!pass.in_groups) {
      launch(queue, covering(tiles, 1), RadixAlone<Key>{pass});
    } else if (pass.step == SortPass::count) {
      launch_in_parts(queue, covering(tiles * kGroupSize, kGroupSize), CountInGroups<Key>{pass});
    } else if (pass.step == SortPass::scatter) {
      launch_in_parts(queue, covering(tiles * kGroupSize, kGroupSize), ScatterInGroups<Key>{pass});
    } else {
      const int bits = std::bit_width<std::uint64_t>(pass.length - 1);
      pass.tile = std::max(1 << bits, 2 * kGroupSize);
      launch_in_parts(queue,
                      covering(ceil_div(pass.rows << bits, pass.tile) * kGroupSize, kGroupSize),
                      SortInLocalMemory<Key>{pass, bits});
    }
  });
}

void sk_search(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, const void* sorted,
               Index length, const Ordering& ordering, bool right, int size) {
  dispatch_size<8>(size, [&]<class Key>() {
    launch_map(queue, device, plan,
               Search<Key>{static_cast<const Key*>(sorted), length, ordering, right});
  });
}

}  // namespace sk
