// The table of a library with LAPACK's Fortran interface, on the CPU device's memory, which is the
// host's: OpenBLAS or oneMKL.
#pragma once

#include <limits>

#include "libraries/fortran/lapack_declarations.hpp"

namespace sk::lapack::fortran {
// Each back end has its own routines, even where their types are the same.
namespace {

template <class T, class Int>
Routines<T, Int> routines;

bool has_wide_integers;

template <class Int>
void bind(const VendorLibrary& library, auto symbol) {
  for_each_element_type([&]<class T>(T) { routines<T, Int>.bind_all(library, symbol); });
  has_wide_integers = sizeof(Int) == 8;
}

/// Calls `body(routines)` for the type of `a`. No integer in the call will pass `largest`.
auto with_routines(const Array& a, double largest, auto body) {
  if (!has_wide_integers) require_int32(a, largest, "this LAPACK library");
  return with_element_type(a, [&]<class T>(T) {
    return has_wide_integers ? body(routines<T, std::int64_t>) : body(routines<T, std::int32_t>);
  });
}

/// Routines that work in panels ask for at most this much work space.
double panel_size(const Array& a) { return 256.0 * std::max(rows(a), columns(a)); }

/// Has `call(index, status)` work on each matrix of `a`. Its work space must be taken before: the
/// pool's blocks are free only once the queue has drained.
template <class Int>
void for_each_matrix(const Array& a, const Array* info, auto call, Uses uses = {}) {
  a.device().stream().run_on_host(uses, [&] {
    one_by_one(a, [&](std::int64_t i) {
      Int status = 0;
      call(i, status);
      if (info) info->as<std::int32_t>()[i] = status != 0;
    });
  });
}

/// The length that a query has left in the first element of work space, which may be rounded down.
template <class T>
std::int64_t length_of(T answer) {
  return std::nextafter(std::real(answer), std::numeric_limits<RealOf<T>>::infinity());
}

/// The same as `for_each_matrix`, for `call(index, work, length, status)`, which answers a query
/// if the length is -1.
template <class T, class Int>
void for_each_with_work(const Array& a, const Array* info, auto call) {
  T answer{};
  Int ignored;
  call(0, &answer, -1, ignored);
  const Int length = length_of(answer);
  const Array work = scratch<T>(a, length);
  for_each_matrix<Int>(a, info,
                       [&](auto i, Int& status) { call(i, work.as<T>(), length, status); });
}

Array getrf(const Array& a, const Array& info) {
  return with_routines(a, rows(a), [&]<class T, class Int>(const Routines<T, Int>& lapack) {
    const Int n = rows(a);
    Array pivots = empty(a.device(), {batch(a), n}, sizeof n == 8 ? DType::int64 : DType::int32);
    for_each_matrix<Int>(a, &info, [&](auto i, Int& status) {
      lapack.getrf(n, n, member<T>(a, i), n, member<Int>(pivots, i), status);
    });
    return pivots;
  });
}

void getrs(const Array& lu, const Array& pivots, const Array& b) {
  with_routines(b, columns(b), [&]<class T, class Int>(const Routines<T, Int>& lapack) {
    const Int n = rows(b);
    for_each_matrix<Int>(b, nullptr, [&](auto i, Int& status) {
      lapack.getrs('N', n, columns(b), member<T>(lu, i), n, member<Int>(pivots, i), member<T>(b, i),
                   n, status, 1);
    });
  });
}

void potrf(const Array& a, const Array& info) {
  with_routines(a, rows(a), [&]<class T, class Int>(const Routines<T, Int>& lapack) {
    for_each_matrix<Int>(a, &info, [&](auto i, Int& status) {
      lapack.potrf('L', rows(a), member<T>(a, i), rows(a), status, 1);
    });
  });
}

void trtrs(const Array& a, Triangle triangle, const Array& b) {
  with_routines(b, columns(b), [&]<class T, class Int>(const Routines<T, Int>& lapack) {
    const Int n = rows(b);
    const auto solve = [&](auto i, Int& status) {
      lapack.trtrs(triangle.lower ? 'L' : 'U', triangle.transposed ? 'T' : 'N',
                   triangle.unit_diagonal ? 'U' : 'N', n, columns(b), member<T>(a, i), n,
                   member<T>(b, i), n, status, 1, 1, 1);
    };
    for_each_matrix<Int>(b, nullptr, solve, uses(a));
  });
}

void geqrf(const Array& a, const Array& tau) {
  with_routines(a, panel_size(a), [&]<class T, class Int>(const Routines<T, Int>& lapack) {
    for_each_with_work<T, Int>(a, nullptr, [&](auto i, T* work, Int length, Int& status) {
      lapack.geqrf(rows(a), columns(a), member<T>(a, i), rows(a), member<T>(tau, i), work, length,
                   status);
    });
  });
}

void ungqr(const Array& a, const Array& tau) {
  with_routines(a, panel_size(a), [&]<class T, class Int>(const Routines<T, Int>& lapack) {
    for_each_with_work<T, Int>(a, nullptr, [&](auto i, T* work, Int length, Int& status) {
      lapack.ungqr(rows(a), columns(a), rows(tau), member<T>(a, i), rows(a), member<T>(tau, i),
                   work, length, status);
    });
  });
}

void heevd(const Array& a, const Array& w, bool vectors, const Array& info) {
  const double largest = panel_size(a) + 2.0 * vectors * rows(a) * rows(a);
  with_routines(a, largest, [&]<class T, class Int>(const Routines<T, Int>& lapack) {
    using Real = RealOf<T>;
    const auto call = [&](auto i, T* work, Int length, Real* reals, Int real_length, Int* integers,
                          Int integer_length, Int& status) {
      const char job = vectors ? 'V' : 'N';
      if constexpr (kIsReal<T>) {
        lapack.heevd(job, 'L', rows(a), member<T>(a, i), rows(a), member<Real>(w, i), work, length,
                     integers, integer_length, status, 1, 1);
      } else {
        lapack.heevd(job, 'L', rows(a), member<T>(a, i), rows(a), member<Real>(w, i), work, length,
                     reals, real_length, integers, integer_length, status, 1, 1);
      }
    };
    T answer{};
    Real real_answer{};
    Int integer_length, ignored;
    call(0, &answer, -1, &real_answer, -1, &integer_length, -1, ignored);
    // The answer with vectors leaves no room to apply the reflections in panels.
    const Int length = length_of(answer) + panel_size(a) / 2, real_length = length_of(real_answer);
    const Array work = scratch<T>(a, length), reals = scratch<Real>(a, real_length);
    const Array integers = scratch<Int>(a, integer_length);
    for_each_matrix<Int>(a, &info, [&](auto i, Int& status) {
      call(i, work.as<T>(), length, reals.as<Real>(), real_length, integers.as<Int>(),
           integer_length, status);
    });
  });
}

void gesvd(const Array& a, const Array& s, const Array* u, const Array* vh, const Array& info) {
  const std::int64_t m = rows(a), n = columns(a);
  // What zgesdd's manual asks for as real work space. No type needs more of any other.
  const std::int64_t real_length =
      u ? std::max(5 * n * n + 5 * n, 2 * m * n + 2 * n * n + n) : 7 * n;
  const double largest = panel_size(a) + real_length;
  with_routines(a, largest, [&]<class T, class Int>(const Routines<T, Int>& lapack) {
    using Real = RealOf<T>;
    const char job = !u ? 'N' : columns(*u) == n ? 'S' : 'A';
    const Array reals = scratch<Real>(a, kIsReal<T> ? 0 : real_length);
    const Array integers = scratch<Int>(a, 8 * n);
    for_each_with_work<T, Int>(a, &info, [&](auto i, T* work, Int length, Int& status) {
      const auto call = [&](auto... real_work) {
        lapack.gesdd(job, m, n, member<T>(a, i), m, member<Real>(s, i), member<T>(u, i), m,
                     member<T>(vh, i), n, work, length, real_work..., integers.as<Int>(), status,
                     1);
      };
      if constexpr (kIsReal<T>) {
        call();
      } else {
        call(reals.as<Real>());
      }
    });
  });
}

bool geev(const Array& a, const Array& w, const Array* v, const Array& info) {
  with_routines(a, panel_size(a), [&]<class T, class Int>(const Routines<T, Int>& lapack) {
    using Real = RealOf<T>;
    const Int n = rows(a);
    const char job = v ? 'V' : 'N';
    const Array real_work = scratch<Real>(a, 2 * n);
    Real* const reals = real_work.as<Real>();
    for_each_with_work<T, Int>(a, &info, [&](auto i, T* work, Int length, Int& status) {
      std::complex<Real>* const values = member<std::complex<Real>>(w, i);
      if constexpr (kIsReal<T>) {
        lapack.geev('N', job, n, member<T>(a, i), n, reals, reals + n, nullptr, 1, member<T>(v, i),
                    n, work, length, status, 1, 1);
        if (length < 0) return;
        for (Int j = 0; j < n; ++j) values[j] = {reals[j], reals[n + j]};
      } else {
        lapack.geev('N', job, n, member<T>(a, i), n, values, nullptr, 1, member<T>(v, i), n, work,
                    length, reals, status, 1, 1);
      }
    });
  });
  return true;
}

/// `open` must call `bind`.
constexpr Backend table(void (*open)(const char*)) {
  return {{.open = open}, getrf, getrs, potrf, trtrs, geqrf, ungqr, heevd, gesvd, geev};
}

}  // namespace
}  // namespace sk::lapack::fortran
