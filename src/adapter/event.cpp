#include "queue.hpp"

namespace {

ur_event_status_t status_of(const Event& event) {
  const Scope scope(event.queue->device);
  return has_finished(driver.event_query(event.end->native)) ? UR_EVENT_STATUS_COMPLETE
                                                             : UR_EVENT_STATUS_SUBMITTED;
}

std::uint64_t time_of(Device& device, const std::shared_ptr<Marker>& marker) {
  const Scope scope(device);
  has_finished(driver.event_wait(marker->native));
  return device.clock.time_of(marker);
}

}  // namespace

UR_ENTRY(urEventRetain, Event* event) { event->retain(); }

UR_ENTRY(urEventRelease, Event* event) { event->release(); }

UR_ENTRY(urEventWait, std::uint32_t count, Event* const* events) {
  for (const Event* event : std::span(events, count)) {
    const Scope scope(event->queue->device);
    has_finished(driver.event_wait(event->end->native));
  }
}

UR_ENTRY(urEventGetNativeHandle, Event* event, ur_native_handle_t* native) {
  *native = to_native_handle(event->end->native);
}

UR_ENTRY(urEventGetInfo, Event* event, ur_event_info_t query, std::size_t capacity, void* value,
         std::size_t* size) {
  const Reply reply{capacity, value, size};
  switch (query) {
    case UR_EVENT_INFO_COMMAND_QUEUE:
      return reply.as<Queue*>(event->queue.get());
    case UR_EVENT_INFO_CONTEXT:
      return reply.as<Context*>(event->queue->context.get());
    case UR_EVENT_INFO_COMMAND_TYPE:
      return reply.as<ur_command_t>(event->command);
    case UR_EVENT_INFO_REFERENCE_COUNT:
      return reply.as<std::uint32_t>(event->references());
    case UR_EVENT_INFO_COMMAND_EXECUTION_STATUS:
      return reply.as<ur_event_status_t>(status_of(*event));
    default:
      reply.unknown();
  }
}

UR_ENTRY(urEventGetProfilingInfo, Event* event, ur_profiling_info_t query, std::size_t capacity,
         void* value, std::size_t* size) {
  const Reply reply{capacity, value, size};
  if (!event->start) throw Failure(UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE);
  Device& device = event->queue->device;
  switch (query) {
    case UR_PROFILING_INFO_COMMAND_QUEUED:
    case UR_PROFILING_INFO_COMMAND_SUBMIT:
      return reply.as<std::uint64_t>(event->submitted);
    case UR_PROFILING_INFO_COMMAND_START:
      return reply.as<std::uint64_t>(time_of(device, event->start));
    case UR_PROFILING_INFO_COMMAND_END:
    case UR_PROFILING_INFO_COMMAND_COMPLETE:
      return reply.as<std::uint64_t>(time_of(device, event->end));
    default:
      reply.unknown();
  }
}
