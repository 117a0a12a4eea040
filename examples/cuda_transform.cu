// Applies activations to an array in GPU memory with cub::DeviceTransform, and times them beside a copy.
//   nvcc -std=c++20 -O2 -arch=native -I include examples/cuda_transform.cu -o cuda_transform
#include <actfn/actfn.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_transform.cuh>
#include <vector>

namespace {

void check_status(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

// Returns the mean time of `launch` in milliseconds.
float measure_time(const auto& launch) {
  constexpr int repetition_count = 20;
  cudaEvent_t start;
  cudaEvent_t stop;
  check_status(cudaEventCreate(&start));
  check_status(cudaEventCreate(&stop));
  check_status(launch());
  check_status(cudaEventRecord(start));
  for (int i = 0; i < repetition_count; ++i) check_status(launch());
  check_status(cudaEventRecord(stop));
  check_status(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check_status(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds / repetition_count;
}

}  // namespace

int main() {
  constexpr std::size_t size = std::size_t{1} << 27;
  std::vector<float> input(size);
  for (std::size_t i = 0; i < size; ++i) input[i] = static_cast<float>(i * 37 % 1001) / 50 - 10;
  float* x = nullptr;
  float* y = nullptr;
  check_status(cudaMalloc(&x, size * sizeof(float)));
  check_status(cudaMalloc(&y, size * sizeof(float)));
  check_status(cudaMemcpy(x, input.data(), size * sizeof(float), cudaMemcpyHostToDevice));

  const float copy_time =
      measure_time([&] { return cudaMemcpyAsync(y, x, size * sizeof(float), cudaMemcpyDeviceToDevice); });
  std::printf("copy: %.3f ms\n", copy_time);

  const auto run_activation = [&](const char* name, auto f) {
    const float time = measure_time([&] { return cub::DeviceTransform::Transform(x, y, size, f); });
    float output = 0;
    check_status(cudaMemcpy(&output, y + 15, sizeof output, cudaMemcpyDeviceToHost));
    std::printf("%s: %.3f ms, %.2f times the copy; f(%g) = %g\n", name, time, time / copy_time, input[15], output);
    if (!(std::abs(output - f(input[15])) <= 1e-6F)) std::exit(1);
  };
  run_activation("leaky_relu", actfn::LeakyRelu{0.2});
  run_activation("sigmoid", actfn::Sigmoid{});
  run_activation("tanh", actfn::Tanh{});
  run_activation("silu", actfn::Silu{});
  run_activation("gelu", actfn::Gelu{});
}
