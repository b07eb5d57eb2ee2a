// The usual keyswitch, one LWE at a time in 64-bit words: keyswitch.py's CPU peer and reference.
#include <stdint.h>

// Subtracts each LWE's digits times the key from its row of `out`.
void subtract_products(const uint64_t* lwes, const uint64_t* key, uint64_t* restrict out,
                       int64_t count, int64_t n, int64_t levels, int64_t base_log, int64_t width) {
  const int64_t precision = base_log * levels, base = INT64_C(1) << base_log;
#pragma omp parallel for
  for (int64_t j = 0; j < count; ++j) {
    for (int64_t i = 0; i < n; ++i) {
      const uint64_t top = lwes[j * (n + 1) + i] >> (63 - precision);
      int64_t state = (top + 1) / 2 % (UINT64_C(1) << precision);
      if (state + (int64_t)(top % 2) > INT64_C(1) << (precision - 1))
        state -= INT64_C(1) << precision;
      for (int64_t level = 0; level < levels; ++level) {
        int64_t digit = state & (base - 1);
        state >>= base_log;
        if (digit > base / 2 || (digit == base / 2 && (state & base / 2))) digit -= base, ++state;
        const uint64_t* row = key + (i * levels + level) * width;
        for (int64_t c = 0; c < width; ++c) out[j * width + c] -= digit * row[c];
      }
    }
  }
}
