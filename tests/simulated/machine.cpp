// The machine's state, and the functions through which tests look at it and disturb it.
#include "machine.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>

namespace {

constexpr std::size_t kMostPending = 1024;

long setting(const char* name, long otherwise) {
  const char* text = std::getenv(name);
  return text ? std::atol(text) : otherwise;
}

}  // namespace

thread_local int selected_device = model.first_device;
thread_local Status last_failure = kSuccess;

int in_tenths(const std::string& dotted) {
  return 10 * std::stoi(dotted) + std::stoi(dotted.substr(dotted.find('.') + 1));
}

Machine& machine() {
  static Machine* const instance = new Machine;
  return *instance;
}

Machine::Machine()
    : memory(setting("SIMULATED_MEMORY", 16L << 30)),
      peer_access(setting("SIMULATED_PEER_ACCESS", 1)),
      fail_at(setting("SIMULATED_FAIL_AT", 0)) {
  const char* chosen = std::getenv("SIMULATED_VERSION");
  version = in_tenths(chosen ? chosen : model.version);
  const char* listed = std::getenv("SIMULATED_ARCHITECTURE");
  std::istringstream architectures(listed ? listed : "");
  std::string architecture = model.architecture;
  for (int device = 0; device < setting("SIMULATED_DEVICES", 2); ++device) {
    if (std::string next; std::getline(architectures, next, ',')) architecture = next;
    gpus.push_back({architecture});
    gpus.back().default_stream = std::make_shared<Stream>(Stream{device});
  }
}

Gpu& Machine::gpu(int device) {
  require(device >= 0 && device < static_cast<int>(gpus.size()), kInvalidDevice);
  return gpus[device];
}

int Machine::current() {
  require(!is_inherited(), kInvalidDevice);
  require(selected_device >= 0, kInvalidContext);
  Gpu& selected = gpu(selected_device);
  if (model.opens_implicitly) selected.retained = 1;
  require(selected.retained > 0, kInvalidContext);
  require(selected.fault == kSuccess, selected.fault);
  return selected_device;
}

std::shared_ptr<Stream> Machine::stream(void* handle) {
  const int device = current();
  // 1 and 2 are CUDA's names for the legacy and the per-thread default stream.
  if (reinterpret_cast<std::uintptr_t>(handle) <= 2) return gpus[device].default_stream;
  require(lookup(streams, handle).device == device, kInvalidHandle);
  return streams[handle];
}

void Machine::synchronize(int device) {
  for (const auto& [handle, stream] : streams) {
    if (stream->device == device) stream->run_until(stream->queued);
  }
  gpus[device].default_stream->run_until(gpus[device].default_stream->queued);
}

std::map<char*, Block>::iterator Machine::find(const void* pointer) {
  char* address = static_cast<char*>(const_cast<void*>(pointer));
  auto block = blocks.upper_bound(address);
  if (block == blocks.begin()) return blocks.end();
  --block;
  return address < block->first + block->second.bytes ? block : blocks.end();
}

void Machine::begin_call(const char* name) {
  ++counts[name];
  if (++counts["calls"] == fail_at) {
    failed_call = name;
    throw fail_with;
  }
  require(!(model.notices_forks && is_inherited()), kNotInitialized);
}

void Stream::push(std::function<void()> work) {
  pending.push_back(std::move(work));
  ++queued;
  if (pending.size() > kMostPending) run_until(done() + 1);
}

void Stream::run_until(std::uint64_t position) {
  while (done() < position) {
    const auto work = std::move(pending.front());
    pending.pop_front();
    work();
  }
}

int value_of(Attribute attribute, const Gpu& gpu) {
  switch (attribute) {
    case Attribute::max_group_size:
    case Attribute::max_group_xy:
      return 1024;
    case Attribute::max_group_z:
      return 64;
    case Attribute::max_groups_x:
      return 2147483647;
    case Attribute::max_groups_yz:
      return 65535;
    case Attribute::constant_memory:
    case Attribute::registers:
      return 65536;
    case Attribute::warp_size:
      return model.warp_size(gpu);
    case Attribute::core_clock:
      return 1'500'000;
    case Attribute::compute_units:
      return 100;
    case Attribute::memory_clock:
      return 1'600'000;
    case Attribute::bus_width:
      return 4096;
    case Attribute::cache_size:
      return 40 << 20;
    case Attribute::local_memory:
      return model.most_local_bytes(gpu);
    case Attribute::present:
      return 1;
    case Attribute::absent:
      return 0;
  }
  throw kInvalidValue;
}

extern "C" {

/// How many "contexts", "allocations", "streams", "events" or "modules" are alive, or how many
/// "calls", "launches", "waits", "peer_copies", "staged_copies" or calls of one function were made.
long simulated_count(const char* name) {
  Machine& m = machine();
  const std::lock_guard lock(m.mutex);
  const std::string what = name;
  if (what == "contexts") return std::ranges::count_if(m.gpus, &Gpu::retained);
  if (what == "allocations") return m.blocks.size();
  if (what == "streams") return m.streams.size();
  if (what == "events") return m.events.size();
  if (what == "modules") return m.modules.size();
  return m.counts[what];
}

int simulated_device_count() { return machine().gpus.size(); }
int simulated_is_open(int device) { return machine().gpus.at(device).retained > 0; }
long simulated_bytes_used(int device) { return machine().gpus.at(device).used; }
const char* simulated_last_launch() { return machine().last_launch.c_str(); }
const char* simulated_failed_call() { return machine().failed_call.c_str(); }

/// The kinds of code that a device has loaded, each followed by a space.
const char* simulated_code_loaded(int device) {
  static std::string names;
  names.clear();
  for (const std::string& name : machine().gpus.at(device).code_loaded) names += name + " ";
  return names.c_str();
}

/// Makes the nth call from now fail, once. Zero cancels that.
void simulated_fail(long nth, int status) {
  Machine& m = machine();
  const std::lock_guard lock(m.mutex);
  m.fail_at = m.counts["calls"] + nth;
  m.fail_with = static_cast<Status>(status);
  m.failed_call.clear();
}

/// As after a kernel's illegal access: every later call on the device fails.
void simulated_fault(int device) {
  const std::lock_guard lock(machine().mutex);
  machine().gpus.at(device).fault = kIllegalAddress;
}

// For simulated libraries that sit on the driver. Each gives -1 where there is no device.

int simulated_current_device() { return selected_device; }

int simulated_stream_device(void* stream) {
  const std::lock_guard lock(machine().mutex);
  const auto entry = machine().streams.find(stream);
  return entry == machine().streams.end() ? -1 : entry->second->device;
}

int simulated_pointer_device(const void* pointer) {
  const std::lock_guard lock(machine().mutex);
  const auto block = machine().find(pointer);
  return block == machine().blocks.end() ? -1 : block->second.device;
}

/// Queues a host function in place of a kernel. The stream's device must be current.
int simulated_enqueue(void* stream, void (*function)(void*), void* data) {
  return call(__func__, [&](Machine& m) { m.stream(stream)->push([=] { function(data); }); });
}
}
