// A program is a compiled image for each of its devices; building it loads them as modules.
#pragma once

#include <map>

#include "context.hpp"

using Extents = std::array<std::size_t, 3>;

struct ur_program_handle_t_ : Counted<Program> {
  struct Image {
    Device* device;
    std::vector<std::uint8_t> bytes;
    NativeModule module = nullptr;
  };

  explicit ur_program_handle_t_(Context* context) : context(context) {}
  ~ur_program_handle_t_();

  void read_metadata(const ur_program_metadata_t& entry);
  void build(std::span<Device* const> devices);
  Image& image_for(const Device& device);
  /// The address of a range inside a device_global.
  char* global(Device& device, const std::string& name, std::size_t offset, std::size_t bytes);

  const Ref<Context> context;
  std::vector<Image> images;
  std::map<std::string, Extents> required_group_sizes;
  std::string build_log;

 private:
  std::map<std::string, std::string> global_symbols_;
};
