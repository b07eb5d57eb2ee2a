// Sharing memory with other libraries: DLPack capsules, and arrays over foreign pointers.
#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>

#include "bindings/bindings.hpp"
#include "core/native_stream.hpp"
#include "core/sharing.hpp"

namespace sk {
namespace {

// The two layouts of dlpack.h.
struct Legacy {
  static constexpr const char* kName = "dltensor";
  static constexpr const char* kUsedName = "used_dltensor";
  nb::dlpack::dltensor tensor;
  void* context;
  void (*deleter)(Legacy*);
};

struct Versioned {
  static constexpr const char* kName = "dltensor_versioned";
  static constexpr const char* kUsedName = "used_dltensor_versioned";
  std::uint32_t major = 1, minor = 0;
  void* context;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  nb::dlpack::dltensor tensor;
};

constexpr std::uint64_t kReadOnly = 1, kIsCopied = 2;

nb::dlpack::dtype to_dlpack(DType dtype) {
  using enum nb::dlpack::dtype_code;
  constexpr nb::dlpack::dtype_code kByKind[] = {Bool, Int, UInt, Float, Complex};
  return {static_cast<std::uint8_t>(kByKind[static_cast<int>(kind_of(dtype))]),
          static_cast<std::uint8_t>(8 * size_of(dtype)), 1};
}

DType from_dlpack(nb::dlpack::dtype given) {
  for (int i = 0; i < kDTypeCount; ++i) {
    if (to_dlpack(static_cast<DType>(i)) == given) return static_cast<DType>(i);
  }
  throw BufferError("from_dlpack: arrays cannot hold DLPack's type ", int{given.code}, " of ",
                    int{given.bits}, " bits; convert it first, for example to float32");
}

/// The address of `x`, whose block the pool will now never reuse.
std::uintptr_t share(const Array& x) {
  x.buffer->mark_exported();
  return reinterpret_cast<std::uintptr_t>(x.data);
}

/// The inverse of `consume`. `owner` is held until the consumer calls the deleter.
template <class Managed>
nb::capsule to_capsule(std::uintptr_t address, std::uint64_t byte_offset, nb::handle shape,
                       nb::handle strides, DType dtype, bool writable, nb::handle owner,
                       std::pair<int, int> device, bool copied) {
  struct Export : Managed {
    Dims shape, strides;
  };
  auto exported = std::make_unique<Export>(Export{{}, to_dims(shape), to_dims(strides)});
  for (std::int64_t& stride : exported->strides) stride /= size_of(dtype);
  exported->tensor = {.data = reinterpret_cast<void*>(address),
                      .device = {device.first, device.second},
                      .ndim = exported->shape.size(),
                      .dtype = to_dlpack(dtype),
                      .shape = exported->shape.begin(),
                      .strides = exported->strides.begin(),
                      .byte_offset = byte_offset};
  if constexpr (std::is_same_v<Managed, Versioned>) {
    exported->flags = (writable ? 0 : kReadOnly) | (copied ? kIsCopied : 0);
  }
  exported->deleter = [](Managed* self) {
    drop(static_cast<PyObject*>(self->context));
    delete static_cast<Export*>(self);
  };
  Managed* const managed = exported.get();
  PyObject* const capsule = PyCapsule_New(managed, Managed::kName, [](PyObject* self) {
    if (!PyCapsule_IsValid(self, Managed::kName)) return;  // A consumer has renamed it.
    const nb::error_scope pending_error;
    auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(self, Managed::kName));
    unused->deleter(unused);
  });
  if (!capsule) throw nb::python_error();
  exported.release()->context = owner.inc_ref().ptr();
  return nb::steal<nb::capsule>(capsule);
}

/// The address, shape, strides in bytes or None, dtype, writability, an owner and the device's
/// type.
template <class Managed>
nb::tuple consume(nb::handle capsule) {
  auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::kName));
  bool writable = true;
  if constexpr (std::is_same_v<Managed, Versioned>) {
    if (managed->major != 1) {
      throw BufferError("from_dlpack: got DLPack version ", managed->major, " after asking for 1");
    }
    writable = (managed->flags & kReadOnly) == 0;
  }
  const nb::dlpack::dltensor& tensor = managed->tensor;
  const DType dtype = from_dlpack(tensor.dtype);
  Dims shape, strides;
  for (int axis = 0; axis < tensor.ndim; ++axis) {
    shape.push_back(tensor.shape[axis]);
    if (tensor.strides) strides.push_back(tensor.strides[axis] * size_of(dtype));
  }
  const nb::capsule owner(managed, [](void* pointer) noexcept {
    const nb::error_scope pending_error;
    auto* const taken = static_cast<Managed*>(pointer);
    if (taken->deleter) parking_at_exit([&] { taken->deleter(taken); });
  });
  PyCapsule_SetName(capsule.ptr(), Managed::kUsedName);
  return nb::make_tuple(reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset,
                        from_dims(shape),
                        tensor.strides ? from_dims(strides) : nb::object(nb::none()), dtype,
                        writable, owner, tensor.device.device_type);
}

nb::tuple open_capsule(nb::handle capsule) {
  if (PyCapsule_IsValid(capsule.ptr(), Versioned::kName)) return consume<Versioned>(capsule);
  if (PyCapsule_IsValid(capsule.ptr(), Legacy::kName)) return consume<Legacy>(capsule);
  throw BufferError("from_dlpack: __dlpack__ gave ", repr_of(capsule).c_str(),
                    ", not an unused DLPack capsule");
}

/// An array over memory that `owner` keeps alive. Strides are in bytes, or None for C order.
nb::object borrow(Device& device, nb::handle usm, std::uintptr_t address, nb::handle shape,
                  nb::handle strides, nb::handle dtype, bool writable, nb::handle owner) {
  Array x{.buffer = nullptr,
          .data = reinterpret_cast<char*>(address),
          .dtype = to_dtype(dtype),
          .writable = writable,
          .shape = to_dims(shape),
          .strides = {}};
  check_shape(x.shape, x.dtype);
  x.strides = contiguous_strides(x.shape);
  const std::int64_t itemsize = size_of(x.dtype);
  bool aligned = address % itemsize == 0;
  if (!strides.is_none()) {
    const Dims bytes = to_dims(strides);
    if (bytes.size() != x.ndim()) throw BufferError("strides ", bytes, " do not fit ", x.shape);
    for (int axis = 0; axis < x.ndim(); ++axis) {
      if (x.shape[axis] < 2) continue;
      aligned &= bytes[axis] % itemsize == 0;
      x.strides[axis] = bytes[axis] / itemsize;
      // Work-items would race for an element that the view repeats.
      x.writable &= bytes[axis] != 0;
    }
  }
  if (!aligned) {
    throw BufferError("cannot share ", x.dtype, " elements that are not aligned to ", itemsize,
                      " bytes; pass a copy");
  }
  x.buffer = std::make_shared<Buffer>(device, x.data, to_usm(usm),
                                      [object = owner.ptr()] { drop(object); });
  owner.inc_ref();
  return from_array(std::move(x));
}

}  // namespace

void bind_exchange(nb::module_& module) {
  nb::module_ exchange = module.def_submodule("exchange");
  nb::class_<Link>(exchange, "Link")
      .def("__init__", [](Link* self, const Array& x, std::uintptr_t sycl_queue) {
        new (self) Link(x, reinterpret_cast<const sycl::queue*>(sycl_queue));
      });
  exchange.def("share", share)
      .def("wait_for", [](const Array& x) { x.device().stream().wait(uses(x)); })
      .def("is_writable", [](const Array& x) { return x.writable; })
      .def("legacy_capsule", to_capsule<Legacy>)
      .def("versioned_capsule", to_capsule<Versioned>)
      .def("open_capsule", open_capsule)
      .def("borrow", borrow, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg(), nb::arg(), nb::arg())
      .def("is_usm", is_usm)
      .def("native_ordinal", native_ordinal)
      .def("native_stream", native_stream)
      .def("lead_stream", lead_stream)
      .def("follow_stream", follow_stream);
}

}  // namespace sk
