// Waits that Ctrl-C can end.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "core/blocking.hpp"

namespace sk {

inline constexpr auto kInterruptLatency = std::chrono::milliseconds(20);

/// Spins at first, since most waits are short and sleeping costs tens of microseconds.
inline void poll_until(FunctionRef<bool()> done) {
  const auto start = std::chrono::steady_clock::now();
  while (!done()) {
    if (std::chrono::steady_clock::now() - start < kInterruptLatency) continue;
    check_interrupt();
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

/// A thread that waits in the caller's place. The CPU device counts the waiting thread among its
/// workers, so polling it would lose a core. Never destroyed.
class Waiter {
 public:
  /// If interrupted, `wait` runs on: it must own what it uses.
  void run(std::function<void()> wait) {
    std::call_once(started_, [this] { std::thread([this] { serve(); }).detach(); });
    std::packaged_task<void()> task(std::move(wait));
    std::future<void> result = task.get_future();
    {
      const std::lock_guard lock(mutex_);
      tasks_.push_back(std::move(task));
    }
    arrived_.notify_one();
    while (result.wait_for(kInterruptLatency) != std::future_status::ready) check_interrupt();
    result.get();
  }

 private:
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      arrived_.wait(lock, [this] { return !tasks_.empty(); });
      std::packaged_task<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
    }
  }

  std::once_flag started_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::packaged_task<void()>> tasks_;
};

}  // namespace sk
