// The table of an FFT back end.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/array.hpp"
#include "libraries/table.hpp"

namespace sk::fft {

inline constexpr int kMaxRank = 3;

enum class Operation : std::uint8_t { forward, inverse, from_real, to_real };

/// Where one side of a problem lies, in its own elements.
struct Spacing {
  std::array<std::int64_t, kMaxRank> strides;
  std::int64_t distance;  // between the members of the batch
};

/// A batch of transforms from one array without gaps to another. The spectrum of real data holds
/// only `length / 2 + 1` terms along the last axis.
struct Problem {
  Operation operation;
  bool is_double;
  int rank;
  std::array<std::int64_t, kMaxRank> lengths = {};  // in C order, and each at least 2
  std::int64_t batch = 1;
  /// The batch varies fastest in memory, not slowest. The rank is then 1.
  bool is_interleaved = false;
  /// A factor of the result.
  double scale = 1;

  bool operator==(const Problem&) const = default;

  bool is_forward() const {
    return operation == Operation::forward || operation == Operation::from_real;
  }
  bool is_real() const {
    return operation == Operation::from_real || operation == Operation::to_real;
  }
  Spacing signal() const { return spacing(false); }
  Spacing spectrum() const { return spacing(is_real()); }
  Spacing input() const { return is_forward() ? signal() : spectrum(); }
  Spacing output() const { return is_forward() ? spectrum() : signal(); }

 private:
  Spacing spacing(bool is_halved) const {
    if (is_interleaved) return {{batch}, 1};
    Spacing result{{}, 1};
    for (int axis = rank - 1; axis >= 0; --axis) {
      result.strides[axis] = result.distance;
      result.distance *= is_halved && axis == rank - 1 ? lengths[axis] / 2 + 1 : lengths[axis];
    }
    return result;
  }
};

/// A problem made ready for one device. Threads share it, and it must outlive its queued work.
class Plan {
 public:
  virtual ~Plan() = default;

  /// Transforms in order with the device's queue. The arrays do not overlap, and are aligned to a
  /// complex number. The input of `to_real` must be Hermitian, and may be overwritten.
  virtual void run(const Array& input, const Array& output) = 0;
  /// The memory that it keeps from the pool between runs.
  virtual std::int64_t pooled_bytes() const { return 0; }

 protected:
  /// For `Stream::submit`: a transform passes over its data several times.
  static std::int64_t cost(const Array& output) { return 8 * output.nbytes(); }
};

struct Backend : Table {
  static constexpr const char* kDomain = "fft";

  /// Whether it takes a scale other than 1.
  bool scales;
  /// Blocks. Throws MemoryError if the library finds no room for its tables.
  std::unique_ptr<Plan> (*plan)(Device& device, const Problem& problem);
};

}  // namespace sk::fft
