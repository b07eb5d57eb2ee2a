// Solving, inverting, determinants and Cholesky's factor.
#pragma once

#include <numbers>

#include "linalg/small/team.hpp"

namespace sk::linalg {

/// Gauss's method with partial pivoting, on the first n of `columns`. It leaves U above the
/// diagonal and in `pivots`, and returns whether the permutation is odd.
template <class T>
SK_INLINE bool eliminate(const auto& team, Matrix<T> a, int n, int columns, Vector<T> pivots,
                         Vector<T> factors) {
  bool is_odd = false;
  for (int k = 0; k < n; ++k) {
    int best = k;
    auto most = magnitude(a(k, k));
#pragma unroll 4
    for (int i = k + 1; i < n; ++i) {
      const auto size = magnitude(a(i, k));
      if (size > most) most = size, best = i;
    }
    is_odd ^= best != k;
    const T pivot = a(best, k);
    if (team.leads()) pivots[k] = pivot;
    // A quotient, not a product with the reciprocal, so that equal rows cancel exactly.
    team.share(k + 1, n, [&](int i) {
      const T below = a(i == best ? k : i, k);
      factors[i] = is_zero(pivot) ? below : below / pivot;
    });
    team.sync();
    team.share(k + 1, columns, [&](int j) {
      const T head = a(best, j);
      a(best, j) = a(k, j);
      a(k, j) = head;
      subtract(a.column(j).from(k + 1), head, factors.from(k + 1), n - k - 1);
    });
    team.sync();
  }
  return is_odd;
}

/// Replaces b with the solution of u x = b, where u's diagonal is `pivots`.
template <class T>
SK_INLINE void substitute(const auto& team, Matrix<T> u, Vector<T> pivots, int n, Matrix<T> b,
                          int columns) {
  if (4 * columns > team.size() || 16 * (columns - 1) > n) {
    return team.share(0, columns, [&](int j) {
      for (int k = n - 1; k >= 0; --k) {
        b(k, j) = b(k, j) / pivots[k];
        subtract(b.column(j), b(k, j), u.column(k), k);
      }
    });
  }
  // Too few columns to go round, so the lanes take rows.
  for (int j = 0; j < columns; ++j) {
    for (int k = n - 1; k > 0; --k) {
      const T x = b(k, j) / pivots[k];
      team.share(0, k, [&](int i) { b(i, j) = b(i, j) - x * u(i, k); });
      team.sync();
    }
    team.share(0, n, [&](int k) { b(k, j) = b(k, j) / pivots[k]; });
  }
}

struct Solve {
  template <class Team, class T = typename Team::Element>
  static SK_INLINE void run(Team& team, const SmallJob& job, Index strip) {
    const int n = job.a.rows, width = job.room.columns - n;
    const Index first = strip * width;
    const int columns = std::min<Index>(width, job.results[0].columns - first);
    const auto strip_of = [&](Stack x) {
      x.data = &element<T>(x, 0, 0, first);
      x.columns = columns;
      return x;
    };
    const Matrix<T> a = team.take_matrix(n, n + width), b = a.from(0, n);
    const Vector<T> pivots = team.take_vector(), factors = team.take_vector();

    if (job.b.data) {
      team.load(b, strip_of(job.b));
    } else {
      team.share(0, columns, [&](int j) {
#pragma nounroll
        for (int i = 0; i < n; ++i) b(i, j) = i == first + j ? kOne<T> : T{};
      });
    }
    team.load(a, job.a);
    if (job.task == Task::solve) {
      eliminate(team, a, n, n + columns, pivots, factors);
    } else {
      team.share(0, n,
                 [&](int k) { pivots[k] = job.task == Task::substitute ? a(k, k) : kOne<T>; });
      team.sync();
    }
    bool is_singular = false;
#pragma nounroll
    for (int k = 0; k < n && team.leads(); ++k) is_singular |= is_zero(pivots[k]);
    team.fail_if(is_singular);
    substitute(team, a, pivots, n, b, columns);
    team.store(strip_of(job.results[0]), b);
  }
};

/// A product that cannot overflow: mantissa * 2^exponent.
template <class T>
struct WideProduct {
  using R = RealOf<T>;
  T mantissa = kOne<T>;
  int exponent = 0;

  SK_INLINE void multiply(T factor) { mantissa = reduced(mantissa * reduced(factor)); }
  SK_INLINE T value() const { return shifted(mantissa, exponent); }
  SK_INLINE R modulus() const {
    return Real<T> ? magnitude(mantissa) : sycl::sqrt(square(mantissa));
  }
  SK_INLINE R logarithm() const { return sycl::log(modulus()) + exponent * std::numbers::ln2_v<R>; }
  SK_INLINE T sign() const {
    if constexpr (Real<T>)
      return mantissa == 0 ? 0 : mantissa != mantissa ? mantissa : sycl::copysign(R{1}, mantissa);
    return is_zero(mantissa) ? T{} : mantissa / modulus();
  }

 private:
  static SK_INLINE T shifted(T x, int by) {
    if constexpr (Real<T>) {
      return sycl::ldexp(x, by);
    } else {
      return {sycl::ldexp(x.re, by), sycl::ldexp(x.im, by)};
    }
  }
  /// By loops, which a CPU skips when no lane needs them.
  SK_INLINE T reduced(T x) {
    constexpr int kStep = 30;
    constexpr R kLarge = 1 << kStep;
    const auto size = [&] { return sycl::fmax(sycl::fabs(real(x)), sycl::fabs(imag(x))); };
    for (; size() > kLarge && sycl::isfinite(size()); exponent += kStep) x = x * (1 / kLarge);
    for (; size() < 1 / kLarge && size() > 0; exponent -= kStep) x = x * kLarge;
    return x;
  }
};

struct Determinant {
  template <class Team, class T = typename Team::Element>
  static SK_INLINE void run(Team& team, const SmallJob& job, Index) {
    const int n = job.a.rows;
    const Matrix<T> a = team.take_matrix(n, n);
    const Vector<T> pivots = team.take_vector(), factors = team.take_vector();
    team.load(a, job.a);
    const bool is_odd = eliminate(team, a, n, n, pivots, factors);
    if (!team.leads()) return;

    WideProduct<T> product{is_odd ? -kOne<T> : kOne<T>};
    bool is_singular = false;
#pragma nounroll
    for (int k = 0; k < n; ++k) {
      product.multiply(pivots[k]);
      is_singular |= is_zero(pivots[k]);
    }
    if (is_singular) product.mantissa = {};
    if (job.results[1].data) {
      team.store_number(job.results[0], product.sign());
      team.store_number(job.results[1], product.logarithm());
    } else {
      team.store_number(job.results[0], product.exponent ? product.value() : product.mantissa);
    }
  }
};

struct Cholesky {
  template <class Team, class T = typename Team::Element>
  static SK_INLINE void run(Team& team, const SmallJob& job, Index) {
    const int n = job.a.rows;
    const Matrix<T> a = team.take_matrix(n, n);
    // What the columns so far have left of the diagonal.
    const auto rest = team.template take_vector<RealOf<T>>();
    team.load(a, job.a);
    team.share(0, n, [&](int i) { rest[i] = real(a(i, i)); });
    bool is_indefinite = false;
    for (int k = 0; k < n; ++k) {
      team.sync();
      is_indefinite |= rest[k] <= 0;
      const auto root = sycl::sqrt(rest[k]);
      if (team.leads()) a(k, k) = convert<T>(root);
      team.share(k + 1, n, [&](int i) {
        a(i, k) = (a(i, k) - dot(a.row(k), a.row(i), k)) / root;
        rest[i] -= square(a(i, k));
      });
    }
    team.fail_if(is_indefinite);
    team.store(job.results[0], a, Part::lower);
  }
};

}  // namespace sk::linalg
