// The sm_90a instructions that SYCL has no name for. Shared memory is addressed by 32-bit offsets.
#pragma once

#include <cstdint>

namespace sk::exact::hopper::ptx {

using std::uint32_t;
using std::uint64_t;

inline uint32_t shared_address(const void* pointer) {
  uint64_t address;
  asm("cvta.to.shared.u64 %0, %1;" : "=l"(address) : "l"(pointer));
  return static_cast<uint32_t>(address);
}

inline void sync_group() { asm volatile("bar.sync 0;" ::: "memory"); }
inline void sync_warp() { asm volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

/// Lane 0's value. Tells the compiler that a warp agrees on it.
inline int warp_uniform(int value) {
  asm volatile("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(value));
  return value;
}

inline void add_global(uint32_t* element, uint32_t value) {
  asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1;" ::"l"(element), "r"(value));
}

inline void add_global(uint64_t* element, uint64_t value) {
  asm volatile("red.relaxed.gpu.global.add.u64 [%0], %1;" ::"l"(element), "l"(value));
}

inline void init_barrier(uint32_t barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

/// Makes this thread's writes to shared memory visible to the copy engine.
inline void fence_for_copies() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

inline void arrive(uint32_t barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

/// Arrives, and keeps the phase open until copies of this many bytes have completed on it.
inline void arrive_expecting(uint32_t barrier, uint32_t bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

/// Returns once the phase of this parity has ended.
inline void wait(uint32_t barrier, uint32_t parity) {
  asm volatile(
      "{ .reg .pred ended;\n"
      "RETRY: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;\n"
      "@!ended bra RETRY; }" ::"r"(barrier),
      "r"(parity)
      : "memory");
}

/// How L2 treats what a copy reads: as usual, or as the first thing to evict.
inline uint64_t cache_policy(bool is_worth_keeping) {
  uint64_t normal, first;
  asm("createpolicy.fractional.L2::evict_normal.b64 %0;" : "=l"(normal));
  asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(first));
  return is_worth_keeping ? normal : first;
}

inline void copy_async(uint32_t target, const void* source, uint32_t bytes, uint32_t barrier,
                       uint64_t policy) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
      " [%0], [%1], %2, [%3], %4;" ::"r"(target),
      "l"(source), "r"(bytes), "r"(barrier), "l"(policy)
      : "memory");
}

/// Describes a matrix of 32-byte rows whose halves are in two unswizzled columns, `stride` apart.
inline uint64_t matrix_descriptor(uint32_t address, uint32_t stride) {
  constexpr uint64_t kEightRows = 128;
  return (kEightRows / 16) << 32 | (stride / 16) << 16 | address / 16;
}

/// A thread's share of 64 x 256 sums: element 4c + 2h + e is in column 8c + 2 (lane % 4) + e, and
/// in row lane / 4 + 8h of its warp's 16.
using Sums = std::int32_t[128];

// clang-format off
#define SK_SUMS_1 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15"
#define SK_SUMS_2 SK_SUMS_1 ",%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
#define SK_SUMS_3 SK_SUMS_2 ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47"
#define SK_SUMS_4 SK_SUMS_3 ",%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define SK_SUMS_5 SK_SUMS_4 ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79"
#define SK_SUMS_6 SK_SUMS_5 ",%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95"
#define SK_SUMS_7 SK_SUMS_6 ",%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111"
#define SK_SUMS_8 SK_SUMS_7 ",%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
#define SK_BIND_4(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3])
#define SK_BIND_16(i) SK_BIND_4(i), SK_BIND_4(i + 4), SK_BIND_4(i + 8), SK_BIND_4(i + 12)
#define SK_BIND_64(i) SK_BIND_16(i), SK_BIND_16(i + 16), SK_BIND_16(i + 32), SK_BIND_16(i + 48)
#define SK_MULTIPLY(width, registers)                                                \
  if constexpr (kWidth == width)                                                     \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #width "k32.s32.s8.s8 {" registers \
                 "}, %128, %129, 1;" : SK_BIND_64(0), SK_BIND_64(64) : "l"(left), "l"(right))
// clang-format on

/// Starts adding a 64 x 32 by 32 x kWidth product to the first kWidth columns of the sums.
template <int kWidth>
[[gnu::always_inline]] inline void multiply_async(Sums& sums, uint64_t left, uint64_t right) {
  SK_MULTIPLY(32, SK_SUMS_1);
  SK_MULTIPLY(64, SK_SUMS_2);
  SK_MULTIPLY(96, SK_SUMS_3);
  SK_MULTIPLY(128, SK_SUMS_4);
  SK_MULTIPLY(160, SK_SUMS_5);
  SK_MULTIPLY(192, SK_SUMS_6);
  SK_MULTIPLY(224, SK_SUMS_7);
  SK_MULTIPLY(256, SK_SUMS_8);
}

/// Needed before the first product, and between products of different widths.
inline void fence_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

/// Waits for the products started so far. The operands keep the compiler from reading early.
[[gnu::always_inline]] inline void finish_products(Sums& sums) {
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
               : SK_BIND_64(0), SK_BIND_64(64)::"memory");
}

}  // namespace sk::exact::hopper::ptx
