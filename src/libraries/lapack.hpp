// The table of a LAPACK back end.
#pragma once

#include <cmath>
#include <complex>
#include <cstdint>

#include "core/array.hpp"
#include "core/blocking.hpp"
#include "core/device.hpp"
#include "libraries/table.hpp"

namespace sk::lapack {

/// How `trtrs` reads its matrices.
struct Triangle {
  bool lower, transposed, unit_diagonal;
};

/// Each entry is LAPACK's routine of that name, on a batch, in order with the device's queue.
///
/// Matrices have the shape (batch, rows, columns) and are packed by columns. Vectors have the
/// shape (batch, length) and are contiguous. Nothing is empty. `info` gets an int32 for each
/// matrix, which is not zero if the routine failed on it. An entry writes only to arrays that were
/// made for it, and throws ValueError for sizes past its library's integers.
struct Backend : Table {
  static constexpr const char* kDomain = "lapack";

  /// Returns the pivots, which count from 1, in the library's own type of integer.
  Array (*getrf)(const Array& a, const Array& info);
  void (*getrs)(const Array& lu, const Array& pivots, const Array& b);
  /// Of the lower triangle. It may leave anything in the upper one.
  void (*potrf)(const Array& a, const Array& info);
  void (*trtrs)(const Array& a, Triangle triangle, const Array& b);
  void (*geqrf)(const Array& a, const Array& tau);
  void (*ungqr)(const Array& a, const Array& tau);
  /// Of the lower triangle. The vectors replace `a`.
  void (*heevd)(const Array& a, const Array& w, bool vectors, const Array& info);
  /// By any algorithm that is always accurate. `a` has no more columns than rows. `u` is square
  /// or has the shape of `a`; it and `vh` are both null if only the values are wanted.
  void (*gesvd)(const Array& a, const Array& s, const Array* u, const Array* vh, const Array& info);
  /// `w` is complex. `v` may be null, and has the type of `a`: if that is real, two columns hold
  /// the real and imaginary parts of the first vector of a conjugate pair. Returns false, having
  /// done nothing, if the library lacks it.
  bool (*geev)(const Array& a, const Array& w, const Array* v,
               const Array& info) = [](auto&, auto&, auto*, auto&) { return false; };
};

// What the back ends share.

inline std::int64_t batch(const Array& x) { return x.shape[0]; }
inline std::int64_t rows(const Array& x) { return x.shape[1]; }
inline std::int64_t columns(const Array& x) { return x.shape[2]; }

/// The multiply-adds in factoring one matrix, roughly.
inline double work_of(const Array& a) {
  return 1.0 * rows(a) * columns(a) * std::min(rows(a), columns(a));
}
/// For `Stream::submit`: as many bytes as a GPU would move in the time that the batch takes.
inline std::int64_t cost(const Array& a) { return std::min(batch(a) * work_of(a) / 64, 0x1p40); }

/// Has `call(first, count)` work on the batch, `step` matrices at a time, and lets Ctrl-C end it.
void in_steps(const Array& a, std::int64_t step, auto call) {
  // Looking takes the GIL, so it is not done often.
  const std::int64_t period = std::ceil(0x1p28 / std::max(step * work_of(a), 0x1p20));
  for (std::int64_t first = 0; first < batch(a); first += step) {
    if (first > 0 && first / step % period == 0) check_interrupt();
    call(first, std::min(step, batch(a) - first));
  }
}

void one_by_one(const Array& a, auto call) {
  in_steps(a, 1, [&](std::int64_t index, std::int64_t) { call(index); });
}

/// Where a matrix or vector of a batch begins.
template <class T = void>
T* member(const Array& x, std::int64_t index) {
  return reinterpret_cast<T*>(x.data + index * (x.nbytes() / batch(x)));
}
template <class T = void>
T* member(const Array* x, std::int64_t index) {
  return x ? member<T>(*x, index) : nullptr;
}

/// Work space for `count` elements, from the pool of the device that `x` is on.
template <class T>
Array scratch(const Array& x, std::int64_t count) {
  return empty(x.device(), {std::max<std::int64_t>(count, 1), sizeof(T)}, DType::uint8);
}

template <class T>
inline constexpr bool kIsReal = std::is_floating_point_v<T>;
template <class T>
using RealOf = decltype(std::real(T()));
/// The first letter of a routine's name.
template <class T>
inline constexpr char kLetter = kIsReal<T> ? "sd"[sizeof(T) / 8] : "cz"[sizeof(T) / 16];

/// Calls `body(T())` for the element type of `x`.
auto with_element_type(const Array& x, auto body) {
  if (x.dtype == DType::float32) return body(float());
  if (x.dtype == DType::float64) return body(double());
  if (x.dtype == DType::complex64) return body(std::complex<float>());
  return body(std::complex<double>());
}

void for_each_element_type(auto body) {
  body(float());
  body(double());
  body(std::complex<float>());
  body(std::complex<double>());
}

/// For a library with 32-bit integers, which must count to `largest` to work on `x`.
inline void require_int32(const Array& x, double largest, const char* library) {
  if (largest <= INT32_MAX) return;
  throw ValueError("linalg: matrices of shape ", x.shape, " are too large for the 32-bit integers ",
                   "of ", library, "; use smaller ones, or another device");
}

}  // namespace sk::lapack
