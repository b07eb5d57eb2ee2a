// `check_bounds`: an index out of range is recorded and turned away, then raised after the call.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <sycl/atomic_ref.hpp>
#include <sycl/detail/core.hpp>
#include <sycl/usm.hpp>

namespace sk::detail {

#ifdef SK_CHECK_BOUNDS

struct Fault {
  int argument;  // counted from 1; 0 while all is well
  int axis;      // -1 for a span
  std::int64_t index;
  std::int64_t extent;
  alignas(16) unsigned char stand_in[16];  // the element that a bad index gets
};

struct Guard {
  Fault* fault;
  int argument;

  bool admits(std::int64_t index, std::int64_t extent, int axis) const {
    if (index >= 0 && index < extent) return true;
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> first(
        fault->argument);
    if (int none = 0; first.compare_exchange_strong(none, argument)) {
      fault->axis = axis;
      fault->index = index;
      fault->extent = extent;
    }
    return false;
  }
  void* stand_in() const { return fault->stand_in; }
};

class BoundsCheck {
 public:
  explicit BoundsCheck(sycl::queue& queue)
      : queue_(queue), fault_(sycl::malloc_device<Fault>(1, queue), Free{queue}) {
    if (!fault_) throw std::bad_alloc();
    queue.memset(fault_.get(), 0, sizeof(Fault));
  }

  Guard guard(int argument) const { return {fault_.get(), argument}; }

  void finish() const {
    Fault fault;
    queue_.memcpy(&fault, fault_.get(), sizeof(Fault)).wait_and_throw();
    if (fault.argument == 0) return;
    const std::string axis = fault.axis < 0 ? "" : "axis " + std::to_string(fault.axis) + " of ";
    throw std::out_of_range("index " + std::to_string(fault.index) + " is out of bounds for " +
                            axis + "argument " + std::to_string(fault.argument) +
                            ", whose size is " + std::to_string(fault.extent));
  }

 private:
  struct Free {
    sycl::queue& queue;
    void operator()(Fault* fault) const {
      // If the function threw, its kernels may still be running. If the device has failed, the
      // next wait reports it.
      try {
        queue.wait();
        sycl::free(fault, queue);
      } catch (const sycl::exception&) {
      }
    }
  };

  sycl::queue& queue_;
  std::unique_ptr<Fault, Free> fault_;
};

#else

struct Guard {
  static constexpr bool admits(std::int64_t, std::int64_t, int) { return true; }
  static constexpr void* stand_in() { return nullptr; }
};

struct BoundsCheck {
  explicit BoundsCheck(sycl::queue&) {}
  Guard guard(int) const { return {}; }
  void finish() const {}
};

#endif

}  // namespace sk::detail
