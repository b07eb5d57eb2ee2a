// A shape or its strides. The storage is inline because every call makes several.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>

namespace sk {

inline constexpr int kMaxDims = 32;

class Dims {
 public:
  Dims() {}
  Dims(std::initializer_list<std::int64_t> values) : Dims(values.begin(), values.end()) {}
  Dims(const std::int64_t* first, const std::int64_t* last) {
    for (; first != last; ++first) push_back(*first);
  }
  Dims(const Dims& other) { *this = other; }
  Dims& operator=(const Dims& other) {
    size_ = other.size_;
    for (int i = 0; i < size_; ++i) values_[i] = other.values_[i];
    return *this;
  }
  static Dims filled(int count, std::int64_t value) {
    Dims dims;
    while (count-- > 0) dims.push_back(value);
    return dims;
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::int64_t& operator[](int i) { return values_[i]; }
  std::int64_t operator[](int i) const { return values_[i]; }
  std::int64_t back() const { return values_[size_ - 1]; }
  std::int64_t* begin() { return values_; }
  std::int64_t* end() { return values_ + size_; }
  const std::int64_t* begin() const { return values_; }
  const std::int64_t* end() const { return values_ + size_; }

  /// Throws ValueError past kMaxDims.
  void push_back(std::int64_t value) {
    if (size_ == kMaxDims) refuse_another();
    values_[size_++] = value;
  }
  void erase(int i) {
    std::copy(begin() + i + 1, end(), begin() + i);
    --size_;
  }
  std::int64_t product() const {
    std::int64_t result = 1;
    for (std::int64_t value : *this) result *= value;
    return result;
  }
  bool operator==(const Dims& other) const {
    return std::equal(begin(), end(), other.begin(), other.end());
  }

 private:
  [[noreturn]] static void refuse_another();

  int size_ = 0;
  std::int64_t values_[kMaxDims];
};

/// Prints as a Python tuple.
std::ostream& operator<<(std::ostream& out, const Dims& dims);

}  // namespace sk
