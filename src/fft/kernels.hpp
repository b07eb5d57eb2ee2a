// What the library "fft" exports. The host has checked every argument.
#pragma once

#include <sycl_kernels/detail/layout.hpp>

namespace sk::fft {

/// Our own kernel takes rows whose length is a power of two, with an exponent in this range.
inline constexpr int kFewestRowBits = 7, kMostRowBits = 12;

/// Contiguous rows of complex64 to transform. The output of complex data may be its input.
struct Rows {
  /// Real data is read in pairs, as complex numbers, and gives rows of one term more.
  enum Data {
    complex,
    real,
    /// The rows of one matrix, whose columns of pairs are transformed already. A group takes two
    /// rows at least, so they must be shorter than the longest.
    real_matrix
  };

  const void* input;
  void* output;
  Index count;
  Data data;
  bool is_inverse;
  float scale;

  /// How many rows the kernel works on. It takes each row of a matrix beside its mirror image.
  Index places() const { return data == real_matrix ? (count / 2 + 1) * 2 : count; }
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
