// What we call of libmkl_sycl_dft.so.5. The names are those of oneapi/mkl/dft.hpp, so the loader
// refuses a signature that differs.
#pragma once

#include <cstdint>
#include <sycl/sycl.hpp>
#include <vector>

namespace oneapi::mkl::dft {

enum class precision { SINGLE = 35, DOUBLE = 36 };
enum class domain { COMPLEX = 32, REAL = 33 };
enum class config_param {
  FORWARD_SCALE = 4,
  BACKWARD_SCALE = 5,
  NUMBER_OF_TRANSFORMS = 7,
  PLACEMENT = 11,
  WORKSPACE = 17,
  WORKSPACE_BYTES = 30,
  FWD_STRIDES = 31,
  BWD_STRIDES = 32,
  FWD_DISTANCE = 58,
  BWD_DISTANCE = 59
};
enum class config_value { NOT_INPLACE = 44, WORKSPACE_EXTERNAL = 56 };

template <precision prec, domain dom>
class descriptor {
 public:
  using real_scalar_t = std::conditional_t<prec == precision::DOUBLE, double, float>;

  descriptor(std::vector<std::int64_t> lengths);
  descriptor(const descriptor&) = delete;
  ~descriptor();

  void set_value(config_param, config_value);
  void set_value(config_param, std::int64_t);
  void set_value(config_param, real_scalar_t);
  void set_value(config_param, const std::vector<std::int64_t>&);
  void get_value(config_param, std::int64_t*) const;
  void commit(sycl::queue&);
  template <class T>
  void set_workspace(T* workspace);

 private:
  // The library's own members.
  alignas(void*) char state_[2 * sizeof(void*) + sizeof(sycl::buffer<void*, 1>)];
};

template <class Descriptor, class In, class Out>
sycl::event compute_forward(Descriptor&, In*, Out*, const std::vector<sycl::event>& after = {});
template <class Descriptor, class In, class Out>
sycl::event compute_backward(Descriptor&, In*, Out*, const std::vector<sycl::event>& after = {});

}  // namespace oneapi::mkl::dft
