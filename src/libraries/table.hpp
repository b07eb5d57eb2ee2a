// What a back end is: the library libsk_<domain>_<folder>.so, which exports one table.
#pragma once

namespace sk {

class Device;

/// Covers every domain's table. A package holds its own back ends, so they change together.
inline constexpr int kTableVersion = 2;

/// How each domain's table begins. That one adds `kDomain`, its name, and its own entries.
/// Entries throw DeviceError.
struct Table {
  int version = kTableVersion;
  /// Binds to the vendor's library, a path or a soname, without touching any device.
  void (*open)(const char* library) = [](const char*) {};
  /// Sets the library up for a device. Called before the domain's entries.
  void (*attach)(Device& device) = [](Device&) {};
};

}  // namespace sk

extern "C" [[gnu::visibility("default")]] const sk::Table* sk_table();
