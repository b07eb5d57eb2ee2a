// Launches the algorithm of a job, with its matrices in local memory or in scratch memory.
#pragma once

#include "linalg/small/elimination.hpp"
#include "linalg/small/spectra.hpp"

namespace sk::linalg {

enum class Home { cpu, local, scratch };

template <class Algorithm, class T, Home kHome>
struct Small {
  SmallJob job;
  sycl::local_accessor<T> local;

  void operator()(sycl::nd_item<1> item) const {
    const Index group = item.get_group(0), tiles = ceil_div(job.count, job.matrices);
    T* const memory = kHome == Home::scratch
                          ? static_cast<T*>(job.scratch) + group * job.matrices * job.spacing
                          : &local[0];
    for (Index turn = group; turn < tiles * job.strips; turn += job.groups) {
      const Index strip = job.strips == 1 ? 0 : turn / tiles;
      Team<T, kHome == Home::cpu> team(item, job, memory, (turn - strip * tiles) * job.matrices);
      Algorithm::run(team, job, strip);
      team.sync();
    }
  }
};

template <Home kHome>
void launch_small(sycl::queue& queue, const SmallJob& job, DType type) {
  const auto launch = [&]<class Algorithm>(Algorithm) {
    dispatch_inexact(type, [&]<class T>() {
      using Kernel = Named<Small<Algorithm, T, kHome>>;
      const int items = job.matrices * job.lanes;
      sycl::ext::oneapi::experimental::submit(queue, [&](sycl::handler& handler) {
        const sycl::local_accessor<T> local(job.scratch ? 1 : job.matrices * job.spacing, handler);
        handler.parallel_for(covering(job.groups * items, items), Kernel{job, local});
      });
    });
  };
  switch (job.task) {
    case Task::solve:
    case Task::substitute:
    case Task::substitute_unit:
      return launch(Solve{});
    case Task::determinant:
      return launch(Determinant{});
    case Task::cholesky:
      return launch(Cholesky{});
    case Task::qr:
    case Task::reflectors:
      return launch(Qr{});
    case Task::eigh:
      return launch(Eigh{});
    case Task::svd:
      return launch(Svd{});
  }
}

}  // namespace sk::linalg
