#include "core/dims.hpp"

#include <ostream>

#include "core/errors.hpp"

namespace sk {

void Dims::refuse_another() { throw ValueError("an array has at most ", kMaxDims, " dimensions"); }

std::ostream& operator<<(std::ostream& out, const Dims& dims) {
  out << '(';
  for (int i = 0; i < dims.size(); ++i) out << (i ? ", " : "") << dims[i];
  return out << (dims.size() == 1 ? ",)" : ")");
}

}  // namespace sk
