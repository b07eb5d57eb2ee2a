// Engine, Event and Stamp.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/bindings.hpp"

namespace sk {

using namespace nb::literals;

void bind_devices(nb::module_& module) {
  nb::class_<Event>(module, "Event").def("done", &Event::done);

  nb::class_<Stamp>(module, "Stamp").def("seconds_since", [](const Stamp& now, const Stamp& then) {
    return 1e-9 * (now.nanoseconds() - then.nanoseconds());
  });

  nb::class_<Device>(module, "Engine", nb::never_destruct())
      .def(nb::new_([](nb::capsule queue, std::string id, std::vector<std::string> code,
                       nb::handle owner) {
        Device& device =
            Device::open(*static_cast<const sycl::queue*>(queue.data("SyclQueueRef")), id, code);
        device.owner = owner.inc_ref().ptr();
        return nb::cast(device, nb::rv_policy::reference);
      }))
      .def(
          "wait",
          [](Device& device, const Event* event) {
            event ? device.stream().wait(*event) : device.stream().wait();
          },
          "event"_a = nb::none())
      .def("mark", [](Device& device) { return device.stream().mark(); })
      .def("stamp", [](Device& device) { return Stamp(device.stream()); })
      .def_prop_ro("has_float64", [](const Device& device) { return device.info().has_float64; })
      .def("memory_stats",
           [](Device& device, nb::handle usm) {
             device.stream().collect();
             const PoolStats stats = device.pool(to_usm(usm)).stats();
             return nb::make_tuple(stats.used, stats.cached, stats.peak);
           })
      .def("release_memory", [](Device& device) {
        for (const Usm usm : {Usm::device, Usm::shared, Usm::host}) device.pool(usm).release();
      });

  module.def("synchronize_all", wait_for_all_devices);
  module.def("device_version", device_version);
}

}  // namespace sk
