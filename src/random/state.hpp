// What the host and the kernels both know of the generator.
#pragma once

#include <cstdint>

namespace sk::random {

/// A generator's key, and its next counter: `position` is the low half and `stream` the high one.
struct State {
  std::uint64_t key, stream, position;
};

/// The bytes that one counter gives.
inline constexpr int kBlockBytes = 16;

}  // namespace sk::random
