#include "entry.hpp"

#include <cstdio>

namespace {

// Plain data, because SYCL still calls us after a thread's destructors have run.
thread_local char last_message[1024];
thread_local Status last_status;

void remember(const std::exception& error, Status status) {
  std::snprintf(last_message, sizeof last_message, "%s", error.what());
  last_status = status;
}

}  // namespace

constinit std::array<Slot, kSlotCount> entry_table{};

ur_result_t result_of_exception() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    if (*failure.what()) remember(failure, failure.status);
    // SYCL recovers from this one, by emptying its caches or returning a null pointer.
    if (failure.status == Status::out_of_memory) return UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    return failure.result;
  } catch (const std::bad_alloc&) {
    return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {  // from a user's native command
    remember(error, Status::success);
    return UR_RESULT_ERROR_ADAPTER_SPECIFIC;
  } catch (...) {
    return UR_RESULT_ERROR_UNKNOWN;
  }
}

UR_ENTRY(urAdapterGetLastError, ur_adapter_handle_t, const char** message, std::int32_t* code) {
  *message = last_message;
  *code = static_cast<std::int32_t>(last_status);
  // SYCL's exception carries this call's result, and would otherwise report a success.
  throw Failure(UR_RESULT_ERROR_ADAPTER_SPECIFIC);
}
