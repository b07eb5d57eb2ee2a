// Runs a problem on our own kernel or on the device's library.
#pragma once

#include "libraries/fft.hpp"

namespace sk::fft {

/// The arrays lie as `problem` says, and do not overlap. The input of `to_real` need not be
/// Hermitian. It is overwritten only if `is_scratch`; no other input ever is.
void execute(Problem problem, const Array& input, bool is_scratch, const Array& output);

}  // namespace sk::fft
