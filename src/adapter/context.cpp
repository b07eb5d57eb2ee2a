#include "context.hpp"

#include <algorithm>
#include <bit>

#include "platform.hpp"

namespace {

constexpr std::size_t kDriverAlignment = 256;

struct PointerInfo {
  ur_usm_type_t type = UR_USM_TYPE_UNKNOWN;
  int ordinal = 0;
  void* start = nullptr;
  std::size_t bytes = 0;
};

/// Asks the driver, so that PyTorch's and CuPy's pointers are USM pointers too.
PointerInfo describe(const void* pointer) {
  using enum PointerAttribute;
  PointerInfo info;
  MemoryType type = MemoryType::unknown;
  unsigned managed = 0;
  std::array attributes{memory_type, is_managed, device_ordinal, range_start, range_size};
  void* values[] = {&type, &managed, &info.ordinal, &info.start, &info.bytes};
  const Status status =
      driver.pointer_attributes(attributes.size(), attributes.data(), values, pointer);
  if (status == Status::invalid_value) return {};  // HIP's answer for ordinary memory
  check(status, "looking up a pointer");
  if (managed) {
    info.type = UR_USM_TYPE_SHARED;
  } else if (type == MemoryType::device) {
    info.type = UR_USM_TYPE_DEVICE;
  } else if (type == MemoryType::host) {
    info.type = UR_USM_TYPE_HOST;
  }
  return info;
}

}  // namespace

Allocation::Allocation(Device& device, ur_usm_type_t type, std::size_t bytes)
    : device(device), type_(type) {
  const Scope scope(device);
  if (type == UR_USM_TYPE_HOST) {
    check(driver.allocate_host(&data, bytes, kHostPortableAndMapped), "allocating host memory");
  } else if (type == UR_USM_TYPE_SHARED) {
    check(driver.allocate_managed(&data, bytes, kAttachGlobal), "allocating shared memory");
  } else {
    check(driver.allocate_device(&data, bytes), "allocating device memory");
  }
}

Allocation::~Allocation() {
  const auto& free = type_ == UR_USM_TYPE_HOST ? driver.free_host : driver.free_device;
  release_on(device, [&] { free(data); });
}

void* Context::allocate(Device& device, ur_usm_type_t type, const ur_usm_desc_t* options,
                        std::size_t bytes) {
  const std::size_t alignment = options && options->align ? options->align : 1;
  if (!std::has_single_bit(alignment)) throw Failure(UR_RESULT_ERROR_INVALID_VALUE);
  std::size_t padded = bytes + (alignment > kDriverAlignment ? alignment : 0);
  if (bytes == 0 || padded < bytes) throw Failure(UR_RESULT_ERROR_INVALID_USM_SIZE);

  auto allocation = std::make_unique<Allocation>(device, type, padded);
  void* pointer = allocation->data;
  std::align(alignment, bytes, pointer, padded);
  const std::lock_guard lock(mutex_);
  allocations_.emplace(pointer, std::move(allocation));
  return pointer;
}

void Context::free(void* pointer) {
  std::unique_lock lock(mutex_);
  const auto allocation = allocations_.extract(pointer);
  lock.unlock();  // Freeing waits for the device.
  if (allocation.empty()) throw Failure("freeing a pointer that this context did not allocate");
}

char* Buffer::on(Device& device) {
  const std::lock_guard lock(mutex_);
  if (!memory_) memory_.emplace(device, UR_USM_TYPE_DEVICE, bytes_);
  if (&memory_->device != &device) {
    throw Failure("a sycl::buffer cannot move between GPUs of one context; use USM pointers");
  }
  return static_cast<char*>(memory_->data);
}

UR_ENTRY(urContextCreate, std::uint32_t count, Device* const* devices,
         const ur_context_properties_t*, Context** context) {
  if (count == 0) throw Failure(UR_RESULT_ERROR_INVALID_VALUE);
  *context = new Context({devices, count});
}

UR_ENTRY(urContextRetain, Context* context) { context->retain(); }

UR_ENTRY(urContextRelease, Context* context) { context->release(); }

UR_ENTRY(urContextGetInfo, Context* context, ur_context_info_t query, std::size_t capacity,
         void* value, std::size_t* size) {
  const Reply reply{capacity, value, size};
  switch (query) {
    case UR_CONTEXT_INFO_NUM_DEVICES:
      return reply.as<std::uint32_t>(context->devices.size());
    case UR_CONTEXT_INFO_DEVICES:
      return reply.list(context->devices);
    case UR_CONTEXT_INFO_REFERENCE_COUNT:
      return reply.as<std::uint32_t>(context->references());
    // SYCL then uses kernels of its own.
    case UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT:
    case UR_CONTEXT_INFO_USM_FILL2D_SUPPORT:
      return reply.flag(false);
    default:
      reply.unknown();
  }
}

UR_ENTRY(urUSMDeviceAlloc, Context* context, Device* device, const ur_usm_desc_t* options,
         ur_usm_pool_handle_t, std::size_t bytes, void** pointer) {
  *pointer = context->allocate(*device, UR_USM_TYPE_DEVICE, options, bytes);
}

UR_ENTRY(urUSMSharedAlloc, Context* context, Device* device, const ur_usm_desc_t* options,
         ur_usm_pool_handle_t, std::size_t bytes, void** pointer) {
  *pointer = context->allocate(*device, UR_USM_TYPE_SHARED, options, bytes);
}

// Any device can pin memory for all. Open no further one, and pass over those that have faulted.
UR_ENTRY(urUSMHostAlloc, Context* context, const ur_usm_desc_t* options, ur_usm_pool_handle_t,
         std::size_t bytes, void** pointer) {
  std::vector<Device*> candidates;
  std::ranges::copy_if(context->devices, std::back_inserter(candidates), &Device::is_open);
  if (candidates.empty()) candidates.push_back(context->devices.front());
  for (Device* device : candidates) {
    try {
      *pointer = context->allocate(*device, UR_USM_TYPE_HOST, options, bytes);
      return;
    } catch (const Failure& failure) {
      if (device == candidates.back() || failure.status == Status::out_of_memory) throw;
    }
  }
}

UR_ENTRY(urUSMFree, Context* context, void* pointer) { context->free(pointer); }

UR_ENTRY(urUSMGetMemAllocInfo, Context*, const void* pointer, ur_usm_alloc_info_t query,
         std::size_t capacity, void* value, std::size_t* size) {
  const Reply reply{capacity, value, size};
  const PointerInfo info = describe(pointer);
  if (query == UR_USM_ALLOC_INFO_TYPE) return reply.as<ur_usm_type_t>(info.type);
  if (info.type == UR_USM_TYPE_UNKNOWN) throw Failure(UR_RESULT_ERROR_INVALID_MEM_OBJECT);
  switch (query) {
    case UR_USM_ALLOC_INFO_BASE_PTR:
      return reply.as<void*>(info.start);
    case UR_USM_ALLOC_INFO_SIZE:
      return reply.as<std::size_t>(info.bytes);
    case UR_USM_ALLOC_INFO_DEVICE:
      return reply.as<Device*>(platform().devices().at(info.ordinal).get());
    default:
      reply.unknown();
  }
}

// SYCL passes host pointers only to devices that share the host's memory.
UR_ENTRY(urMemBufferCreate, Context*, ur_mem_flags_t, std::size_t bytes,
         const ur_buffer_properties_t* properties, Buffer** buffer) {
  if (properties && properties->pHost) throw Failure(UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
  *buffer = new Buffer(bytes);
}

UR_ENTRY(urMemRetain, Buffer* buffer) { buffer->retain(); }

UR_ENTRY(urMemRelease, Buffer* buffer) { buffer->release(); }
