// How the core lets its embedder, the Python interpreter, run on while it waits.
#pragma once

#include "core/function_ref.hpp"

namespace sk {

struct BlockingHooks {
  /// Runs the work with the interpreter's lock released. Calls may nest.
  void (*unlocked)(FunctionRef<void()> work);
  /// Throws if the user pressed Ctrl-C, or the process is exiting. Called inside `unlocked`.
  void (*check_interrupt)();
};

void set_blocking_hooks(BlockingHooks hooks);

/// Everything that may block goes through here, and the process does not exit under it. `work`
/// must not touch Python objects.
void blocking(FunctionRef<void()> work);
void check_interrupt();
/// Python handles signals on its main thread alone.
bool can_be_interrupted();

}  // namespace sk
