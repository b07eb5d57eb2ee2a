// Transforms of rows that fit in local memory, and the repair of a real signal's spectrum.
#include <sycl_kernels/detail/cursor.hpp>

#include "fft/kernels.hpp"

namespace sk::fft {

/// Aligned, so that it moves in one access.
struct alignas(8) Point {
  float re, im;

  SK_INLINE Point operator+(Point z) const { return {re + z.re, im + z.im}; }
  SK_INLINE Point operator-(Point z) const { return {re - z.re, im - z.im}; }
  SK_INLINE Point operator*(float x) const { return {re * x, im * x}; }
  SK_INLINE Point operator*(Point z) const {
    return {sycl::fma(re, z.re, -im * z.im), sycl::fma(re, z.im, im * z.re)};
  }
};

/// The points that a work-item holds, which is also the largest radix.
constexpr int kRadixBits = 4, kRadix = 1 << kRadixBits;
using Points = Point[kRadix];

/// exp(-2 pi i turns)
SK_INLINE Point unit(float turns) { return {sycl::cospi(2 * turns), -sycl::sinpi(2 * turns)}; }

/// z * exp(-2 pi i sixteenths / 16), for a constant from 0 to 7.
SK_INLINE Point turned(Point z, int sixteenths) {
  constexpr float kCosines[] = {1, 0.92387953251f, 0.70710678119f, 0.38268343237f, 0};
  if (sixteenths >= 4) z = {z.im, -z.re};
  const int rest = sixteenths % 4;
  return rest == 0 ? z : z * Point{kCosines[rest], -kCosines[4 - rest]};
}

/// Transforms each of the `kRadix / Size` interleaved sequences in `points`, in Stockham's order,
/// so that none needs reversing.
template <int Size>
SK_INLINE void transform_in_registers(Points& points) {
  if constexpr (Size > 1) {
    constexpr int kStride = kRadix / Size;
    Points halves;
#pragma unroll
    for (int i = 0; i < kRadix / 2; ++i) {
      const int sequence = i % kStride, start = i - sequence;
      const Point a = points[i], b = points[i + kRadix / 2];
      halves[2 * start + sequence] = a + b;
      halves[2 * start + sequence + kStride] = turned(a - b, start);
    }
    transform_in_registers<Size / 2>(halves);
#pragma unroll
    for (int i = 0; i < kRadix; ++i) points[i] = halves[i];
  }
}

/// Multiplies point r by exp(-2 pi i r turns). No factor is more than three products from an exact
/// one, which is cheaper than reading a table and nearly as accurate.
SK_INLINE void twiddle(Points& points, float turns) {
  Points factors;
#pragma unroll
  for (int r = 1; r < kRadix; ++r) {
    const int lowest = r & -r;
    factors[r] = r == lowest ? unit(r * turns) : factors[r - lowest] * factors[lowest];
    points[r] = points[r] * factors[r];
  }
}

/// Stockham's method. A row is read once and written once, scale included; between the passes it
/// changes hands through local memory. The first pass takes the radix that is left over from 16s.
template <int Bits>
struct TransformRows {
  static constexpr int kLength = 1 << Bits, kItemsPerRow = kLength / kRadix;
  static constexpr int kRowsPerGroup = kGroupSize / kItemsPerRow;
  static constexpr int kFirstRadix = 1 << ((Bits - 1) % kRadixBits + 1);
  Rows rows;
  Index first_group = 0;

  /// A gap after every 16 points spreads strided stores over the banks. It distributes over a sum
  /// of terms that share no bit.
  static constexpr int padded(int place) { return place + (place >> kRadixBits); }
  using Shared = Point[padded(kGroupSize * kRadix)];

  void operator()(sycl::nd_item<1> item) const {
    const unsigned id = item.get_local_id(0), lane = id % kItemsPerRow, slot = id / kItemsPerRow;
    const Index place = group_index(item, first_group) * kRowsPerGroup + slot;
    const bool is_mirror = rows.data == Rows::real_matrix && place % 2;
    Index row = rows.data == Rows::real_matrix ? place / 2 : place;
    if (is_mirror && row > 0) row = rows.count - row;
    // Spare work-items redo a row, since they must reach the barriers.
    const bool is_spare = place >= rows.places() || (is_mirror && row == place / 2);
    row = std::clamp<Index>(row, 0, rows.count - 1);
    // The inverse is the conjugate of the conjugate's transform.
    const float sign = rows.is_inverse ? -1 : 1;

    const auto* const input =
        global<std::uint64_t>(const_cast<void*>(rows.input)) + row * kLength + lane;
    Points points;
#pragma unroll
    for (int i = 0; i < kRadix; ++i) {
      // As a word, since the compiler would split the load of a pair.
      points[i] = __builtin_bit_cast(Point, input[i * kItemsPerRow]);
      points[i].im *= sign;
    }
    Shared& shared = *sycl::ext::oneapi::group_local_memory_for_overwrite<Shared>(item.get_group());
    Point* const own = shared + padded(slot * kLength);
    passes<kFirstRadix, 1>(item.get_group(), points, own, lane);

    const bool is_real = rows.data != Rows::complex;
    Point* const output = global<Point>(rows.output) + row * (kLength + is_real) + lane;
    if (is_real) {
      const Point* const mirror =
          shared + padded((slot ^ (rows.data == Rows::real_matrix)) * kLength);
      const Point nyquist = untangle(item.get_group(), points, own, mirror, lane);
      if (lane == 0 && !is_spare) output[kLength] = nyquist * rows.scale;
    }
    if (is_spare) return;
#pragma unroll
    for (int i = 0; i < kRadix; ++i) {
      output[i * kItemsPerRow] = {points[i].re * rows.scale, points[i].im * (rows.scale * sign)};
    }
  }

  /// Joins transforms of length `Span`, `Radix` at a time, and so on up to the whole row.
  template <int Radix, int Span>
  SK_INLINE static void passes(sycl::group<1> group, Points& points, Point* shared, unsigned lane) {
    const unsigned phase = lane % Span;
    if constexpr (Span > 1) twiddle(points, float(phase) / (Radix * Span));
    transform_in_registers<Radix>(points);
    if constexpr (Radix * Span < kLength) {
      constexpr int kSequences = kRadix / Radix;
      if constexpr (Span > 1) sycl::group_barrier(group);
      Point* const target = shared + padded((lane - phase) * Radix + phase);
#pragma unroll
      for (int i = 0; i < kRadix; ++i) {
        target[padded(i % kSequences * kItemsPerRow * Radix + i / kSequences * Span)] = points[i];
      }
      sycl::group_barrier(group);
#pragma unroll
      for (int i = 0; i < kRadix; ++i) points[i] = shared[padded(lane) + padded(i * kItemsPerRow)];
      passes<kRadix, Radix * Span>(group, points, shared, lane);
    }
  }

  /// Turns the spectrum of pairs into that of the real numbers. Those of the even and of the odd
  /// samples are its Hermitian part and the rest. In lane 0 it returns the term that has no room.
  SK_INLINE static Point untangle(sycl::group<1> group, Points& points, Point* own,
                                  const Point* mirror, unsigned lane) {
    sycl::group_barrier(group);
#pragma unroll
    for (int i = 0; i < kRadix; ++i) {
      own[padded(lane) + padded(i * kItemsPerRow)] = points[i] = points[i] * 0.5f;
    }
    sycl::group_barrier(group);
    const Point nyquist = even(points[0], mirror[0]) - odd(points[0], mirror[0]);
    // A work-item's terms lie a 32nd of a turn apart.
    const float turns = float(lane) / (2 * kLength);
    const Point delays[] = {unit(turns), unit(turns + 1.0f / 32)};
#pragma unroll
    for (int i = 0; i < kRadix; ++i) {
      const Point a = points[i], b = mirror[padded((kLength - lane - i * kItemsPerRow) % kLength)];
      points[i] = even(a, b) + turned(odd(a, b) * delays[i % 2], i / 2);
    }
    return nyquist;
  }

  SK_INLINE static Point even(Point a, Point b) { return {a.re + b.re, a.im - b.im}; }
  SK_INLINE static Point odd(Point a, Point b) { return {a.im + b.im, b.re - a.re}; }
};

/// At frequency 0 and Nyquist's of the halved axis, a term and its mirror image in the other axes
/// are both stored, and should be conjugates. NumPy in effect takes their mean; each library does
/// something else.
template <class T>
struct MakeHermitian {
  HalfSpectra spectra;
  Index first_group = 0;

  void operator()(sycl::nd_item<1> item) const {
    const HalfSpectra& s = spectra;
    const Index index = item_index(item, first_group), line = index / s.rows;
    const Index row = index % s.rows, plane = line % s.planes, member = line / s.planes;
    const Index own = plane * s.plane_stride + row * s.row_stride;
    const Index mirror =
        (plane ? s.planes - plane : 0) * s.plane_stride + (row ? s.rows - row : 0) * s.row_stride;
    if (member >= s.count || mirror < own) return;
    Complex<T>* const terms = global<Complex<T>>(s.data) + member * s.distance;
    average(terms[own], terms[mirror]);
    if (s.nyquist_offset) average(terms[own + s.nyquist_offset], terms[mirror + s.nyquist_offset]);
  }

  SK_INLINE static void average(Complex<T>& a, Complex<T>& b) {
    if (&a == &b) {
      a.im = 0;
    } else {
      a = {a.re / 2 + b.re / 2, a.im / 2 - b.im / 2};
      b = {a.re, -a.im};
    }
  }
};

void sk_transform_rows(sycl::queue& queue, const Rows& rows, int length_bits) {
  dispatch<kMostRowBits - kFewestRowBits + 1>(length_bits - kFewestRowBits, [&]<int i>() {
    using Kernel = TransformRows<kFewestRowBits + i>;
    launch_in_parts(queue, covering(rows.places() * Kernel::kItemsPerRow, kGroupSize),
                    Kernel{rows});
  });
}

void sk_make_hermitian(sycl::queue& queue, const HalfSpectra& spectra, bool is_double) {
  const auto range = covering(spectra.count * spectra.planes * spectra.rows, kGroupSize);
  if (is_double) return launch_in_parts(queue, range, MakeHermitian<double>{spectra});
  launch_in_parts(queue, range, MakeHermitian<float>{spectra});
}

}  // namespace sk::fft
