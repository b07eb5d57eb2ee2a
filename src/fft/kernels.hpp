// What the library "fft" exports. The host has checked every argument.
#pragma once

#include <sycl_kernels/detail/layout.hpp>

namespace sk::fft {

/// Our own kernel takes rows whose length is a power of two, with an exponent in this range.
inline constexpr int kFewestRowBits = 7, kMostRowBits = 12;

/// Contiguous rows of complex64 to transform.
struct Rows {
  const void* input;
  void* output;
  Index count;
  bool is_inverse;
  float scale;
};

/// A batch of spectra of real data, with three axes. Strides are in elements.
struct HalfSpectra {
  void* data;
  Index count, distance;
  Index planes, plane_stride;
  Index rows, row_stride;
  /// From frequency 0 to Nyquist's along the halved axis, or 0 if its length is odd.
  Index nyquist_offset;
};

extern "C" {
void sk_transform_rows(sycl::queue&, const Rows&, int length_bits);
/// Removes from the spectra whatever real data cannot have.
void sk_make_hermitian(sycl::queue&, const HalfSpectra&, bool is_double);
}

}  // namespace sk::fft
