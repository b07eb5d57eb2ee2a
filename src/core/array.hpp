// A strided view of device memory, and the operations that need no kernel.
#pragma once

#include <concepts>
#include <memory>
#include <optional>

#include "core/buffer.hpp"
#include "core/dims.hpp"
#include "core/errors.hpp"

namespace sk {

struct Array {
  std::shared_ptr<Buffer> buffer;
  char* data = nullptr;  // the element whose indices are all zero
  DType dtype = DType::float32;
  bool writable = true;
  Dims shape;
  Dims strides;  // in elements; zero and negative ones occur

  Device& device() const { return buffer->device; }
  Usm usm() const { return buffer->usm; }
  int ndim() const { return shape.size(); }
  std::int64_t size() const { return shape.product(); }
  std::int64_t nbytes() const { return size() * size_of(dtype); }
  bool is_contiguous() const;  // in C order
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data);
  }
};

/// For `Stream::submit`: all the arrays that the work reads or writes, but for those made for it.
Uses uses(const std::same_as<Array> auto&... arrays) {
  return {((arrays.buffer->links > 0) || ...)};
}

inline std::ostream& operator<<(std::ostream& out, DType type) { return out << name_of(type); }

/// C-contiguous, and aligned to 256 bytes. Also the way to get scratch memory: dropping the array
/// while queued work still uses it is safe.
Array empty(Device& device, const Dims& shape, DType dtype, Usm usm = Usm::device);

/// Throws ValueError for a negative extent or a size whose bytes overflow.
void check_shape(const Dims& shape, DType dtype);
Dims contiguous_strides(const Dims& shape);
Dims broadcast_shapes(const Dims& a, const Dims& b, const char* operation);
/// Counts a negative axis from the end. Throws AxisError.
int normalize_axis(std::int64_t axis, int ndim, const char* operation);

/// A view of the same buffer, `offset` elements on. The caller keeps it in bounds.
Array view(const Array& x, const Dims& shape, const Dims& strides, std::int64_t offset = 0);
Array broadcast_to(const Array& x, const Dims& shape, const char* operation);
Array permute(const Array& x, const Dims& axes);
/// Nothing if the strides do not allow a view. `shape` has the size of `x`.
std::optional<Array> reshaped_view(const Array& x, const Dims& shape);
/// The same bytes as another type. If the sizes differ, the last axis must be contiguous.
Array reinterpret(const Array& x, DType dtype);

/// Whether the two address ranges meet.
bool may_overlap(const Array& a, const Array& b);
void require_same_device(const Array& a, const Array& b, const char* operation);
void require_writable(const Array& x, const char* operation);

/// The type that holds both: the array API standard's table, and NumPy's where that is silent.
DType promote(DType a, DType b);

}  // namespace sk
