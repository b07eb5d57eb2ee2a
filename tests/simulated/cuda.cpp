// The calls of libcuda.so.1 that HIP does differently. Numbers are those of cuda.h.
#include <cstdio>

#include "machine.hpp"

const Model model = {.name = "Simulated NVIDIA GPU",
                     .architecture = "8.0",
                     .warp_size = 32,
                     .default_local_bytes = 48 << 10,
                     .most_local_bytes = 163 << 10,
                     .first_device = -1,
                     .opens_implicitly = false,
                     .notices_forks = true};

namespace {

using enum Attribute;
const std::map<int, Attribute> kAttributes = {
    {1, max_group_size}, {2, max_group_xy},  {3, max_group_xy},  {4, max_group_z},
    {5, max_groups_x},   {6, max_groups_yz}, {7, max_groups_yz}, {9, constant_memory},
    {10, warp_size},     {12, registers},    {13, core_clock},   {16, compute_units},
    {32, present},       {36, memory_clock}, {37, bus_width},    {38, cache_size},
    {83, present},       {86, absent},       {89, present},      {97, local_memory}};

int device_of(Machine& m, Gpu* context) { return context ? context - m.gpus.data() : -1; }

}  // namespace

extern "C" {

int cuDriverGetVersion(int* version) {
  return call(__func__, [&](Machine&) { *version = 12090; });
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  return call(__func__, [&](Machine& m) {
    int major = 0;
    int minor = 0;
    std::sscanf(m.gpu(device).architecture.c_str(), "%d.%d", &major, &minor);
    require(attribute == 75 || attribute == 76 || kAttributes.contains(attribute), kInvalidValue);
    *value = attribute == 75   ? major
             : attribute == 76 ? minor
                               : value_of(kAttributes.at(attribute));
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
  return call(__func__, [&](Machine&) {
    require(attribute == 8 && bytes + kStaticLocalBytes <= model.most_local_bytes, kInvalidValue);
    function->allowed_local_bytes = bytes;
  });
}
}
