// rocSOLVER, and rocBLAS for triangular systems. It has no geev.
#include "libraries/direct_calls.hpp"
#include "libraries/rocm/lapack_declarations.hpp"

namespace sk::lapack::rocm {
namespace {

using Int = std::int64_t;

Api api;
template <class T>
Routines<T> routines;

void check(Status status, const char* call) {
  // Degraded means right, but slower than with more work space.
  if (status == Status::success || status == Status::degraded) return;
  if (status == Status::size_increased || status == Status::size_unchanged) return;
  if (status == Status::out_of_memory)
    throw MemoryError("rocSOLVER's ", call, " ran out of memory");
  throw DeviceError("rocSOLVER's ", call, " failed: ", api.status_string(status));
}

struct Session {
  std::mutex mutex;
  int device = 0;
  Blas blas = nullptr;

  // Only one that failed to start is ever destroyed.
  ~Session() {
    if (blas) api.destroy(blas);
  }
};

struct Rocsolver {
  static constexpr auto kBackend = sycl::backend::ext_oneapi_hip;
  using Handle = Session*;

  static Handle create(HIPstream stream) {
    auto session = std::make_unique<Session>();
    api.current_device(&session->device);
    check(api.create(&session->blas), "create_handle");
    check(api.set_stream(session->blas, stream), "set_stream");
    // Otherwise partial sums meet in any order, and a result differs from run to run.
    check(api.set_atomics_mode(session->blas, Atomics::not_allowed), "set_atomics_mode");
    return session.release();
  }

  class Current {
   public:
    explicit Current(Handle session) {
      api.current_device(&previous_);
      api.select_device(session->device);
    }
    ~Current() { api.select_device(previous_); }

   private:
    int previous_ = 0;
  };
};

// A batch is one axis of the library's grids, and its work space grows with it.
constexpr Int kStep = 1 << 15;

/// The elements in each matrix or vector, which lie side by side.
Stride stride(const Array& x) { return x.size() / batch(x); }

/// Has `call(handle, routines, first, count)` work on the batch, at most `step` matrices at a time.
/// Each call is first made as a query, for work space from our pool.
void run(const char* name, const Array& a, auto call, Int step = kStep, Uses uses = {}) {
  require_int32(a, stride(a), "rocSOLVER");
  libraries::call_directly<Rocsolver>(a.device(), uses, cost(a), [&](Session& session) {
    in_steps(a, step, [&](Int first, Int count) {
      const auto call_routine = [&] {
        return with_element_type(
            a, [&]<class T>(T) { return call(session.blas, routines<T>, first, count); });
      };
      std::size_t bytes = 0;
      check(api.start_query(session.blas), "start_device_memory_size_query");
      const Status answer = call_routine();
      check(api.stop_query(session.blas, &bytes), "stop_device_memory_size_query");
      check(answer, name);
      const Array work = scratch<char>(a, bytes);
      check(api.set_workspace(session.blas, work.data, work.nbytes()), "set_workspace");
      check(call_routine(), name);
    });
  });
}

Array getrf(const Array& a, const Array& info) {
  const Int n = rows(a);
  const Array pivots = empty(a.device(), {batch(a), n}, DType::int32);
  run("getrf", a, [&]<class T>(Blas handle, Routines<T>& solver, Int i, Int count) {
    return solver.getrf(handle, n, n, member<T>(a, i), n, stride(a), member<int>(pivots, i), n,
                        member<int>(info, i), count);
  });
  return pivots;
}

void getrs(const Array& lu, const Array& pivots, const Array& b) {
  const Int n = rows(b);
  run("getrs", b, [&]<class T>(Blas handle, Routines<T>& solver, Int i, Int count) {
    return solver.getrs(handle, Operation::none, n, columns(b), member<T>(lu, i), n, stride(lu),
                        member<int>(pivots, i), n, member<T>(b, i), n, stride(b), count);
  });
}

void potrf(const Array& a, const Array& info) {
  run("potrf", a, [&]<class T>(Blas handle, Routines<T>& solver, Int i, Int count) {
    return solver.potrf(handle, Fill::lower, rows(a), member<T>(a, i), rows(a), stride(a),
                        member<int>(info, i), count);
  });
}

void trtrs(const Array& a, Triangle triangle, const Array& b) {
  const Int n = rows(b);
  const auto solve = [&]<class T>(Blas handle, Routines<T>& solver, Int i, Int count) {
    const T one = 1;
    return solver.trsm(handle, Side::left, triangle.lower ? Fill::lower : Fill::upper,
                       triangle.transposed ? Operation::transpose : Operation::none,
                       triangle.unit_diagonal ? Diagonal::unit : Diagonal::non_unit, n, columns(b),
                       &one, member<T>(a, i), n, stride(a), member<T>(b, i), n, stride(b), count);
  };
  run("trsm", b, solve, kStep, uses(a));
}

void geqrf(const Array& a, const Array& tau) {
  run("geqrf", a, [&]<class T>(Blas handle, Routines<T>& solver, Int i, Int count) {
    return solver.geqrf(handle, rows(a), columns(a), member<T>(a, i), rows(a), stride(a),
                        member<T>(tau, i), stride(tau), count);
  });
}

void ungqr(const Array& a, const Array& tau) {
  const auto generate = [&]<class T>(Blas handle, Routines<T>& solver, Int i, Int) {
    return solver.ungqr(handle, rows(a), columns(a), rows(tau), member<T>(a, i), rows(a),
                        member<T>(tau, i));
  };
  run("ungqr", a, generate, /*step=*/1);
}

void heevd(const Array& a, const Array& w, bool vectors, const Array& info) {
  const Int n = rows(a);
  const Array off_diagonal = empty(w.device(), w.shape, w.dtype);
  run("heevd", a, [&]<class T>(Blas handle, Routines<T>& solver, Int i, Int count) {
    return solver.heevd(handle, vectors ? Eigenvectors::original : Eigenvectors::none, Fill::lower,
                        n, member<T>(a, i), n, stride(a), member<RealOf<T>>(w, i), n,
                        member<RealOf<T>>(off_diagonal, i), n, member<int>(info, i), count);
  });
}

void gesvd(const Array& a, const Array& s, const Array* u, const Array* vh, const Array& info) {
  using enum SingularVectors;
  const Int m = rows(a), n = columns(a), u_stride = u ? stride(*u) : 0;
  require_int32(a, u_stride, "rocSOLVER");
  const SingularVectors left = !u ? none : columns(*u) == n ? thin : all, right = vh ? thin : none;
  const Array off_diagonal = empty(s.device(), s.shape, s.dtype);
  run("gesvd", a, [&]<class T>(Blas handle, Routines<T>& solver, Int i, Int count) {
    return solver.gesvd(handle, left, right, m, n, member<T>(a, i), m, stride(a),
                        member<RealOf<T>>(s, i), n, member<T>(u, i), m, u_stride, member<T>(vh, i),
                        n, n * n, member<RealOf<T>>(off_diagonal, i), n, WorkMode::out_of_place,
                        member<int>(info, i), count);
  });
}

void open(const char* path) {
  const VendorLibrary library(path);
  api.bind_all(library);
  for_each_element_type([&]<class T>(T) { routines<T>.bind_all(library); });
}

constexpr Backend kTable{{.open = open, .attach = libraries::Sessions<Rocsolver>::attach},
                         getrf,
                         getrs,
                         potrf,
                         trtrs,
                         geqrf,
                         ungqr,
                         heevd,
                         gesvd};

}  // namespace
}  // namespace sk::lapack::rocm

const sk::Table* sk_table() { return &sk::lapack::rocm::kTable; }
