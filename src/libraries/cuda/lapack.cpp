// cuSOLVER, and cuBLAS for triangular systems and some batches.
#include <vector>

#include "core/library.hpp"
#include "core/transfer.hpp"
#include "libraries/cuda/lapack_declarations.hpp"
#include "libraries/cuda/lapack_kernels.hpp"
#include "libraries/direct_calls.hpp"

namespace sk::lapack::cuda {
namespace {

Api api;
template <class T>
Routines<T> routines;

void check(Status status, const char* call) {
  if (status == Status::out_of_memory) throw MemoryError("cuSOLVER's ", call, " ran out of memory");
  if (status == Status::success) return;
  throw DeviceError("cuSOLVER's ", call, " failed with status ", static_cast<int>(status));
}

void check(BlasStatus status, const char* call) {
  if (status == BlasStatus::success) return;
  throw DeviceError("cuBLAS's ", call, " failed: ", api.blas_status_string(status));
}

using HostBlocks = std::vector<std::unique_ptr<char[]>>;

struct Session {
  std::mutex mutex;
  CUctx_st* context = nullptr;
  Solver solver = nullptr;
  Options options = nullptr;
  Blas blas = nullptr;
  HostBlocks* host_work = nullptr;  // the present call's

  // Only one that failed to start is ever destroyed.
  ~Session() {
    if (solver) api.destroy(solver);
    if (blas) api.destroy_blas(blas);
  }
};

struct Cusolver {
  static constexpr auto kBackend = sycl::backend::ext_oneapi_cuda;
  using Handle = Session*;

  static Handle create(CUstream stream) {
    auto session = std::make_unique<Session>();
    api.current_context(&session->context);
    check(api.create_blas(&session->blas), "Create");
    check(api.set_blas_stream(session->blas, stream), "SetStream");
    if (const Status status = api.create(&session->solver); status != Status::success) {
      throw DeviceError("cuSOLVER's Create failed with status ", static_cast<int>(status));
    }
    check(api.set_stream(session->solver, stream), "SetStream");
    check(api.create_options(&session->options), "CreateParams");
    return session.release();
  }

  class Current {
   public:
    explicit Current(Handle session) {
      api.current_context(&previous_);
      api.select_context(session->context);
    }
    ~Current() { api.select_context(previous_); }

   private:
    CUctx_st* previous_ = nullptr;
  };
};

/// Calls `body(session, T())` for the type of `a`.
void with_session(const Array& a, auto body, Uses uses = {}) {
  // Only once `call_directly` has ended does the stream know of the work that may read them.
  const auto retire = [&](HostBlocks* blocks) {
    if (blocks->empty()) return delete blocks;
    a.device().stream().after_queued_work([blocks] { delete blocks; });
  };
  const std::unique_ptr<HostBlocks, decltype(retire)> host_work(new HostBlocks, retire);
  libraries::call_directly<Cusolver>(a.device(), uses, cost(a), [&](Session& session) {
    session.host_work = host_work.get();
    with_element_type(a, [&](auto zero) { body(session, zero); });
  });
}

Type type(const Array& x) {
  if (kind_of(x.dtype) == Kind::real) return needs_float64(x.dtype) ? Type::r64f : Type::r32f;
  return needs_float64(x.dtype) ? Type::c64f : Type::c32f;
}

Job job(bool vectors) { return vectors ? Job::vectors : Job::values; }

/// A routine's work space.
class Work {
 public:
  /// `query(&on_device, &on_host)` gives the sizes.
  Work(Session& session, const Array& a, const char* name, auto query) {
    check(query(&device_bytes, &host_bytes), name);
    on_device_ = scratch<char>(a, device_bytes);
    on_device = on_device_.data;
    if (host_bytes) on_host = session.host_work->emplace_back(new char[host_bytes]).get();
  }

  char *on_device, *on_host = nullptr;
  Bytes device_bytes = 0, host_bytes = 0;

 private:
  Array on_device_;
};

/// Runs a routine on each matrix. `operands(index)` is a tuple of those that its query shares.
template <class... Operands>
void run_on_each(const WithWork<Operands...>& routine, const char* name, const Array& a,
                 const Array& info, auto operands) {
  with_session(a, [&](Session& s, auto) {
    const auto call = [&](auto function, Int i, auto... rest) {
      const auto with_rest = [&](auto... x) {
        return function(s.solver, s.options, x..., rest...);
      };
      return std::apply(with_rest, operands(i));
    };
    const Work work(s, a, name, [&](auto... sizes) { return call(routine.query, 0, sizes...); });
    one_by_one(a, [&](Int i) {
      check(call(routine.run, i, work.on_device, work.device_bytes, work.on_host, work.host_bytes,
                 member<int>(info, i)),
            name);
    });
  });
}

// The batched routines give each matrix a few work-groups, so they need many matrices to fill the
// GPU. Their grids and work space grow with the batch, so it goes in steps.
constexpr Int kMostBatchedRows = 512, kStep = 1024;
bool suits_batched(const Array& a) {
  return batch(a) > 1 + rows(a) / 32 && rows(a) <= kMostBatchedRows;
}

/// The addresses of the matrices in `x`, from a column on, as the batched routines take them.
Array addresses(const Array& x, Int column = 0) {
  std::vector<char*> host(batch(x));
  for (Int i = 0; i < batch(x); ++i) {
    host[i] = member<char>(x, i) + column * rows(x) * size_of(x.dtype);
  }
  Array on_device = empty(x.device(), {batch(x)}, DType::uint64);
  upload(host.data(), on_device);
  return on_device;
}

Array getrf(const Array& a, const Array& info) {
  const Int n = rows(a);
  if (suits_batched(a)) {
    const Array each = addresses(a), pivots = empty(a.device(), {batch(a), n}, DType::int32);
    with_session(a, [&]<class T>(Session& s, T) {
      in_steps(a, kStep, [&](Int i, Int count) {
        check(routines<T>.getrf_batched(s.blas, n, member<T*>(each, i), n, member<int>(pivots, i),
                                        member<int>(info, i), count),
              "getrfBatched");
      });
    });
    return pivots;
  }
  const Array pivots = empty(a.device(), {batch(a), n}, DType::int64);
  with_session(a, [&](Session& s, auto) {
    const Work work(s, a, "getrf", [&](auto... sizes) {
      return api.getrf_query(s.solver, s.options, n, n, type(a), a.data, n, type(a), sizes...);
    });
    one_by_one(a, [&](Int i) {
      check(api.getrf(s.solver, s.options, n, n, type(a), member(a, i), n, member<Int>(pivots, i),
                      type(a), work.on_device, work.device_bytes, work.on_host, work.host_bytes,
                      member<int>(info, i)),
            "getrf");
    });
  });
  return pivots;
}

void potrf(const Array& a, const Array& info) {
  const Int n = rows(a);
  if (!suits_batched(a)) {
    return run_on_each(api.potrf, "potrf", a, info, [&](Int i) {
      return std::tuple(Fill::lower, n, type(a), member(a, i), n, type(a));
    });
  }
  const Array each = addresses(a);
  with_session(a, [&]<class T>(Session& s, T) {
    in_steps(a, kStep, [&](Int i, Int count) {
      check(routines<T>.potrf_batched(s.solver, Fill::lower, n, member<T*>(each, i), n,
                                      member<int>(info, i), count),
            "potrfBatched");
    });
  });
}

void trtrs(const Array& a, Triangle triangle, const Array& b) {
  const Int n = rows(b);
  require_int32(b, columns(b), "cuBLAS");
  const Fill fill = triangle.lower ? Fill::lower : Fill::upper;
  const Operation operation = triangle.transposed ? Operation::transpose : Operation::none;
  const Diagonal diagonal = triangle.unit_diagonal ? Diagonal::unit : Diagonal::non_unit;
  if (!suits_batched(a)) {
    const auto solve_each = [&]<class T>(Session& s, T) {
      alignas(16) const T one = 1;
      one_by_one(b, [&](Int i) {
        check(routines<T>.trsm(s.blas, Side::left, fill, operation, diagonal, n, columns(b), &one,
                               member<T>(a, i), n, member<T>(b, i), n),
              "trsm");
      });
    };
    return with_session(b, solve_each, uses(a));
  }
  // The columns are an axis of its grid.
  constexpr Int kWidestBand = 65535;
  const Array each_a = addresses(a);
  for (Int column = 0; column < columns(b); column += kWidestBand) {
    const Array each_b = addresses(b, column);
    const auto solve_band = [&]<class T>(Session& s, T) {
      alignas(16) const T one = 1;
      in_steps(b, kStep, [&](Int i, Int count) {
        check(routines<T>.trsm_batched(s.blas, Side::left, fill, operation, diagonal, n,
                                       std::min(kWidestBand, columns(b) - column), &one,
                                       member<T*>(each_a, i), n, member<T*>(each_b, i), n, count),
              "trsmBatched");
      });
    };
    with_session(b, solve_band, uses(a));
  }
}

void getrs(const Array& lu, const Array& pivots, const Array& b) {
  Device& device = b.device();
  const Array source = scratch<char>(b, b.nbytes()), origins = scratch<int>(b, pivots.size());
  const RowExchanges exchanges{.batch = batch(b),
                               .rows = rows(b),
                               .columns = columns(b),
                               .element_words = size_of(b.dtype) / 4,
                               .pivot_words = size_of(pivots.dtype) / 4,
                               .pivots = pivots.as<std::int32_t>(),
                               .origins = origins.as<std::int32_t>(),
                               .source = source.as<std::uint32_t>(),
                               .target = b.as<std::uint32_t>()};
  device.stream().submit({}, 4 * b.nbytes(), [&](sycl::queue& queue) {
    sycl::ext::oneapi::experimental::memcpy(queue, source.data, b.data, b.nbytes());
    SK_ENTRY(device, "lapack_pivots", sk_exchange_rows)(queue, exchanges);
  });
  trtrs(lu, {.lower = true, .transposed = false, .unit_diagonal = true}, b);
  trtrs(lu, {.lower = false, .transposed = false, .unit_diagonal = false}, b);
}

void geqrf(const Array& a, const Array& tau) {
  require_int32(a, std::max(rows(a), columns(a)), "cuSOLVER");
  if (!suits_batched(a) || std::max(rows(a), columns(a)) > 256) {
    return run_on_each(api.geqrf, "geqrf", a, scratch<int>(a, batch(a)), [&](Int i) {
      return std::tuple(rows(a), columns(a), type(a), member(a, i), rows(a), type(a),
                        member(tau, i), type(a));
    });
  }
  const Array each_a = addresses(a), each_tau = addresses(tau);
  with_session(a, [&]<class T>(Session& s, T) {
    in_steps(a, kStep, [&](Int i, Int count) {
      int bad_argument;
      check(routines<T>.geqrf_batched(s.blas, rows(a), columns(a), member<T*>(each_a, i), rows(a),
                                      member<T*>(each_tau, i), &bad_argument, count),
            "geqrfBatched");
    });
  });
}

void ungqr(const Array& a, const Array& tau) {
  const Int m = rows(a), n = columns(a), k = rows(tau);
  require_int32(a, m * n, "cuSOLVER");
  with_session(a, [&]<class T>(Session& s, T) {
    int length;
    check(routines<T>.ungqr_query(s.solver, m, n, k, a.as<T>(), m, tau.as<T>(), &length), "ungqr");
    const Array work = scratch<T>(a, length), unread = scratch<int>(a, 1);
    one_by_one(a, [&](Int i) {
      check(routines<T>.ungqr(s.solver, m, n, k, member<T>(a, i), m, member<T>(tau, i),
                              work.as<T>(), length, unread.as<int>()),
            "ungqr");
    });
  });
}

void heevd(const Array& a, const Array& w, bool vectors, const Array& info) {
  const Int n = rows(a);
  // This batched routine is the faster even for one matrix.
  if (!api.heev_batched || n > kMostBatchedRows) {
    return run_on_each(api.heevd, "syevd", a, info, [&](Int i) {
      return std::tuple(job(vectors), Fill::lower, n, type(a), member(a, i), n, type(w),
                        member(w, i), type(a));
    });
  }
  with_session(a, [&](Session& s, auto) {
    in_steps(a, kStep, [&](Int i, Int count) {
      const auto call = [&](auto function, auto... rest) {
        return function(s.solver, s.options, job(vectors), Fill::lower, n, type(a), member(a, i), n,
                        type(w), member(w, i), type(a), rest..., count);
      };
      const Work work(s, a, "syevBatched",
                      [&](auto... sizes) { return call(api.heev_batched_query, sizes...); });
      check(call(api.heev_batched, work.on_device, work.device_bytes, work.on_host, work.host_bytes,
                 member<int>(info, i)),
            "syevBatched");
    });
  });
}

void gesvd(const Array& a, const Array& s, const Array* u, const Array* vh, const Array& info) {
  const Int m = rows(a), n = columns(a);
  require_int32(a, (u ? columns(*u) : n) * m, "cuSOLVER");
  const signed char left = !u ? 'N' : columns(*u) == n ? 'S' : 'A', right = vh ? 'S' : 'N';
  run_on_each(api.gesvd, "gesvd", a, info, [&](Int i) {
    return std::tuple(left, right, m, n, type(a), member(a, i), m, type(s), member(s, i), type(a),
                      member(u, i), m, type(a), member(vh, i), n, type(a));
  });
}

bool geev(const Array& a, const Array& w, const Array* v, const Array& info) {
  if (!api.geev.run) return false;
  const Int n = rows(a);
  run_on_each(api.geev, "geev", a, info, [&](Int i) {
    return std::tuple(Job::values, job(v), n, type(a), member(a, i), n, type(w), member(w, i),
                      type(a), nullptr, n, type(a), member(v, i), n, type(a));
  });
  return true;
}

void open(const char* path) {
  const VendorLibrary library(path);
  api.bind_all(library, VendorLibrary("libcuda.so.1"));
  for_each_element_type([&]<class T>(T) { routines<T>.bind_all(library); });
}

constexpr Backend kTable{{.open = open, .attach = libraries::Sessions<Cusolver>::attach},
                         getrf,
                         getrs,
                         potrf,
                         trtrs,
                         geqrf,
                         ungqr,
                         heevd,
                         gesvd,
                         geev};

}  // namespace
}  // namespace sk::lapack::cuda

const sk::Table* sk_table() { return &sk::lapack::cuda::kTable; }
