// The calls of libcuda.so.1 that HIP does differently. Numbers are those of cuda.h.
#include "machine.hpp"

namespace {

/// From the table of technical specifications in the CUDA programming guide.
int most_local_bytes(const Gpu& gpu) {
  const std::map<int, int> kibibytes = {{70, 96},  {75, 64},  {80, 163},
                                        {87, 163}, {90, 227}, {100, 227}};
  const int architecture = in_tenths(gpu.architecture);
  return (kibibytes.contains(architecture) ? kibibytes.at(architecture) : 99) << 10;
}

/// In tenths, from the release history of the PTX ISA.
int newest_ptx(int driver) { return driver - 40 - (driver >= 126 && driver < 130); }

/// A fatbin's entry.
struct Part {
  std::uint16_t kind, format;
  std::uint32_t header_bytes;
  std::uint64_t bytes, unused;
  std::uint16_t minor, major;
  std::uint32_t architecture;
  std::uint64_t name, flags;

  static constexpr int kCubin = 2;                            // or else PTX
  static constexpr std::uint64_t kOneArchitecture = 1 << 20;  // as sm_90a is
};

/// A cubin runs within its major architecture, and PTX on any later GPU if the driver knows it.
Code read_image(const Gpu& gpu, const char* image) {
  if (read_at<std::uint32_t>(image) != 0xba55ed50) return {};
  const unsigned own = in_tenths(gpu.architecture);
  const char* const end = image + 16 + read_at<std::uint64_t>(image + 8);
  Code compiled;
  Status refusal = kNoBinaryForGpu;
  for (const char* at = image + 16; at < end;) {
    const Part part = read_at<Part>(at);
    at += part.header_bytes + part.bytes;
    const bool is_specific = part.flags & Part::kOneArchitecture;
    if (is_specific ? part.architecture != own : part.architecture > own) continue;
    const std::string number = std::to_string(part.architecture) + (is_specific ? "a" : "");
    if (part.kind == Part::kCubin) {
      if (part.architecture / 10 == own / 10) return {"sm_" + number};
    } else if (10 * part.major + part.minor <= newest_ptx(machine().version)) {
      compiled.name = "compute_" + number;
    } else {
      refusal = kUnsupportedPtxVersion;
    }
  }
  require(!compiled.name.empty(), refusal);
  return compiled;
}

using enum Attribute;
const std::map<int, Attribute> kAttributes = {
    {1, max_group_size}, {2, max_group_xy},  {3, max_group_xy},  {4, max_group_z},
    {5, max_groups_x},   {6, max_groups_yz}, {7, max_groups_yz}, {9, constant_memory},
    {10, warp_size},     {12, registers},    {13, core_clock},   {16, compute_units},
    {32, present},       {36, memory_clock}, {37, bus_width},    {38, cache_size},
    {83, present},       {86, absent},       {89, present},      {97, local_memory}};

int device_of(Machine& m, Gpu* context) { return context ? context - m.gpus.data() : -1; }

}  // namespace

const Model model = {.name = "Simulated NVIDIA GPU",
                     .architecture = "8.0",
                     .version = "12.9",
                     .warp_size = [](const Gpu&) { return 32; },
                     .default_local_bytes = 48 << 10,
                     .most_local_bytes = most_local_bytes,
                     .most_items = UINT64_MAX,
                     .read_image = read_image,
                     .first_device = -1,
                     .opens_implicitly = false,
                     .notices_forks = true};

extern "C" {

int cuDriverGetVersion(int* version) {
  return call(__func__,
              [&](Machine& m) { *version = m.version / 10 * 1000 + m.version % 10 * 10; });
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  return call(__func__, [&](Machine& m) {
    const int architecture = in_tenths(m.gpu(device).architecture);
    require(attribute == 75 || attribute == 76 || kAttributes.contains(attribute), kInvalidValue);
    *value = attribute == 75   ? architecture / 10
             : attribute == 76 ? architecture % 10
                               : value_of(kAttributes.at(attribute), m.gpu(device));
  });
}

int cuDevicePrimaryCtxRetain(Gpu** context, int device) {
  return call(__func__, [&](Machine& m) {
    *context = &m.gpu(device);
    ++m.gpu(device).retained;
  });
}

int cuDevicePrimaryCtxRelease_v2(int device) {
  return release(__func__, [&](Machine& m) {
    require(m.gpu(device).retained > 0, kInvalidContext);
    --m.gpu(device).retained;
  });
}

int cuCtxGetCurrent(Gpu** context) {
  return call(__func__, [&](Machine& m) {
    *context = selected_device < 0 ? nullptr : &m.gpu(selected_device);
  });
}

int cuCtxSetCurrent(Gpu* context) {
  return call(__func__, [&](Machine& m) { selected_device = device_of(m, context); });
}

int cuCtxEnablePeerAccess(Gpu* peer, unsigned) {
  return call(__func__, [&](Machine& m) { enable_peer(m, device_of(m, peer)); });
}

int cuCtxDisablePeerAccess(Gpu* peer) {
  return call(__func__, [&](Machine& m) { disable_peer(m, device_of(m, peer)); });
}

int cuMemcpyAsync(void* to, const void* from, std::size_t bytes, void* stream) {
  return call(__func__, [&](Machine& m) { copy(m, to, from, bytes, stream); });
}

int cuFuncSetAttribute(Function* function, int attribute, int bytes) {
  return call(__func__, [&](Machine& m) {
    const int most = most_local_bytes(m.gpu(function->device));
    require(attribute == 8 && bytes + function->static_local_bytes <= most, kInvalidValue);
    function->allowed_local_bytes = bytes;
  });
}
}
