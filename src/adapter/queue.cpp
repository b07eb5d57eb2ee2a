#include "queue.hpp"

// Our streams are ordinary blocking ones. The driver orders those with the default stream, on
// which PyTorch and CuPy work, so memory shared with them needs no further synchronisation.
Queue::ur_queue_handle_t_(Context* context, Device& device, ur_queue_flags_t flags)
    : context(context), device(device), flags(flags) {
  if (flags & UR_QUEUE_FLAG_USE_DEFAULT_STREAM) return;
  // Lower is more urgent, and the driver clamps it to the device's range.
  const int priority = flags & UR_QUEUE_FLAG_PRIORITY_HIGH  ? -1
                       : flags & UR_QUEUE_FLAG_PRIORITY_LOW ? 1
                                                            : 0;
  const Scope scope(device);
  check(driver.stream_create(&stream, 0, priority), "creating a stream");
  owns_stream_ = true;
}

Queue::ur_queue_handle_t_(Context* context, Device& device, NativeStream stream, bool owned)
    : context(context), device(device), stream(stream), owns_stream_(owned) {}

Queue::~ur_queue_handle_t_() {
  if (owns_stream_) release_on(device, [this] { driver.stream_destroy(stream); });
}

void Queue::finish() {
  const Scope scope(device);
  has_finished(driver.stream_wait(stream));
}

void follow(Queue& queue, const Ordering& ordering) {
  for (const Event* event : std::span(ordering.after, ordering.count)) {
    if (event->queue.get() == &queue) continue;
    check(driver.stream_follow(queue.stream, event->end->native, 0), "following an event");
  }
}

std::unique_ptr<Event> begin_event(Queue& queue, ur_command_t command) {
  auto event = std::make_unique<Event>(&queue, command);
  if (queue.flags & UR_QUEUE_FLAG_PROFILING_ENABLE ||
      command == UR_COMMAND_TIMESTAMP_RECORDING_EXP) {
    event->submitted = Clock::now();
    event->start = queue.device.markers.record(queue.stream, true);
  }
  return event;
}

void end_event(Event& event) {
  Queue& queue = *event.queue.get();
  event.end = event.command == UR_COMMAND_TIMESTAMP_RECORDING_EXP
                  ? event.start
                  : queue.device.markers.record(queue.stream, event.start != nullptr);
}

UR_ENTRY(urQueueCreate, Context* context, Device* device, const ur_queue_properties_t* properties,
         Queue** queue) {
  *queue = new Queue(context, *device, properties ? properties->flags : 0);
}

UR_ENTRY(urQueueCreateWithNativeHandle, ur_native_handle_t stream, Context* context, Device* device,
         const ur_queue_native_properties_t* properties, Queue** queue) {
  if (!device && context->devices.size() > 1) {
    throw Failure("a queue on a native stream needs a context with only the stream's device");
  }
  *queue = new Queue(context, device ? *device : *context->devices.front(),
                     reinterpret_cast<NativeStream>(stream),
                     properties && properties->isNativeHandleOwned);
}

UR_ENTRY(urQueueRetain, Queue* queue) { queue->retain(); }

UR_ENTRY(urQueueRelease, Queue* queue) { queue->release(); }

UR_ENTRY(urQueueFinish, Queue* queue) { queue->finish(); }

// Commands go to the driver as they are enqueued.
UR_ENTRY(urQueueFlush, Queue*) {}

UR_ENTRY(urQueueGetNativeHandle, Queue* queue, ur_queue_native_desc_t*,
         ur_native_handle_t* native) {
  *native = to_native_handle(queue->stream);
}

UR_ENTRY(urQueueGetInfo, Queue* queue, ur_queue_info_t query, std::size_t capacity, void* value,
         std::size_t* size) {
  const Reply reply{capacity, value, size};
  switch (query) {
    case UR_QUEUE_INFO_CONTEXT:
      return reply.as<Context*>(queue->context.get());
    case UR_QUEUE_INFO_DEVICE:
      return reply.as<Device*>(&queue->device);
    case UR_QUEUE_INFO_FLAGS:
      return reply.as<ur_queue_flags_t>(queue->flags);
    case UR_QUEUE_INFO_REFERENCE_COUNT:
      return reply.as<std::uint32_t>(queue->references());
    case UR_QUEUE_INFO_EMPTY: {
      const Scope scope(queue->device);
      return reply.flag(has_finished(driver.stream_query(queue->stream)));
    }
    default:
      reply.unknown();
  }
}
