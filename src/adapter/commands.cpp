// Every command but the kernel launch.
#include <algorithm>
#include <bit>

#include "program.hpp"
#include "queue.hpp"

namespace {

using std::size_t;
using std::uint32_t;

/// A stream already runs in order, so a barrier only has to follow its events.
void barrier(Queue& queue, ur_command_t command, const Ordering& ordering) {
  enqueue(queue, command, ordering, [] {});
}

void copy(Queue& queue, ur_command_t command, bool blocking, void* to, const void* from,
          size_t bytes, const Ordering& ordering) {
  enqueue(queue, command, ordering, [&] {
    if (bytes > 0) check(driver.copy(to, from, bytes, queue.stream), "copying memory");
    if (blocking) queue.finish();
  });
}

template <class Word>
void set(const DriverCall<void*, Word, size_t, NativeStream>& call, char* to, const char* word,
         size_t bytes, NativeStream stream) {
  Word value;
  std::memcpy(&value, word, sizeof value);
  check(call(to, value, bytes / sizeof value, stream), "filling memory");
}

/// Repeats a word of 1, 2 or 4 bytes.
void set_words(char* to, const char* word, size_t width, size_t bytes, NativeStream stream) {
  if (width == 4) return set(driver.set32, to, word, bytes, stream);
  if (width == 2) return set(driver.set16, to, word, bytes, stream);
  set(driver.set8, to, word, bytes, stream);
}

/// The driver repeats only words. A longer pattern is written once and then doubled by copies.
void fill_with_pattern(char* to, std::span<const char> pattern, size_t bytes, NativeStream stream) {
  const size_t misalignment = reinterpret_cast<std::uintptr_t>(to) | pattern.size();
  const size_t width = size_t{1} << std::countr_zero(misalignment | 4);
  if (std::equal(pattern.begin() + width, pattern.end(), pattern.begin())) {
    return set_words(to, pattern.data(), width, bytes, stream);
  }
  for (size_t done = 0; done < pattern.size(); done += width) {
    set_words(to + done, &pattern[done], width, width, stream);
  }
  for (size_t done = pattern.size(); done < bytes; done *= 2) {
    check(driver.copy(to + done, to, std::min(done, bytes - done), stream), "filling memory");
  }
}

void fill(Queue& queue, ur_command_t command, void* to, const void* pattern, size_t pattern_bytes,
          size_t bytes, const Ordering& ordering) {
  if (pattern_bytes == 0 || bytes % pattern_bytes != 0) throw Failure(UR_RESULT_ERROR_INVALID_SIZE);
  enqueue(queue, command, ordering, [&] {
    if (bytes == 0) return;
    fill_with_pattern(static_cast<char*>(to), {static_cast<const char*>(pattern), pattern_bytes},
                      bytes, queue.stream);
  });
}

}  // namespace

UR_ENTRY(urEnqueueEventsWait, Queue* queue, uint32_t count, Event* const* after, Event** event) {
  barrier(*queue, UR_COMMAND_EVENTS_WAIT, {count, after, event});
}

UR_ENTRY(urEnqueueEventsWaitWithBarrier, Queue* queue, uint32_t count, Event* const* after,
         Event** event) {
  barrier(*queue, UR_COMMAND_EVENTS_WAIT_WITH_BARRIER, {count, after, event});
}

UR_ENTRY(urEnqueueEventsWaitWithBarrierExt, Queue* queue, const ur_exp_enqueue_ext_properties_t*,
         uint32_t count, Event* const* after, Event** event) {
  barrier(*queue, UR_COMMAND_EVENTS_WAIT_WITH_BARRIER, {count, after, event});
}

UR_ENTRY(urEnqueueTimestampRecordingExp, Queue* queue, bool blocking, uint32_t count,
         Event* const* after, Event** event) {
  enqueue(*queue, UR_COMMAND_TIMESTAMP_RECORDING_EXP, {count, after, event}, [&] {
    if (blocking) queue->finish();
  });
}

UR_ENTRY(urEnqueueNativeCommandExp, Queue* queue, ur_exp_enqueue_native_command_function_t function,
         void* data, uint32_t, Buffer* const*, const ur_exp_enqueue_native_command_properties_t*,
         uint32_t count, Event* const* after, Event** event) {
  enqueue(*queue, UR_COMMAND_ENQUEUE_NATIVE_EXP, {count, after, event},
          [&] { function(queue, data); });
}

UR_ENTRY(urEnqueueUSMMemcpy, Queue* queue, bool blocking, void* to, const void* from, size_t bytes,
         uint32_t count, Event* const* after, Event** event) {
  copy(*queue, UR_COMMAND_USM_MEMCPY, blocking, to, from, bytes, {count, after, event});
}

UR_ENTRY(urEnqueueUSMFill, Queue* queue, void* to, size_t pattern_bytes, const void* pattern,
         size_t bytes, uint32_t count, Event* const* after, Event** event) {
  fill(*queue, UR_COMMAND_USM_FILL, to, pattern, pattern_bytes, bytes, {count, after, event});
}

UR_ENTRY(urEnqueueUSMPrefetch, Queue* queue, const void* pointer, size_t bytes,
         ur_usm_migration_flags_t, uint32_t count, Event* const* after, Event** event) {
  enqueue(*queue, UR_COMMAND_USM_PREFETCH, {count, after, event}, [&] {
    if (!queue->device.properties.concurrent_managed_access) return;
    const Status status = driver.prefetch(pointer, bytes, queue->device.native, queue->stream);
    // Only shared memory can move, and SYCL allows the hint for any.
    if (status != Status::invalid_value) check(status, "prefetching memory");
  });
}

// Advice is a hint, which we do not take.
UR_ENTRY(urEnqueueUSMAdvise, Queue* queue, const void*, size_t, ur_usm_advice_flags_t,
         Event** event) {
  barrier(*queue, UR_COMMAND_USM_ADVISE, {0, nullptr, event});
}

UR_ENTRY(urEnqueueDeviceGlobalVariableWrite, Queue* queue, Program* program, const char* name,
         bool blocking, size_t bytes, size_t offset, const void* from, uint32_t count,
         Event* const* after, Event** event) {
  copy(*queue, UR_COMMAND_DEVICE_GLOBAL_VARIABLE_WRITE, blocking,
       program->global(queue->device, name, offset, bytes), from, bytes, {count, after, event});
}

UR_ENTRY(urEnqueueDeviceGlobalVariableRead, Queue* queue, Program* program, const char* name,
         bool blocking, size_t bytes, size_t offset, void* to, uint32_t count, Event* const* after,
         Event** event) {
  copy(*queue, UR_COMMAND_DEVICE_GLOBAL_VARIABLE_READ, blocking, to,
       program->global(queue->device, name, offset, bytes), bytes, {count, after, event});
}

UR_ENTRY(urEnqueueMemBufferRead, Queue* queue, Buffer* from, bool blocking, size_t offset,
         size_t bytes, void* to, uint32_t count, Event* const* after, Event** event) {
  copy(*queue, UR_COMMAND_MEM_BUFFER_READ, blocking, to, from->on(queue->device) + offset, bytes,
       {count, after, event});
}

UR_ENTRY(urEnqueueMemBufferWrite, Queue* queue, Buffer* to, bool blocking, size_t offset,
         size_t bytes, const void* from, uint32_t count, Event* const* after, Event** event) {
  copy(*queue, UR_COMMAND_MEM_BUFFER_WRITE, blocking, to->on(queue->device) + offset, from, bytes,
       {count, after, event});
}

UR_ENTRY(urEnqueueMemBufferCopy, Queue* queue, Buffer* from, Buffer* to, size_t from_offset,
         size_t to_offset, size_t bytes, uint32_t count, Event* const* after, Event** event) {
  copy(*queue, UR_COMMAND_MEM_BUFFER_COPY, false, to->on(queue->device) + to_offset,
       from->on(queue->device) + from_offset, bytes, {count, after, event});
}

UR_ENTRY(urEnqueueMemBufferFill, Queue* queue, Buffer* to, const void* pattern,
         size_t pattern_bytes, size_t offset, size_t bytes, uint32_t count, Event* const* after,
         Event** event) {
  fill(*queue, UR_COMMAND_MEM_BUFFER_FILL, to->on(queue->device) + offset, pattern, pattern_bytes,
       bytes, {count, after, event});
}
