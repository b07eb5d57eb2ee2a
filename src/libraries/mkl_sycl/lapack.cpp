// The LAPACK in oneMKL's SYCL interface. It has no geev.
#include "libraries/lapack.hpp"

#include "core/blocking.hpp"
#include "core/transfer.hpp"
#include "libraries/mkl_sycl/lapack_declarations.hpp"

namespace sk::lapack {
namespace {

namespace mkl = oneapi::mkl;
namespace solver = mkl::lapack;
using solver::Int;

/// Has `call(queue, index, work, length)` work on each matrix of `a`. `query(queue, T())` gives the
/// length of the work space.
void run(const Array& a, const Array* info, auto query, auto call, Uses uses = {}) {
  Stream& stream = a.device().stream();
  std::vector<std::int32_t> failed(batch(a));
  const auto on_each = [&]<class T>(sycl::queue& queue, T zero) {
    const Int length = query(queue, zero);
    const Array work = scratch<T>(a, length);
    one_by_one(a, [&](Int i) {
      // It may touch the work space from the host at once, which queued work may still be using.
      stream.wait();
      stream.submit({}, cost(a) / batch(a), [&](sycl::queue&) {
        try {
          call(queue, i, work.as<T>(), length);
        } catch (const mkl::computation_error&) {
          failed[i] = true;
        }
      });
    });
  };
  try {
    stream.submit(uses, 0, [&](sycl::queue& queue) {
      blocking([&] { with_element_type(a, [&](auto zero) { on_each(queue, zero); }); });
    });
  } catch (const mkl::exception& error) {
    throw DeviceError("oneMKL failed on ", a.device().id(), ": ", error.what());
  }
  if (info) upload(failed.data(), *info);
}

Array getrf(const Array& a, const Array& info) {
  const Int n = rows(a);
  const Array pivots = empty(a.device(), {batch(a), n}, DType::int64);
  const auto query = [&]<class T>(sycl::queue& queue, T) {
    return solver::getrf_scratchpad_size<T>(queue, n, n, n);
  };
  run(a, &info, query, [&]<class T>(sycl::queue& queue, Int i, T* work, Int length) {
    solver::getrf(queue, n, n, member<T>(a, i), n, member<Int>(pivots, i), work, length);
  });
  return pivots;
}

void getrs(const Array& lu, const Array& pivots, const Array& b) {
  constexpr auto kOperation = mkl::transpose::nontrans;
  const Int n = rows(b), k = columns(b);
  const auto query = [&]<class T>(sycl::queue& queue, T) {
    return solver::getrs_scratchpad_size<T>(queue, kOperation, n, k, n, n);
  };
  run(b, nullptr, query, [&]<class T>(sycl::queue& queue, Int i, T* work, Int length) {
    solver::getrs(queue, kOperation, n, k, member<T>(lu, i), n, member<Int>(pivots, i),
                  member<T>(b, i), n, work, length);
  });
}

void potrf(const Array& a, const Array& info) {
  const Int n = rows(a);
  const auto query = [&]<class T>(sycl::queue& queue, T) {
    return solver::potrf_scratchpad_size<T>(queue, mkl::uplo::lower, n, n);
  };
  run(a, &info, query, [&]<class T>(sycl::queue& queue, Int i, T* work, Int length) {
    solver::potrf(queue, mkl::uplo::lower, n, member<T>(a, i), n, work, length);
  });
}

void trtrs(const Array& a, Triangle triangle, const Array& b) {
  const Int n = rows(b), k = columns(b);
  const auto fill = triangle.lower ? mkl::uplo::lower : mkl::uplo::upper;
  const auto operation = triangle.transposed ? mkl::transpose::trans : mkl::transpose::nontrans;
  const auto diagonal = triangle.unit_diagonal ? mkl::diag::unit : mkl::diag::nonunit;
  const auto query = [&]<class T>(sycl::queue& queue, T) {
    return solver::trtrs_scratchpad_size<T>(queue, fill, operation, diagonal, n, k, n, n);
  };
  const auto solve = [&]<class T>(sycl::queue& queue, Int i, T* work, Int length) {
    solver::trtrs(queue, fill, operation, diagonal, n, k, member<T>(a, i), n, member<T>(b, i), n,
                  work, length);
  };
  run(b, nullptr, query, solve, uses(a));
}

void geqrf(const Array& a, const Array& tau) {
  const Int m = rows(a), n = columns(a);
  const auto query = [&]<class T>(sycl::queue& queue, T) {
    return solver::geqrf_scratchpad_size<T>(queue, m, n, m);
  };
  run(a, nullptr, query, [&]<class T>(sycl::queue& queue, Int i, T* work, Int length) {
    solver::geqrf(queue, m, n, member<T>(a, i), m, member<T>(tau, i), work, length);
  });
}

void ungqr(const Array& a, const Array& tau) {
  const Int m = rows(a), n = columns(a), k = rows(tau);
  const auto query = [&]<class T>(sycl::queue& queue, T) {
    if constexpr (kIsReal<T>) {
      return solver::orgqr_scratchpad_size<T>(queue, m, n, k, m);
    } else {
      return solver::ungqr_scratchpad_size<T>(queue, m, n, k, m);
    }
  };
  run(a, nullptr, query, [&]<class T>(sycl::queue& queue, Int i, T* work, Int length) {
    if constexpr (kIsReal<T>) {
      solver::orgqr(queue, m, n, k, member<T>(a, i), m, member<T>(tau, i), work, length);
    } else {
      solver::ungqr(queue, m, n, k, member<T>(a, i), m, member<T>(tau, i), work, length);
    }
  });
}

void heevd(const Array& a, const Array& w, bool vectors, const Array& info) {
  constexpr auto kLower = mkl::uplo::lower;
  const Int n = rows(a);
  const auto job = vectors ? mkl::job::vec : mkl::job::novec;
  const auto query = [&]<class T>(sycl::queue& queue, T) {
    if constexpr (kIsReal<T>) {
      return solver::syevd_scratchpad_size<T>(queue, job, kLower, n, n);
    } else {
      return solver::heevd_scratchpad_size<T>(queue, job, kLower, n, n);
    }
  };
  run(a, &info, query, [&]<class T>(sycl::queue& queue, Int i, T* work, Int length) {
    RealOf<T>* const values = member<RealOf<T>>(w, i);
    if constexpr (kIsReal<T>) {
      solver::syevd(queue, job, kLower, n, member<T>(a, i), n, values, work, length);
    } else {
      solver::heevd(queue, job, kLower, n, member<T>(a, i), n, values, work, length);
    }
  });
}

void gesvd(const Array& a, const Array& s, const Array* u, const Array* vh, const Array& info) {
  using enum mkl::jobsvd;
  const Int m = rows(a), n = columns(a);
  const auto left = !u ? novec : columns(*u) == n ? somevec : vectors, right = vh ? somevec : novec;
  const auto query = [&]<class T>(sycl::queue& queue, T) {
    return solver::gesvd_scratchpad_size<T>(queue, left, right, m, n, m, m, n);
  };
  run(a, &info, query, [&]<class T>(sycl::queue& queue, Int i, T* work, Int length) {
    solver::gesvd(queue, left, right, m, n, member<T>(a, i), m, member<RealOf<T>>(s, i),
                  member<T>(u, i), m, member<T>(vh, i), n, work, length);
  });
}

constexpr Backend kTable{{}, getrf, getrs, potrf, trtrs, geqrf, ungqr, heevd, gesvd};

}  // namespace
}  // namespace sk::lapack

const sk::Table* sk_table() { return &sk::lapack::kTable; }
