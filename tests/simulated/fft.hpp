// What the simulated cuFFT and rocFFT share: the checks that the real ones make or rely on, and a
// transform by its definition, which runs when its stream does.
#pragma once

#include <atomic>
#include <complex>
#include <cstdint>
#include <functional>
#include <numbers>
#include <vector>

extern "C" {
int simulated_current_device();
int simulated_stream_device(void* stream);
int simulated_pointer_device(const void* pointer);
int simulated_enqueue(void* stream, void (*function)(void*), void* data);

int simulated_fft_plans_made = 0;
int simulated_fft_plans_alive = 0;
/// Plans destroyed while their work was queued, or with another device current.
int simulated_fft_misuses = 0;
/// That many of the next plans and runs fail.
int simulated_fft_failures = 0;
/// Tests of long transforms clear this.
int simulated_fft_computes = 1;
}

inline bool fails() { return simulated_fft_failures > 0 && simulated_fft_failures--; }

struct Side {
  bool is_real = false, is_half = false;
  std::vector<std::int64_t> strides;  // from the slowest axis
  std::int64_t distance = 0;
};

struct Transform {
  std::vector<std::int64_t> lengths;  // from the slowest axis
  std::int64_t batch;
  Side input, output;
  bool is_double;
  double scale = 1;
  bool spoils_real_input = false;

  std::int64_t points() const {
    std::int64_t product = 1;
    for (const std::int64_t length : lengths) product *= length;
    return product;
  }

  /// The result passes through the work space. A real result costs the input its values.
  template <class T>
  void compute(int sign, T* from, T* to, std::complex<double>* work) const {
    const std::int64_t count = points();
    for (std::int64_t member = 0; member < batch; ++member) {
      for (std::int64_t k = 0; k < count; ++k) {
        work[k] = 0;
        for (std::int64_t j = 0; j < count; ++j) {
          work[k] += read(from, member, j) * std::polar(scale, sign * angle(j, k));
        }
      }
      for (std::int64_t k = 0; k < count; ++k) {
        if (T* const spoilt = input.is_half ? at(from, input, member, k) : nullptr) *spoilt = NAN;
        if (spoils_real_input && input.is_real) *at(from, input, member, k) = NAN;
        T* const target = at(to, output, member, k);
        if (target) target[0] = work[k].real();
        if (target && !output.is_real) target[1] = work[k].imag();
      }
    }
  }

 private:
  double angle(std::int64_t j, std::int64_t k) const {
    double turns = 0;
    for (int axis = lengths.size() - 1; axis >= 0; j /= lengths[axis], k /= lengths[axis--]) {
      turns += double(j * k % lengths[axis]) / lengths[axis];
    }
    return 2 * std::numbers::pi * turns;
  }

  /// Null for a term that half of a spectrum lacks.
  template <class T>
  T* at(T* data, const Side& side, std::int64_t member, std::int64_t term, int sign = 1) const {
    std::int64_t offset = member * side.distance;
    for (int last = lengths.size() - 1, axis = last; axis >= 0; term /= lengths[axis--]) {
      const std::int64_t index = (lengths[axis] + sign * (term % lengths[axis])) % lengths[axis];
      if (side.is_half && axis == last && index > lengths[axis] / 2) return nullptr;
      offset += index * side.strides[axis];
    }
    return data + offset * (side.is_real ? 1 : 2);
  }

  template <class T>
  std::complex<double> read(T* data, std::int64_t member, std::int64_t term) const {
    if (const T* const z = at(data, input, member, term)) return {z[0], input.is_real ? 0 : z[1]};
    const T* const mirror = at(data, input, member, term, -1);
    return {mirror[0], -mirror[1]};
  }
};

class Plan {
 public:
  Plan() { ++simulated_fft_plans_made, ++simulated_fft_plans_alive; }
  ~Plan() {
    --simulated_fft_plans_alive;
    simulated_fft_misuses += queued_ > 0 || simulated_current_device() != device_;
  }

  std::size_t work_bytes() const { return transform.points() * sizeof(std::complex<double>); }

  bool enqueue(void* stream, int sign, void* from, void* to, void* work) {
    for (int device : {simulated_current_device(), simulated_stream_device(stream),
                       simulated_pointer_device(from), simulated_pointer_device(to),
                       simulated_pointer_device(work)}) {
      if (device != device_) return false;
    }
    if (from == to || fails()) return false;
    if (!simulated_fft_computes) return true;
    ++queued_;
    const auto job = new std::function<void()>([=, this] {
      const auto sums = static_cast<std::complex<double>*>(work);
      if (transform.is_double) {
        transform.compute(sign, static_cast<double*>(from), static_cast<double*>(to), sums);
      } else {
        transform.compute(sign, static_cast<float*>(from), static_cast<float*>(to), sums);
      }
      --queued_;
    });
    const auto run = [](void* data) {
      const auto job = static_cast<std::function<void()>*>(data);
      (*job)();
      delete job;
    };
    return simulated_enqueue(stream, run, job) == 0;
  }

  Transform transform;

 private:
  const int device_ = simulated_current_device();
  std::atomic<int> queued_ = 0;
};
