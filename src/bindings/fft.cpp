#include <vector>

#include "bindings/operands.hpp"
#include "fft/plans.hpp"
#include "fft/transform.hpp"

namespace sk {
namespace {

using fft::Along;
using fft::Norm;
using fft::Transform;

constexpr Transform kAlongOneAxis[] = {
    {"fft", false, Transform::neither}, {"ifft", true, Transform::neither},
    {"rfft", false, Transform::input},  {"irfft", true, Transform::output},
    {"hfft", false, Transform::output}, {"ihfft", true, Transform::input},
};
constexpr Transform kAlongSeveralAxes[] = {
    {"fft2", false, Transform::neither}, {"ifft2", true, Transform::neither},
    {"fftn", false, Transform::neither}, {"ifftn", true, Transform::neither},
    {"rfft2", false, Transform::input},  {"irfft2", true, Transform::output},
    {"rfftn", false, Transform::input},  {"irfftn", true, Transform::output},
};

Norm to_norm(nb::handle norm, const char* operation) {
  const auto is = [&](const char* name) {
    return PyUnicode_Check(norm.ptr()) && PyUnicode_CompareWithASCIIString(norm.ptr(), name) == 0;
  };
  if (norm.is_none() || is("backward")) return Norm::backward;
  if (is("ortho")) return Norm::ortho;
  if (is("forward")) return Norm::forward;
  throw ValueError(operation, ": Invalid norm value ", repr_of(norm).c_str(),
                   R"(; should be "backward", "ortho" or "forward")");
}

std::int64_t to_argument(nb::handle value, const char* operation, const char* what) {
  if (PyIndex_Check(value.ptr())) return to_integer(value);
  throw TypeError(operation, ": ", what, " must be an integer, not ", repr_of(value).c_str());
}

Along to_along(nb::handle axis, nb::handle length, const char* operation) {
  const std::int64_t index = to_argument(axis, operation, "an axis");
  if (length.is_none()) return {index, std::nullopt};
  return {index, to_argument(length, operation, "a length")};
}

nb::tuple to_tuple(nb::handle values, const char* operation, const char* what) {
  if (PySequence_Check(values.ptr())) {
    return nb::borrow<nb::tuple>(checked([&] { return PySequence_Tuple(values.ptr()); }));
  }
  throw TypeError(operation, ": ", what, " must be a sequence of integers, not ",
                  repr_of(values).c_str());
}

/// Without `axes`, the last of the array's: as many as `s` has, or all.
std::vector<Along> to_alongs(const Array& x, nb::handle s, nb::handle axes, const char* operation) {
  const nb::tuple lengths = s.is_none() ? nb::tuple() : to_tuple(s, operation, "s");
  const nb::tuple named = axes.is_none() ? nb::tuple() : to_tuple(axes, operation, "axes");
  const int count = !axes.is_none() ? named.size() : !s.is_none() ? lengths.size() : x.ndim();
  if (!s.is_none() && count != static_cast<int>(lengths.size())) {
    throw ValueError(operation, ": s and axes have different lengths, ", lengths.size(), " and ",
                     count);
  }
  std::vector<Along> result;
  for (int i = 0; i < count; ++i) {
    Along along = to_along(axes.is_none() ? nb::int_(i - count) : nb::object(named[i]),
                           s.is_none() ? nb::none() : nb::object(lengths[i]), operation);
    if (along.length == -1) along.length = x.shape[normalize_axis(along.axis, x.ndim(), operation)];
    result.push_back(along);
  }
  return result;
}

/// Binds `kind(a, lengths, axes, norm, out)`, which returns the caller's own `out` if there is one.
void bind_transform(nb::module_& module, const Transform& kind, auto read_axes) {
  const auto call = [&kind, read_axes](nb::handle a, nb::handle lengths, nb::handle axes,
                                       nb::handle norm, nb::handle out) {
    const Array x = to_array(a, kind.name);
    const auto run = [&](const Array* target) {
      return fft::transform(kind, x, read_axes(x, lengths, axes, kind.name),
                            to_norm(norm, kind.name), target);
    };
    if (out.is_none()) return from_array(run(nullptr));
    const Array target = to_array(out, kind.name);
    run(&target);
    return nb::borrow(out);
  };
  const auto any = nb::arg().none();
  module.def(kind.name, call, any, any, any, any, any);
}

}  // namespace

void bind_fft(nb::module_& parent) {
  nb::module_ module = parent.def_submodule("fft");
  const auto one_axis = [](const Array&, nb::handle n, nb::handle axis, const char* operation) {
    return std::array{to_along(axis, n, operation)};
  };
  for (const Transform& kind : kAlongOneAxis) bind_transform(module, kind, one_axis);
  for (const Transform& kind : kAlongSeveralAxes) bind_transform(module, kind, to_alongs);
  module.def("count_plans", fft::count_plans);
  module.def("release_plans", fft::release_plans);
}

}  // namespace sk
