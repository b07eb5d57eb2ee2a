// On AMD, the compiler's own sycl::ext::oneapi::group_ballot gives lanes 32 to 63 the votes of
// lanes 0 to 31. Declared before SYCL's headers, this overload wins over the built-in behind it.
#pragma once

#ifdef __AMDGCN__
template <class Scope>
[[gnu::always_inline]] inline auto __spirv_GroupNonUniformBallot(Scope, bool predicate) {
  using Words = unsigned __attribute__((ext_vector_type(4)));
  const unsigned long votes = __builtin_amdgcn_ballot_w64(predicate);
  return Words{unsigned(votes), unsigned(votes >> 32), 0, 0};
}
#endif
