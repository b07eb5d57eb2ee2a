#include "bindings/operands.hpp"
#include "random/source.hpp"

namespace sk {
namespace {

using random::Distribution;
using random::Standard;

Array draw_standard(random::Source& source, Device& device, nb::handle shape, DType dtype,
                    Standard kind, double offset, double scale) {
  return source.standard(device, to_dims(shape), dtype, kind, offset, scale);
}

Array draw_integers(random::Source& source, Device& device, nb::handle shape, DType dtype,
                    std::uint64_t low, std::uint64_t reach) {
  return source.integers(device, to_dims(shape), dtype, low, reach);
}

Array draw_distribution(random::Source& source, Device& device, nb::handle shape, DType dtype,
                        Distribution distribution, nb::args parameters) {
  Inputs inputs;
  for (const nb::handle parameter : parameters) {
    if (!inputs.add(parameter)) refuse_operand(parameter, "random");
  }
  return source.distribution(device, to_dims(shape), dtype, distribution, inputs.all());
}

Array draw_permutations(random::Source& source, Device& device, nb::handle shape) {
  return source.permutations(device, to_dims(shape));
}

}  // namespace

void bind_random(nb::module_& module) {
  nb::module_ draws = module.def_submodule("random");
  nb::enum_<Standard>(draws, "Standard")
      .value("uniform", Standard::uniform)
      .value("normal", Standard::normal)
      .value("exponential", Standard::exponential);
  nb::enum_<Distribution>(draws, "Distribution")
      .value("gamma", Distribution::gamma)
      .value("beta", Distribution::beta)
      .value("student", Distribution::student)
      .value("poisson", Distribution::poisson)
      .value("binomial", Distribution::binomial)
      .value("integer", Distribution::integer);
  nb::class_<random::Source>(draws, "Source")
      .def("__init__",
           [](random::Source* self, std::uint64_t key, std::uint64_t stream,
              std::uint64_t position) { new (self) random::Source({key, stream, position}); })
      .def("state",
           [](const random::Source& source) {
             const random::State state = source.state();
             return nb::make_tuple(state.key, state.stream, state.position);
           })
      .def("standard", draw_standard)
      .def("standard_into", &random::Source::standard_into)
      .def("integers", draw_integers)
      .def("distribution", draw_distribution)
      .def("permutations", draw_permutations);
}

}  // namespace sk
