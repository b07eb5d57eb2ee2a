// The implicit QR iterations, on a symmetric tridiagonal matrix or an upper bidiagonal one.
// They are serial, so a team's leader runs each sweep, and the lanes then apply its rotations.
#pragma once

#include "linalg/small/team.hpp"

namespace sk::linalg {

/// The rotation that takes (x, y) to (r, 0).
template <Real R>
struct Givens {
  R c, s, r;

  SK_INLINE Givens(R x, R y) {
    const R squared = x * x + y * y, inverse = sycl::rsqrt(squared);
    const bool is_tiny = squared < kTinySquare<R>;
    c = is_tiny ? 1 : x * inverse;
    s = is_tiny ? 0 : y * inverse;
    r = is_tiny ? x : squared * inverse;
  }
};

/// Those of one sweep. Rotation k is of columns k and k + 1.
template <Real R>
struct Rotations {
  Vector<R> cosines, sines;

  SK_INLINE explicit Rotations(auto& team)
      : cosines(team.template take_vector<R>()), sines(team.template take_vector<R>()) {}

  SK_INLINE Givens<R> add(int k, R x, R y) const {
    const Givens<R> g(x, y);
    cosines[k] = g.c;
    sines[k] = g.s;
    return g;
  }

  template <class T>
  SK_INLINE void apply(Vector<T> row, int first, int last) const {
    T left = row[first];
#pragma unroll 2
    for (int k = first; k < last; ++k) {
      const T right = row[k + 1];
      const R c = cosines[k], s = sines[k];
      row[k] = left * c + right * s;
      left = right * c - left * s;
    }
    row[last] = left;
  }
};

/// The diagonal `d` and its neighbour `e`, of which elements `first` to `last` are being worked on.
template <Real R>
class Band {
 public:
  const Vector<R> d, e;

  SK_INLINE Band(auto& team, int n)
      : d(team.template take_vector<R>()),
        e(team.template take_vector<R>()),
        notes_(team.template take_vector<int>()),
        n_(n),
        last_(n - 1) {}

  /// Makes `e` negligible beside `size`, the matrix's largest element, by calls of `sweep()`.
  /// Unless only values are wanted, each is followed by `rotate(first, last)` in every lane.
  /// Returns, to the leader, whether that succeeded.
  SK_INLINE bool diagonalise(const auto& team, R size, bool has_vectors, auto sweep, auto rotate) {
    size_ = size;
    int sweeps_left = sycl::isfinite(size) ? 30 * n_ : 0;
    if (team.leads()) e[n_ - 1] = 0;
    bool is_busy;
    do {
      do {
        is_busy = team.leads() && sweeps_left-- > 0 && find_block();
        if (is_busy) sweep();
      } while (is_busy && !has_vectors);
      if (team.leads()) notes_[0] = first_, notes_[1] = is_busy ? last_ : first_;
      team.sync();
      is_busy = notes_[0] < notes_[1];
      if (is_busy) rotate(notes_[0], notes_[1]);
      team.sync();
    } while (team.any(is_busy));
    return last_ == 0;
  }

  /// With Wilkinson's shift.
  SK_INLINE void sweep_tridiagonal(const Rotations<R>& rotations) const {
    const R corner = e[last_ - 1], gap = (d[last_ - 1] - d[last_]) / 2;
    const R root = sycl::copysign(sycl::sqrt(gap * gap + corner * corner), gap);
    R diagonal = d[first_], beside = e[first_];
    R x = diagonal - (d[last_] - corner * (corner / (gap + root))), bulge = beside;
    for (int k = first_; k < last_; ++k) {
      const R next = d[k + 1], next_beside = e[k + 1];
      const auto [c, s, r] = rotations.add(k, x, bulge);
      const R mix = s * (next - diagonal) + 2 * c * beside;
      if (k > first_) e[k - 1] = r;
      d[k] = diagonal + s * mix;
      diagonal = next - s * mix;
      x = c * mix - beside;
      bulge = s * next_beside;
      beside = c * next_beside;
    }
    d[last_] = diagonal;
    e[last_ - 1] = x;
  }

  /// Golub and Kahan's step.
  SK_INLINE void sweep_bidiagonal(const Rotations<R>& left, const Rotations<R>& right) const {
    // A shift would not get past a diagonal element that is next to nothing.
    if (least_ <= kEpsilon<R> * most_) return sweep_unshifted(left, right);
    const R shift = smaller_singular_value(d[last_ - 1], e[last_ - 1], d[last_]);
    R diagonal = d[first_], beside = e[first_];
    R x = sycl::fabs(diagonal) - shift,
      bulge = beside * (diagonal / (sycl::fabs(diagonal) + shift));
    for (int k = first_; k < last_; ++k) {
      const R next = d[k + 1], next_beside = e[k + 1];
      const Givens<R> g = right.add(k, x, bulge);
      const R upper = g.c * beside - g.s * diagonal, lower = g.c * next;
      const Givens<R> h = left.add(k, g.c * diagonal + g.s * beside, g.s * next);
      if (k > first_) e[k - 1] = g.r;
      d[k] = h.r;
      x = h.c * upper + h.s * lower;
      diagonal = h.c * lower - h.s * upper;
      bulge = h.s * next_beside;
      beside = h.c * next_beside;
    }
    d[last_] = diagonal;
    e[last_ - 1] = x;
  }

  /// Sorts `d` by the key, and multiplies it by `unit`. `reorder` then does the same to a row.
  SK_INLINE void sort(const auto& team, R unit, auto key) const {
    team.sync();
    for (int k = 0; k < n_ && team.leads(); ++k) {
      int best = k;
      R value = d[k];
#pragma nounroll
      for (int i = k + 1; i < n_; ++i) {
        if (key(d[i]) < key(value)) value = d[i], best = i;
      }
      d[best] = d[k];
      d[k] = value * unit;
      notes_[k] = best;
    }
    team.sync();
  }
  SK_INLINE void reorder(auto row) const {
#pragma nounroll
    for (int k = 0; k < n_; ++k) exchange(row[k], row[notes_[k]]);
  }

 private:
  static constexpr int kPatience = 10;

  /// The lowest block with no negligible element in `e`. False if there is none.
  SK_INLINE bool find_block() {
    // Small values keep their digits where that converges, and otherwise yield to the large ones.
    const R floor = kEpsilon<R> * size_ * (++stalled_ > kPatience ? 1 : kEpsilon<R>);
    const auto splits = [&](int k) SK_INLINE_LAMBDA {
      const R beside_both = kEpsilon<R> * (sycl::fabs(d[k]) + sycl::fabs(d[k + 1]));
      return !(sycl::fabs(e[k]) > sycl::fmax(floor, beside_both));
    };
    for (; last_ > 0 && splits(last_ - 1); stalled_ = 0) e[--last_] = 0;
    first_ = 0;
    least_ = most_ = sycl::fabs(d[0]);
    // From the top, and with no branch, so that the loads overlap.
#pragma unroll 4
    for (int k = 0; k < last_; ++k) {
      const R below = sycl::fabs(d[k + 1]), beside = sycl::fabs(e[k]);
      const bool starts = splits(k);
      first_ = starts ? k + 1 : first_;
      least_ = starts ? below : sycl::fmin(least_, below);
      most_ = starts ? below : sycl::fmax(most_, sycl::fmax(below, beside));
    }
    if (first_ > 0) e[first_ - 1] = 0;
    return last_ > 0;
  }

  /// Demmel and Kahan's step, which subtracts nothing, and splits the block at any zero in `d`.
  SK_INLINE void sweep_unshifted(const Rotations<R>& left, const Rotations<R>& right) const {
    const R negligible = stalled_ > kPatience ? kEpsilon<R> * most_ : 0;
    const auto kept = [&](R x) { return sycl::fabs(x) <= negligible ? 0 : x; };
    R diagonal = kept(d[first_]), c = 1, s = 0;
    for (int k = first_; k < last_; ++k) {
      const R next = kept(d[k + 1]);
      const Givens<R> g = right.add(k, diagonal, e[k]);
      const Givens<R> h = left.add(k, c * g.r, g.s * next);
      if (k > first_) e[k - 1] = s * g.r;
      d[k] = h.r;
      diagonal = g.c * next;
      c = h.c;
      s = h.s;
    }
    d[last_] = c * diagonal;
    e[last_ - 1] = s * diagonal;
  }

  /// Of [[f, g], [0, h]]: the two have the product |f h|.
  static SK_INLINE R smaller_singular_value(R f, R g, R h) {
    const R sum = sycl::sqrt(square(f + h) + g * g) + sycl::sqrt(square(f - h) + g * g);
    return 2 * sycl::fabs(f * (h / sum));
  }

  const Vector<int> notes_;  // from the leader to the lanes
  const int n_;
  int first_ = 0, last_, stalled_ = 0;
  R size_ = 0;
  R least_ = 0, most_ = 0;  // the block's least element of `d`, and its largest of either
};

}  // namespace sk::linalg
