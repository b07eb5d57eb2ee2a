#include "core/blocking.hpp"

namespace sk {
namespace {

BlockingHooks hooks{[](const std::function<void()>& work) { work(); }, [] {}};

}  // namespace

void set_blocking_hooks(BlockingHooks embedders) { hooks = embedders; }
void blocking(const std::function<void()>& work) { hooks.unlocked(work); }
void check_interrupt() { hooks.check_interrupt(); }

}  // namespace sk
