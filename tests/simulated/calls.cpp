// The calls that CUDA and HIP have in common but for their names.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "machine.hpp"

#ifdef SIMULATE_HIP
#define EXPORT(cuda, hip) extern "C" int hip
#else
#define EXPORT(cuda, hip) extern "C" int cuda
#endif

using std::size_t;

namespace {

constexpr size_t kAlignment = 256;

void allocate(Machine& m, void** pointer, size_t bytes, Memory kind) {
  const int device = m.current();
  require(bytes > 0, kInvalidValue);
  const size_t room = m.memory - (kind == Memory::device ? m.gpus[device].used : 0);
  require(bytes <= room && posix_memalign(pointer, kAlignment, bytes) == 0, kOutOfMemory);
  if (kind == Memory::device) m.gpus[device].used += bytes;
  m.blocks[static_cast<char*>(*pointer)] = {kind, device, bytes};
}

void free_block(Machine& m, void* pointer, bool host) {
  const auto block = m.blocks.find(static_cast<char*>(pointer));
  require(block != m.blocks.end() && (block->second.kind == Memory::host) == host, kInvalidValue);
  for (size_t device = 0; device < m.gpus.size(); ++device) m.synchronize(device);
  if (block->second.kind == Memory::device)
    m.gpus[block->second.device].used -= block->second.bytes;
  m.blocks.erase(block);
  std::free(pointer);
}

/// Null for ordinary host memory.
const Block* block_of(Machine& m, const void* pointer, size_t bytes) {
  const auto block = m.find(pointer);
  if (block == m.blocks.end()) return nullptr;
  const char* end = block->first + block->second.bytes;
  require(bytes <= size_t(end - static_cast<const char*>(pointer)), kInvalidValue);
  return &block->second;
}

template <class Word>
void set(Machine& m, void* to, Word value, size_t count, void* stream) {
  require(reinterpret_cast<std::uintptr_t>(to) % sizeof value == 0, kInvalidValue);
  require(block_of(m, to, count * sizeof value), kInvalidValue);
  m.stream(stream)->push([=] { std::fill_n(static_cast<Word*>(to), count, value); });
}

void wait(Machine& m, Stream& stream, std::uint64_t position) {
  ++m.counts["waits"];
  stream.run_until(position);
  const Status fault = m.gpus[stream.device].fault;
  require(fault == kSuccess, fault);
}

/// Work that was not ready at one query is ready at the next.
void query(Machine& m, Stream& stream, std::uint64_t position) {
  const Status fault = m.gpus[stream.device].fault;
  require(fault == kSuccess, fault);
  const bool ready = stream.done() >= position;
  stream.run_until(position);
  require(ready, kNotReady);
}

/// A kernel named like `record_8_4` takes arguments of 8 and 4 bytes, which are listed in hex.
std::string describe_arguments(const std::string& name, void** arguments) {
  if (!name.starts_with("record_")) return "";
  std::istringstream sizes(name.substr(std::strlen("record_")));
  std::string text;
  for (std::string size; std::getline(sizes, size, '_') && size != "with"; ++arguments) {
    text += text.empty() ? "\"" : ", \"";
    for (int i = 0; i < std::stoi(size); ++i) {
      char digits[3];
      std::snprintf(digits, sizeof digits, "%02x", static_cast<unsigned char*>(*arguments)[i]);
      text += digits;
    }
    text += '"';
  }
  if (name.ends_with("_with_offset")) {
    const auto* offset = static_cast<const unsigned*>(*arguments);
    for (int axis = 0; axis < 3; ++axis) text += ", " + std::to_string(offset[axis]);
  }
  return text;
}

const std::map<int, std::pair<const char*, const char*>> kErrors = {
    {kInvalidValue, {"INVALID_VALUE", "invalid argument"}},
    {kOutOfMemory, {"OUT_OF_MEMORY", "out of memory"}},
    {kNotInitialized, {"NOT_INITIALIZED", "initialization error"}},
    {kInvalidConfiguration, {"INVALID_CONFIGURATION", "invalid configuration argument"}},
    {kNoDevice, {"NO_DEVICE", "no capable device is detected"}},
    {kInvalidDevice, {"INVALID_DEVICE", "invalid device ordinal"}},
    {kInvalidContext, {"INVALID_CONTEXT", "invalid device context"}},
    {kNoBinaryForGpu, {"NO_BINARY_FOR_GPU", "no kernel image is available for the device"}},
    {kPeerAccessUnsupported, {"PEER_ACCESS_UNSUPPORTED", "peer access is not supported"}},
    {kUnsupportedPtxVersion, {"UNSUPPORTED_PTX_VERSION", "the PTX is of an unsupported version"}},
    {kInvalidHandle, {"INVALID_HANDLE", "invalid resource handle"}},
    {kNotFound, {"NOT_FOUND", "named symbol not found"}},
    {kIllegalAddress, {"ILLEGAL_ADDRESS", "an illegal memory access was encountered"}},
    {kUnknown, {"UNKNOWN", "simulated failure"}},
};

}  // namespace

/// As on real drivers, ordinary host memory is read or written before the call returns.
void copy(Machine& m, void* to, const void* from, size_t bytes, void* handle) {
  const auto stream = m.stream(handle);
  const Block* target = block_of(m, to, bytes);
  const Block* source = block_of(m, from, bytes);
  if (target && source && target->kind == Memory::device && source->kind == Memory::device &&
      target->device != source->device) {
    const bool direct = m.gpus[target->device].peers.contains(source->device) ||
                        m.gpus[source->device].peers.contains(target->device);
    ++m.counts[direct ? "peer_copies" : "staged_copies"];
  }
  if (target && !source) {
    const std::string staged(static_cast<const char*>(from), bytes);
    return stream->push([=] { std::memcpy(to, staged.data(), bytes); });
  }
  stream->push([=] { std::memcpy(to, from, bytes); });
  if (!target) wait(m, *stream, stream->queued);
}

void enable_peer(Machine& m, int peer) {
  require(m.peer_access, kPeerAccessUnsupported);
  require(m.gpus[m.current()].peers.insert(peer).second, kPeerAccessAlreadyEnabled);
}

void disable_peer(Machine& m, int peer) {
  require(m.gpus[m.current()].peers.erase(peer), kPeerAccessNotEnabled);
}

EXPORT(cuGetErrorName, hipDrvGetErrorName)(int status, const char** name) {
  *name = kErrors.contains(status) ? kErrors.at(status).first : nullptr;
  return *name ? kSuccess : kInvalidValue;
}

EXPORT(cuGetErrorString, hipDrvGetErrorString)(int status, const char** text) {
  *text = kErrors.contains(status) ? kErrors.at(status).second : nullptr;
  return *text ? kSuccess : kInvalidValue;
}

EXPORT(cuInit, hipInit)(unsigned) {
  return call(__func__, [](Machine& m) {
    require(!m.gpus.empty(), kNoDevice);
    if (!m.started_by) m.started_by = getpid();
  });
}

EXPORT(cuDeviceGetCount, hipGetDeviceCount)(int* count) {
  return call(__func__, [&](Machine& m) { *count = m.gpus.size(); });
}

EXPORT(cuDeviceGet, hipDeviceGet)(int* device, int ordinal) {
  return call(__func__, [&](Machine& m) { *device = &m.gpu(ordinal) - m.gpus.data(); });
}

EXPORT(cuDeviceGetName, hipDeviceGetName)(char* name, int size, int device) {
  return call(__func__, [&](Machine&) { std::snprintf(name, size, "%s %d", model.name, device); });
}

EXPORT(cuDeviceGetPCIBusId, hipDeviceGetPCIBusId)(char* id, int size, int device) {
  return call(__func__, [&](Machine&) { std::snprintf(id, size, "0000:%02x:00.0", device + 1); });
}

EXPORT(cuDeviceGetUuid_v2, hipDeviceGetUuid)(char* uuid, int device) {
  return call(__func__, [&](Machine&) { std::memset(uuid, device + 1, 16); });
}

EXPORT(cuDeviceTotalMem_v2, hipDeviceTotalMem)(size_t* bytes, int) {
  return call(__func__, [&](Machine& m) { *bytes = m.memory; });
}

EXPORT(cuDeviceCanAccessPeer, hipDeviceCanAccessPeer)(int* possible, int device, int peer) {
  return call(__func__, [&](Machine& m) { *possible = m.peer_access && device != peer; });
}

EXPORT(cuDeviceGetP2PAttribute, hipDeviceGetP2PAttribute)(int* value, int, int device, int peer) {
  return call(__func__, [&](Machine& m) {
    require(device != peer, kInvalidDevice);
    *value = m.peer_access;
  });
}

EXPORT(cuMemGetInfo_v2, hipMemGetInfo)(size_t* free, size_t* total) {
  return call(__func__, [&](Machine& m) {
    *free = m.memory - m.gpus[m.current()].used;
    *total = m.memory;
  });
}

EXPORT(cuMemAlloc_v2, hipMalloc)(void** pointer, size_t bytes) {
  return call(__func__, [&](Machine& m) { allocate(m, pointer, bytes, Memory::device); });
}

EXPORT(cuMemHostAlloc, hipHostMalloc)(void** pointer, size_t bytes, unsigned) {
  return call(__func__, [&](Machine& m) { allocate(m, pointer, bytes, Memory::host); });
}

EXPORT(cuMemAllocManaged, hipMallocManaged)(void** pointer, size_t bytes, unsigned) {
  return call(__func__, [&](Machine& m) { allocate(m, pointer, bytes, Memory::managed); });
}

EXPORT(cuMemFree_v2, hipFree)(void* pointer) {
  return release(__func__, [&](Machine& m) { free_block(m, pointer, false); });
}

EXPORT(cuMemFreeHost, hipHostFree)(void* pointer) {
  return release(__func__, [&](Machine& m) { free_block(m, pointer, true); });
}

EXPORT(cuPointerGetAttributes, hipDrvPointerGetAttributes)
(unsigned count, int* attributes, void** values, const void* pointer) {
  return call(__func__, [&](Machine& m) {
    const auto found = m.find(pointer);
    // For ordinary memory HIP fails, and CUDA gives the defaults.
    if (found == m.blocks.end()) return require(!model.opens_implicitly, kInvalidValue);
    const auto& [start, block] = *found;
    for (unsigned i = 0; i < count; ++i) {
      switch (attributes[i]) {
        case 2:
          *static_cast<unsigned*>(values[i]) = block.kind == Memory::host ? 1 : 2;
          break;
        case 8:
          *static_cast<unsigned*>(values[i]) = block.kind == Memory::managed;
          break;
        case 9:
          *static_cast<int*>(values[i]) = block.device;
          break;
        case 11:
          *static_cast<void**>(values[i]) = start;
          break;
        case 12:
          *static_cast<size_t*>(values[i]) = block.bytes;
          break;
        default:
          throw kInvalidValue;
      }
    }
  });
}

EXPORT(cuMemsetD8Async, hipMemsetD8Async)(void* to, std::uint8_t value, size_t n, void* stream) {
  return call(__func__, [&](Machine& m) { set(m, to, value, n, stream); });
}

EXPORT(cuMemsetD16Async, hipMemsetD16Async)(void* to, std::uint16_t value, size_t n, void* stream) {
  return call(__func__, [&](Machine& m) { set(m, to, value, n, stream); });
}

EXPORT(cuMemsetD32Async, hipMemsetD32Async)(void* to, std::uint32_t value, size_t n, void* stream) {
  return call(__func__, [&](Machine& m) { set(m, to, value, n, stream); });
}

EXPORT(cuMemPrefetchAsync, hipMemPrefetchAsync)(void* pointer, size_t bytes, int, void* stream) {
  return call(__func__, [&](Machine& m) {
    const Block* block = block_of(m, pointer, bytes);
    require(m.stream(stream) && block && block->kind == Memory::managed, kInvalidValue);
  });
}

EXPORT(cuStreamCreateWithPriority, hipStreamCreateWithPriority)(void** stream, unsigned, int) {
  return call(__func__, [&](Machine& m) { *stream = insert(m.streams, Stream{m.current()}); });
}

EXPORT(cuStreamDestroy_v2, hipStreamDestroy)(void* handle) {
  return release(__func__, [&](Machine& m) {
    Stream& stream = lookup(m.streams, handle);
    stream.run_until(stream.queued);
    m.streams.erase(handle);
  });
}

EXPORT(cuStreamQuery, hipStreamQuery)(void* handle) {
  return call(__func__, [&](Machine& m) { query(m, *m.stream(handle), m.stream(handle)->queued); });
}

EXPORT(cuStreamSynchronize, hipStreamSynchronize)(void* handle) {
  return call(__func__, [&](Machine& m) { wait(m, *m.stream(handle), m.stream(handle)->queued); });
}

EXPORT(cuStreamWaitEvent, hipStreamWaitEvent)(void* stream, void* handle, unsigned) {
  return call(__func__, [&](Machine& m) {
    const Event event = lookup(m.events, handle);
    if (event.stream) m.stream(stream)->push([=] { event.stream->run_until(event.position); });
  });
}

EXPORT(cuEventCreate, hipEventCreateWithFlags)(void** event, unsigned flags) {
  const bool timed = (flags & 2) == 0;
  return call(__func__, [&](Machine& m) { *event = insert(m.events, Event{m.current(), timed}); });
}

EXPORT(cuEventDestroy_v2, hipEventDestroy)(void* event) {
  return release(__func__, [&](Machine& m) { require(m.events.erase(event), kInvalidHandle); });
}

EXPORT(cuEventRecord, hipEventRecord)(void* handle, void* stream) {
  return call(__func__, [&](Machine& m) {
    Event& event = lookup(m.events, handle);
    require(event.device == m.current(), kInvalidHandle);
    event.stream = m.stream(stream);
    event.nanoseconds = std::make_shared<std::int64_t>();
    event.stream->push([time = event.nanoseconds] {
      *time = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
    });
    event.position = event.stream->queued;
  });
}

EXPORT(cuEventQuery, hipEventQuery)(void* handle) {
  return call(__func__, [&](Machine& m) {
    const Event& event = lookup(m.events, handle);
    if (event.stream) query(m, *event.stream, event.position);
  });
}

EXPORT(cuEventSynchronize, hipEventSynchronize)(void* handle) {
  return call(__func__, [&](Machine& m) {
    const Event& event = lookup(m.events, handle);
    if (event.stream) wait(m, *event.stream, event.position);
  });
}

EXPORT(cuEventElapsedTime, hipEventElapsedTime)(float* milliseconds, void* start, void* end) {
  return call(__func__, [&](Machine& m) {
    const auto time_of = [&](void* handle) {
      const Event& event = lookup(m.events, handle);
      require(event.timed && event.stream, kInvalidHandle);
      require(event.stream->done() >= event.position, kNotReady);
      return *event.nanoseconds;
    };
    *milliseconds = 1e-6 * (time_of(end) - time_of(start));
  });
}

EXPORT(cuModuleLoadData, hipModuleLoadData)(void** module, const void* image) {
  return call(__func__, [&](Machine& m) {
    require(std::memcmp(image, "bad", 3) != 0, kNoBinaryForGpu);
    Gpu& gpu = m.gpus[m.current()];
    const Code code = model.read_image(gpu, static_cast<const char*>(image));
    gpu.code_loaded.insert(code.name);
    *module = insert(m.modules, Module{m.current(), code});
  });
}

EXPORT(cuModuleUnload, hipModuleUnload)(void* module) {
  return release(__func__, [&](Machine& m) { require(m.modules.erase(module), kInvalidHandle); });
}

EXPORT(cuModuleGetFunction, hipModuleGetFunction)(void** result, void* handle, const char* name) {
  return call(__func__, [&](Machine& m) {
    Module& module = lookup(m.modules, handle);
    require(!std::string_view(name).starts_with("missing"), kNotFound);
    const auto& sizes = module.code.static_local_bytes;
    require(sizes.empty() || sizes.contains(name), kNotFound);
    const int unstated = module.code.name.empty() ? kStaticLocalBytes : 0;
    const int fixed = sizes.empty() ? unstated : sizes.at(name);
    const Function function{module.device, name, fixed, model.default_local_bytes - fixed};
    *result = &module.functions.emplace(name, function).first->second;
  });
}

EXPORT(cuModuleGetGlobal_v2, hipModuleGetGlobal)
(void** pointer, size_t* bytes, void* module, const char* name) {
  return call(__func__, [&](Machine& m) {
    auto& global = lookup(m.modules, module).globals[name];
    *pointer = global.data();
    *bytes = global.size();
  });
}

EXPORT(cuFuncGetAttribute, hipFuncGetAttribute)(int* value, int attribute, Function* function) {
  // The group size, static local memory, constant memory, private memory and registers.
  const std::array values{1024, function->static_local_bytes, 0, 0, 32};
  return call(__func__, [&](Machine&) {
    require(size_t(attribute) < values.size(), kInvalidValue);
    *value = values[attribute];
  });
}

EXPORT(cuLaunchKernel, hipModuleLaunchKernel)
(Function* function, unsigned groups_x, unsigned groups_y, unsigned groups_z, unsigned x,
 unsigned y, unsigned z, unsigned local_bytes, void* stream, void** arguments, void**) {
  return call(__func__, [&](Machine& m) {
    require(function->device == m.stream(stream)->device, kInvalidHandle);
    require(groups_x && groups_y && groups_z && groups_y <= 65535 && groups_z <= 65535 &&
                x * y * z >= 1 && x * y * z <= 1024 &&
                std::int64_t{local_bytes} <= function->allowed_local_bytes,
            kInvalidValue);
    require(std::uint64_t{groups_x} * x <= model.most_items, kInvalidConfiguration);
    ++m.counts["launches"];
    std::ostringstream json;
    json << "{\"name\": \"" << function->name << "\", \"device\": " << function->device
         << ", \"groups\": [" << groups_x << ", " << groups_y << ", " << groups_z
         << "], \"group\": [" << x << ", " << y << ", " << z
         << "], \"local_bytes\": " << local_bytes << ", \"arguments\": ["
         << describe_arguments(function->name, arguments) << "]}";
    m.last_launch = json.str();
    m.stream(stream)->push([&gpu = m.gpus[function->device], faults = function->name == "fault"] {
      if (faults) gpu.fault = kIllegalAddress;
    });
  });
}
