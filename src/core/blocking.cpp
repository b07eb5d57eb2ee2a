#include "core/blocking.hpp"

#include <sys/syscall.h>
#include <unistd.h>

namespace sk {
namespace {

BlockingHooks hooks{[](FunctionRef<void()> work) { work(); }, [] {}};

}  // namespace

void set_blocking_hooks(BlockingHooks embedders) { hooks = embedders; }
void blocking(FunctionRef<void()> work) { hooks.unlocked(work); }
void check_interrupt() { hooks.check_interrupt(); }

bool can_be_interrupted() {
  thread_local const bool is_main_thread = syscall(SYS_gettid) == getpid();
  return is_main_thread;
}

}  // namespace sk
