// An LSTM of the kind that models a guitar amplifier: small, run one sample at a time, on a thread that may not
// allocate. Three versions share the weights and the matrix product, and differ only in the cell's activations.
// The weights are random, so the speed is the point here and not the sound.
//
//   audio_lstm [BACK_END]
#include <actfn/actfn.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <numeric>
#include <print>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "matrix.hpp"
#include "stopwatch.hpp"

namespace {

constexpr std::size_t sample_rate = 48'000;

/// The new cell state and hidden state, from the four gates and the old cell state.
constexpr auto make_lstm_formula(auto sigmoid, auto tanh) {
  return [=](auto input, auto forget, auto candidate, auto output, auto cell) {
    const auto next = sigmoid(forget) * cell + sigmoid(input) * tanh(candidate);
    return std::pair{next, sigmoid(output) * tanh(next)};
  };
}

struct CellOperands {
  std::span<const float> input, forget, candidate, output;
  std::span<float> cell, hidden;
};

void update_cell_with_cmath(const CellOperands& u) {
  const auto formula =
      make_lstm_formula([](float x) { return 1 / (1 + std::exp(-x)); }, [](float x) { return std::tanh(x); });
  for (std::size_t i = 0; i < u.cell.size(); ++i) {
    std::tie(u.cell[i], u.hidden[i]) = formula(u.input[i], u.forget[i], u.candidate[i], u.output[i], u.cell[i]);
  }
}

template <class Sigmoid, class Tanh>
void update_cell_with_actfn(const CellOperands& u) {
  actfn::transform(u.input, u.forget, u.candidate, u.output, u.cell,  // inputs
                   u.cell, u.hidden, make_lstm_formula(Sigmoid{}, Tanh{}));
}

using Cell = void (*)(const CellOperands&);

class Lstm {
 public:
  /// All memory is allocated here, before the audio starts.
  Lstm(std::size_t size, Cell cell) : update_(cell), state_(2 + size), gates_(4 * size), cell_(size) {
    std::mt19937 random;
    const double deviation = 1 / std::sqrt(static_cast<double>(size));
    weights_ = make_random_matrix(state_.size(), gates_.size(), deviation, random);
    readout_ = make_random_matrix(1, size, deviation, random);
  }

  void process(std::span<const float> in, std::span<float> out) {
    const auto gate = [this](std::size_t i) { return std::span(gates_).subspan(i * cell_.size(), cell_.size()); };
    const CellOperands operands{gate(0), gate(1), gate(2), gate(3), cell_, std::span(state_).subspan(2)};
    state_[0] = 1;
    for (std::size_t i = 0; i < in.size(); ++i) {
      state_[1] = in[i];
      multiply(state_, weights_, gates_);
      update_(operands);
      out[i] = std::inner_product(operands.hidden.begin(), operands.hidden.end(), readout_.values.begin(), 0.0f);
    }
  }

 private:
  Cell update_;
  Matrix weights_;
  Matrix readout_;
  std::vector<float> state_;  // a 1 for the bias, the sample, then the hidden state
  std::vector<float> gates_;
  std::vector<float> cell_;
};

/// A fading A with its fifth. At 20 ms, most runs end before the scheduler interrupts them.
std::vector<float> make_guitar_samples() {
  std::vector<float> samples(sample_rate / 50);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const float seconds = static_cast<float>(i) / sample_rate;
    const float phase = 2 * std::numbers::pi_v<float> * seconds;
    samples[i] = std::exp(-5 * seconds) * (std::sin(110 * phase) + std::sin(165 * phase)) / 2;
  }
  return samples;
}

struct Run {
  Lstm model;
  std::vector<float> output_samples{};
  double real_time_factor = 0;  // seconds of audio for a second of CPU

  void measure(std::span<const float> in) {
    output_samples.resize(in.size());
    const double seconds = measure_min_seconds(2, [&] { model.process(in, output_samples); });
    real_time_factor = std::max(real_time_factor, static_cast<double>(in.size()) / sample_rate / seconds);
  }

  void print_comparison(const Run& baseline) const {
    float difference = 0;
    for (std::size_t i = 0; i < output_samples.size(); ++i)
      difference = std::max(difference, std::abs(output_samples[i] - baseline.output_samples[i]));
    std::print("{:14.0f}{:9.1f}x{:12.1e}", real_time_factor, real_time_factor / baseline.real_time_factor, difference);
  }
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 1) actfn::limit_isa(argv[1]);
  std::println("Real-time factor at {} Hz, on one core. Back end: {}.", sample_rate, actfn::isa());
  std::print("{:>6}{:>10}", "hidden", "<cmath>");
  for (const char* tier : {"actfn", "actfn::fast"}) std::print("{:>14}{:>10}{:>12}", tier, "speed-up", "difference");
  std::println();

  const std::vector<float> guitar = make_guitar_samples();
  for (std::size_t size = 8; size <= 40; size += 4) {
    Run baseline{Lstm(size, update_cell_with_cmath)};
    Run accurate{Lstm(size, update_cell_with_actfn<actfn::Sigmoid<>, actfn::Tanh<>>)};
    Run fast{Lstm(size, update_cell_with_actfn<actfn::fast::Sigmoid<>, actfn::fast::Tanh<>>)};
    // The runs are interleaved, so all three are measured at the same clock speed and background load.
    for (int repetition = 0; repetition < 25; ++repetition) {
      for (Run* run : {&baseline, &accurate, &fast}) run->measure(guitar);
    }
    std::print("{:6}{:10.0f}", size, baseline.real_time_factor);
    accurate.print_comparison(baseline);
    fast.print_comparison(baseline);
    std::println();
  }
} catch (const std::invalid_argument& error) {
  std::println(stderr, "{}", error.what());
  return EXIT_FAILURE;
}
