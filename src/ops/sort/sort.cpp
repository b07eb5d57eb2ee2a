#include "ops/sort/sort.hpp"

#include "core/library.hpp"
#include "ops/copy/copy.hpp"
#include "ops/plan.hpp"
#include "ops/scan/scan.hpp"
#include "ops/sort/kernels.hpp"

namespace sk {
namespace {

void require_ordered(const Array& x, const char* operation) {
  if (kind_of(x.dtype) == Kind::complex) {
    throw TypeError(operation, ": complex numbers have no order; take abs or real first");
  }
}

/// A CPU splits rows only as far as it takes to occupy its cores.
Index tile_length(const Device& device, const SortPass& pass) {
  if (pass.in_groups) return kGroupTile;
  const Index tiles = ceil_div(4 * device.info().compute_units, pass.rows);
  return std::max<Index>(ceil_div(pass.length, tiles), 32768);
}

}  // namespace

Sorted sort(const Array& x, bool descending, bool with_positions) {
  require_ordered(x, "sort");
  Device& device = x.device();
  const auto allocate = [&] {
    Sorted buffers{empty(device, x.shape, x.dtype, x.usm()), std::nullopt};
    if (with_positions) buffers.positions = empty(device, x.shape, DType::int64, x.usm());
    return buffers;
  };
  if (x.size() == 0) return allocate();

  const int size = size_of(x.dtype);
  SortPass pass{.rows = x.size() / x.shape.back(),
                .length = x.shape.back(),
                .ordering = Ordering(x.dtype, descending, true),
                .in_groups = works_in_groups(device)};
  pass.tile = tile_length(device, pass);
  const Index tiles = ceil_div(pass.length, pass.tile);
  const auto run = [&](SortPass::Step step) {
    pass.step = step;
    device.stream().submit(uses(x), 16 * x.nbytes(), [&](sycl::queue& queue) {
      SK_ENTRY(device, "sort", sk_sort)(queue, pass, size);
    });
  };

  const bool in_one_step = pass.length <= (pass.in_groups ? kGroupTile : kRankedRow);
  Sorted current{contiguous(x), std::nullopt};
  for (pass.shift = 0; pass.shift < (in_one_step ? 1 : 8 * size); pass.shift += 8) {
    Sorted next = allocate();
    pass.keys = current.values.data;
    pass.positions = current.positions ? current.positions->as<Index>() : nullptr;
    pass.out_keys = next.values.data;
    pass.out_positions = next.positions ? next.positions->as<Index>() : nullptr;
    if (tiles == 1) {
      run(SortPass::whole_rows);
    } else {
      const Array counts = empty(device, {pass.rows, kDigitValues * tiles}, DType::int64);
      pass.counts = counts.as<Index>();
      run(SortPass::count);
      const Array ends = scan(counts, 1, false);
      pass.counts = ends.as<Index>();
      run(SortPass::scatter);
    }
    current = std::move(next);
  }
  return current;
}

Array search_sorted(const Array& sorted, const Array& values, bool right) {
  require_ordered(sorted, "searchsorted");
  require_same_device(sorted, values, "searchsorted");
  const Array table = contiguous(sorted);
  Array result = empty(values.device(), values.shape, DType::int64, values.usm());
  const Source operands[] = {values, result};
  map(
      operands, 1,
      [&](sycl::queue& queue, const Plan& plan) {
        SK_ENTRY(result.device(), "sort", sk_search)(
            queue, result.device().info(), plan, table.data, table.size(),
            Ordering(table.dtype, false, true), right, size_of(table.dtype));
      },
      uses(table));
  return result;
}

}  // namespace sk
