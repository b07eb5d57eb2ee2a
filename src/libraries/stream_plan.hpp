// The plans of an FFT library that queues its work on the device's native stream: cuFFT or rocFFT.
#pragma once

#include <future>

#include "core/transfer.hpp"
#include "libraries/fft.hpp"
#include "libraries/sessions.hpp"

namespace sk::fft {

/// `Native` is the library's own plan, and is only ever used with its device current. Besides what
/// `Sessions` needs, it has `kScales`, `kSpoilsRealInput`, `open(path)`, a constructor from a
/// handle and a problem, `work_bytes` and `run(input, output, work)`.
template <class Native>
class StreamPlan : public Plan {
 public:
  static const Backend* table() {
    static constexpr Backend kTable{
        {.open = Native::open, .attach = Sessions::attach},
        Native::kScales,
        [](Device& device, const Problem& problem) -> std::unique_ptr<Plan> {
          return std::make_unique<StreamPlan>(device, problem);
        }};
    return &kTable;
  }

  StreamPlan(Device& device, const Problem& problem)
      : device_(device),
        spoils_input_(Native::kSpoilsRealInput && problem.operation == Operation::from_real) {
    const auto task = std::make_shared<std::packaged_task<Native*(Handle)>>(
        [problem](Handle handle) { return new Native(handle, problem); });
    std::future<Native*> made = task->get_future();
    Sessions::enqueue(device, {}, 0, [task](Handle handle) { (*task)(handle); });
    native_ = made.get();
  }

  ~StreamPlan() override {
    try {
      Sessions::enqueue(device_, {}, 0, [native = native_](Handle) { delete native; });
    } catch (const Error&) {
      // Nothing can be freed on a device that has failed.
    }
  }

  void run(const Array& given, const Array& output) override {
    const Array input = spoils_input_ ? empty(device_, {given.size()}, given.dtype) : given;
    if (spoils_input_) copy_between_devices(given, input);
    const std::int64_t bytes = native_->work_bytes;
    const Array work = bytes ? empty(device_, {bytes}, DType::uint8) : Array();
    Sessions::enqueue(device_, uses(input, output), cost(output),
                      [native = native_, from = input.data, to = output.data,
                       space = work.data](Handle) { native->run(from, to, space); });
  }

 private:
  using Sessions = libraries::Sessions<Native>;
  using Handle = typename Native::Handle;

  Device& device_;
  const bool spoils_input_;
  Native* native_;
};

}  // namespace sk::fft
