// Exact products on the CPU device, whose memory is the host's. SYCL cannot name the multiply-add
// instructions, so this is host code, built once for each instruction set: libsk_exact_<set>.so.
#pragma once

#include "integer/factor.hpp"

/// As `sk::exact::prepare`. The caller owns the result, whose calls return when their work is done.
extern "C" [[gnu::visibility("default")]] sk::exact::Factor* sk_prepare_on_cpu(
    sk::Device& device, const sk::exact::Operand& right, int base_log, sk::Uses uses);
