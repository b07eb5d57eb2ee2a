// What the simulated cuBLAS and rocBLAS share: handles, the checks that the real ones make or rely
// on, and a plain column-major product that runs when its stream does.
#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <initializer_list>

extern "C" {
int simulated_current_device();
int simulated_stream_device(void* stream);
int simulated_pointer_device(const void* pointer);
int simulated_enqueue(void* stream, void (*function)(void*), void* data);

int simulated_blas_handles = 0;
int simulated_blas_products = 0;
int simulated_blas_compute_type = 0;
/// While set, handles cannot be made and products fail.
int simulated_blas_broken = 0;
}

struct Handle {
  int device = simulated_current_device();
  void* stream = nullptr;
  bool reduces_in_full_precision = false;
  bool allows_atomics = true;
};

enum class Type { unknown, i8, i32, f16, f32, f64, c32, c64 };

struct Operand {
  const void* data;
  Type type;
  bool transposed;
  std::int64_t leading, stride;

  template <class T>
  T& at(int member, int row, int column) const {
    if (transposed) std::swap(row, column);
    return static_cast<T*>(const_cast<void*>(data))[member * stride + column * leading + row];
  }
};

struct Product {
  int m, n, k, batch;
  Operand a, b, c;
  Type compute;

  bool is_valid_on(const Handle& handle) const {
    for (int device : {simulated_current_device(), simulated_stream_device(handle.stream),
                       simulated_pointer_device(a.data), simulated_pointer_device(b.data),
                       simulated_pointer_device(c.data)}) {
      if (device != handle.device) return false;
    }
    return a.leading >= (a.transposed ? k : m) && b.leading >= (b.transposed ? n : k) &&
           c.leading >= m && a.type == b.type &&
           c.type == (a.type == Type::i8 ? Type::i32 : a.type) &&
           compute == (c.type == Type::f16 ? Type::f32 : c.type);
  }

  bool enqueue(const Handle& handle, const void* alpha, const void* beta) const {
    if (!is_valid_on(handle)) return false;
    ++simulated_blas_products;
    switch (a.type) {
      case Type::i8:
        return enqueue<std::int8_t, std::int32_t, std::int32_t>(handle, alpha, beta);
      case Type::f16:
        return enqueue<_Float16, float>(handle, alpha, beta);
      case Type::f32:
        return enqueue<float>(handle, alpha, beta);
      case Type::f64:
        return enqueue<double>(handle, alpha, beta);
      case Type::c32:
        return enqueue<std::complex<float>>(handle, alpha, beta);
      case Type::c64:
        return enqueue<std::complex<double>>(handle, alpha, beta);
      default:
        return false;
    }
  }

  template <class In, class Sum = In, class Out = In>
  bool enqueue(const Handle& handle, const void* alpha, const void* beta) const {
    struct Job {
      Product p;
      Sum alpha, beta;
    };
    const auto run = [](void* data) {
      const Job* const job = static_cast<Job*>(data);
      job->p.template multiply<In, Sum, Out>(job->alpha, job->beta);
      delete job;
    };
    Job* const job =
        new Job{*this, *static_cast<const Sum*>(alpha), *static_cast<const Sum*>(beta)};
    return simulated_enqueue(handle.stream, run, job) == 0;
  }

  template <class In, class Sum, class Out>
  void multiply(Sum alpha, Sum beta) const {
    for (int index = 0; index < batch * m * n; ++index) {
      const int i = index % m, j = index / m % n, member = index / m / n;
      Sum sum{};
      for (int d = 0; d < k; ++d) sum += Sum(a.at<In>(member, i, d)) * Sum(b.at<In>(member, d, j));
      Out& result = c.at<Out>(member, i, j);
      result = Out(beta == Sum{} ? alpha * sum : alpha * sum + beta * Sum(result));
    }
  }
};
