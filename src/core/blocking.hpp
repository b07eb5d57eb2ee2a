// How the core lets its embedder, the Python interpreter, run on while it waits.
#pragma once

#include <functional>

namespace sk {

struct BlockingHooks {
  /// Runs the work with the interpreter's lock released. Calls may nest.
  void (*unlocked)(const std::function<void()>& work);
  /// Throws if the user pressed Ctrl-C. Called inside `unlocked`.
  void (*check_interrupt)();
};

void set_blocking_hooks(BlockingHooks hooks);

/// Everything that may block goes through here. `work` must not touch Python objects.
void blocking(const std::function<void()>& work);
void check_interrupt();

}  // namespace sk
