// The calls of libamdhip64 that CUDA does differently. Numbers are those of hip_runtime_api.h.
#include <elf.h>

#include <string_view>
#include <utility>

#include "machine.hpp"

namespace {

constexpr int kLocalBytes = 64 << 10;

int wave_size(const Gpu& gpu) { return gpu.architecture.starts_with("gfx9") ? 64 : 32; }

/// Each kernel has a descriptor, the symbol <name>.kd. LLVM's AMDGPUUsage gives its layout.
void read_kernels(const Gpu& gpu, const char* object, Code& code) {
  const auto header = read_at<Elf64_Ehdr>(object);
  const auto section = [&](int index) {
    return read_at<Elf64_Shdr>(object + header.e_shoff + index * header.e_shentsize);
  };
  for (int index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    if (table.sh_type != SHT_DYNSYM) continue;
    for (std::size_t at = 0; at < table.sh_size; at += sizeof(Elf64_Sym)) {
      const auto symbol = read_at<Elf64_Sym>(object + table.sh_offset + at);
      const std::string name = object + section(table.sh_link).sh_offset + symbol.st_name;
      if (!name.ends_with(".kd")) continue;
      const Elf64_Shdr holder = section(symbol.st_shndx);
      const char* const descriptor = object + holder.sh_offset + symbol.st_value - holder.sh_addr;
      const bool has_waves_of_32 = read_at<std::uint16_t>(descriptor + 56) >> 10 & 1;
      require(wave_size(gpu) == (has_waves_of_32 ? 32 : 64), kNoBinaryForGpu);
      code.static_local_bytes[name.substr(0, name.size() - 3)] = read_at<int>(descriptor);
    }
  }
}

/// A bundle has a code object for each target. ROCm reads version 6 of those from 6.3 on.
Code read_image(const Gpu& gpu, const char* image) {
  constexpr std::string_view kMagic = "__CLANG_OFFLOAD_BUNDLE__";
  if (std::strncmp(image, kMagic.data(), kMagic.size()) != 0) return {};
  Code code{gpu.architecture.substr(0, gpu.architecture.find(':'))};
  const char* entry = image + kMagic.size() + 8;
  for (auto count = read_at<std::uint64_t>(entry - 8); count > 0; --count) {
    const auto [offset, bytes, id_bytes] = read_at<std::array<std::uint64_t, 3>>(entry);
    const std::string_view id(entry + 24, id_bytes);
    entry = id.end();
    if (!id.ends_with("amdgcn-amd-amdhsa--" + code.name)) continue;
    const int version = image[offset + EI_ABIVERSION] + 2;
    require(version <= (machine().version >= 63 ? 6 : 5), kNoBinaryForGpu);
    read_kernels(gpu, image + offset, code);
    return code;
  }
  throw kNoBinaryForGpu;
}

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

const Model model = {.name = "Simulated AMD GPU",
                     .architecture = "gfx90a:sramecc+:xnack-",
                     .version = "6.4",
                     .warp_size = wave_size,
                     .default_local_bytes = kLocalBytes,
                     .most_local_bytes = [](const Gpu&) { return kLocalBytes; },
                     .most_items = UINT32_MAX,
                     .read_image = read_image,
                     .first_device = 0,
                     .opens_implicitly = true,
                     .notices_forks = false};

extern "C" {

int hipPeekAtLastError() { return last_failure; }
int hipGetLastError() { return std::exchange(last_failure, kSuccess); }

int hipDriverGetVersion(int* version) {
  return call(__func__, [&](Machine& m) {
    *version = m.version / 10 * 10'000'000 + m.version % 10 * 100'000 + 43'484;
  });
}

int hipDeviceGetAttribute(int* value, int attribute, int device) {
  return call(__func__, [&](Machine& m) {
    require(kAttributes.contains(attribute), kInvalidValue);
    *value = value_of(kAttributes.at(attribute), m.gpu(device));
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
