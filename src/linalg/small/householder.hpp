// Products of Householder's reflectors, and the QR factors that are made of them.
#pragma once

#include "linalg/small/team.hpp"

namespace sk::linalg {

/// Applies the reflector whose tail is `x` to the `columns` of `a`, which have 1 + `length` rows.
template <class T>
SK_INLINE void reflect(const auto& team, Reflector<T> h, auto x, int length, Matrix<T> a,
                       int columns) {
  if (is_zero(h.tau)) return;
  team.share(0, columns, [&](int j) {
    const Vector<T> y = a.column(j).from(1);
    const T weight = h.weight(a(0, j), dot(x, y, length));
    a(0, j) = a(0, j) - weight;
    subtract(y, weight * h.scale, x, length);
  });
}

/// H_0 H_1 ..., where the tail of H_k lies below the diagonal in column k of some matrix.
template <class T>
struct Reflectors {
  Vector<T> taus, scales;

  SK_INLINE explicit Reflectors(auto& team)
      : taus(team.take_vector()), scales(team.take_vector()) {}

  /// Makes H_k from the first column of `a`, and applies its adjoint to the others.
  SK_INLINE Reflector<T> add(const auto& team, int k, Matrix<T> a, int rows, int columns) const {
    const Vector<T> x = a.column(0).from(1);
    const auto h = Reflector<T>::of(a(0, 0), real(dot(x, x, rows - 1)));
    if (team.leads()) taus[k] = h.tau, scales[k] = h.scale;
    reflect(team, h.adjoint(), x, rows - 1, a.from(0, 1), columns - 1);
    team.sync();
    return h;
  }

  /// Replaces `a`, which holds the tails, with the first `columns` of the product of `count`.
  SK_INLINE void multiply_out(const auto& team, Matrix<T> a, int rows, int columns,
                              int count) const {
    for (int k = columns - 1; k >= 0; --k) {
      const auto h = k < count ? Reflector<T>{taus[k], scales[k], 0} : Reflector<T>{};
      reflect(team, h, a.column(k).from(k + 1), rows - k - 1, a.from(k, k + 1), columns - k - 1);
      team.sync();
      team.share(0, rows, [&](int i) {
        const T below = i < k || is_zero(h.tau) ? T{} : -h.tau * (h.scale * a(i, k));
        a(i, k) = i == k ? kOne<T> - h.tau : below;
      });
      team.sync();
    }
  }
};

struct Qr {
  template <class Team, class T = typename Team::Element, class R = RealOf<T>>
  static SK_INLINE void run(Team& team, const SmallJob& job, Index) {
    const int m = job.a.rows, n = job.a.columns, count = std::min(m, n);
    const Matrix<T> a = team.take_matrix(m, job.room.columns);
    const Reflectors<T> q(team);
    const auto units = team.template take_vector<R>(), diagonal = team.template take_vector<R>();
    team.load(a, job.a);

    // Q does not depend on a column's size, so each is scaled by itself.
    team.share(0, n, [&](int j) {
      const R scale = scale_for(largest(a.column(j), m));
      multiply(a.column(j), scale, m);
      units[j] = 1 / scale;
    });
    team.sync();
    for (int k = 0; k < count; ++k) {
      const R beta = q.add(team, k, a.from(k, k), m - k, n - k).beta;
      if (team.leads()) diagonal[k] = beta;
    }
    team.sync();
    const bool is_packed = job.task == Task::reflectors;
    team.share(0, n, [&](int j) {
      if (j < count) a(j, j) = convert<T>(diagonal[j]);
      multiply(a.column(j), units[j], std::min(j + 1, m));
#pragma nounroll
      for (int i = j + 1; is_packed && i < m; ++i) a(i, j) = a(i, j) * q.scales[j];
    });
    team.store(job.results[0], a, is_packed ? Part::all : Part::upper);
    if (!job.results[1].data) return;
    if (!is_packed) q.multiply_out(team, a, m, job.results[1].columns, count);
    team.store(job.results[1], is_packed ? as_row(q.taus) : a);
  }
};

}  // namespace sk::linalg
