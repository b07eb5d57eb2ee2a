// Copies between contiguous arrays and host memory, and between devices. A `target` is an array
// that no other library has seen.
#pragma once

#include "core/array.hpp"

namespace sk {

/// Returns once `host` may be changed. The copy is in order with the compute queue.
void upload(const void* host, const Array& target);
/// The same, but waits for `after` alone, so that it overlaps the work queued since.
void upload(const void* host, const Array& target, const Event& after);
/// Returns once `host` holds the values.
void download(const Array& source, void* host);
/// A copy of a 0-dimensional view, on its device. It needs no kernel to be compiled.
Array copy_element(const Array& x);
/// Direct where the driver allows it, otherwise pipelined through pinned memory.
void copy_between_devices(const Array& source, const Array& target);

}  // namespace sk
