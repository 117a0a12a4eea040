#include <Eigen/Core>
#include <actfn/relu.hpp>
#include <actfn/rows.hpp>
#include <span>

#include "support/catch.hpp"

namespace {

std::span<float> make_span(Eigen::MatrixXf& matrix) { return {matrix.data(), static_cast<std::size_t>(matrix.size())}; }

TEST_CASE("An Eigen matrix is accepted through std::span", "[containers]") {
  Eigen::MatrixXf x = Eigen::MatrixXf::Random(5, 7);
  Eigen::MatrixXf y(5, 7);
  actfn::relu(make_span(x), make_span(y));
  CHECK(y.cwiseEqual(x.cwiseMax(0)).all());
}

TEST_CASE("A strided Eigen block is accepted through Rows", "[containers]") {
  Eigen::MatrixXf x = Eigen::MatrixXf::Random(5, 7);
  Eigen::MatrixXf expected = x;
  expected.block(1, 2, 3, 4) = x.block(1, 2, 3, 4).cwiseMax(0);
  // Eigen stores by columns, so each of the block's columns is one row of actfn::Rows.
  const actfn::Rows block{x.block(1, 2, 3, 4).data(), 4, 3, static_cast<std::size_t>(x.outerStride())};
  actfn::relu(block, block);
  CHECK(x.cwiseEqual(expected).all());
}

}  // namespace
