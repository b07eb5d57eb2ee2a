// Eigenvalues of Hermitian matrices, and singular values: reflect to a band, and iterate on that.
#pragma once

#include "linalg/small/band.hpp"
#include "linalg/small/householder.hpp"

namespace sk::linalg {

template <Real R>
struct Scaling {
  R size;  // of the largest element, after scaling
  R unit;  // what undoes it, or NaN for a matrix that is not finite
};

template <class T, class R>
SK_INLINE Scaling<R> scale(const auto& team, Matrix<T> a, int m, int n, Vector<R> spare) {
  team.share(0, n, [&](int j) { spare[j] = largest(a.column(j), m); });
  team.sync();
  const R size = largest(spare, n), factor = scale_for(size);
  team.share(0, n, [&](int j) { multiply(a.column(j), factor, m); });
  team.sync();
  return {size * factor, sycl::isfinite(size) ? 1 / factor : std::numeric_limits<R>::quiet_NaN()};
}

struct Eigh {
  template <class Team, class T = typename Team::Element, class R = RealOf<T>>
  static SK_INLINE void run(Team& team, const SmallJob& job, Index) {
    const int n = job.a.rows;
    // One column apart, so that the reflectors of `a` lie where `v` has them multiplied out.
    const Matrix<T> v = team.take_matrix(n, n + 1), a = v.from(0, 1);
    const Reflectors<T> q(team);
    const Rotations<R> rotations(team);
    Band<R> band(team, n);
    const bool has_vectors = job.results[1].data;

    team.load(a, job.a);
    team.share(0, n, [&](int j) {
#pragma nounroll
      for (int i = 0; i < j; ++i) a(i, j) = conj(a(j, i));
      a(j, j) = convert<T>(real(a(j, j)));
    });
    const auto [size, unit] = scale(team, a, n, n, band.d);

    if (team.leads()) q.taus[0] = q.scales[0] = {};
    for (int k = 1; k < n; ++k) {
      const Reflector<T> h = q.add(team, k, v.from(k, k), n - k, n - k + 1);
      reflect(team, Reflector<T>{h.tau, conj(h.scale), 0}, Conjugated<T>{v.column(k).from(k + 1)},
              n - k - 1, a.from(k, k).transposed(), n - k);
      if (team.leads()) band.e[k - 1] = h.beta;
      team.sync();
    }
    team.share(0, n, [&](int k) { band.d[k] = real(a(k, k)); });
    team.sync();
    if (has_vectors) q.multiply_out(team, v, n, n, n);

    const bool converged = band.diagonalise(
        team, size, has_vectors, [&]() SK_INLINE_LAMBDA { band.sweep_tridiagonal(rotations); },
        [&](int first, int last) SK_INLINE_LAMBDA {
          team.share(0, n, [&](int i) { rotations.apply(v.row(i), first, last); });
        });
    // LAPACK does not iterate on 2 by 2, so there NumPy gives NaN for NaN.
    team.fail_if(!converged && n > 2);
    band.sort(team, unit, [](R value) { return value; });
    team.store(job.results[0], as_row(band.d));
    if (!has_vectors) return;
    team.share(0, n, [&](int i) { band.reorder(v.row(i)); });
    team.store(job.results[1], v);
  }
};

struct Svd {
  template <class Team, class T = typename Team::Element, class R = RealOf<T>>
  static SK_INLINE void run(Team& team, const SmallJob& job, Index) {
    const int m = job.a.rows, n = job.a.columns;
    const Matrix<T> u = team.take_matrix(m, job.room.columns);
    const Matrix<T> v = team.take_matrix(job.room.side, job.room.side);
    const Reflectors<T> q(team), p(team);
    const Rotations<R> left(team), right(team);
    Band<R> band(team, n);
    const bool has_vectors = job.results[1].data;

    team.load(u, job.a);
    const auto [size, unit] = scale(team, u, m, n, band.d);

    // A = Q B P^T: P comes of the transpose just as Q comes of the matrix.
    if (team.leads()) p.taus[0] = p.scales[0] = {};
    for (int k = 0; k < n; ++k) {
      const R diagonal = q.add(team, k, u.from(k, k), m - k, n - k).beta;
      if (team.leads()) band.d[k] = diagonal;
      if (k == n - 1) break;
      const R beside = p.add(team, k + 1, u.from(k, k + 1).transposed(), n - k - 1, m - k).beta;
      if (team.leads()) band.e[k] = beside;
    }
    if (has_vectors) {
      team.share(1, n, [&](int j) {
#pragma nounroll
        for (int i = j + 1; i < n; ++i) v(i, j) = u(j - 1, i);
      });
      team.sync();
      p.multiply_out(team, v, n, n, n);
      q.multiply_out(team, u, m, job.results[1].columns, n);
    }

    // The rows of u, and then those of v.
    const auto row = [&](int i) { return i < m ? u.row(i) : v.row(i - m); };
    const bool converged = band.diagonalise(
        team, size, has_vectors, [&]() SK_INLINE_LAMBDA { band.sweep_bidiagonal(left, right); },
        [&](int first, int last) SK_INLINE_LAMBDA {
          team.share(0, m + n, [&](int i) { (i < m ? left : right).apply(row(i), first, last); });
        });
    team.fail_if(!converged || !sycl::isfinite(size));
    band.sort(team, unit, [](R value) { return -sycl::fabs(value); });
    if (has_vectors) team.share(0, m + n, [&](int i) { band.reorder(row(i)); });
    team.sync();
    team.share(0, n, [&](int k) {
      if (has_vectors && band.d[k] < 0) multiply(v.column(k), R{-1}, n);
      band.d[k] = sycl::fabs(band.d[k]);
    });
    team.store(job.results[0], as_row(band.d));
    if (!has_vectors) return;
    team.store(job.results[1], u);
    team.store(job.results[2], v.transposed());
  }
};

}  // namespace sk::linalg
