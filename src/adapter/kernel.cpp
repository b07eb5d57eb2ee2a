#include "kernel.hpp"

#include <algorithm>

#include "platform.hpp"

namespace {

using std::size_t;
using std::uint32_t;

/// Enough for any scalar or vector that the hardware loads at once.
constexpr size_t kLocalAlignment = 16;

size_t attribute_of(NativeFunction function, FunctionAttribute attribute) {
  int value = 0;
  check(driver.function_attribute(&value, attribute, function), "reading a kernel's properties");
  return value;
}

size_t attribute_of(Kernel& kernel, Device& device, FunctionAttribute attribute) {
  const Scope scope(device);
  return attribute_of(kernel.on(device).native, attribute);
}

}  // namespace

Arguments::Argument& Arguments::prepare(uint32_t index, size_t bytes) {
  if (index >= arguments_.size()) {
    addresses_.resize(size_t{index} + 2);
    arguments_.resize(size_t{index} + 1);
  }
  Argument& argument = arguments_[index];
  argument.bytes.resize(bytes);
  argument.local_bytes.reset();
  argument.buffer = nullptr;
  addresses_[index] = argument.bytes.data();
  return argument;
}

void Arguments::set_local(uint32_t index, size_t bytes) {
  prepare(index, sizeof(uint32_t)).local_bytes = bytes;
  needs_resolving_ = true;
}

void Arguments::set_buffer(uint32_t index, Buffer* buffer) {
  Argument& argument = prepare(index, sizeof(void*));
  std::ranges::fill(argument.bytes, 0);
  argument.buffer = buffer;
  needs_resolving_ = true;
}

size_t Arguments::resolve(Device& device, size_t local_bytes) {
  if (!needs_resolving_) return local_bytes;
  for (Argument& argument : arguments_) {
    if (argument.local_bytes) {
      local_bytes = (local_bytes + kLocalAlignment - 1) / kLocalAlignment * kLocalAlignment;
      const uint32_t offset = local_bytes;
      std::memcpy(argument.bytes.data(), &offset, sizeof offset);
      // The cap keeps an absurd size from wrapping round to one that fits.
      local_bytes += std::min<size_t>(*argument.local_bytes, UINT32_MAX);
    } else if (argument.buffer) {
      const char* address = argument.buffer->on(device);
      std::memcpy(argument.bytes.data(), &address, sizeof address);
    }
  }
  return local_bytes;
}

Function::Function(NativeModule module, const std::string& name) {
  check(driver.module_function(&native, module, name.c_str()), "looking up a kernel");
  max_group_size = attribute_of(native, FunctionAttribute::max_group_size);
  static_local_bytes = attribute_of(native, FunctionAttribute::static_local_memory);
}

Kernel::ur_kernel_handle_t_(Program* program, const char* name)
    : program(program), name(name), functions_(platform().devices().size()) {
  for (const Program::Image& image : program->images) {
    if (!image.module) continue;
    const Scope scope(*image.device);
    functions_[image.device->ordinal] = Function(image.module, name);
  }
  const auto required = program->required_group_sizes.find(name);
  if (required != program->required_group_sizes.end()) required_group_size = required->second;
}

Function* Kernel::with_offset(const Device& device) {
  try {
    const NativeModule module = program->image_for(device).module;
    return &offset_functions_.try_emplace(device.ordinal, module, name + "_with_offset")
                .first->second;
  } catch (const Failure& failure) {
    if (failure.status != Status::not_found) throw;
    return nullptr;
  }
}

UR_ENTRY(urKernelCreate, Program* program, const char* name, Kernel** kernel) {
  *kernel = new Kernel(program, name);
}

UR_ENTRY(urKernelRetain, Kernel* kernel) { kernel->retain(); }

UR_ENTRY(urKernelRelease, Kernel* kernel) { kernel->release(); }

UR_ENTRY(urKernelSetArgValue, Kernel* kernel, uint32_t index, size_t bytes,
         const ur_kernel_arg_value_properties_t*, const void* value) {
  kernel->arguments.set_value(index, value, bytes);
}

UR_ENTRY(urKernelSetArgPointer, Kernel* kernel, uint32_t index,
         const ur_kernel_arg_pointer_properties_t*, const void* pointer) {
  kernel->arguments.set_value(index, &pointer, sizeof pointer);
}

UR_ENTRY(urKernelSetArgLocal, Kernel* kernel, uint32_t index, size_t bytes,
         const ur_kernel_arg_local_properties_t*) {
  kernel->arguments.set_local(index, bytes);
}

UR_ENTRY(urKernelSetArgMemObj, Kernel* kernel, uint32_t index,
         const ur_kernel_arg_mem_obj_properties_t*, Buffer* buffer) {
  kernel->arguments.set_buffer(index, buffer);
}

// Kernels can always reach all memory, and the driver chooses the cache split.
UR_ENTRY(urKernelSetExecInfo, Kernel*, ur_kernel_exec_info_t, size_t,
         const ur_kernel_exec_info_properties_t*, const void*) {}

UR_ENTRY(urKernelGetInfo, Kernel* kernel, ur_kernel_info_t query, size_t capacity, void* value,
         size_t* size) {
  const Reply reply{capacity, value, size};
  switch (query) {
    case UR_KERNEL_INFO_FUNCTION_NAME:
      return reply.text(kernel->name);
    case UR_KERNEL_INFO_ATTRIBUTES:
      return reply.text("");
    case UR_KERNEL_INFO_REFERENCE_COUNT:
      return reply.as<uint32_t>(kernel->references());
    case UR_KERNEL_INFO_CONTEXT:
      return reply.as<Context*>(kernel->program->context.get());
    case UR_KERNEL_INFO_PROGRAM:
      return reply.as<Program*>(kernel->program.get());
    case UR_KERNEL_INFO_NUM_REGS:
      return reply.as<uint32_t>(attribute_of(*kernel, *kernel->program->images.at(0).device,
                                             FunctionAttribute::registers));
    default:
      reply.unknown();
  }
}

UR_ENTRY(urKernelGetGroupInfo, Kernel* kernel, Device* device, ur_kernel_group_info_t query,
         size_t capacity, void* value, size_t* size) {
  const Reply reply{capacity, value, size};
  switch (query) {
    case UR_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE:
      return reply.list(kernel->required_group_size);
    case UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE:
      return reply.as<size_t>(kernel->on(*device).max_group_size);
    case UR_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE:
      return reply.as<size_t>(kernel->on(*device).static_local_bytes);
    case UR_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return reply.as<size_t>(device->properties.warp_size);
    case UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE:
      return reply.as<size_t>(attribute_of(*kernel, *device, FunctionAttribute::private_memory));
    default:
      reply.unknown();
  }
}

UR_ENTRY(urKernelGetSubGroupInfo, Kernel* kernel, Device* device, ur_kernel_sub_group_info_t query,
         size_t capacity, void* value, size_t* size) {
  const Reply reply{capacity, value, size};
  const uint32_t warp = device->properties.warp_size;
  switch (query) {
    case UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE:
      return reply.as<uint32_t>(warp);
    case UR_KERNEL_SUB_GROUP_INFO_MAX_NUM_SUB_GROUPS:
      return reply.as<uint32_t>((kernel->on(*device).max_group_size + warp - 1) / warp);
    case UR_KERNEL_SUB_GROUP_INFO_COMPILE_NUM_SUB_GROUPS:
    case UR_KERNEL_SUB_GROUP_INFO_SUB_GROUP_SIZE_INTEL:
      return reply.as<uint32_t>(0);
    default:
      reply.unknown();
  }
}
