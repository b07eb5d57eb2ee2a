// The row exchanges of an LU decomposition. cuSOLVER and cuBLAS make them one after another, which
// for an inverse takes a third as long as the triangular solves.
#pragma once

#include <sycl_kernels/detail/layout.hpp>
#include <sycl_kernels/device_info.hpp>

namespace sk::lapack {

/// On a batch of matrices that are packed by columns, in words of 32 bits.
struct RowExchanges {
  Index batch, rows, columns;
  int element_words, pivot_words;
  const std::int32_t* pivots;
  /// Work space for an int for each pivot.
  std::int32_t* origins;
  const std::uint32_t* source;
  std::uint32_t* target;
};

extern "C" void sk_exchange_rows(sycl::queue&, const RowExchanges&);

}  // namespace sk::lapack
