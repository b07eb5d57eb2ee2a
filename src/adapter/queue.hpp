// A queue is one stream. That serves out-of-order queues too, which only permit reordering.
#pragma once

#include "context.hpp"

struct ur_queue_handle_t_ : Counted<Queue> {
  ur_queue_handle_t_(Context* context, Device& device, ur_queue_flags_t flags);
  /// On a stream that someone else made.
  ur_queue_handle_t_(Context* context, Device& device, NativeStream stream, bool owned);
  ~ur_queue_handle_t_();

  void finish();

  const Ref<Context> context;
  Device& device;
  const ur_queue_flags_t flags = 0;
  NativeStream stream = nullptr;

 private:
  bool owns_stream_ = false;
};

struct ur_event_handle_t_ : Counted<Event> {
  ur_event_handle_t_(Queue* queue, ur_command_t command) : queue(queue), command(command) {}

  const Ref<Queue> queue;
  const ur_command_t command;
  std::uint64_t submitted = 0;
  std::shared_ptr<Marker> start;  // null unless the command is timed
  std::shared_ptr<Marker> end;
};

/// The parameters that end every command: the events to follow, and where to put its own.
struct Ordering {
  std::uint32_t count;
  Event* const* after;
  Event** result;
};

void follow(Queue& queue, const Ordering& ordering);
std::unique_ptr<Event> begin_event(Queue& queue, ur_command_t command);
void end_event(Event& event);

/// Runs `issue` with the queue's device current. A command costs no event unless one is asked for.
template <class Issue>
void enqueue(Queue& queue, ur_command_t command, const Ordering& ordering, Issue issue) {
  const Scope scope(queue.device);
  if (ordering.count > 0) follow(queue, ordering);
  if (!ordering.result) return issue();
  std::unique_ptr<Event> event = begin_event(queue, command);
  issue();
  end_event(*event);
  *ordering.result = event.release();
}
