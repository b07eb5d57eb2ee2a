// A host with several GPUs, behind both the simulated CUDA and the simulated HIP driver.
//
// Memory is the host's, and kernels are recorded but not run. Queued work waits until something
// synchronises with it, so a missing wait gives wrong values every time, not now and then.
#pragma once

#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

/// Both vendors use these numbers. Thrown as they are.
enum Status : int {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kNotInitialized = 3,
  kInvalidConfiguration = 9,
  kNoDevice = 100,
  kInvalidDevice = 101,
  kInvalidContext = 201,
  kNoBinaryForGpu = 209,
  kPeerAccessUnsupported = 217,
  kUnsupportedPtxVersion = 222,
  kInvalidHandle = 400,
  kNotFound = 500,
  kNotReady = 600,
  kIllegalAddress = 700,
  kPeerAccessAlreadyEnabled = 704,
  kPeerAccessNotEnabled = 705,
  kUnknown = 999,
};

inline void require(bool condition, Status otherwise) {
  if (!condition) throw otherwise;
}

enum class Memory { device, host, managed };

struct Block {
  Memory kind;
  int device;
  std::size_t bytes;
};

struct Stream {
  int device;
  std::uint64_t queued = 0;
  std::deque<std::function<void()>> pending = {};

  std::uint64_t done() const { return queued - pending.size(); }
  void push(std::function<void()> work);
  void run_until(std::uint64_t position);
};

struct Event {
  int device;
  bool timed;
  std::shared_ptr<Stream> stream = {};
  std::uint64_t position = 0;
  std::shared_ptr<std::int64_t> nanoseconds = {};
};

/// What a kernel in an image of no known format uses before its local arguments.
constexpr int kStaticLocalBytes = 64;

struct Function {
  int device;
  std::string name;
  int static_local_bytes;
  int allowed_local_bytes;
};

/// What a driver takes from an image.
struct Code {
  std::string name = "";  // such as sm_70 or gfx942, or compute_70 for PTX
  std::map<std::string, int> static_local_bytes = {};
};

struct Module {
  int device;
  Code code;
  std::map<std::string, Function> functions = {};
  std::map<std::string, std::array<char, 16>> globals = {};
};

struct Gpu {
  std::string architecture;
  int retained = 0;
  std::size_t used = 0;
  Status fault = kSuccess;
  std::set<int> peers = {};
  std::set<std::string> code_loaded = {};
  std::shared_ptr<Stream> default_stream = {};
};

/// What differs between the vendors. Each driver's file defines it.
struct Model {
  const char* name;
  const char* architecture;
  const char* version;
  int (*warp_size)(const Gpu&);
  int default_local_bytes;
  int (*most_local_bytes)(const Gpu&);
  /// Along one axis of a launch.
  std::uint64_t most_items;
  /// Throws if the driver could not load it for that GPU. An image of no known format passes.
  Code (*read_image)(const Gpu&, const char* image);
  /// The device that a new thread is on: none under CUDA, the first under HIP.
  int first_device;
  /// Whether a device is usable without retaining its context first.
  bool opens_implicitly;
  /// In a fork of a process that had started it, CUDA refuses every call. HIP promises nothing
  /// there: it is modelled as answering from its own records, and failing at the first real work.
  bool notices_forks;
};
extern const Model model;

/// 12.4 as 124, for a compute capability or a driver's version.
int in_tenths(const std::string& dotted);

template <class T>
T read_at(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
using Table = std::map<void*, std::shared_ptr<T>>;

struct Machine {
  Machine();

  Gpu& gpu(int device);
  /// The calling thread's device, which must be open and free of faults.
  int current();
  std::shared_ptr<Stream> stream(void* handle);
  void synchronize(int device);
  /// The block that holds `pointer`, or the end of `blocks`.
  std::map<char*, Block>::iterator find(const void* pointer);
  bool is_inherited() const { return started_by != 0 && started_by != getpid(); }
  /// Counts the call, and throws if it is the one that should fail.
  void begin_call(const char* name);

  std::recursive_mutex mutex;
  pid_t started_by = 0;
  std::vector<Gpu> gpus;
  int version;  // in tenths
  std::size_t memory;
  bool peer_access;
  std::map<char*, Block> blocks;
  Table<Stream> streams;
  Table<Event> events;
  Table<Module> modules;
  std::map<std::string, long> counts;
  std::string last_launch;
  std::string failed_call;
  long fail_at;
  Status fail_with = kUnknown;
};

Machine& machine();
extern thread_local int selected_device;
/// HIP keeps a failure until someone asks for it.
extern thread_local Status last_failure;

template <class T>
T& lookup(Table<T>& table, void* handle) {
  const auto entry = table.find(handle);
  require(entry != table.end(), kInvalidHandle);
  return *entry->second;
}

template <class T>
void* insert(Table<T>& table, T value) {
  auto object = std::make_shared<T>(std::move(value));
  return table.emplace(object.get(), object).first->first;
}

/// Runs one driver call.
template <class Body>
int call(const char* name, Body body) {
  const std::lock_guard lock(machine().mutex);
  try {
    machine().begin_call(name);
    body(machine());
    return kSuccess;
  } catch (Status status) {
    return last_failure = status;
  }
}

/// Runs a call that frees something. Told to fail, it still frees, as a dying driver does.
template <class Body>
int release(const char* name, Body body) {
  const std::lock_guard lock(machine().mutex);
  const int injected = call(name, [](Machine&) {});
  try {
    body(machine());
  } catch (Status status) {
    return last_failure = status;
  }
  return injected;
}

enum class Attribute {
  max_group_size,
  max_group_xy,
  max_group_z,
  max_groups_x,
  max_groups_yz,
  constant_memory,
  warp_size,
  registers,
  core_clock,
  compute_units,
  memory_clock,
  bus_width,
  cache_size,
  local_memory,
  present,
  absent,
};
int value_of(Attribute attribute, const Gpu& gpu);

void copy(Machine& machine, void* to, const void* from, std::size_t bytes, void* stream);
void enable_peer(Machine& machine, int peer);
void disable_peer(Machine& machine, int peer);
