// The calls of libamdhip64 that CUDA does differently. Numbers are those of hip_runtime_api.h.
#include <cstring>

#include "machine.hpp"

const Model model = {.name = "Simulated AMD GPU",
                     .architecture = "gfx90a:sramecc+:xnack-",
                     .warp_size = 64,
                     .default_local_bytes = 64 << 10,
                     .most_local_bytes = 64 << 10,
                     .first_device = 0,
                     .opens_implicitly = true,
                     .notices_forks = false};

namespace {

using enum Attribute;
const std::map<int, Attribute> kAttributes = {
    {0, present},         {5, core_clock},    {9, present},          {15, absent},
    {19, cache_size},     {24, present},      {26, max_group_xy},    {27, max_group_xy},
    {28, max_group_z},    {29, max_groups_x}, {30, max_groups_yz},   {31, max_groups_yz},
    {56, max_group_size}, {59, bus_width},    {60, memory_clock},    {63, compute_units},
    {71, registers},      {74, local_memory}, {83, constant_memory}, {87, warp_size}};

constexpr std::size_t kPropertiesBytes = 1472;
constexpr std::size_t kArchitectureOffset = 1160;
constexpr int kMemcpyDefault = 4;

}  // namespace

extern "C" {

int hipDriverGetVersion(int* version) {
  return call(__func__, [&](Machine&) { *version = 60443484; });
}

int hipDeviceGetAttribute(int* value, int attribute, int) {
  return call(__func__, [&](Machine&) {
    require(kAttributes.contains(attribute), kInvalidValue);
    *value = value_of(kAttributes.at(attribute));
  });
}

int hipGetDevicePropertiesR0600(char* properties, int device) {
  return call(__func__, [&](Machine& m) {
    std::memset(properties, 0, kPropertiesBytes);
    std::strcpy(properties + kArchitectureOffset, m.gpu(device).architecture.c_str());
  });
}

int hipGetDevice(int* device) {
  return call(__func__, [&](Machine&) { *device = selected_device; });
}

int hipSetDevice(int device) {
  return call(__func__, [&](Machine& m) { selected_device = &m.gpu(device) - m.gpus.data(); });
}

int hipDeviceEnablePeerAccess(int peer, unsigned) {
  return call(__func__, [&](Machine& m) { enable_peer(m, peer); });
}

int hipDeviceDisablePeerAccess(int peer) {
  return call(__func__, [&](Machine& m) { disable_peer(m, peer); });
}

int hipMemcpyAsync(void* to, const void* from, std::size_t bytes, int kind, void* stream) {
  return call(__func__, [&](Machine& m) {
    require(kind == kMemcpyDefault, kInvalidValue);
    copy(m, to, from, bytes, stream);
  });
}
}
