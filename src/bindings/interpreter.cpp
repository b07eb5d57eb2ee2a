#include "bindings/interpreter.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include "core/blocking.hpp"
#include "core/device.hpp"
#include "core/errors.hpp"

namespace sk {
namespace {

/// Rises only under the lock, and so only falls once Python has begun to exit.
std::atomic<int> unlocked_threads = 0;
std::atomic<bool> has_exited = false;
/// PyGILState_Check cannot tell this: after the exit it says that every thread has the lock.
thread_local bool is_unlocked = false;

bool holds_lock() { return !is_unlocked && !has_exited && PyGILState_Check(); }

void run_unlocked(FunctionRef<void()> work) {
  if (!holds_lock()) return work();
  ++unlocked_threads;
  is_unlocked = true;
  PyThreadState* const state = PyEval_SaveThread();
  std::exception_ptr error;
  try {
    work();
  } catch (...) {
    error = std::current_exception();
  }
  --unlocked_threads;
  if (has_exited) park();
  parking_at_exit([&] { PyEval_RestoreThread(state); });
  is_unlocked = false;
  if (error) std::rethrow_exception(error);
}

void raise_pending_signal() {
  if (has_exited && is_unlocked) throw DeviceError("the process is exiting");
  if (has_exited || !can_be_interrupted()) return;
  const nb::gil_scoped_acquire lock;
  const bool was_unlocked = std::exchange(is_unlocked, false);  // A handler may wait in its turn.
  const int status = PyErr_CheckSignals();
  is_unlocked = was_unlocked;
  if (status != 0) throw nb::python_error();
}

/// Runs after Python has ended and before the libraries' destructors, which must find no daemon
/// thread inside them and no kernel running.
void finish_work() {
  has_exited = true;
  while (unlocked_threads > 0) usleep(200);
  try {
    wait_for_all_devices();
  } catch (const std::exception&) {
    // A fault that nobody waited for has no one to go to.
  }
}

}  // namespace

void join_interpreter() {
  set_blocking_hooks({run_unlocked, raise_pending_signal});
  pthread_atfork(nullptr, nullptr, [] { unlocked_threads = is_unlocked; });
  if (Py_AtExit(finish_work) != 0) throw nb::import_error("Python takes no more exit functions");
}

void park() {
  for (;;) pause();
}

void drop(PyObject* object) noexcept {
  static auto& mutex = *new std::mutex;
  static auto& waiting = *new std::vector<PyObject*>;
  static constexpr auto drop_waiting = [](void*) {
    std::unique_lock lock(mutex);
    const auto objects = std::exchange(waiting, {});
    lock.unlock();
    for (PyObject* each : objects) parking_at_exit([&] { Py_DECREF(each); });
    return 0;
  };
  if (!Py_IsInitialized()) return;
  std::unique_lock lock(mutex);
  waiting.push_back(object);
  lock.unlock();
  // Waiting for the interpreter's lock could deadlock with a thread that holds it and waits for
  // the caller, so without the lock the drop is put off.
  if (PyGILState_Check()) {
    drop_waiting(nullptr);
  } else {
    Py_AddPendingCall(drop_waiting, nullptr);  // If its list is full, an earlier call is due.
  }
}

}  // namespace sk
