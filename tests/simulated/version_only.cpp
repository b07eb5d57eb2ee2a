// A library of CUDA's or ROCm's that can only give its version, for tests of which copy is chosen.
// NAME is such as cusolver, and MAJOR is the number in its soname.
#include <cstdio>

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

extern "C" int JOIN(NAME, GetProperty)(int which, int* value) {
  *value = which == 0 ? MAJOR : which;
  return 0;
}

extern "C" int JOIN(NAME, _get_version_string)(char* text, std::size_t size) {
  std::snprintf(text, size, "%d.1.2.abcdef", MAJOR);
  return 0;
}
