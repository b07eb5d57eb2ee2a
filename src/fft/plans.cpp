#include "fft/plans.hpp"

#include <list>
#include <map>
#include <mutex>

#include "core/blocking.hpp"

namespace sk::fft {
namespace {

/// A device's plans may hold one part in this many of its memory.
constexpr std::int64_t kShareOfMemory = 16;

/// Libraries do not tell the size of their tables. A long prime length has the largest: Bluestein's
/// method keeps a chirp and its spectrum, each of up to four times that length.
std::int64_t table_bytes(const Problem& p) {
  return 8 * std::ranges::max(p.lengths) *
         size_of(p.is_double ? DType::complex128 : DType::complex64);
}

/// Dropping a plan calls the driver, so that never happens under the lock.
class Cache {
 public:
  struct Entry {
    const Backend* backend;
    Problem problem;
    std::shared_ptr<Plan> plan;
  };
  using Entries = std::list<Entry>;

  std::shared_ptr<Plan> find(const Device& device, const Backend& backend, const Problem& problem) {
    const std::lock_guard lock(mutex_);
    Entries& entries = by_device_[&device];
    const auto found = std::ranges::find_if(entries, [&](const Entry& entry) {
      return entry.backend == &backend && entry.problem == problem;
    });
    if (found == entries.end()) return nullptr;
    entries.splice(entries.begin(), entries, found);
    return found->plan;
  }

  /// Returns the entries that make way. The new one stays, whatever its size.
  Entries add(const Device& device, Entry entry) {
    const std::lock_guard lock(mutex_);
    Entries &entries = by_device_[&device], evicted;
    entries.push_front(std::move(entry));
    std::int64_t count = 0, bytes = 0;
    const auto excess = std::ranges::find_if(entries, [&](const Entry& each) {
      bytes += table_bytes(each.problem) + each.plan->pooled_bytes();
      return ++count > kMaxPlans || (count > 1 && bytes > device.info().memory / kShareOfMemory);
    });
    evicted.splice(evicted.end(), entries, excess, entries.end());
    return evicted;
  }

  Entries remove_all(const Device& device) {
    const std::lock_guard lock(mutex_);
    return std::exchange(by_device_[&device], {});
  }

  int count(const Device& device) {
    const std::lock_guard lock(mutex_);
    return by_device_[&device].size();
  }

 private:
  std::mutex mutex_;
  std::map<const Device*, Entries> by_device_;  // each from the one used last
};

// Never destroyed: by the time destructors run, the driver may be gone.
Cache& cache = *new Cache;

std::shared_ptr<Plan> make_plan(Device& device, const Backend& backend, const Problem& problem) {
  std::unique_ptr<Plan> plan;
  blocking([&] { plan = backend.plan(device, problem); });
  const auto retire = [&device](Plan* unused) {
    device.stream().after_queued_work([unused] { blocking([unused] { delete unused; }); });
  };
  return {plan.release(), retire};
}

}  // namespace

std::shared_ptr<Plan> plan_for(Device& device, const Backend& backend, const Problem& problem) {
  std::shared_ptr<Plan> plan = cache.find(device, backend, problem);
  if (plan) return plan;
  try {
    plan = make_plan(device, backend, problem);
  } catch (const Error&) {
    // Libraries take their tables from the driver, and few say when it is memory that they lack.
    release_plans(device);
    device.pool(Usm::device).release();
    plan = make_plan(device, backend, problem);
  }
  cache.add(device, {&backend, problem, plan});
  return plan;
}

int count_plans(Device& device) { return cache.count(device); }

void release_plans(Device& device) {
  cache.remove_all(device);
  device.stream().wait();
}

}  // namespace sk::fft
