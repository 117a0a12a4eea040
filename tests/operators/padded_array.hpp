#pragma once

#include <actfn/float16.hpp>
#include <actfn/rows.hpp>
#include <vector>

namespace test {

template <class T>
std::vector<T> convert(const std::vector<double>& values) {
  return std::vector<T>(values.begin(), values.end());
}

// Rows with padding between them, in an allocation that ends with the last.
template <class T>
class PaddedArray {
 public:
  PaddedArray(const std::vector<double>& values, std::size_t columns, std::size_t padding)
      : row_count_(values.size() / columns),
        columns_(columns),
        stride_(columns + padding),
        storage_(values.empty() ? 0 : row_count_ * stride_ - padding, T(1e30F)) {
    for (std::size_t i = 0; i < values.size(); ++i)
      storage_[i / columns_ * stride_ + i % columns_] = static_cast<T>(values[i]);
  }

  actfn::Rows<T> get_rows() { return {storage_, row_count_, columns_, stride_}; }

  std::vector<double> get_values() const {
    std::vector<double> values(row_count_ * columns_);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<double>(storage_[i / columns_ * stride_ + i % columns_]);
    return values;
  }

 private:
  std::size_t row_count_;
  std::size_t columns_;
  std::size_t stride_;
  std::vector<T> storage_;
};

}  // namespace test
