#include "fhe/keyswitch.hpp"

#include "core/library.hpp"
#include "integer/limbs/limbs.hpp"
#include "ops/ops.hpp"

namespace sk::exact {
namespace {

void check_words(const char* operation, const char* what, DType dtype) {
  if (dtype != DType::uint32 && dtype != DType::uint64) {
    throw TypeError(operation, ": expected ", what, " of uint32 or uint64, got ", dtype);
  }
}

/// `limit` is the most bits that the digits may cover.
void check_decomposition(const char* operation, std::int64_t base_log, std::int64_t levels,
                         int limit, DType dtype) {
  if (base_log < 1 || levels < 1) {
    throw ValueError(operation,
                     ": expected base_log and levels of at least 1, got base_log=", base_log,
                     " and levels=", levels);
  }
  if (base_log > limit / levels) {
    throw ValueError(operation, ": expected base_log * levels of at most ", limit, " for ", dtype,
                     " words, got ", base_log, " * ", levels);
  }
}

int bits_of(DType dtype) { return 8 * size_of(dtype); }

void check_key(KeyKind kind, const Dims& shape, DType dtype, std::int64_t base_log) {
  const bool is_packing = kind == KeyKind::packing;
  const char* name = is_packing ? "PackingKey" : "KeyswitchKey";
  check_words(name, "words", dtype);
  if (shape.size() != (is_packing ? 4 : 3) || std::ranges::count(shape, 0) > 0) {
    throw ValueError(name, ": expected words of shape ",
                     is_packing ? "(n, levels, k + 1, N)" : "(n, levels, n_out + 1)",
                     " with no empty axis, got ", shape);
  }
  if (const std::int64_t columns = shape.product() / shape[0] / shape[1]; columns > kMaxColumns) {
    throw ValueError(name, ": expected ciphertexts of at most ", kMaxColumns, " words, got ",
                     columns);
  }
  // A uint32 key may take all its 32 bits from uint64 LWEs.
  check_decomposition(name, base_log, shape[1], dtype == DType::uint64 ? 63 : 32, dtype);
}

}  // namespace

Array decompose(const Array& x, std::int64_t base_log, std::int64_t levels, bool preround) {
  check_words("decompose", "words", x.dtype);
  check_decomposition("decompose", base_log, levels, bits_of(x.dtype) - 1, x.dtype);
  Dims shape = x.shape;
  shape.push_back(levels);
  Array digits = empty(x.device(), shape, x.dtype == DType::uint64 ? DType::int64 : DType::int32);
  if (x.size() == 0) return digits;
  const Array words = contiguous(x);
  const Operand source{.data = words.data,
                       .word_size = size_of(x.dtype),
                       .rows = 1,
                       .words = x.size(),
                       .word_stride = 1,
                       .decomposition = {int(base_log), int(levels), preround}};
  x.device().stream().submit(uses(words), 2 * digits.nbytes(), [&](sycl::queue& queue) {
    SK_ENTRY(x.device(), "limbs", sk_decompose)(queue, source, digits.data);
  });
  return digits;
}

Key::Key(KeyKind kind, const Array& words, std::int64_t base_log)
    : kind_(kind), shape_(words.shape), dtype_(words.dtype), base_log_(base_log) {
  check_key(kind, shape_, dtype_, base_log);
  const Array flat = reshape(words, {shape_[0], shape_[1], columns()});
  const Operand right{.data = flat.data,
                      .word_size = size_of(dtype_),
                      .rows = columns(),
                      .words = shape_[0],
                      .row_stride = flat.strides[2],
                      .word_stride = flat.strides[0],
                      .level_stride = flat.strides[1],
                      .decomposition = {.levels = int(shape_[1])}};
  factor_ = prepare(words.device(), choose_route(words.device()), right, base_log_, uses(flat));
}

const char* Key::operation() const {
  return kind_ == KeyKind::packing ? "packing_keyswitch" : "keyswitch";
}

Dims Key::result_shape(const Dims& lwes, DType dtype, std::int64_t lwes_per_glwe) const {
  check_words(operation(), "LWEs", dtype);
  if (size_of(dtype) < size_of(dtype_)) {
    throw TypeError(operation(), ": expected LWEs of uint64 for a uint64 key, got ", dtype);
  }
  check_decomposition(operation(), base_log_, shape_[1], bits_of(dtype) - 1, dtype);
  if (lwes.size() != 2 || lwes[1] != shape_[0] + 1) {
    throw ValueError(operation(), ": expected LWEs of shape (m, ", shape_[0] + 1,
                     "), each the mask and then the body, got ", lwes);
  }
  if (lwes_per_glwe < 1 || lwes_per_glwe > degree()) {
    throw ValueError(operation(), ": expected lwes_per_glwe from 1 to the polynomial size, ",
                     degree(), ", got ", lwes_per_glwe);
  }
  Dims shape{ceil_div(lwes[0], lwes_per_glwe), shape_[2]};
  if (kind_ == KeyKind::packing) shape.push_back(degree());
  return shape;
}

Array Key::apply(const Array& lwes, std::int64_t lwes_per_glwe, bool preround,
                 const std::optional<Array>& out) const {
  const Dims shape = result_shape(lwes.shape, lwes.dtype, lwes_per_glwe);
  require_same_device(lwes, factor_->storage, operation());
  const Array result = out ? *out : empty(lwes.device(), shape, dtype_);
  if (out) {
    require_same_device(lwes, result, operation());
    if (result.shape != shape || result.dtype != dtype_ || !result.is_contiguous()) {
      throw ValueError(operation(), ": expected a contiguous ", dtype_, " result of shape ", shape);
    }
  }

  const Operand masks{.data = lwes.data,
                      .word_size = size_of(lwes.dtype),
                      .rows = lwes.shape[0],
                      .words = shape_[0],
                      .row_stride = lwes.strides[0],
                      .word_stride = lwes.strides[1],
                      .decomposition = {base_log_, int(shape_[1]), preround}};
  Operand bodies = masks;
  bodies.data = lwes.data + masks.words * masks.word_stride * masks.word_size;
  multiply(masks, *factor_,
           {.data = result.data,
            .word_size = size_of(dtype_),
            .columns = int(columns()),
            .degree = int(degree()),
            .rows_per_sum = int(lwes_per_glwe),
            .bodies = bodies},
           uses(lwes, result));
  return result;
}

Array Key::words() const {
  Array out = empty(factor_->storage.device(), shape_, dtype_);
  factor_->restore(out);
  return out;
}

}  // namespace sk::exact
