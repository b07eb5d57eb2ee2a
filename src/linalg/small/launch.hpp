// Launches the algorithm of a job, with its matrices in local memory or in scratch memory.
#pragma once

#include "linalg/small/elimination.hpp"
#include "linalg/small/spectra.hpp"

namespace sk::linalg {

enum class Home { cpu, local, scratch };

/// A group takes one tile of matrices, and one strip of their solutions.
template <class Algorithm, class T, Home kHome>
struct Small {
  SmallJob job;
  Index first_group;
  sycl::local_accessor<T> local;

  void operator()(sycl::nd_item<1> item) const {
    const Index group = item.get_group(0), turn = first_group + group;
    const Index tile = job.strips == 1 ? turn : turn / job.strips;
    T* const memory = kHome == Home::scratch
                          ? global<T>(job.scratch) + group * job.matrices * job.spacing
                          : &local[0];
    Team<T, kHome == Home::cpu> team(item, job, memory, tile * job.matrices);
    Algorithm::run(team, job, turn - tile * job.strips);
  }
};

template <class Algorithm, class T, Home kHome>
void launch_tiles(sycl::queue& queue, const SmallJob& job) {
  const Index items = job.matrices * job.lanes;
  for (Index first = 0; first < job.groups(); first += job.groups_at_once) {
    const Index groups = std::min(job.groups_at_once, job.groups() - first);
    sycl::ext::oneapi::experimental::submit(queue, [&](sycl::handler& handler) {
      const sycl::local_accessor<T> local(job.scratch ? 1 : job.matrices * job.spacing, handler);
      handler.parallel_for(covering(groups * items, items),
                           Named<Small<Algorithm, T, kHome>>{job, first, local});
    });
  }
}

template <Home kHome>
void launch_small(sycl::queue& queue, const SmallJob& job, DType type) {
  const auto launch = [&]<class Algorithm>(Algorithm) {
    dispatch_inexact(type, [&]<class T>() { launch_tiles<Algorithm, T, kHome>(queue, job); });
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
