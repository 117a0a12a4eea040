// The linear algebra around the activations. A real project would take it from Eigen or a BLAS.
#pragma once

#include <array>
#include <cstddef>
#include <random>
#include <span>
#include <vector>

/// Row-major.
struct Matrix {
  Matrix() = default;
  Matrix(std::size_t height, std::size_t width) : rows(height), columns(width), values(height * width) {}

  std::span<float> operator[](std::size_t row) { return {values.data() + row * columns, columns}; }
  std::span<const float> operator[](std::size_t row) const { return {values.data() + row * columns, columns}; }

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values;
};

inline Matrix make_random_matrix(std::size_t rows, std::size_t columns, double deviation, std::mt19937& random) {
  Matrix matrix(rows, columns);
  std::normal_distribution<float> normal(0, static_cast<float>(deviation));
  for (float& value : matrix.values) value = normal(random);
  return matrix;
}

inline Matrix transpose(const Matrix& matrix) {
  Matrix result(matrix.columns, matrix.rows);
  for (std::size_t row = 0; row < result.rows; ++row) {
    for (std::size_t column = 0; column < result.columns; ++column) result[row][column] = matrix[column][row];
  }
  return result;
}

/// y = x weights, for a row vector x, Width columns at a time. Unrolled over a fixed width, the sums stay in vector
/// registers at plain -O2.
template <std::size_t Width = 32>
void multiply(std::span<const float> x, const Matrix& weights, std::span<float> y, std::size_t first = 0) {
  for (; first + Width <= weights.columns; first += Width) {
    std::array<float, Width> sums{};
    for (std::size_t row = 0; row < weights.rows; ++row) {
      const float* weight = &weights[row][first];
#pragma GCC unroll 32
      for (std::size_t i = 0; i < Width; ++i) sums[i] += x[row] * weight[i];
    }
#pragma GCC unroll 32
    for (std::size_t i = 0; i < Width; ++i) y[first + i] = sums[i];
  }
  if constexpr (Width > 1) {
    if (first < weights.columns) multiply<Width / 2>(x, weights, y, first);
  }
}

inline Matrix operator*(const Matrix& left, const Matrix& right) {
  Matrix product(left.rows, right.columns);
  for (std::size_t row = 0; row < left.rows; ++row) multiply(left[row], right, product[row]);
  return product;
}
