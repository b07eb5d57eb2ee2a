#include "program.hpp"

#include <algorithm>
#include <string_view>

#include "platform.hpp"

namespace {

/// A byte array starts with its length, in 64 bits.
std::string_view payload_of(const ur_program_metadata_t& entry) {
  return std::string_view(static_cast<const char*>(entry.value.pData), entry.size)
      .substr(sizeof(std::uint64_t));
}

template <class Get>
auto collect(const std::vector<Program::Image>& images, Get get) {
  std::vector<decltype(get(images.front()))> values;
  std::ranges::transform(images, std::back_inserter(values), get);
  return values;
}

std::vector<Device*> devices_of(const Program& program) {
  return collect(program.images, [](const auto& image) { return image.device; });
}

}  // namespace

Program::~ur_program_handle_t_() {
  for (const Image& image : images) {
    if (image.module) release_on(*image.device, [&] { driver.module_unload(image.module); });
  }
}

/// The compiler names each entry `subject@property`.
void Program::read_metadata(const ur_program_metadata_t& entry) {
  const std::string_view name = entry.pName;
  const std::string subject(name.substr(0, name.rfind('@')));
  if (name.ends_with("@global_id_mapping")) {
    global_symbols_[subject] = payload_of(entry);
  } else if (name.ends_with("@reqd_work_group_size")) {
    std::array<std::uint32_t, 3> sizes{1, 1, 1};
    payload_of(entry).copy(reinterpret_cast<char*>(sizes.data()), sizeof sizes);
    required_group_sizes[subject] = {sizes[0], sizes[1], sizes[2]};
  }
}

void Program::build(std::span<Device* const> devices) {
  for (Device* device : devices) {
    Image& image = image_for(*device);
    if (image.module) continue;
    try {
      const Scope scope(*device);
      NativeModule module = nullptr;
      check(driver.module_load(&module, image.bytes.data()), "loading device code");
      image.module = module;
    } catch (Failure& failure) {
      // SYCL reports a failed build by its log alone.
      build_log = failure.what() + (". The driver is " + platform().driver_version());
      failure.result = UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE;
      throw;
    }
  }
}

Program::Image& Program::image_for(const Device& device) {
  const auto image = std::ranges::find(images, &device, &Image::device);
  if (image == images.end()) throw Failure(UR_RESULT_ERROR_INVALID_DEVICE);
  return *image;
}

char* Program::global(Device& device, const std::string& name, std::size_t offset,
                      std::size_t bytes) {
  const auto mapped = global_symbols_.find(name);
  const std::string& symbol = mapped == global_symbols_.end() ? name : mapped->second;
  const Scope scope(device);
  void* address = nullptr;
  std::size_t size = 0;
  check(driver.module_global(&address, &size, image_for(device).module, symbol.c_str()),
        "looking up a device_global");
  if (offset > size || bytes > size - offset) throw Failure(UR_RESULT_ERROR_INVALID_VALUE);
  return static_cast<char*>(address) + offset;
}

UR_ENTRY(urProgramCreateWithBinary, Context* context, std::uint32_t count, Device** devices,
         std::size_t* sizes, const std::uint8_t** binaries,
         const ur_program_properties_t* properties, Program** result) {
  auto program = std::make_unique<Program>(context);
  for (std::uint32_t i = 0; i < count; ++i) {
    program->images.push_back({devices[i], {binaries[i], binaries[i] + sizes[i]}});
  }
  for (std::uint32_t i = 0; properties && i < properties->count; ++i) {
    program->read_metadata(properties->pMetadatas[i]);
  }
  *result = program.release();
}

UR_ENTRY(urProgramBuild, Context*, Program* program, const char*) {
  program->build(devices_of(*program));
}

UR_ENTRY(urProgramBuildExp, Program* program, std::uint32_t count, Device** devices, const char*) {
  program->build({devices, count});
}

UR_ENTRY(urProgramRetain, Program* program) { program->retain(); }

UR_ENTRY(urProgramRelease, Program* program) { program->release(); }

UR_ENTRY(urProgramGetInfo, Program* program, ur_program_info_t query, std::size_t capacity,
         void* value, std::size_t* size) {
  const Reply reply{capacity, value, size};
  const auto& images = program->images;
  switch (query) {
    case UR_PROGRAM_INFO_REFERENCE_COUNT:
      return reply.as<std::uint32_t>(program->references());
    case UR_PROGRAM_INFO_CONTEXT:
      return reply.as<Context*>(program->context.get());
    case UR_PROGRAM_INFO_NUM_DEVICES:
      return reply.as<std::uint32_t>(images.size());
    case UR_PROGRAM_INFO_DEVICES:
      return reply.list(devices_of(*program));
    case UR_PROGRAM_INFO_BINARY_SIZES:
      return reply.list(collect(images, [](const auto& image) { return image.bytes.size(); }));
    case UR_PROGRAM_INFO_BINARIES:  // The caller gives a buffer for each.
      for (std::size_t i = 0; value && i < std::min(images.size(), capacity / sizeof(void*)); ++i) {
        std::uint8_t* buffer = static_cast<std::uint8_t**>(value)[i];
        if (buffer) std::ranges::copy(images[i].bytes, buffer);
      }
      if (size) *size = images.size() * sizeof(void*);
      return;
    default:
      reply.unknown();
  }
}

UR_ENTRY(urProgramGetBuildInfo, Program* program, Device* device, ur_program_build_info_t query,
         std::size_t capacity, void* value, std::size_t* size) {
  const Reply reply{capacity, value, size};
  switch (query) {
    case UR_PROGRAM_BUILD_INFO_LOG:
      return reply.text(program->build_log);
    case UR_PROGRAM_BUILD_INFO_OPTIONS:
      return reply.text("");
    case UR_PROGRAM_BUILD_INFO_BINARY_TYPE:
      return reply.as<ur_program_binary_type_t>(UR_PROGRAM_BINARY_TYPE_EXECUTABLE);
    case UR_PROGRAM_BUILD_INFO_STATUS:
      return reply.as<ur_program_build_status_t>(
          program->image_for(*device).module ? UR_PROGRAM_BUILD_STATUS_SUCCESS
          : program->build_log.empty()       ? UR_PROGRAM_BUILD_STATUS_NONE
                                             : UR_PROGRAM_BUILD_STATUS_ERROR);
    default:
      reply.unknown();
  }
}
