// The work-items that share a small matrix. Every algorithm is written once, for any team.
//
// A group holds several teams, and all reach every `sync`. So that none needs a reduction, each
// lane works out a step's pivot or norm for itself, and then updates its own rows or columns.
#pragma once

#include <sycl_kernels/detail/launch.hpp>

#include "linalg/kernels.hpp"
#include "linalg/small/views.hpp"

namespace sk::linalg {

enum class Part { all, lower, upper };

/// `kAlone` is for CPUs: a team is one work-item, and the rooms of a group are interleaved, so that
/// the compiler turns the same step on each matrix into one vector instruction.
template <class T, bool kAlone>
class Team {
 public:
  using Element = T;

  /// For the group's matrices from `first` on. Teams past the last repeat it, and store nothing.
  SK_INLINE Team(sycl::nd_item<1> item, const SmallJob& job, T* memory, Index first)
      : item_(item),
        job_(job),
        first_(first),
        present_(std::min<Index>(job.count - first, job.matrices)),
        // Leaders are neighbours, so that their serial work keeps few sub-groups busy.
        index_(kAlone ? id() : id() & (job.matrices - 1)),
        lane_(kAlone ? 0 : id() >> sycl::ctz(job.matrices)),
        free_(memory + index_ * spacing()) {}

  SK_INLINE int size() const { return kAlone ? 1 : job_.lanes; }
  SK_INLINE bool leads() const { return lane_ == 0; }

  SK_INLINE void sync() const {
    if constexpr (!kAlone) sycl::group_barrier(item_.get_group());
  }
  /// Whether any team that must keep step with this one says so. A team's lanes must agree.
  SK_INLINE bool any(bool says) const {
    if constexpr (kAlone) return says;
    return job_.matrices == 1 ? says : sycl::any_of_group(item_.get_group(), says);
  }
  /// Calls `body(i)` for this lane's share of the range.
  SK_INLINE void share(int first, int end, auto body) const {
#pragma nounroll
    for (int i = first + lane_; i < end; i += size()) body(i);
  }

  /// These hand out the room, which `room_for` on the host has sized to match.
  SK_INLINE Matrix<T> take_matrix(int rows, int columns) {
    const int pitch = Room::pitch(columns);
    return {take(rows * pitch), pitch * kStep, kStep};
  }
  template <class U = T>
  SK_INLINE Vector<U> take_vector() {
    return {reinterpret_cast<U*>(take(job_.room.length)), int(kStep * sizeof(T) / sizeof(U))};
  }

  SK_INLINE void load(Matrix<T> to, Stack from) const {
    if (std::abs(from.row_stride) < std::abs(from.column_stride)) {
      to = to.transposed();
      from = from.transposed();
    }
    // Several loads are in flight at once, since each takes hundreds of cycles.
    each_element<4>(to, from, job_.matrices, [&](T& ours, int team, int i, int j) SK_INLINE_LAMBDA {
      ours = element<T>(from, first_ + std::min(team, present_ - 1), i, j);
    });
  }
  /// With zeros outside `part`.
  template <class U>
  SK_INLINE void store(const Stack& to, Matrix<U> from, Part part = Part::all) const {
    each_element<1>(from, to, present_, [&](U& ours, int team, int i, int j) SK_INLINE_LAMBDA {
      const bool is_kept = part == Part::all || (part == Part::lower ? j <= i : i <= j);
      element<U>(to, first_ + team, i, j) = is_kept ? ours : U{};
    });
  }
  template <class U>
  SK_INLINE void store_number(const Stack& to, U value) const {
    if (leads() && index_ < present_) element<U>(to, first_ + index_, 0, 0) = value;
  }

  SK_INLINE void fail_if(bool has_failed) const {
    // Every writer stores the same. Intel's GPUs allow no atomic access to the host's memory.
    if (has_failed && leads()) *job_.failure = 1;
  }

 private:
  static constexpr int kStep = kAlone ? kCpuMatrices : 1;

  SK_INLINE int id() const { return item_.get_local_id(0); }
  SK_INLINE int spacing() const { return kAlone ? 1 : job_.spacing; }
  SK_INLINE T* take(int count) { return std::exchange(free_, free_ + count * kStep); }

  /// On a GPU the whole group moves its matrices together, in the order of their addresses.
  template <int kAtOnce, class U>
  SK_INLINE void each_element(Matrix<U> ours, const Stack& shape, int teams, auto body) const {
    const int rows = shape.rows, columns = shape.columns;
    if constexpr (kAlone) {
      if (index_ >= teams) return;
      for (int i = 0; i < rows; ++i) {
        for (int j = 0; j < columns; ++j) body(ours(i, j), index_, i, j);
      }
    } else {
      const int apart = spacing() * (sizeof(T) / sizeof(U)), items = item_.get_local_range(0);
      const float per_row = 1.0f / rows, per_column = 1.0f / columns;
      const int count = teams * rows * columns;
      sync();
#pragma nounroll
      for (int first = id(); first < count; first += kAtOnce * items) {
#pragma unroll
        for (int turn = 0; turn < kAtOnce; ++turn) {
          const int next = first + turn * items, k = next < count ? next : first;
          // Exact below 2^22, and much quicker than dividing.
          const int row = (k + 0.5f) * per_column, team = (row + 0.5f) * per_row;
          const int i = row - team * rows, j = k - row * columns;
          body((&ours(i, j))[(team - index_) * apart], team, i, j);
        }
      }
      sync();
    }
  }

  const sycl::nd_item<1> item_;
  const SmallJob& job_;
  const Index first_;
  const int present_, index_, lane_;
  T* free_;
};

}  // namespace sk::linalg
