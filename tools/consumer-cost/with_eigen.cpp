#include <Eigen/Core>

void sigmoid(const float* x, float* y, std::size_t count) {
  const auto size = static_cast<Eigen::Index>(count);
  Eigen::Map<Eigen::ArrayXf>(y, size) = Eigen::Map<const Eigen::ArrayXf>(x, size).logistic();
}
